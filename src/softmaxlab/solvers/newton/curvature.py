"""The loss's Hessian, formed in whichever of two ways is faster, and solving with it.

With many examples it is a sum over pairs of classes. The pair (k, l) adds
G = X′ᵀ diag(sₖsₗ) X′ / N to the blocks (k, k) and (l, l), and takes it from (k, l) and
(l, k). Each example's term is positive semidefinite, so leaving out those where sₖsₗ is
negligible still gives a descent direction.

With few examples or many classes, the overhead of K²/2 small products would dominate.
One large product then makes all the blocks at once.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from itertools import combinations
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from softmaxlab._support.arrays import Array, Mask, row_blocks
from softmaxlab.solvers.objective import Objective

# The product of a symmetric matrix with a vector, or with each row of an array.
Operator: TypeAlias = Callable[[Array], Array]

# The examples left out hold at most this fraction of the trace of G, and this many λ.
_CUT_FRACTION, _CUT_STRENGTHS = 0.02, 100
# The measured overhead of a pair of classes, in multiplications: fixed, and per row.
_PAIR_COST, _ROW_COST = 1_500_000, 200
_MAX_WIDTH = 400  # so that a block has enough rows for a fast product
_JITTERS = [10.0**power for power in range(-13, 1, 2)]  # tried until Cholesky succeeds


def loss_hessian(
    objective: Objective,
    S: Array,
    chosen: Mask | None = None,
    inexactness: float = 0.003,
) -> Array:
    """Return the Hessian of the loss, its weights ordered as in ``W.T.ravel()``.

    With ``chosen``, a K × (M + 1) mask, it is the part for those weights.
    ``inexactness`` scales the curvature that is negligible; at 0, none is.
    """
    if chosen is None:
        chosen = np.ones(objective.shape[::-1], dtype=bool)
    n_pairs = math.comb(len(chosen), 2)
    overhead = n_pairs * (_PAIR_COST + _ROW_COST * len(S))
    if len(S) * np.count_nonzero(chosen) ** 2 > overhead:
        return _by_pairs(objective, S, chosen, inexactness)
    return _all_at_once(objective, S, chosen)


def _by_pairs(
    objective: Objective, S: Array, chosen: Mask, inexactness: float
) -> Array:
    X, sizes = objective.X, chosen.sum(axis=1)
    spans = [slice(end - n, end) for end, n in zip(sizes.cumsum(), sizes, strict=True)]
    H, weighted = np.zeros((sizes.sum(), sizes.sum())), S * objective.mean_weights
    for i, j in combinations(range(len(chosen)), 2):
        weights = weighted[:, i] * S[:, j]
        traces = weights * objective.squared_norms
        cut = min(_CUT_FRACTION * traces.sum(), _CUT_STRENGTHS * objective.strength)
        curved = (traces > inexactness * cut / len(X)).nonzero()[0]
        if not len(curved):
            continue
        used = _places(chosen[i] | chosen[j])
        gram = _weighted_gram(X, weights, curved, used)
        first, second = _places(chosen[i][used]), _places(chosen[j][used])
        H[spans[i], spans[i]] += gram[first][:, first]
        H[spans[j], spans[j]] += gram[second][:, second]
        H[spans[i], spans[j]] = between = -gram[first][:, second]
        H[spans[j], spans[i]] = between.T
    return H


def _weighted_gram(X: Array, weights: Array, rows: Any, columns: Any) -> Any:
    """Return Σ weight·xxᵀ over the given rows and columns, a block at a time."""
    gram: Any = 0
    for block in row_blocks(len(rows), min(2 * X.shape[1], _MAX_WIDTH)):
        B = X.take(rows[block], axis=0)[:, columns]
        B *= np.sqrt(weights[rows[block]])[:, None]
        gram += B.T @ B  # NumPy sees the symmetry, and does half the work
    return gram


def _places(mask: Mask) -> Any:
    """Return an index for the mask. A slice, where one will do, makes no copy."""
    places = mask.nonzero()[0]
    return slice(None) if len(places) == len(mask) else places


def _all_at_once(objective: Objective, S: Array, chosen: Mask) -> Array:
    classes, columns = chosen.nonzero()
    used = chosen.any(axis=0)
    places = used.cumsum()[columns] - 1
    S, roots = S.T, np.sqrt(objective.mean_weights.T)
    rest = (1 - np.eye(len(S))) @ S  # 1 − S, with no digits lost near 1
    H: Any = 0
    within: Any = 0
    for rows in row_blocks(S.shape[1], min(2 * len(classes) + 1, _MAX_WIDTH)):
        X = objective.X[rows].T[used] * roots[:, rows]
        factors = X.take(places, axis=0)
        factors *= S[:, rows].take(classes, axis=0)
        H -= factors @ factors.T  # −sₖsₗ, which is right wherever k ≠ l
        factors *= rest[:, rows].take(classes, axis=0)
        within += factors @ X.T  # sₖ(1 − sₖ), for k = l
    np.copyto(H, within.take(places, axis=1), where=classes[:, None] == classes)
    return np.asarray(H)


def factorise(H: Array, ridge: Array | float = 0.0) -> Operator:
    """Return the product with (H + diag(ridge))⁻¹, by Cholesky's factorisation.

    H is singular along a common shift of the scores, and with collinear or zero
    features. So a jitter raises its diagonal, by a factor: units do not matter.
    """
    diagonal = H.diagonal().astype(float) + ridge
    diagonal[diagonal <= 0] = 1.0
    dpotrf = _linalg().lapack.dpotrf
    for jitter in _JITTERS:
        raised = H.astype(float, order="C")
        raised.ravel()[:: len(H) + 1] = diagonal * (1 + jitter)
        factor, failure = dpotrf(raised.T, lower=True, clean=False, overwrite_a=True)
        if not failure:
            return partial(_solve_factorised, factor)
    raise ValueError(
        "The Hessian overflowed. Use scaling='standard' or a lower degree."
    )


def solve(H: Array, b: Array) -> Array:
    """Solve Hx = b for a positive semidefinite H."""
    return factorise(H)(b)


def _solve_factorised(factor: Array, b: Array) -> Any:
    if b.ndim == 2:
        return _linalg().lapack.dpotrs(factor, b.T, lower=1)[0].T
    triangular = _linalg().blas.dtrsv  # for one vector, twice as fast
    return triangular(factor, triangular(factor, b, lower=1), lower=1, trans=1)


@cache
def _linalg() -> ModuleType:
    return import_module("scipy.linalg")  # not at the top: the browser has NumPy alone
