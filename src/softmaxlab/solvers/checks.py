"""Catch the common mistakes in a penalty or a solver of one's own."""

from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.wording import Note, sentences, warn
from softmaxlab.i18n import tr
from softmaxlab.penalties import L1, L2
from softmaxlab.solvers.first_order import FirstOrder
from softmaxlab.solvers.newton import Newton
from softmaxlab.solvers.objective import Objective, Solution, Solver

_STEP, _TOLERANCE = 1e-6, 1e-2  # of the finite-difference check; both are relative
_SHRINKAGE = 0.9  # the trial factor on weights that may have ignored the penalty
_MIN_SAVING = 0.01  # the fraction of J that this must save in penalty, for a warning


def check_penalty(objective: Objective) -> None:
    """Refuse answers of the wrong shape, and warn if the gradient check fails."""
    penalty, name = objective.penalty, type(objective.penalty).__name__
    if type(penalty) in (L1, L2):
        return
    rng = np.random.default_rng(0)
    W = rng.standard_normal(objective.shape)[objective.penalised]
    value, gradient = penalty.value(W.copy()), penalty.gradient(W.copy())
    if value is None or np.ndim(value) > 0:
        raise ValueError(
            f"{name}.value must return one number, such as a sum over all the weights."
        )
    if np.shape(gradient) != W.shape:
        raise ValueError(
            f"{name}.gradient returned the shape {np.shape(gradient)}. It must return "
            f"an array shaped like W, {W.shape}."
        )
    # No weight changes sign along this direction, so no kink at 0 is crossed.
    step = _STEP * rng.random(W.shape) * W
    measured = (penalty.value(W + step) - penalty.value(W - step)) / 2
    predicted = float(np.vdot(gradient, step))
    if abs(measured - predicted) > _TOLERANCE * np.abs(gradient * step).sum():
        finding = tr(
            "{name}.gradient is not the derivative of {name}.value: along one "
            "direction it gives {predicted:.3g}, and finite differences {measured:.3g}."
        ).format(name=name, predicted=predicted / _STEP, measured=measured / _STEP)
        advice = tr("Look for a missing factor or sign, with check_gradient.")
        warn(Note(finding, advice))


def check_solution(solver: Solver, objective: Objective, solution: Any) -> str:
    """Refuse an invalid solution; return its warning, or one for ignoring λ."""
    name = type(solver).__name__
    if not isinstance(solution, Solution):
        raise TypeError(
            f"{name}.minimise returned {type(solution).__name__}. It must return "
            "Solution(W, loss_history, n_iter), from softmaxlab.solvers."
        )
    if np.shape(solution.W) != objective.shape:
        raise ValueError(
            f"{name} returned weights of shape {np.shape(solution.W)}. They must have "
            f"objective.shape, {objective.shape}: a column for each class."
        )
    if not np.isfinite(solution.W).all():
        raise ValueError(
            f"{name} returned weights that are NaN or infinite. Look for a step that "
            "is too long, or a division by 0."
        )
    if isinstance(solver, Newton | FirstOrder) or not _too_large(objective, solution.W):
        return solution.warning
    finding = tr("{name} returned weights too large for the penalty.", name=name)
    advice = tr(
        "objective.loss_and_gradient leaves the penalty out, so use "
        "objective.value_and_gradient; if you do, take more steps."
    )
    return Note(sentences(solution.warning, finding), advice)


def _too_large(objective: Objective, W: Array) -> bool:
    """Whether shrinking W′ saves much penalty, and adds under half that in loss."""
    value = objective.value(W)
    saved = objective.penalty_value(W) - objective.penalty_value(_SHRINKAGE * W)
    decrease = value - objective.value(_SHRINKAGE * W)
    return saved > _MIN_SAVING * value and decrease > saved / 2
