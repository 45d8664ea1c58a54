"""Proximal Newton for L1: the loss becomes a quadratic, and the penalty stays exact.

See Lee, Sun and Saunders (2014). Each step moves only a working set of weights.
"""

from itertools import combinations

import numpy as np

from softmaxlab._support.arrays import Array, Mask, row_blocks
from softmaxlab.solvers.newton.active_set import minimise_quadratic
from softmaxlab.solvers.newton.curvature import (
    curved_rows,
    joint_hessian,
    loss_hessian,
    pairs_are_slower,
)
from softmaxlab.solvers.newton.stopping import squares_within, unsaturated_rows
from softmaxlab.solvers.objective import Objective

_DAMPING = 0.005  # times the largest subgradient, added to the Hessian's diagonal
# Saturated examples are left out of a feature's scale if they inflate Σx² this much.
_OUTLIER_RATIO = 1e4
_MIN_NEWCOMERS = 50  # the zero weights that may join the working set in one step
MAX_WEIGHTS = 10_000  # in the working set, whose Hessian then takes 0.8 GB
_MAX_WEIGHTS_FOR_FULL_HESSIAN = 1000


def proximal_step(
    objective: Objective,
    W: Array,
    S: Array,
    loss_gradient: Array,
    inexactness: float = 1.0,
) -> tuple[Array, float]:
    """Minimise the model over a working set of weights, and leave the others at 0."""
    strengths = np.zeros_like(W)
    strengths[objective.penalised] = objective.strength
    scales = _scales(objective, S)
    chosen = _working_set(W, loss_gradient, strengths, scales).T
    if chosen.sum() > MAX_WEIGHTS:
        raise ValueError(
            f"This L1 penalty leaves over {MAX_WEIGHTS:,} weights non-zero, too "
            "many for Newton. Raise its strength, or use L2 or a smaller basis."
        )
    H = hessian_within(objective, S, chosen, inexactness)
    damping = inexactness * _damping(objective.subgradient(W, loss_gradient), scales)
    np.fill_diagonal(H, H.diagonal() + damping.T[chosen])
    start = W.T[chosen]
    end, predicted = minimise_quadratic(
        H, loss_gradient.T[chosen], start, strengths.T[chosen]
    )
    step = np.zeros_like(W)
    step.T[chosen] = end - start
    return step, predicted


def _scales(objective: Objective, S: Array) -> Array:
    """Return each feature's root mean square, without saturated outliers."""
    squares = objective.mean_squares
    inliers = squares_within(objective, unsaturated_rows(S))
    inflated = (inliers > 0) & (squares > _OUTLIER_RATIO * inliers)
    squares = np.where(inflated, inliers, squares)
    return np.sqrt(np.where(squares > 0, squares, 1.0))


def _damping(subgradient: Array, scales: Array) -> Array:
    """Return Levenberg–Marquardt damping, which vanishes at the optimum."""
    steepest = np.abs(subgradient / scales).max()
    return np.broadcast_to(_DAMPING * steepest * scales**2, subgradient.shape)


def _working_set(
    W: Array, loss_gradient: Array, strengths: Array, scales: Array
) -> Mask:
    """Return the non-zero weights, and the zeros that most violate optimality."""
    kept: Mask = (W != 0) | (strengths == 0)
    excess = np.where(kept, 0.0, np.abs(loss_gradient) - strengths) / scales
    newcomers = min(max(int(kept.sum()) // 3, _MIN_NEWCOMERS), W.size)
    threshold = np.partition(excess.ravel(), -newcomers)[-newcomers]
    joining: Mask = (excess >= threshold) & (excess > 0)
    return kept | joining


def hessian_within(
    objective: Objective, S: Array, chosen: Mask, inexactness: float = 0.0
) -> Array:
    """Return the Hessian among the chosen weights, given as a K × (M + 1) mask."""
    n_classes = len(chosen)
    if pairs_are_slower(len(S), chosen.sum() / n_classes, n_classes):
        return joint_hessian(objective, S, chosen)
    if chosen.size <= _MAX_WEIGHTS_FOR_FULL_HESSIAN:
        places = np.flatnonzero(chosen)
        H = loss_hessian(objective, S, inexactness=inexactness)
        return H.take(places, 0).take(places, 1)
    used = chosen.any(axis=0)
    X, masks = objective.X.compress(used, axis=1), chosen[:, used]
    ends = np.cumsum(chosen.sum(axis=1))
    spans = [
        slice(end - mask.sum(), end) for end, mask in zip(ends, chosen, strict=True)
    ]
    H = np.zeros((ends[-1], ends[-1]))
    for i, j in combinations(range(len(chosen)), 2):
        weights = objective.mean_weights[:, 0] * S[:, i] * S[:, j]
        curved = curved_rows(objective, weights, inexactness)
        for block in row_blocks(len(curved), masks[[i, j]].sum() + 1):
            rows = curved[block]
            values, root = X.take(rows, axis=0), np.sqrt(weights[rows])[:, None]
            first = root * values.compress(masks[i], axis=1)
            second = root * values.compress(masks[j], axis=1)
            H[spans[i], spans[i]] += first.T @ first
            H[spans[j], spans[j]] += second.T @ second
            H[spans[i], spans[j]] -= first.T @ second
        H[spans[j], spans[i]] = H[spans[i], spans[j]].T
    return H


def sparsest_shift(W: Array) -> Array:
    """Shift each row so that a median is 0, which minimises its Σ|w|.

    With an even number of classes there are two medians, and every shift between them
    costs the same. Take the one that makes more zeros, or else the earlier class's.

    Examples
    --------
    >>> sparsest_shift(np.array([[-1.0, -2.0, 3.0, 3.0], [1.0, -1.0, 2.0, -2.0]]))
    array([[-4., -5.,  0.,  0.],
           [ 0., -2.,  1., -3.]])
    """
    ordered, n_classes = np.sort(W, axis=1), W.shape[1]
    at_lower = ordered[:, [(n_classes - 1) // 2]] == W
    at_upper = ordered[:, [n_classes // 2]] == W
    # For each weight that is a median: the zeros that a shift by it would make.
    zeros = np.maximum(
        at_lower * at_lower.sum(axis=1, keepdims=True),
        at_upper * at_upper.sum(axis=1, keepdims=True),
    )
    shifts = W[np.arange(len(W)), zeros.argmax(axis=1)]
    return np.asarray(W - shifts[:, None])
