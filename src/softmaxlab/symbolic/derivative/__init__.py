"""The check of a reader's own derivative."""

from softmaxlab.symbolic.derivative.check import DerivativeCheck, check_derivative

__all__ = ["DerivativeCheck", "check_derivative"]
