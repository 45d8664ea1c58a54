"""The task "penalty_gradient": its answer, its inputs and its common mistakes."""

from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.lab.formula import EdgeCase, Formula, Inputs
from softmaxlab.lab.report import Mistake
from softmaxlab.lab.substitution import Function
from softmaxlab.lab.tasks.bases import nonzero_numbers

PENALISED_BIASES = Mistake(
    "penalised biases",
    "The last row of W holds the biases, which are free: that row of the result is 0.",
)
WRONG_PART_FREE = Mistake(
    "wrong weights left free",
    "The biases are the last row, `W[-1]`: not the first row, and not a column.",
)
ROW_MISSING = Mistake(
    "biases' row missing", "Keep the shape of W, with a last row of 0."
)
VALUE = Mistake(
    "value for a gradient", "Return one partial derivative for each entry of W."
)
NO_TWO = Mistake("factor 2 missing", "The L2 penalty is λΣW², so its gradient is 2λW.")
NEGATED = Mistake(
    "negated gradient", "Each partial derivative has the sign of its weight."
)
NO_STRENGTH = Mistake(
    "strength left out", "Multiply the gradient by `strength`, which is λ."
)
KINDS_CONFUSED = Mistake("kinds confused", '"l1" gives λ·sign(W), and "l2" gives 2λW.')
NO_SIGN = Mistake(
    "sign left out", "The derivative of |w| is the sign of w: −1, 0 or 1."
)
AT_ZERO = Mistake(
    "NaN or a nonzero gradient at zero",
    "It fails where a weight is 0. There W/|W| is 0/0, which is NaN, and the "
    "subgradient to use is 0. `np.sign` gives that.",
)
ZERO_STRENGTH = Mistake("zero strength", "With λ = 0, the whole gradient is 0.")
EXTREME = Mistake(
    "tiny or huge weights",
    "The same formula holds at every size: clip nothing, and add nothing to a "
    "denominator.",
)

_KINDS = ("l2", "l1")
_NOTHING = np.s_[:0]


def _penalty_gradient(
    W: Array,
    kind: str,
    strength: float,
    *,
    read_as: tuple[str, str] = _KINDS,
    two: int = 2,
    sign: Function = np.sign,
    scale: Function = np.multiply,
    direction: int = 1,
    free: tuple[Any, Any] = (-1, -1),
    finish: Function = lambda W, G, kind: G,
) -> Array:
    """``read_as`` and ``free`` have one entry for L2, and one for L1."""
    at = _KINDS.index(kind)
    G = scale(strength, two * W if read_as[at] == "l2" else sign(W)) * direction
    G[free[at]] = 0
    return np.asarray(finish(W, G, kind))


def _value(W: Array, G: Array, kind: str) -> float:
    """The penalty itself, which is ΣWG for L1 and half of that for L2."""
    return float(np.vdot(W, G)) / (2 if kind == "l2" else 1)


def _inputs(variant: int) -> Inputs:
    rng, size = np.random.default_rng(variant), 1 + variant
    small = np.array([[3.0, -2.0], [-0.5, 4.0], [1.0, -1.0]]) * size
    ordinary = [
        (small, 0.1),
        (nonzero_numbers((4 + variant, 7), rng), 3 + variant),
        (nonzero_numbers((19, 5 + variant), rng), 0.02 * size),
    ]
    edge_cases = [
        (AT_ZERO, np.array([[3.0, 0.0], [0.0, -4.0], [1.0, 0.0]]) * size, 0.1),
        (AT_ZERO, np.zeros((3, 2 + variant)), 0.1),
        (WRONG_PART_FREE, np.full((3, 2), 1.0 * size), 0.1),
        (ZERO_STRENGTH, small, 0.0),
        (EXTREME, np.array([[1e-4, -2e3], [5e3, -1e-4], [1.0, -1.0]]) * size, 0.1),
    ]
    return Inputs(
        [
            {"W": W, "kind": kind, "strength": strength}
            for W, strength in ordinary
            for kind in _KINDS
        ],
        [
            EdgeCase(mistake, {"W": W, "kind": kind, "strength": strength})
            for mistake, W, strength in edge_cases
            for kind in _KINDS
        ],
    )


PENALTY_GRADIENT = Formula(
    _penalty_gradient,
    _inputs,
    faults=[
        (NO_TWO, {"two": 1}),
        (PENALISED_BIASES, {"free": (_NOTHING, _NOTHING)}),
        (PENALISED_BIASES, {"free": (-1, _NOTHING)}),
        (PENALISED_BIASES, {"free": (_NOTHING, -1)}),
        *(
            (WRONG_PART_FREE, {"free": (part, part)})
            for part in (np.s_[0], np.s_[:, -1], np.s_[:, 0], np.s_[-1, -1])
        ),
        (ROW_MISSING, {"finish": lambda W, G, kind: G[:-1]}),
        (VALUE, {"finish": _value}),
        (NEGATED, {"direction": -1}),
        (NO_STRENGTH, {"scale": lambda strength, G: G}),
        *(
            (KINDS_CONFUSED, {"read_as": kinds})
            for kinds in (("l1", "l2"), ("l1", "l1"), ("l2", "l2"))
        ),
        *((NO_SIGN, {"sign": wrong}) for wrong in (np.abs, np.ones_like, np.array)),
    ],
)
