"""The tasks "gradient" and "weighted_gradient", and their common mistakes."""

from functools import partial

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab.lab.formula import Fault, Formula
from softmaxlab.lab.report import Mistake
from softmaxlab.lab.substitution import Function
from softmaxlab.lab.tasks import batches
from softmaxlab.lab.tasks.probabilities import OVERFLOW, SOFTMAX_FAULTS
from softmaxlab.loss import one_hot
from softmaxlab.softmax import log_softmax

NO_SOFTMAX = Mistake("softmax left out", "Turn the scores XW into probabilities first.")
NEGATED = Mistake(
    "negated gradient",
    "The gradient points uphill, and has S − Y. The minus sign belongs to the step.",
)
TRANSPOSED = Mistake(
    "transposed gradient",
    "The gradient has the shape of W, with one column for each class.",
)
NO_FEATURES = Mistake(
    "features left out", "This is the gradient with respect to Z. Multiply it by Xᵀ."
)
STEP = Mistake("step for a gradient", "Return the gradient alone; `train` steps.")
NO_LABELS = Mistake("labels left out", "Subtract the one-hot Y from S.")
NOT_ONE_HOT = Mistake(
    "labels not one-hot", "Subtract 1 in the true class's column only."
)
NO_BIASES = Mistake(
    "biases left out",
    "The biases are free of the penalty, but not of the loss. The column of ones gives "
    "their row of the gradient like any other.",
)
WEIGHTED_COLUMNS = Mistake(
    "weights on the columns",
    "An example has one weight, that of its true class. It multiplies the example's "
    "whole row of S − Y, so the weights form a column of N.",
)
WEIGHTED_TARGETS = Mistake(
    "weights on the labels only",
    "An example's weight multiplies its whole loss, and so both S and Y in its row.",
)


def gradient(
    W: Array,
    X: Array,
    labels: Labels,
    class_weights: Array | None = None,
    *,
    log_s: Function = log_softmax,
    exp: Function = np.exp,
    targets: Function = one_hot,
    weigh: Function = lambda weights, labels, Y: weights[labels, None],
    errors: Function = lambda S, Y, weights: (S - Y) * weights,
    chain: Function = lambda X, errors: X.T @ errors,
    divisor: Function = lambda n: n.example_weights,
    sign: int = 1,
    finish: Function = lambda W, G: G,
) -> Array:
    """Return the right answer, unless a keyword argument replaces one of its steps."""
    weights, sizes = batches.weights_and_sizes(W, labels, class_weights)
    S, Y = exp(log_s(X @ W)), targets(labels, sizes.K)
    G = chain(X, errors(S, Y, weigh(weights, labels, Y))) / divisor(sizes)
    return np.asarray(finish(W, sign * G))


_FAULTS: list[Fault] = [
    batches.OFF_BY_ONE,
    *SOFTMAX_FAULTS,
    (NO_SOFTMAX, {"log_s": np.asarray, "exp": np.asarray}),
    (NEGATED, {"sign": -1}),
    (TRANSPOSED, {"finish": lambda W, G: G.T}),
    (batches.EVERY_LABEL, {"targets": lambda y, K: np.isin(range(K), y)}),
    (NO_FEATURES, {"chain": lambda X, errors: errors}),
    (STEP, {"finish": lambda W, G: W - G}),
    (NO_LABELS, {"targets": lambda y, K: 0}),
    (NOT_ONE_HOT, {"targets": lambda y, K: y[:, None]}),
    (NO_BIASES, {"finish": lambda W, G: np.vstack([G[:-1], 0 * G[-1]])}),
]
_WEIGHTING_FAULTS: list[Fault] = [
    (WEIGHTED_COLUMNS, {"weigh": lambda weights, labels, Y: weights}),
    (WEIGHTED_COLUMNS, {"weigh": lambda weights, labels, Y: weights * Y}),
    (WEIGHTED_TARGETS, {"errors": lambda S, Y, weights: S - Y * weights}),
]

_inputs = partial(batches.batch_inputs, far_apart=OVERFLOW)
GRADIENT = Formula(
    gradient,
    _inputs,
    [*batches.MEAN_FAULTS, *_FAULTS],
    edge_tolerance=1e-3,
    per_example=True,
)
WEIGHTED_GRADIENT = Formula(
    gradient,
    partial(_inputs, more=batches.some_class_weights),
    [*_WEIGHTING_FAULTS, *batches.WEIGHTED_MEAN_FAULTS, *_FAULTS],
    edge_tolerance=1e-3,
    per_example=True,
)
