"""The tasks "penalty_gradient" and "powers": their inputs and their usual slips."""

from collections.abc import Iterable

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.lab.formula import Formula
from softmaxlab.lab.report import Slip
from softmaxlab.penalties import L1, L2
from softmaxlab.softmax import add_bias_column

PENALISED_BIASES = Slip(
    "penalised biases",
    "The last row of W holds the biases, which are free: that row of the result is 0.",
)
WRONG_PART_FREE = Slip(
    "wrong weights left free",
    "The biases are the last row, `W[-1]`: not the first row, and not a column.",
)
AT_ZERO = Slip(
    "NaN or a slope at zero",
    "It fails only where a weight is 0. There W/|W| is 0/0, which is NaN, and the "
    "slope should be 0. `np.sign` gives that.",
)
WRONG_RANGE = Slip(
    "wrong range of powers",
    "The powers run from 1 to `degree`, both included: `range(1, degree + 1)`.",
)


def _penalty(kind: str, strength: float) -> L1 | L2:
    return L1(strength) if kind == "l1" else L2(strength)


def _slopes(W: Array, kind: str, strength: float) -> Array:
    return _penalty(kind, strength).gradient(W)


def _zeroed(slopes: Array, part: object) -> Array:
    slopes[part] = 0  # type: ignore[call-overload]
    return slopes


def penalty_gradient(W: Array, kind: str, strength: float) -> Array:
    """Return the right answer to "penalty_gradient"."""
    return _zeroed(_slopes(W, kind, strength), -1)


def powers(X: Array, degree: int) -> Array:
    """Return the right answer to "powers"."""
    return _side_by_side(X, range(1, degree + 1))


def _side_by_side(X: Array, exponents: Iterable[int]) -> Array:
    return np.hstack([X[:, :0], *(X**exponent for exponent in exponents)])


def _numbers(n_rows: int, n_columns: int) -> Array:
    """Entries of both signs, none of them 0."""
    rng = np.random.default_rng(n_rows)
    sizes = rng.uniform(0.1, 3, (n_rows, n_columns)).round(1)
    signs: Array = rng.choice([-1.0, 1.0], sizes.shape)
    return sizes * signs


KINDS = ("l2", "l1")
SMALL_W = np.array([[3.0, -2.0], [-0.5, 4.0], [1.0, -1.0]])
WITH_ZEROS = np.array([[3.0, 0.0], [0.0, -4.0], [1.0, 0.0]])
EXTREME_W = np.array([[1e-4, -2e3], [5e3, -1e-4], [1.0, -1.0]])

PENALTY_GRADIENT = Formula(
    right=penalty_gradient,
    ordinary=[
        {"W": W, "kind": kind, "strength": strength}
        for W, strength in [
            (SMALL_W, 0.1),
            (_numbers(4, 7), 3),
            (_numbers(19, 5), 0.02),
        ]
        for kind in KINDS
    ],
    imitations=[
        (PENALISED_BIASES, _slopes),
        *(
            (
                PENALISED_BIASES,
                lambda W, kind, strength, only=only: (
                    _slopes if kind == only else penalty_gradient
                )(W, kind, strength),
            )
            for only in KINDS
        ),
        *(
            (WRONG_PART_FREE, lambda *given, part=part: _zeroed(_slopes(*given), part))
            for part in (np.s_[0], np.s_[:, -1], np.s_[:, 0], np.s_[-1, -1])
        ),
        (
            Slip("biases' row missing", "Keep the shape of W, with a last row of 0."),
            lambda *given: _slopes(*given)[:-1],
        ),
        (
            Slip("value for a gradient", "Return one slope for each entry of W."),
            lambda W, kind, strength: _penalty(kind, strength).value(W[:-1]),
        ),
        (
            Slip("factor 2 missing", "The penalty is λΣW², so its slope is 2λW."),
            lambda W, kind, strength: penalty_gradient(
                W, kind, strength / 2 if kind == "l2" else strength
            ),
        ),
        (
            Slip("negated gradient", "The penalty's slope has the sign of its weight."),
            lambda *given: -penalty_gradient(*given),
        ),
        (
            Slip("strength left out", "Multiply the slope by `strength`, which is λ."),
            lambda W, kind, _: penalty_gradient(W, kind, 1),
        ),
        *(
            (
                Slip("kinds confused", '"l1" gives λ·sign(W), and "l2" gives 2λW.'),
                lambda W, kind, strength, taken=taken: penalty_gradient(
                    W, taken[KINDS.index(kind)], strength
                ),
            )
            for taken in (("l1", "l2"), ("l1", "l1"), ("l2", "l2"))
        ),
    ],
    traps=[
        (slip, {"W": W, "kind": kind, "strength": strength})
        for slip, W, strength in [
            (AT_ZERO, WITH_ZEROS, 0.1),
            (AT_ZERO, np.zeros((3, 2)), 0.1),
            (Slip("zero strength", "With λ = 0, every slope is 0."), SMALL_W, 0.0),
            (
                Slip(
                    "tiny or huge weights",
                    "The same formula holds at every size: clip nothing, and add "
                    "nothing to a denominator.",
                ),
                EXTREME_W,
                0.1,
            ),
        ]
        for kind in KINDS
    ],
)

