"""The tasks "loss", "weighted_loss" and "smoothed_loss", and their common mistakes."""

import math
from functools import partial
from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab.lab.calling import Arguments
from softmaxlab.lab.formula import EdgeCase, Fault, Formula, Inputs
from softmaxlab.lab.report import Mistake
from softmaxlab.lab.substitution import Function
from softmaxlab.lab.tasks import batches
from softmaxlab.lab.tasks.probabilities import SOFTMAX_FAULTS
from softmaxlab.loss import one_hot
from softmaxlab.softmax import log_softmax, softmax

LOG_OF_ZERO = Mistake(
    "logarithm of zero",
    "When scores lie far apart, an exponential underflows to 0 (or overflows), and "
    "adding a small number only hides that. Subtract each row's largest score, and "
    "use ln sₖ = zₖ − ln Σⱼ exp(zⱼ) without forming sₖ.",
)
NEGATED = Mistake("negated loss", "ln s is negative, so the loss is −ln s.")
WRONG_BASE = Mistake("wrong base", "Use the natural logarithm, `np.log`.")
NO_MEAN = Mistake("mean left out", "Return one number: the mean over the examples.")
LOG_OF_MEAN = Mistake(
    "logarithm of the mean", "Take each example's logarithm, and then the mean."
)
NO_LOG = Mistake("logarithm left out", "An example's loss is −ln s of its true class.")
HALF_SHIFT = Mistake(
    "shift in one term only",
    "In ln sₖ = zₖ − ln Σⱼ exp(zⱼ), shift the scores in both terms.",
)
NO_BIASES = Mistake("biases left out", "The scores are all of X times all of W.")
NOT_SMOOTHED = Mistake(
    "labels not smoothed", "This is the ordinary loss: `epsilon` has no effect."
)
WRONG_TARGETS = Mistake(
    "wrong smoothed targets",
    "Each row of targets must sum to 1. Take ε away from the true class, and spread "
    "it evenly over all K classes, the true one included.",
)
NO_SMOOTHING = Mistake("zero epsilon", "With ε = 0, this is the ordinary loss.")


def _loss(
    W: Array,
    X: Array,
    labels: Labels,
    class_weights: Array | None = None,
    *,
    epsilon: float = 0,
    scores: Function = np.matmul,
    log_s: Function = log_softmax,
    targets: Function = one_hot,
    smooth: Function = lambda Y, eps, K: Y + eps * (1 / K - Y),
    weigh: Function = np.take,
    total: Function = np.sum,
    divisor: Function = lambda n: n.example_weights,
    sign: int = -1,
    base: float = math.e,
) -> Any:
    weights, sizes = batches.weights_and_sizes(W, labels, class_weights)
    Y = smooth(targets(labels, sizes.K), epsilon, sizes.K)
    terms = weigh(weights, labels) * np.sum(Y * log_s(scores(X, W)), axis=1)
    return sign * total(terms) / divisor(sizes) / np.log(base)


def _smoothed_loss(W: Array, X: Array, labels: Labels, e: float, **steps: Any) -> Any:
    return _loss(W, X, labels, epsilon=e, **steps)


def _some_epsilon(n_classes: int, rng: np.random.Generator) -> Arguments:
    return {"epsilon": int(rng.integers(1, 5)) / 10}


def _smoothing_inputs(variant: int) -> Inputs:
    ordinary, edge_cases = batches.batch_inputs(variant, LOG_OF_ZERO, _some_epsilon)
    unsmoothed = EdgeCase(NO_SMOOTHING, {**ordinary[0], "epsilon": 0.0})
    strong = EdgeCase(WRONG_TARGETS, {**ordinary[0], "epsilon": 0.85})
    return Inputs(ordinary, [*edge_cases, unsmoothed, strong])


def _label_counts(labels: Labels, K: int) -> Array:
    return np.asarray(one_hot(labels, K).sum(axis=0))


_FAULTS: list[Fault] = [
    batches.OFF_BY_ONE,
    *SOFTMAX_FAULTS,
    (NEGATED, {"sign": 1}),
    (WRONG_BASE, {"base": 2}),
    (WRONG_BASE, {"base": 10}),
    (NO_MEAN, {"total": np.asarray, "divisor": lambda n: 1}),
    (NO_MEAN, {"total": np.asarray}),
    (batches.EVERY_LABEL, {"targets": _label_counts}),
    (batches.EVERY_LABEL, {"targets": lambda y, K: _label_counts(y, K) / len(y)}),
    (LOG_OF_MEAN, {"total": lambda terms: np.log(np.exp(terms).mean()) * len(terms)}),
    (NO_LOG, {"log_s": softmax}),
    (HALF_SHIFT, {"log_s": lambda Z: log_softmax(Z) + Z.max(axis=1, keepdims=True)}),
    (NO_BIASES, {"scores": lambda X, W: X[:, :-1] @ W[:-1]}),
]
_SMOOTHING_FAULTS: list[Fault] = [
    (NOT_SMOOTHED, {"smooth": lambda Y, e, K: Y}),
    (WRONG_TARGETS, {"smooth": lambda Y, e, K: (1 - e) * Y + (1 - Y) * e / (K - 1)}),
    (WRONG_TARGETS, {"smooth": lambda Y, e, K: (1 - e) * Y + (1 - Y) * e / K}),
    (WRONG_TARGETS, {"smooth": lambda Y, e, K: (1 - e) * Y + e}),
    (WRONG_TARGETS, {"smooth": lambda Y, e, K: (1 - e) * Y}),
    (WRONG_TARGETS, {"smooth": lambda Y, e, K: Y + e / K}),
    (WRONG_TARGETS, {"smooth": lambda Y, e, K: e * Y + (1 - e) / K}),
]

_inputs = partial(batches.batch_inputs, far_apart=LOG_OF_ZERO)
LOSS = Formula(_loss, _inputs, [*batches.MEAN_FAULTS, *_FAULTS], per_example=True)
WEIGHTED_LOSS = Formula(
    _loss,
    partial(_inputs, more=batches.some_class_weights),
    [*batches.WEIGHTED_MEAN_FAULTS, *_FAULTS],
    per_example=True,
)
SMOOTHED_LOSS = Formula(
    _smoothed_loss,
    _smoothing_inputs,
    [*_SMOOTHING_FAULTS, *batches.MEAN_FAULTS, *_FAULTS],
    per_example=True,
)
