"""A second convergence test for Newton's method, which an outlier cannot fool.

The predicted decrease is gradient² / (2·curvature). An example with one huge value can
supply nearly all of a feature's curvature, and lose it within a short step as its
softmax saturates. The predicted decrease is then tiny, far from the optimum. So the
gradient must also be small beside the curvature of the other examples alone.
"""

import numpy as np

from softmaxlab._support.arrays import Array, Mask, weighted_squares
from softmaxlab.solvers.objective import Objective, Point

_SATURATED = 1e-4  # an example is saturated if a probability is this close to 1
_SMALL_MOVE = 0.25  # in the scores; the curvature then changes by a factor below 1.7


def unsaturated_rows(S: Array) -> Mask:
    """Return the examples that give no class nearly all the probability."""
    unsaturated: Mask = S.max(axis=1) < 1 - _SATURATED
    return unsaturated


def squares_within(objective: Objective, rows: Mask) -> Array:
    """Return the part of each column's mean x² that these rows hold, as a column."""
    return weighted_squares(objective.X, objective.mean_weights[:, 0] * rows)[:, None]


def coordinate_decrease(
    objective: Objective, before: Point, after: Point, loss_gradient: Array
) -> float:
    """Return the largest predicted decrease from moving a single weight.

    Only unsaturated examples whose scores have settled supply curvature, bounded above
    by x². If that is all of them, the result is below Newton's own prediction.
    """
    steady = np.abs(after.Z - before.Z).max(axis=1) < _SMALL_MOVE
    squares = squares_within(objective, steady & unsaturated_rows(before.S))
    curvature = np.where(squares > 0, squares + objective.ridge, np.inf)
    gradient = objective.subgradient(before.W, loss_gradient)
    return float((gradient**2 / curvature).max()) / 2
