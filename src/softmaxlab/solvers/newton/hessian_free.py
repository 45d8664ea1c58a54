"""Newton-CG, or truncated Newton, for a Hessian that is too large to form.

Preconditioned conjugate gradients solve for the step (Nocedal and Wright, 2006, §7.1).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array
from softmaxlab.loss import hessian_product
from softmaxlab.solvers.newton.curvature import (
    curved_rows,
    factorise,
    solve_factorised,
    weighted_gram,
)
from softmaxlab.solvers.objective import Objective

_MAX_COLUMNS_TO_FACTORISE = 1500  # with more, the preconditioner is diagonal
# The Woodbury identity is faster above this many features per example. It keeps half of
# the digits up to this ratio of the loss's curvature to λ.
_WOODBURY_WIDTH, _WOODBURY_CONDITION = 1.5, 1e8
_MAX_ITERATIONS = 500
_FORCING = 0.2  # the forcing term: stop at this fraction of the first residual's norm


def hessian_free_step(
    objective: Objective,
    W: Array,
    S: Array,
    loss_gradient: Array,
    inexactness: float = 0.0,
) -> tuple[Array, float]:
    """Solve HΔ = −g inexactly, from Hessian-vector products alone."""
    ridge = objective.ridge
    gradient = loss_gradient + ridge * W
    curvature = objective.mean_weights[:, 0] * (S * (1 - S)).mean(axis=1)
    rows = curved_rows(objective, curvature, inexactness)
    if not len(rows):
        return np.zeros_like(W), 0.0
    # hessian_product takes a plain mean, so the sample weights go into the matrix.
    X = objective.X.take(rows, axis=0)
    X *= np.sqrt(objective.mean_weights[rows] * len(rows))
    probabilities = np.asfortranarray(S[rows])

    def times_hessian(V: Array) -> Array:
        return hessian_product(probabilities, X, V) + ridge * V

    precondition = _preconditioner(objective, rows, curvature)
    step = np.zeros_like(W)
    residual = -gradient
    direction = precondition(residual)
    squared_norm = first_squared_norm = float(np.vdot(residual, direction))
    for _ in range(_MAX_ITERATIONS):
        product = times_hessian(direction)
        along = float(np.vdot(direction, product))
        if along <= 0:
            break
        step += squared_norm / along * direction
        residual -= squared_norm / along * product
        preconditioned = precondition(residual)
        previous = squared_norm
        squared_norm = float(np.vdot(residual, preconditioned))
        if squared_norm <= _FORCING**2 * first_squared_norm:
            break
        direction = preconditioned + squared_norm / previous * direction
    return step, -float(np.vdot(gradient, step)) / 2


def _preconditioner(
    objective: Objective, rows: NDArray[np.intp], curvature: Array
) -> Callable[[Array], Array]:
    """Approximate H⁻¹ from the mean of its diagonal blocks, or from their diagonal."""
    X, ridge = objective.X, objective.ridge
    if X.shape[1] > _MAX_COLUMNS_TO_FACTORISE:
        diagonal = np.einsum("n,nm,nm->m", curvature, X, X)[:, None] + ridge
        return lambda V: V / np.where(diagonal > 0, diagonal, 1.0)
    wide = X.shape[1] > _WOODBURY_WIDTH * len(rows)
    trace = curvature @ objective.squared_norms
    accurate = trace < _WOODBURY_CONDITION * objective.strength
    if wide and accurate and not objective.penalize_bias:
        return _woodbury_inverse(X[rows, :-1], curvature[rows], 2 * objective.strength)
    average = weighted_gram(X, rows, curvature[rows])
    average[np.diag_indices_from(average)] += ridge.ravel()
    factor = factorise(average)
    return lambda V: solve_factorised(factor, V)


def _woodbury_inverse(
    features: Array, curvature: Array, ridge: float
) -> Callable[[Array], Array]:
    """Return the same inverse from an N × N factor, by the Woodbury identity.

    Centred features are orthogonal to the ones, so the bias is solved separately.
    """
    total = curvature.sum()
    centre = curvature @ features / total
    B = np.sqrt(curvature)[:, None] * (features - centre)
    factor = factorise(B @ B.T + ridge * np.eye(len(B)))

    def inverse(V: Array) -> Array:
        centred = V[:-1] - np.outer(centre, V[-1])
        weights = (centred - B.T @ solve_factorised(factor, B @ centred)) / ridge
        return np.vstack([weights, V[-1] / total - centre @ weights])

    return inverse
