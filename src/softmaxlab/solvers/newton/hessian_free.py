"""Newton's step by conjugate gradients, for a Hessian that is too big to form."""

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

_MOST_COLUMNS_TO_FACTORISE = 1500
# Woodbury's identity pays on a table this wide, and keeps half its digits this far.
_COLUMNS_FOR_A_ROW, _MOST_STIFFNESS = 1.5, 1e8
_MOST_PRODUCTS = 500
_ROUGHNESS = 0.2  # the next Newton step mends what this one leaves


def hessian_free_step(
    objective: Objective,
    W: Array,
    S: Array,
    loss_gradient: Array,
    inexactness: float = 0.0,
) -> tuple[Array, float]:
    """Solve HΔ = −g roughly, from Hessian-vector products alone."""
    ridge = objective.ridge
    gradient = loss_gradient + ridge * W
    curvature = objective.shares[:, 0] * (S * (1 - S)).mean(axis=1)
    rows = curved_rows(objective, curvature, inexactness)
    if not len(rows):
        return np.zeros_like(W), 0.0
    # hessian_product takes a plain mean, so the rows' shares go into the matrix.
    X = objective.X.take(rows, axis=0)
    X *= np.sqrt(objective.shares[rows] * len(rows))
    probabilities = np.asfortranarray(S[rows])

    def times_hessian(V: Array) -> Array:
        return hessian_product(probabilities, X, V) + ridge * V

    precondition = _preconditioner(objective, rows, curvature)
    step = np.zeros_like(W)
    remainder = -gradient
    direction = precondition(remainder)
    size = first_size = float(np.vdot(remainder, direction))
    for _ in range(_MOST_PRODUCTS):
        image = times_hessian(direction)
        bend = float(np.vdot(direction, image))
        if bend <= 0:
            break
        step += size / bend * direction
        remainder -= size / bend * image
        corrected = precondition(remainder)
        previous = size
        size = float(np.vdot(remainder, corrected))
        if size <= _ROUGHNESS**2 * first_size:
            break
        direction = corrected + size / previous * direction
    return step, -float(np.vdot(gradient, step)) / 2


def _preconditioner(
    objective: Objective, rows: NDArray[np.intp], curvature: Array
) -> Callable[[Array], Array]:
    """Return a cheap stand-in for H⁻¹: from the average class, or its diagonal."""
    X, ridge = objective.X, objective.ridge
    if X.shape[1] > _MOST_COLUMNS_TO_FACTORISE:
        diagonal = np.einsum("n,nm,nm->m", curvature, X, X)[:, None] + ridge
        return lambda V: V / np.where(diagonal > 0, diagonal, 1.0)
    wide = X.shape[1] > _COLUMNS_FOR_A_ROW * len(rows)
    mild = curvature @ objective.squared_lengths < _MOST_STIFFNESS * objective.strength
    if wide and mild and not objective.penalize_bias:
        return _inverse_by_rows(X[rows, :-1], curvature[rows], 2 * objective.strength)
    average = weighted_gram(X, rows, curvature[rows])
    average[np.diag_indices_from(average)] += ridge.ravel()
    factor = factorise(average)
    return lambda V: solve_factorised(factor, V)


def _inverse_by_rows(
    features: Array, curvature: Array, ridge: float
) -> Callable[[Array], Array]:
    """Return the same inverse from a factor as small as the rows, by Woodbury.

    Centred features are orthogonal to the ones, so the free bias is solved apart.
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
