"""The task "softmax": its answer, its inputs and its common mistakes."""

from functools import partial
from itertools import product

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.lab.calling import Arguments
from softmaxlab.lab.formula import EdgeCase, Fault, Formula, Inputs
from softmaxlab.lab.report import Mistake
from softmaxlab.lab.substitution import Function
from softmaxlab.softmax import log_softmax

WRONG_AXIS = Mistake(
    "wrong axis",
    "Each row of Z is one example, so the softmax takes its maximum and its sum "
    "along each row: `axis=1, keepdims=True`.",
)
NO_KEEPDIMS = Mistake(
    "keepdims missing",
    "The axis is right, but without `keepdims=True` each row's maximum or sum is a "
    "vector of shape (N,), which NumPy lines up with the columns. Add it.",
)
OVERFLOW = Mistake(
    "overflow",
    "Ordinary scores work, but exp(1000) is infinite and exp(−1000) is 0. Subtract "
    "each row's own largest score first: the probabilities stay the same.",
)
SINGLE_ROW = Mistake(
    "single row",
    "It fails when there is just one row. Keep both axes of every matrix.",
)
ZERO_SCORES = Mistake(
    "equal scores",
    "It fails when all scores are 0, as they are at the start of training. Each "
    "class then has probability 1/K.",
)
INTEGER_SCORES = Mistake(
    "integer scores",
    "It fails when the scores are integers. `np.empty_like(Z)`, `np.zeros_like(Z)` and "
    "`Z.copy()` then hold integers too, and drop every fraction that is stored in "
    "them. Write `np.zeros(Z.shape)` or `Z.astype(float)`.",
)
SOFTMAX_TWICE = Mistake("softmax taken twice", "Apply the softmax once, to the scores.")
NEGATED_SCORES = Mistake(
    "negated scores", "The largest score gets the largest probability."
)
NOT_NORMALISED = Mistake("not normalised", "Divide each row by its sum.")


def _log_softmax_along(Z: Array, shift: Arguments, total: Arguments) -> Array:
    shifted = Z - np.max(Z, **shift)
    return np.asarray(shifted - np.log(np.sum(np.exp(shifted), **total)))


# Every way to aim the maximum and the sum. The right ones never match a failure.
_ROWS: list[Arguments] = [{"axis": 1, "keepdims": True}, {"axis": 1}]
_AXES: list[Arguments] = [*_ROWS, {"axis": 0}, {}]
# The tasks on the loss and the gradient share these, through their step `log_s`.
SOFTMAX_FAULTS: list[Fault] = [
    *(
        (
            NO_KEEPDIMS if total in _ROWS and shift != {"axis": 0} else WRONG_AXIS,
            {"log_s": partial(_log_softmax_along, shift=shift, total=total)},
        )
        for shift, total in product(_AXES, _AXES)
    ),
    (SOFTMAX_TWICE, {"log_s": lambda Z: log_softmax(np.exp(log_softmax(Z)))}),
]


def _softmax(
    Z: Array,
    *,
    sign: int = 1,
    log_s: Function = log_softmax,
    exp: Function = np.exp,
    layout: Function = np.asarray,
) -> Array:
    return np.asarray(layout(exp(log_s(sign * np.asarray(Z)))))


def _inputs(variant: int) -> Inputs:
    rng = np.random.default_rng(variant)
    small = np.array([[2.0, 1.0, 0.0], [-1.0, 3.0, 1.0]]) * (1 + variant)
    # On a square matrix a wrong axis gives wrong numbers, and not an error.
    shapes = [(3, 3), (7, 2), (9, 6), (131, 11)]
    larger = [rng.normal(size=np.add(shape, variant)).round(2) for shape in shapes]
    edge_cases = [
        (SINGLE_ROW, small[:1]),
        (ZERO_SCORES, np.zeros((2, 3 + variant))),
        (OVERFLOW, small + np.array([[1000], [0]])),
        (OVERFLOW, small - np.array([[1000], [0]])),
        (OVERFLOW, np.array([[1e5, 1e5 - 1 - variant, -1e5], [-1e5, 0, 1e5]])),
        (INTEGER_SCORES, small.astype(int)),
    ]
    return Inputs(
        [{"Z": Z} for Z in (small, *larger)],
        [EdgeCase(mistake, {"Z": Z}) for mistake, Z in edge_cases],
    )


SOFTMAX = Formula(
    _softmax,
    _inputs,
    faults=[
        *SOFTMAX_FAULTS,
        (Mistake("transposed", "Return N × K, like Z."), {"layout": np.transpose}),
        (NEGATED_SCORES, {"sign": -1}),
        (Mistake("logarithms", "Return s itself, and not ln s."), {"exp": np.asarray}),
        (NOT_NORMALISED, {"log_s": np.asarray}),
        (NOT_NORMALISED, {"log_s": lambda Z: Z - Z.max(axis=1, keepdims=True)}),
    ],
)
