"""Newton's method. Start with `damped.py`; `steps.py` chooses among the steps."""

from softmaxlab.solvers.newton.solver import Newton

__all__ = ["Newton"]
