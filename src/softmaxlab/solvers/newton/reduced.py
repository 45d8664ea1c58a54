"""Newton's step with one class fewer, which for two classes is an eighth of the work.

The loss ignores a shift of all the classes' weights, and L2 is least where they sum to
0, as W′ must here. So solve for the step with the last class held fixed, count the
penalty as if the step were then centred, and centre it.
"""

from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array, row_blocks
from softmaxlab.solvers.newton.curvature import factorise, loss_hessian, solve
from softmaxlab.solvers.objective import OPPOSITE, Objective, centred

_DAMPING = 1e-5  # with no penalty, it bounds a step along which nothing curves


def reduced_step(
    objective: Objective, W: Array, S: Array, loss_gradient: Array
) -> tuple[Array, float]:
    """Return what ``dense_step`` does, from a Hessian that no shift makes singular."""
    (n_columns, n_classes), n_free = W.shape, W.shape[1] - 1
    free = np.ones((n_classes, n_columns), dtype=bool)
    free[-1] = False
    H = loss_hessian(objective, S, free)
    centring = np.eye(n_free) - 1 / n_classes
    diagonals = np.einsum("kmlm->mkl", H.reshape(2 * (n_free, n_columns)))  # a view
    gradient, step = loss_gradient + objective.ridge * W, np.zeros_like(W)
    damping = 0 if objective.strength else _DAMPING * np.abs(gradient).max()
    diagonals += (objective.ridge[:, :, None] + damping) * centring
    step.T[free] = solve(H, -gradient.T[free])
    return centred(step), -float(np.vdot(gradient, step)) / 2


def pair_curvature(objective: Objective, S: Array) -> Array:
    """Return 2s₀s₁/N for each example: the first class's move counts for both."""
    return 2 * objective.mean_weights[:, 0] * S[:, 0] * S[:, 1]


def two_class_step(
    objective: Objective, W: Array, S: Array, loss_gradient: Array
) -> tuple[Array, float]:
    """Return the same for two classes, whose Hessian is one block."""
    ridge, dtype = objective.ridge[:, 0], objective.precision
    gradient = loss_gradient[:, 0] + ridge * W[:, 0]
    roots = np.sqrt(pair_curvature(objective, S), dtype=dtype)[:, None]
    H: Any = 0
    for rows in row_blocks(len(S), 2 * min(len(W), 100)):
        B = objective.X[rows].astype(dtype)
        B *= roots[rows]
        H += B.T @ B  # NumPy sees the symmetry, and does half the work
    step = factorise(H, ridge)(-gradient)
    return step[:, None] * OPPOSITE, -float(gradient @ step)
