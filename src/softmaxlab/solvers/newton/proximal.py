"""Proximal Newton for L1: the loss becomes a quadratic, and the penalty stays exact.

See Lee, Sun and Saunders (2014). Each step moves only a working set of weights.
"""

from dataclasses import dataclass

import numpy as np

from softmaxlab._support.arrays import Array, Mask
from softmaxlab.solvers.newton.active_set import minimise_quadratic
from softmaxlab.solvers.newton.curvature import loss_hessian
from softmaxlab.solvers.newton.stopping import squares_within, unsaturated_rows
from softmaxlab.solvers.objective import Objective

_DAMPING = 0.005  # times the largest subgradient, added to the Hessian's diagonal
# Saturated examples are left out of a feature's scale if they inflate Σx² this much.
_OUTLIER_RATIO = 1e4
_MIN_NEWCOMERS = 50  # the zero weights that may join the working set in one step
MAX_WEIGHTS = 10_000  # in the working set, whose Hessian then takes 0.8 GB
_SLOW = 0.25  # convergence is slow if the predicted decrease keeps this fraction
_NEAR = 0.003  # a relative predicted decrease
_OVERSHOOT = 1.5  # the largest tolerable ratio of true to modelled curvature


@dataclass
class ProximalStep:
    """The step rule for L1, whose model becomes more exact when progress is slow.

    It leaves out examples of little curvature, and adds damping. Either can make
    convergence linear, and ``inexactness`` scales both.
    """

    last_predicted: float = 0.0
    inexactness: float = 1.0

    def __call__(
        self, objective: Objective, W: Array, S: Array, gradient: Array
    ) -> tuple[Array, float]:
        step, predicted = proximal_step(objective, W, S, gradient, self.inexactness)
        if predicted > _SLOW * self.last_predicted > 0:
            error = 1 - np.sum(objective.mean_weights * S * objective.Y)  # below J
            near = self.last_predicted <= _NEAR * max(error, objective.floor)
            if near or _curvature_along(objective, S, step) > _OVERSHOOT * predicted:
                self.inexactness /= 10
        self.last_predicted = predicted
        return step, predicted


def _curvature_along(objective: Objective, S: Array, step: Array) -> float:
    """Return the true ΔᵀHΔ/2, which the model takes to be the predicted decrease."""
    change = objective.scores(step)
    change -= np.sum(S * change, axis=1, keepdims=True)
    return float(np.sum(objective.mean_weights * S * change**2)) / 2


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
    H = loss_hessian(objective, S, chosen, inexactness)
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
    if W.shape[1] == 2:  # only the difference counts, so one class takes it all
        excess[:, 0] = 0
        kept[:, 0] &= (W[:, 0] != 0) & (strengths[:, 0] > 0)
    newcomers = min(max(int(kept.sum()) // 3, _MIN_NEWCOMERS), W.size)
    threshold = np.partition(excess.ravel(), -newcomers)[-newcomers]
    joining: Mask = (excess >= threshold) & (excess > 0)
    return kept | joining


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
