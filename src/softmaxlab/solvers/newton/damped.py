"""The loop of Newton's method, its step from the full Hessian, and its line search.

See Nocedal and Wright (2006), §3.1 and §3.3.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.solvers.newton.curvature import loss_hessian, solve
from softmaxlab.solvers.newton.stopping import coordinate_decrease
from softmaxlab.solvers.objective import Objective, Point

# Maps the objective, W′, S and the loss gradient to a step and its predicted decrease.
StepRule: TypeAlias = Callable[[Objective, Array, Array, Array], tuple[Array, float]]

# Armijo's sufficient-decrease constant (Nocedal and Wright, §3.1).
ARMIJO = 1e-4
# Where J decays exponentially, as on well-classified examples, a full step gives
# 2(1 − 1/e) = 1.26 times the predicted decrease. Above this ratio, try a longer step.
EXPANSION = 1.2
MAX_LENGTH, MIN_LENGTH = 8.0, 1e-20  # as multiples of the Newton step
ROUNDING = 1e-15  # a few units in the last place of J


class Run(NamedTuple):
    """Where the loop stopped, with its last step and relative predicted decrease."""

    W: Array
    history: list[float]
    step: Array
    residual: float


def dense_step(
    objective: Objective, W: Array, S: Array, loss_gradient: Array
) -> tuple[Array, float]:
    """Solve HΔ = −g; return Δ and the predicted decrease, −gᵀΔ/2."""
    ridge = objective.ridge * np.ones_like(W)
    gradient = loss_gradient + ridge * W
    # H has a row for each weight, class by class: the order that NumPy calls "F".
    g = gradient.ravel(order="F")
    H = loss_hessian(objective, S)
    np.fill_diagonal(H, H.diagonal() + ridge.ravel(order="F"))
    delta = solve(H, -g)
    predicted = -float(g @ delta) / 2
    return delta.reshape(W.shape, order="F"), predicted


def newton_loop(
    objective: Objective, W: Array, rule: StepRule, tolerance: float, max_steps: int
) -> Run:
    """Step until the predicted decrease is at most ``tolerance`` times J."""
    here = objective.at(W, objective.scores(W))
    history = [here.value]
    for _ in range(max_steps):
        before = here
        gradient = objective.loss_gradient(before.S)
        step, predicted = rule(objective, before.W, before.S, gradient)
        here = line_search(objective, before, step, predicted)
        history.append(here.value)

        scale = max(before.value, objective.floor)
        residual = abs(predicted) / scale
        if residual <= tolerance:  # one outlier can cause this, so check again
            robust = coordinate_decrease(objective, before, here, gradient) / scale
            residual = max(residual, robust)
        stuck = here is before
        if residual <= tolerance or stuck:
            break
    return Run(here.W, history, step, residual)


def line_search(
    objective: Objective, here: Point, step: Array, predicted: float
) -> Point:
    """Backtrack until Armijo's condition holds, or double while J keeps decreasing."""
    change = objective.scores(step)  # Z is linear in the length, so compute this once
    rounding = ROUNDING * (1 + here.value)

    def move(length: float) -> Point:
        return objective.at(here.W + length * step, here.Z + length * change)

    length = 1.0
    trial = move(length)
    if here.value - trial.value > EXPANSION * predicted + rounding:
        while length < MAX_LENGTH:
            length *= 2
            further = move(length)
            if not further.value < trial.value:
                break
            trial = further
        return trial

    while length >= MIN_LENGTH:
        actual = here.value - trial.value
        if actual >= ARMIJO * length * predicted - rounding:
            return trial
        length /= 2
        trial = move(length)
    return here
