"""Approximate inverses of the Hessian's diagonal blocks, of which each class has one.

Block k is X′ᵀ diag(sₖ(1 − sₖ)) X′ / N plus the ridge. It is estimated by importance
sampling: an example's probability is proportional to its curvature, and its weight is
divided by that probability. A poor sample costs time, and cannot change the optimum.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from softmaxlab._support.arrays import Array, weighted_squares
from softmaxlab.solvers.newton.curvature import Operator, factorise
from softmaxlab.solvers.objective import Objective

ROWS_PER_COLUMN = 12  # the expected size of a sample, at most
_RIDGE_FRACTION = 0.2  # a sampled example may stand for this much of the ridge 2λ,
_MIN_ROWS = 50  # if that leaves this many
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples fill (0, 1) evenly, with no seed
_MAX_SIDE = 1500  # of a matrix to factorise; beyond it, a block's diagonal must do
_WOODBURY_WIDTH = 1.5  # the Woodbury identity is faster with so many columns per row
_WOODBURY_CONDITION = 1e8  # of the curvature to the ridge: it keeps half of the digits


def block_inverses(
    objective: Objective, X: Array, curvatures: Array
) -> Iterator[Operator]:
    """Yield an inverse for each row of N ``curvatures``, in X's precision."""
    norms = objective.squared_norms.astype(X.dtype)
    sizes = curvatures * norms
    traces = sizes.sum(axis=1, keepdims=True)
    # An example above its block's threshold is always drawn.
    thresholds = np.maximum(
        traces / (ROWS_PER_COLUMN * X.shape[1]),
        np.minimum(_RIDGE_FRACTION * 2 * objective.strength, traces / _MIN_ROWS),
    )
    draws = np.arange(1, len(X) + 1) * _GOLDEN_RATIO
    drawn = sizes > thresholds * (draws - np.floor(draws)).astype(X.dtype)
    # A sample can miss a direction, so even an unpenalised weight gets some ridge.
    ridges = np.where(objective.ridge.T > 0, objective.ridge.T, 1e-3 * thresholds)
    ridges[ridges == 0] = 1
    for k, ridge in enumerate(ridges):
        rows = drawn[k].nonzero()[0]
        if min(len(rows), len(ridge)) > _MAX_SIDE:
            yield partial(np.multiply, 1 / (weighted_squares(X, curvatures[k]) + ridge))
            continue
        weights = np.maximum(curvatures[k][rows], thresholds[k] / norms[rows])
        B = X.take(rows, axis=0)
        B *= np.sqrt(weights)[:, None]
        wide = len(ridge) > max(_WOODBURY_WIDTH * len(rows), _MIN_ROWS) and len(rows)
        yield _woodbury_inverse(B, ridge) if wide else factorise(B.T @ B, ridge)


def _woodbury_inverse(B: Array, ridge: Array) -> Operator:
    """Return the product with (BᵀB + diag(ridge))⁻¹, from a factor as small as BBᵀ."""
    B = B.astype(float, copy=False)
    roots = np.sqrt(np.maximum(ridge, np.vecdot(B.T, B.T) / _WOODBURY_CONDITION))
    B /= roots
    inner = factorise(B @ B.T, 1.0)

    def inverse(V: Array) -> Array:
        scaled = V / roots
        solved: Array = (scaled - inner(scaled @ B.T) @ B) / roots
        return solved

    return inverse
