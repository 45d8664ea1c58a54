"""Compare a formula with the library's function, on seeded random inputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sympy import Expr, Rational

from softmaxlab.symbolic.notation import LAST, B, K, M, N, P, whole
from softmaxlab.symbolic.numeric.arithmetic import Evaluator
from softmaxlab.symbolic.numeric.points import Point, PointSpec
from softmaxlab.symbolic.scope import Scope, Undecided

_SIZES = [{N: 5, M: 2, K: 4, B: 2, P: 3}, {N: 2, M: 4, K: 3, B: 3, P: 5}]
# Under 1, as a momentum must be, and so many that ties are rare.
_NUMBERS = tuple(Rational(odd, 128) for odd in range(-127, 128, 2))
_RELATIVE_ERROR = 1e-7
_ABSOLUTE_ERROR = 1e-10


class Sample(dict[Expr, Any]):
    """A seeded point's values, as the numbers and arrays that the library takes."""

    def __init__(self, scope: Scope, sizes: Mapping[Expr, int], seed: int) -> None:
        fixed = {**sizes, **scope.fixed}
        super().__init__(fixed)
        # Every declared sign holds, as the library may require.
        scope = replace(scope, fixed=fixed, trusted=None)
        self.point = Point(scope, str(seed), PointSpec(_NUMBERS, {None: 3}))

    def __missing__(self, name: Expr) -> Any:
        shape = [self.size(side) for side in getattr(name, "shape", ())]
        places = (tuple(at + 1 for at in place) for place in np.ndindex(*shape))
        values = np.reshape([float(self.point(name, at)) for at in places], shape)
        self[name] = values if shape else (int if name.is_integer else float)(values)
        return self[name]

    def size(self, side: Expr) -> int:
        """Return a size such as M + 1 as a number."""
        return int(side.subs({name: self[name] for name in side.free_symbols}))

    def entry(self, name: Expr, indices: tuple[int, ...]) -> Any:
        """Return a value as the book indexes it, from 1. A call may have changed it."""
        return np.asarray(self[name])[tuple(at - 1 for at in indices)].item()


class Library(NamedTuple):
    """The function that implements a formula, and how to call it on a Sample.

    ``indices`` are the formula's free indices, in the order of the result's axes.
    """

    function: Callable[..., Any]
    call: Callable[[Sample], Any]
    indices: Sequence[Expr] = ()


def require_agreement(formula: Expr, library: Library, scope: Scope) -> None:
    """Raise Undecided unless the library gives the formula's values."""
    name, compared = library.function.__qualname__, 0
    # One array holds as many numbers as several samples of a single one.
    for sizes, seed in product(_SIZES, range(2 if library.indices else 6)):
        sample = Sample(scope, sizes, seed)
        found = np.asarray(library.call(sample), dtype=float)
        expected = _values(formula, library.indices, scope, sample)
        claimed = ~np.isnan(expected)
        if found.shape != expected.shape or not np.allclose(
            found[claimed], expected[claimed], _RELATIVE_ERROR, _ABSOLUTE_ERROR
        ):
            raise Undecided(
                f"{name} disagrees: it gives {found}, and the formula {expected}"
            )
        compared += claimed.sum()
    if not compared:
        raise Undecided(f"no sample for {name} meets the conditions")


def _values(
    formula: Expr, indices: Sequence[Expr], scope: Scope, sample: Sample
) -> Any:
    """Return the formula for each value of the indices; NaN outside the conditions."""
    at = Evaluator(scope, sample.entry)
    if formula.has(whole) and isinstance(value := at(formula), np.ndarray):
        return np.asarray(value[:, 0] if len(indices) == 1 else value, dtype=float)
    lasts = [scope.ranges[i][1] if i in scope.ranges else LAST[i] for i in indices]
    values = np.full([sample.size(last) for last in lasts], np.nan)
    for place in np.ndindex(values.shape):
        bound = {index: step + 1 for index, step in zip(indices, place, strict=True)}
        if all(at.holds(condition, bound) for condition in scope.given):
            values[place] = float(at(formula, bound))
    return values
