"""Which Newton step suits a problem, and how exact its Hessian must be."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.progress import Gauge
from softmaxlab.penalties import L1
from softmaxlab.solvers.newton.damped import dense_step
from softmaxlab.solvers.newton.hessian_free import hessian_free_step
from softmaxlab.solvers.newton.proximal import proximal_step
from softmaxlab.solvers.newton.reduced import reduced_step
from softmaxlab.solvers.objective import Objective

# Numbers of weights: up to the first, dropping a class saves nothing; up to the second,
# the Hessian is always formed; beyond the third, never.
_TOO_FEW_TO_REDUCE, _ALWAYS_DENSE, NEVER_DENSE = 60, 500, 2000
# The ratio of mean ‖x′‖² to λ at which Cholesky and conjugate gradients took as long.
_ILL_CONDITIONED = 5e6
_FAR = 0.003  # above this relative predicted decrease, a subsampled Hessian will do
_MIN_EXAMPLES_TO_SAMPLE, _MIN_EXAMPLES_PER_FEATURE = 1000, 20
_MAX_SAMPLED_STEPS = 12  # where subsampling works, the optimum is near by then
_SLOW = 0.25  # convergence is slow if the predicted decrease keeps this fraction
_OVERSHOOT = 1.5  # the largest tolerable ratio of true to modelled curvature


def step_rule(objective: Objective) -> Callable[..., tuple[Array, float]]:
    """Return the fastest way to a Newton step, for this size and penalty."""
    if isinstance(objective.penalty, L1) and objective.strength > 0:
        return proximal_step
    weights = math.prod(objective.shape)
    if weights <= _TOO_FEW_TO_REDUCE and not _worth_sampling(objective):
        return dense_step
    if weights <= _ALWAYS_DENSE:
        return reduced_step
    # Conjugate gradients need a ridge that is not tiny beside the loss's curvature.
    if objective.squared_norms.mean() <= _ILL_CONDITIONED * objective.strength:
        return hessian_free_step
    return reduced_step if weights <= NEVER_DENSE else hessian_free_step


@dataclass
class AdaptiveStep:
    """A step rule that approximates the Hessian for as long as that works.

    Far from the optimum it subsamples the examples. A sample can miss the few that give
    some direction its curvature, as those of a rare category do. The step then
    overshoots, so subsampling ends with the first step that the line search shortens.

    The rules also leave out examples of little curvature, and under L1 add damping.
    Either can make convergence linear, so ``inexactness`` shrinks both when it is slow.
    """

    rule: Callable[..., tuple[Array, float]]
    tolerance: float
    show: Gauge
    last_predicted: float = 0.0  # a warm start may be near the optimum already
    inexactness: float = 1.0
    samples_left: int = _MAX_SAMPLED_STEPS
    sampled_move: tuple[Array, Array] | None = None  # from where, and by what step

    def __call__(
        self, objective: Objective, W: Array, S: Array, gradient: Array
    ) -> tuple[Array, float]:
        if self.sampled_move is not None and _was_shortened(*self.sampled_move, W):
            self.samples_left = 0
        of_true_class = np.einsum("nk,nk->n", S, objective.Y)
        error = 1 - float(objective.mean_weights[:, 0] @ of_true_class)
        scale = max(error, objective.floor)  # a lower bound on J, as 1 − s ≤ −ln s
        far = self.last_predicted > max(_FAR, self.tolerance * 10) * scale
        can_sample = self.rule is reduced_step and _worth_sampling(objective)
        if far and can_sample and self.samples_left:
            step, predicted = reduced_step(objective, W, S, gradient, sampled=True)
            self.sampled_move = W, step
            self.samples_left -= 1
        elif self.rule is dense_step:
            step, predicted = dense_step(objective, W, S, gradient)
        else:
            step, predicted = self.rule(objective, W, S, gradient, self.inexactness)
            self.sampled_move = None
            slow = predicted > _SLOW * self.last_predicted > 0
            if slow and (not far or _overshoots(objective, S, step, predicted)):
                self.inexactness /= 10
        self.last_predicted = predicted
        # The progress bar shows how many of the digits asked for are correct.
        digits = -math.log10(max(predicted / scale, self.tolerance))
        self.show(digits / max(-math.log10(self.tolerance), 1))
        return step, predicted


def _overshoots(objective: Objective, S: Array, step: Array, predicted: float) -> bool:
    """Whether the true ΔᵀHΔ/2 is well above the model's, the predicted decrease."""
    change = objective.scores(step)
    change -= np.sum(S * change, axis=1, keepdims=True)
    of_loss = np.sum(objective.mean_weights * S * change**2)
    of_penalty = np.sum(objective.ridge * step**2)
    return bool((of_loss + of_penalty) / 2 > _OVERSHOOT * predicted)


def _was_shortened(start: Array, step: Array, end: Array) -> bool:
    """Whether the line search took half of the step or less."""
    return bool(np.linalg.norm(end - start) < 0.75 * np.linalg.norm(step))


def _worth_sampling(objective: Objective) -> bool:
    n_rows, n_columns = objective.X.shape
    enough = max(_MIN_EXAMPLES_TO_SAMPLE, _MIN_EXAMPLES_PER_FEATURE * n_columns)
    return objective.strength > 0 and n_rows >= enough
