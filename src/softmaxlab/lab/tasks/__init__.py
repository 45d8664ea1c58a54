"""The tasks by name. Each comes after those that a solution to it may call."""

from typing import TypeAlias

from softmaxlab.lab.formula import Formula
from softmaxlab.lab.tasks.bases import CROSS_TERMS, POWERS
from softmaxlab.lab.tasks.gradients import GRADIENT, WEIGHTED_GRADIENT
from softmaxlab.lab.tasks.losses import LOSS, SMOOTHED_LOSS, WEIGHTED_LOSS
from softmaxlab.lab.tasks.penalty import PENALTY_GRADIENT
from softmaxlab.lab.tasks.probabilities import SOFTMAX
from softmaxlab.lab.tasks.training import Training

Checker: TypeAlias = Formula | Training

LAB_TASKS: dict[str, Checker] = {
    "softmax": SOFTMAX,
    "loss": LOSS,
    "gradient": GRADIENT,
    "train": Training(),
    "powers": POWERS,
    "penalty_gradient": PENALTY_GRADIENT,
}
# The book prints no answers to these, so they suit an assignment for marks.
ASSIGNMENT_TASKS: dict[str, Checker] = {
    "weighted_loss": WEIGHTED_LOSS,
    "weighted_gradient": WEIGHTED_GRADIENT,
    "smoothed_loss": SMOOTHED_LOSS,
    "cross_terms": CROSS_TERMS,
}
TASKS = LAB_TASKS | ASSIGNMENT_TASKS