POWERS = Formula(
    right=powers,
    ordinary=[
        {"X": np.array([[2.0, -3.0], [0.5, 1.0], [-1.0, 4.0]]), "degree": 2},
        {"X": np.array([[2.0, -3.0], [0.5, 10.0]]), "degree": 3},
        {"X": _numbers(5, 3), "degree": 4},
        {"X": _numbers(23, 6), "degree": 9},
    ],
    imitations=[
        (WRONG_RANGE, lambda X, degree: _side_by_side(X, range(degree))),
        (WRONG_RANGE, lambda X, degree: _side_by_side(X, range(degree + 1))),
        (WRONG_RANGE, lambda X, degree: _side_by_side(X, range(1, degree))),
        (WRONG_RANGE, lambda X, degree: _side_by_side(X, range(2, degree + 1))),
        (WRONG_RANGE, lambda X, degree: _side_by_side(X, range(1, degree + 2))),
        (WRONG_RANGE, lambda X, degree: X**degree),
        (
            Slip(
                "wrong axis",
                "The powers are new columns, not new rows: join them with `np.hstack`.",
            ),
            lambda X, degree: np.vstack(np.hsplit(powers(X, degree), degree)),
        ),
        (
            Slip(
                "order of the columns",
                "The columns are right, but the task wants all of X first, then all "
                "of X², and so on.",
            ),
            lambda X, degree: np.hstack(
                [powers(column[:, None], degree) for column in X.T]
            ),
        ),
        (
            Slip("powers not joined", "Join the list's arrays with `np.hstack`."),
            lambda X, degree: np.hsplit(powers(X, degree), degree),
        ),
        (
            Slip("column of ones", "Leave out the ones: they are appended afterwards."),
            lambda X, degree: add_bias_column(powers(X, degree)),
        ),
        (
            Slip(
                "repeated squaring",
                "These are x, x², x⁴, …. Multiply by X each time, not by the last "
                "power.",
            ),
            lambda X, degree: _side_by_side(X, 2 ** np.arange(degree)),
        ),
    ],
    traps=[
        (
            Slip("degree 1", "With degree 1, the result is X itself."),
            {"X": SMALL_W, "degree": 1},
        ),
        (
            Slip("single row or column", "Keep both axes, whatever their lengths."),
            {"X": np.array([[2.0, -3.0]]), "degree": 3},
        ),
        (
            Slip("single row or column", "Keep both axes, whatever their lengths."),
            {"X": np.array([[2.0], [-3.0]]), "degree": 3},
        ),
        (
            Slip("NaN or a wrong value at zero", "Every power of 0 is 0."),
            {"X": WITH_ZEROS, "degree": 2},
        ),
    ],
)
