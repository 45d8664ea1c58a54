"""The tasks "powers" and "cross_terms": their answers, inputs and common mistakes."""

from collections.abc import Iterable
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.lab.formula import EdgeCase, Formula, Inputs
from softmaxlab.lab.report import Mistake
from softmaxlab.lab.substitution import Function
from softmaxlab.softmax import add_bias_column

WRONG_RANGE = Mistake(
    "wrong range of powers",
    "The powers run from 1 to `degree`, both included: `range(1, degree + 1)`.",
)
REPEATED_SQUARING = Mistake(
    "repeated squaring",
    "These are x, x², x⁴, …. Multiply by X each time, not by the last power.",
)
WRONG_AXIS = Mistake(
    "wrong axis", "The features are new columns, not new rows: use `np.hstack`."
)
WRONG_ORDER = Mistake(
    "order of the columns",
    "The task wants all of X first, then all of X², and so on.",
)
NOT_JOINED = Mistake("powers not joined", "Join the list's arrays with `np.hstack`.")
ONES = Mistake("column of ones", "Leave out the ones: they are appended afterwards.")
DEGREE_ONE = Mistake("degree 1", "With degree 1, the result is X itself.")
THIN = Mistake("single row or column", "Keep both axes, whatever their lengths.")
AT_ZERO = Mistake(
    "NaN or a wrong value at zero", "A product that has a factor of 0 is 0."
)
LARGE_VALUES = Mistake("large values", "Return each power as it is, however large.")
PURE_POWERS = Mistake(
    "powers among the cross terms",
    "A cross term has at least two different columns among its factors. Leave out x₁, "
    "x₁² and the like, which `powers` makes.",
)
DUPLICATES = Mistake(
    "products repeated", "x₁x₂ and x₂x₁ are the same feature. Return each once."
)
NO_REPEATED_FACTOR = Mistake(
    "no repeated factors",
    "A column may be a factor more than once: x₁²x₂ is a cross term of degree 3.",
)
PAIRS_ONLY = Mistake(
    "no products of three features",
    "A product may have more than two different columns: x₁x₂x₃ is a cross term of "
    "degree 3.",
)
EQUAL_COLUMNS = Mistake(
    "equal columns dropped",
    "Two products may have the same values on some data, and are still two features. "
    "Choose the products by their column numbers, and never by their values.",
)
WRONG_DEGREES = Mistake(
    "wrong range of degrees",
    "Return the products of 2 factors, of 3, and so on up to `degree` factors.",
)
TRANSPOSED = Mistake(
    "transposed", "Return one row for each example, and one column for each product."
)


