"""The library's inner functions and constants that a chapter prints or runs."""
# ruff: noqa: F401 (the chapters use these names)

from softmaxlab.bases.hidden_layer import backpropagate, hidden_features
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
