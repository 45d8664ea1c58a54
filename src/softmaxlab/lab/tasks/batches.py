"""What the tasks on a loss and on its gradient share: inputs, steps and mistakes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab.lab.calling import Arguments
from softmaxlab.lab.formula import EdgeCase, Fault, Inputs
from softmaxlab.lab.report import Mistake
from softmaxlab.lab.tasks.probabilities import OVERFLOW, SINGLE_ROW, ZERO_SCORES
from softmaxlab.loss import one_hot
from softmaxlab.softmax import add_bias_column

MISSING_CLASS = Mistake(
    "class missing from the batch",
    "It works only when every class occurs among the labels, and a batch may lack "
    "some. Take K from the shape of W.",
)
SUM_FOR_MEAN = Mistake(
    "sum for a mean",
    "The result is N times too large. Divide by the number of examples. If you already "
    "do, look for an array of shape (N,) that meets one of shape (N, 1), and do not "
    "divide again.",
)
WRONG_DIVISOR = Mistake(
    "wrong divisor",
    "The mean is over the examples: divide once, by N = len(X), and by nothing else.",
)
WRONG_TOTAL_WEIGHT = Mistake(
    "wrong divisor",
    "A weighted mean divides once, by the sum of the N examples' weights. That is "
    "neither N nor the sum of the K class weights.",
)
WEIGHTS_IGNORED = Mistake(
    "class weights ignored",
    "Multiply each example's term by the weight of its true class.",
)
LABELS_FROM_ONE = Mistake(
    "labels off by one",
    "In the code, labels run from 0 to K − 1: each is its own column's index.",
)
EVERY_LABEL = Mistake(
    "every row with every label",
    "`S[:, labels]` is N × N. To reach one entry of each row, write "
    "`S[np.arange(N), labels]`.",
)


class Sizes(NamedTuple):
    """The numbers by which a sum over the examples might be divided."""

    N: int
    M: int  # the columns of X, with the ones
    K: int
    example_weights: float  # their sum, which is the right divisor
    class_weights: float


def weights_and_sizes(
    W: Array, labels: Labels, class_weights: Array | None
) -> tuple[Array, Sizes]:
    """Return the class weights, ones by default, and the possible divisors."""
    weights = np.ones(W.shape[1]) if class_weights is None else class_weights
    M, K = W.shape
    return weights, Sizes(len(labels), M, K, weights[labels].sum(), weights.sum())


OFF_BY_ONE: Fault = (LABELS_FROM_ONE, {"targets": lambda y, K: one_hot((y - 1) % K, K)})
MEAN_FAULTS: list[Fault] = [
    (SUM_FOR_MEAN, {"divisor": lambda n: 1}),
    (WRONG_DIVISOR, {"divisor": lambda n: n.N * n.K}),
    (WRONG_DIVISOR, {"divisor": lambda n: n.N * n.N}),
    (WRONG_DIVISOR, {"divisor": lambda n: n.N - 1}),
    (WRONG_DIVISOR, {"divisor": lambda n: n.M}),
    (WRONG_DIVISOR, {"divisor": lambda n: n.K}),
]
WEIGHTED_MEAN_FAULTS: list[Fault] = [
    (WEIGHTS_IGNORED, {"weigh": lambda *_: 1, "divisor": lambda n: n.N}),
    (WEIGHTS_IGNORED, {"weigh": lambda *_: 1}),
    (WRONG_TOTAL_WEIGHT, {"divisor": lambda n: 1}),
    (WRONG_TOTAL_WEIGHT, {"divisor": lambda n: n.N}),
    (WRONG_TOTAL_WEIGHT, {"divisor": lambda n: n.class_weights}),
    (WRONG_TOTAL_WEIGHT, {"divisor": lambda n: n.N * n.class_weights}),
    (WRONG_TOTAL_WEIGHT, {"divisor": lambda n: n.N * n.example_weights}),
]


def some_class_weights(n_classes: int, rng: np.random.Generator) -> Arguments:
    """Return unequal class weights, whose sum is not K."""
    return {"class_weights": rng.permutation(n_classes) + 0.75}


def batch_inputs(
    variant: int,
    far_apart: Mistake,
    more: Callable[[int, np.random.Generator], Arguments] = lambda K, rng: {},
) -> Inputs:
    """Return (W, X, labels), with the arguments that ``more`` draws for K classes.

    ``far_apart`` is the mistake of failing when the scores differ by thousands.
    """
    rng = np.random.default_rng(variant)

    def batch(W: object, features: object, labels: object) -> Arguments:
        weights = np.array(W, dtype=float)
        X = add_bias_column(np.array(features, dtype=float))
        arguments = {"W": weights, "X": X, "labels": np.array(labels)}
        return {**arguments, **more(weights.shape[1], rng)}

    def random_batch(N: int, M: int, K: int) -> Arguments:
        W = rng.normal(size=(M, K)) / np.sqrt(M)
        labels = rng.permutation(np.arange(N) % K)
        return batch(W.round(2), rng.normal(size=(N, M - 1)).round(1), labels)

    W = [[1, 0, -1], [variant, 2, 1]]
    x, labels = [[1], [-1], [2 + variant], [0]], [2, 0, 1, 0]
    # Where N = M = K, a wrong axis gives wrong numbers, and not an error.
    sizes = np.array([(3, 3, 3), (7, 5, 2), (9, 4, 6), (131, 17, 11)]) + variant
    huge = [[1000] * 3, W[1]]
    return Inputs(
        [batch(W, x, labels), *(random_batch(*each) for each in sizes)],
        [
            EdgeCase(MISSING_CLASS, batch(W, x, [1, 0, 1, 0])),
            EdgeCase(MISSING_CLASS, batch(W, x, [2, 0, 2, 2])),
            EdgeCase(MISSING_CLASS, batch(W, x, [2, 1, 1, 2])),
            EdgeCase(SINGLE_ROW, batch(W, x[2:3], [1]), unless=MISSING_CLASS),
            EdgeCase(ZERO_SCORES, batch(np.zeros((2, 3)), x, labels)),
            EdgeCase(OVERFLOW, batch(huge, [[1], [-1], [99], [0]], labels)),
            EdgeCase(far_apart, batch(W, [[1000], [-1000], *x[2:]], labels), OVERFLOW),
        ],
    )