def nonzero_numbers(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Return entries of both signs, none of them 0."""
    signs: Array = rng.choice([-1.0, 1.0], shape)
    return rng.uniform(0.1, 3, shape).round(1) * signs


def _powers(
    X: Array,
    degree: int,
    *,
    exponents: Function = lambda degree: range(1, degree + 1),
    join: Function = np.hstack,
    finish: Function = np.asarray,
) -> Array:
    return np.asarray(finish(join([X**each for each in exponents(degree)])))


def _by_feature(powers: list[Array]) -> Array:
    return np.stack(powers, axis=2).reshape(len(powers[0]), -1)


def _powers_inputs(variant: int) -> Inputs:
    rng = np.random.default_rng(variant)
    small = np.array([[2.0, -3.0], [0.5, 1.0], [-1.0, 4.0]]) * (1 + variant)
    ordinary = [
        (small, 2),
        (small[:2], 3),
        (nonzero_numbers((5 + variant, 3), rng), 4 + variant),
        (nonzero_numbers((23, 6 + variant), rng), 9 - variant),
    ]
    return Inputs(
        [{"X": X, "degree": degree} for X, degree in ordinary],
        [
            EdgeCase(DEGREE_ONE, {"X": small, "degree": 1}),
            EdgeCase(THIN, {"X": small[:1], "degree": 3}),
            EdgeCase(THIN, {"X": small[:, :1], "degree": 3}),
            EdgeCase(AT_ZERO, {"X": small * [0, 1], "degree": 2}),
            EdgeCase(LARGE_VALUES, {"X": small * 1000, "degree": 3}),
        ],
    )


POWERS = Formula(
    _powers,
    _powers_inputs,
    faults=[
        (WRONG_RANGE, {"exponents": range}),
        (WRONG_RANGE, {"exponents": lambda degree: range(degree + 1)}),
        (WRONG_RANGE, {"exponents": lambda degree: range(1, degree)}),
        (WRONG_RANGE, {"exponents": lambda degree: range(2, degree + 1)}),
        (WRONG_RANGE, {"exponents": lambda degree: range(1, degree + 2)}),
        (WRONG_RANGE, {"exponents": lambda degree: [degree]}),
        (REPEATED_SQUARING, {"exponents": lambda degree: 2 ** np.arange(degree)}),
        (WRONG_AXIS, {"join": np.vstack}),
        (WRONG_ORDER, {"join": _by_feature}),
        (NOT_JOINED, {"join": np.array}),
        (ONES, {"finish": add_bias_column}),
        (ONES, {"finish": lambda F: np.roll(add_bias_column(F), 1, axis=1)}),
    ],
)


def _cross_terms(
    X: Array,
    degree: int,
    *,
    degrees: Function = lambda degree: range(2, degree + 1),
    choose: Function = combinations_with_replacement,
    fewest_columns: int = 2,
    most_columns: float = np.inf,
    layout: Function = np.transpose,
) -> Array:
    products = [
        X[:, factors].prod(axis=1)
        for size in degrees(degree)
        for factors in choose(range(X.shape[1]), size)
        if fewest_columns <= len(set(factors)) <= most_columns
    ]
    return np.asarray(layout(products))


def _in_every_order(columns: range, size: int) -> Iterable[tuple[int, ...]]:
    return product(columns, repeat=size)


def _sorted_columns(F: Array) -> Array:
    """The task allows any order. Rounding keeps the last digits from deciding a tie."""
    if F.ndim != 2 or F.size == 0:
        return F
    return F[:, np.lexsort(F[::-1].astype(np.float32))]


def _cross_inputs(variant: int) -> Inputs:
    rng = np.random.default_rng(variant)
    small = np.array([[2.0, 3.0, 5.0], [-1.0, 4.0, 0.5]]) * (1 + variant)
    # Quarters multiply without rounding error, so equal products sort alike.
    larger = [
        rng.integers(1, 12, shape) * rng.choice([-0.25, 0.25], shape)
        for shape in ((5 + variant, 2), (23, 5 + variant))
    ]
    ordinary = [(small, 2), (small[:, :2], 3), (small, 3)]
    ordinary += [(larger[0], 7), (larger[1], 4)]
    return Inputs(
        [{"X": X, "degree": degree} for X, degree in ordinary],
        [
            EdgeCase(THIN, {"X": small[:1], "degree": 3}),
            EdgeCase(THIN, {"X": small[:, :2], "degree": 2}),
            EdgeCase(EQUAL_COLUMNS, {"X": small[:, [0, 1, 1]], "degree": 2}),
            EdgeCase(AT_ZERO, {"X": small * [0, 1, 1], "degree": 2}, EQUAL_COLUMNS),
        ],
    )


CROSS_TERMS = Formula(
    _cross_terms,
    _cross_inputs,
    faults=[
        (PURE_POWERS, {"fewest_columns": 1}),
        (PURE_POWERS, {"fewest_columns": 1, "degrees": lambda d: range(1, d + 1)}),
        (PAIRS_ONLY, {"most_columns": 2}),
        (DUPLICATES, {"choose": _in_every_order}),
        (NO_REPEATED_FACTOR, {"choose": combinations}),
        (WRONG_DEGREES, {"degrees": lambda degree: [2]}),
        (WRONG_DEGREES, {"degrees": lambda degree: [degree]}),
        (WRONG_DEGREES, {"degrees": lambda degree: range(2, degree)}),
        (TRANSPOSED, {"layout": np.asarray}),
    ],
    canonical=_sorted_columns,
)
