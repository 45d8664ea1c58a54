"""The library's inner functions and constants that a chapter prints or runs."""

from softmaxlab.bases.hidden_layer import backpropagate, hidden_features
from softmaxlab.bases.radial import gaussian_kernel
from softmaxlab.bases.splines import ramp
from softmaxlab.solvers.newton.damped import (
    ARMIJO,
    EXPANSION,
    MAX_LENGTH,
    MIN_LENGTH,
    ROUNDING,
    dense_step,
    line_search,
    newton_loop,
)

__all__ = [
    "ARMIJO",
    "EXPANSION",
    "MAX_LENGTH",
    "MIN_LENGTH",
    "ROUNDING",
    "backpropagate",
    "dense_step",
    "gaussian_kernel",
    "hidden_features",
    "line_search",
    "newton_loop",
    "ramp",
]
