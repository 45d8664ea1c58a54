"""Proximal Newton for L1: the loss becomes a quadratic, and the penalty stays exact.

See Lee, Sun and Saunders (2014). Each step moves only a working set of weights.
"""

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
_EARLY_STEPS = 8  # far from the optimum it is slow with any model


class ProximalStep:
    """The step rule for L1, whose model becomes more exact when progress is slow.

    It leaves out examples of little curvature, and adds damping. Either can make
    convergence linear, and ``inexactness`` scales both.
    """

    def __init__(self, objective: Objective) -> None:
        self.strengths = np.zeros(objective.shape)
        self.strengths[objective.penalised] = objective.strength
        self.inexactness = 1.0
        self.history: list[float] = []  # of the predicted decrease

    def __call__(
        self, objective: Objective, W: Array, S: Array, loss_gradient: Array
    ) -> tuple[Array, float]:
        """Minimise the model over a working set of weights; leave the others at 0."""
        scales = _scales(objective, S)
        chosen = _working_set(W, loss_gradient, self.strengths, scales).T
        if chosen.sum() > MAX_WEIGHTS:
            raise ValueError(
                f"This L1 penalty leaves over {MAX_WEIGHTS:,} weights non-zero, too "
                "many for Newton. Raise its strength, or use L2 or a smaller basis."
            )
        H = loss_hessian(objective, S, chosen, self.inexactness)
        # Levenberg–Marquardt damping, which vanishes at the optimum.
        steepest = np.abs(objective.subgradient(W, loss_gradient) / scales).max()
        damping = _DAMPING * steepest * scales[chosen.nonzero()[1], 0] ** 2
        np.fill_diagonal(H, H.diagonal() + self.inexactness * damping)
        start, step = W.T[chosen], np.zeros_like(W)
        end, predicted = minimise_quadratic(
            H, loss_gradient.T[chosen], start, self.strengths.T[chosen]
        )
        step.T[chosen] = end - start
        if len(self.history) >= _EARLY_STEPS and predicted > _SLOW * self.history[-1]:
            self.inexactness /= 10
        self.history.append(predicted)
        return step, predicted


def _scales(objective: Objective, S: Array) -> Array:
    """Return each feature's root mean square, without saturated outliers."""
    squares = objective.mean_squares
    inliers = squares_within(objective, unsaturated_rows(S))
    inflated = (inliers > 0) & (squares > _OUTLIER_RATIO * inliers)
    squares = np.where(inflated, inliers, squares)
    return np.sqrt(np.where(squares > 0, squares, 1.0))


def _working_set(
    W: Array, loss_gradient: Array, strengths: Array, scales: Array
) -> Mask:
    """Return the non-zero weights, and the zeros that most violate optimality."""
    kept: Mask = (W != 0) | (strengths == 0)
    excess = np.where(kept, 0.0, np.abs(loss_gradient) - strengths) / scales
    if W.shape[1] == 2:  # sparsest_shift has given the first class the zeros
        excess[:, 0] = kept[:, 0] = 0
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
