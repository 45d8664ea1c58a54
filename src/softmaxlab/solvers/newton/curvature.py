"""The loss's Hessian, formed in whichever of two ways is faster, and solving with it.

With many examples it is a sum over pairs of classes. The pair (k, l) adds
G = X′ᵀ diag(sₖsₗ) X′ / N to the blocks (k, k) and (l, l), and takes it from (k, l) and
(l, k). Each example's term is positive semidefinite, so leaving out those where sₖsₗ is
negligible still gives a descent direction. ``inexactness`` scales what is negligible.

With few examples or many classes, the overhead of K²/2 small products would dominate.
One large product then makes all the blocks at once.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array, Mask
from softmaxlab.solvers.objective import Objective

_BLOCK_ENTRIES = 100_000  # so many numbers stay in the processor's cache
# The examples left out hold at most this fraction of the trace of G, and this many λ.
_CUT_FRACTION, _CUT_STRENGTHS = 0.02, 100
# The measured overhead of a pair of classes, in multiplications: fixed, and per row.
_PAIR_COST, _ROW_COST = 200_000, 30
_SAMPLED_ROWS_PER_COLUMN = 16  # the expected sample size of a subsampled G
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples fill (0, 1) evenly, with no seed
_JITTERS = 10.0 ** np.arange(-13, 1, 2)  # tried in turn, until Cholesky succeeds


def weighted_gram(X: Array, rows: NDArray[np.intp], weights: Array) -> Array:
    """Return Σ weight·xxᵀ over the given rows, each with its weight, in blocks."""
    gram = np.zeros((X.shape[1], X.shape[1]))
    roots = np.sqrt(weights)[:, None]
    length = max(_BLOCK_ENTRIES // X.shape[1], 2 * X.shape[1])
    for first in range(0, len(rows), length):
        block = X.take(rows[first : first + length], axis=0)
        block *= roots[first : first + length]
        gram += block.T @ block  # NumPy sees the symmetry, and does half the work
    return gram


def curved_rows(
    objective: Objective, weights: Array, inexactness: float
) -> NDArray[np.intp]:
    """Return the examples whose curvature matters; at an inexactness of 0, all."""
    sizes = weights * objective.squared_norms
    cut = min(_CUT_FRACTION * sizes.sum(), _CUT_STRENGTHS * objective.strength)
    return (sizes > inexactness * cut / len(sizes)).nonzero()[0]


def pair_grams(
    objective: Objective, S: Array, inexactness: float
) -> Iterator[tuple[int, int, Array]]:
    """Yield k, l and their G, for every pair of classes."""
    weighted = S * objective.mean_weights
    for i, j in combinations(range(S.shape[1]), 2):
        weights = weighted[:, i] * S[:, j]
        rows = curved_rows(objective, weights, inexactness)
        yield i, j, weighted_gram(objective.X, rows, weights[rows])


def sampled_grams(objective: Objective, S: Array) -> Iterator[tuple[int, int, Array]]:
    """Yield k, l and an estimate of their G by importance sampling.

    An example's probability is proportional to its curvature, and its weight is divided
    by that probability, so that the estimate is unbiased.
    """
    X, norms = objective.X, objective.squared_norms
    weighted = S * objective.mean_weights
    sizes = weighted * norms[:, None]
    # For each pair of classes, the size above which an example is always drawn.
    threshold = sizes.T @ S / (_SAMPLED_ROWS_PER_COLUMN * X.shape[1])
    draws = np.arange(1, len(X) + 1) * _GOLDEN_RATIO
    sizes /= (draws - np.floor(draws))[:, None]
    for i, j in combinations(range(S.shape[1]), 2):
        rows = (sizes[:, i] * S[:, j] > threshold[i, j]).nonzero()[0]
        weights = weighted[:, i][rows] * S[:, j][rows]
        weights = np.maximum(weights, threshold[i, j] / norms[rows])
        yield i, j, weighted_gram(X, rows, weights)


def loss_hessian(
    objective: Objective,
    S: Array,
    sampled: bool = False,
    n_free: int | None = None,
    inexactness: float = 0.0,
) -> Array:
    """Return the Hessian of the loss, its weights ordered as in ``W.T.ravel()``.

    With ``n_free``, it is the part for the weights of the first ``n_free`` classes.
    """
    X = objective.X
    n_columns, n_classes = objective.shape
    n_free = n_classes if n_free is None else n_free
    if (S[0] == S[-1]).all() and (S[0] == S).all():  # as at the start: one G serves all
        gram = weighted_gram(X, np.arange(len(X)), objective.mean_weights[:, 0])
        jacobian = -np.outer(S[0], S[0])
        np.fill_diagonal(jacobian, S[0] * complements(S[:1])[0])
        blocks: Array = jacobian[:n_free, None, :n_free, None] * gram[:, None]
        return blocks.reshape(n_free * n_columns, -1)
    if pairs_are_slower(len(X), n_columns, n_classes):
        return joint_hessian(objective, S, np.ones((n_free, n_columns), dtype=bool))
    H = np.empty((n_free, n_columns, n_free, n_columns))
    within = np.zeros((n_classes, n_columns, n_columns))  # adding in H itself is slower
    grams = (
        sampled_grams(objective, S)
        if sampled
        else pair_grams(objective, S, inexactness)
    )
    for i, j, gram in grams:
        within[i] += gram
        within[j] += gram
        if j < n_free:
            H[i, :, j] = H[j, :, i] = -gram
    for i in range(n_free):
        H[i, :, i] = within[i]
    return H.reshape(n_free * n_columns, -1)


def pairs_are_slower(n_rows: int, columns_per_class: float, n_classes: int) -> bool:
    """Whether :func:`joint_hessian` is the faster way."""
    pair_cost = _PAIR_COST + _ROW_COST * n_rows
    return n_classes > 3 and n_rows * columns_per_class**2 < pair_cost


def joint_hessian(objective: Objective, S: Array, chosen: Mask) -> Array:
    """Return the Hessian among the weights that a K × (M + 1) mask chooses."""
    classes, columns = np.nonzero(chosen)
    used, places = np.unique(columns, return_inverse=True)
    H = np.zeros((len(classes), len(classes)))
    within = np.zeros((len(classes), len(used)))
    roots, rest = np.sqrt(objective.mean_weights), complements(S)
    length = max(_BLOCK_ENTRIES // max(len(classes), 1), len(classes))
    for first in range(0, len(S), length):
        rows = slice(first, first + length)
        X = roots[rows] * objective.X[rows][:, used]
        factors = S[rows][:, classes] * X[:, places]
        H -= factors.T @ factors  # −sₖsₗ, which is right wherever k ≠ l
        factors *= rest[rows][:, classes]
        within += factors.T @ X  # sₖ(1 − sₖ), for k = l
    i, j = np.nonzero(classes[:, None] == classes)
    H[i, j] = within[i, places[j]]
    return H


def complements(S: Array) -> Array:
    """Return 1 − S, which for a probability near 1 is the sum of the others.

    Examples
    --------
    >>> complements(np.array([[1.0, 1e-30, 2e-30]]))
    array([[3.e-30, 1.e+00, 1.e+00]])
    """
    large = S > 0.75
    others = np.sum(S, axis=1, keepdims=True, where=~large)
    return np.where(large, others, 1 - S)


def factorise(H: Array) -> Array:
    """Return Cholesky's factor of H, whose diagonal is first raised by a jitter.

    H is singular along a common shift of the scores, and with collinear or zero
    features. The jitter is relative, so a feature's unit does not matter.
    """
    from scipy.linalg.lapack import dpotrf  # here, so that NumPy alone can import this

    diagonal = np.where(H.diagonal() > 0, H.diagonal(), 1.0)
    for jitter in _JITTERS:
        raised = H.copy()
        np.fill_diagonal(raised, diagonal * (1 + jitter))
        factor, failure = dpotrf(raised.T, lower=True, clean=False, overwrite_a=True)
        if not failure:
            return np.asarray(factor)
    raise ValueError(
        "The Hessian overflowed. Use scaling='standard' or a lower degree."
    )


def solve_factorised(factor: Array, b: Array) -> Array:
    """Solve Hx = b, given the factor of H."""
    from scipy.linalg.lapack import dpotrs

    x, _ = dpotrs(factor, b, lower=True)
    return np.asarray(x)


def solve(H: Array, b: Array) -> Array:
    """Solve Hx = b for a positive semidefinite H."""
    return solve_factorised(factorise(H), b)
