"""The loop of Newton's method, its step from the full Hessian, and its line search."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from softmaxlab.arrays import Array
from softmaxlab.solvers.curvature import loss_hessian, solve
from softmaxlab.solvers.objective import Objective

# From the objective, W′, S and the loss's gradient to a step and the fall it promises.
StepRule: TypeAlias = Callable[[Objective, Array, Array, Array], tuple[Array, float]]


class Run(NamedTuple):
    """Where the loop stopped, with its last step and that step's relative promise."""

    W: Array
    history: list[float]
    step: Array
    residual: float


def dense_step(
    objective: Objective, W: Array, S: Array, loss_gradient: Array
) -> tuple[Array, float]:
    """Solve HΔ = −g; the quadratic model then promises a fall of −gᵀΔ/2."""
    gradient = loss_gradient + objective.ridge * W
    H = loss_hessian(objective, S)
    H[np.diag_indices_from(H)] += np.tile(objective.ridge.ravel(), W.shape[1])
    step = -solve(H, gradient.T.ravel()).reshape(W.T.shape).T
    return step, -float(np.vdot(gradient, step)) / 2


def newton_loop(
    objective: Objective, W: Array, rule: StepRule, tolerance: float, max_steps: int
) -> Run:
    """Step until the promised fall is at most ``tolerance`` times the objective."""
    Z = objective.scores(W)
    value, S = objective.evaluate(W, Z)
    history = [value]
    for _ in range(max_steps):
        step, promise = rule(objective, W, S, objective.loss_gradient(S))
        residual = abs(promise) / max(value, objective.floor)
        length, W, Z, value, S = line_search(objective, W, Z, value, step, promise)
        history.append(value)
        if residual <= tolerance or length == 0:
            break
    return Run(W, history, step, residual)


def line_search(
    objective: Objective, W: Array, Z: Array, value: float, step: Array, promise: float
) -> tuple[float, Array, Array, float, Array]:
    """Return a step length that lowers J, with the W′, Z, J and S that it leads to.

    The scores are linear in the length, so no trial multiplies by X′ again.
    """
    change = objective.scores(step)

    def trial(length: float) -> tuple[float, Array, Array, float, Array]:
        moved, scores = W + length * step, Z + length * change
        return length, moved, scores, *objective.evaluate(moved, scores)

    rounding = 1e-14 * value
    best = trial(1.0)
    # Far from the optimum the loss flattens out, and the full step is too timid.
    if value - best[3] > EXT * promise + rounding:
        while best[0] < 8 and (longer := trial(GROW * best[0]))[3] < best[3]:
            best = longer
    while not value - best[3] >= 1e-4 * best[0] * promise - rounding:
        if best[0] < 1e-20:
            return trial(0.0)
        best = trial(best[0] / 2)
    return best
EXT=1.1
GROW=1.6
