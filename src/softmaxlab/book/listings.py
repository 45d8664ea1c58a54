"""The library's inner functions that a chapter prints or runs, under one address."""

from softmaxlab.bases.hidden_layer import backpropagate, hidden_features
from softmaxlab.bases.radial import gaussian_kernel
from softmaxlab.bases.splines import ramp
from softmaxlab.solvers.newton.damped import dense_step, line_search, newton_loop

__all__ = [
    "backpropagate",
    "dense_step",
    "gaussian_kernel",
    "hidden_features",
    "line_search",
    "newton_loop",
    "ramp",
]
