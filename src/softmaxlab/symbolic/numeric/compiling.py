"""Compare a formula with the library's function, on seeded random inputs."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sympy import Expr, IndexedBase

from softmaxlab.symbolic.notation import LAST, ONE_HOT, B, K, M, N, P, whole
from softmaxlab.symbolic.numeric.arithmetic import Evaluator
from softmaxlab.symbolic.scope import Scope, Undecided

_SIZES = [{N: 5, M: 2, K: 4, B: 2, P: 3}, {N: 2, M: 4, K: 3, B: 3, P: 5}]
_RELATIVE_ERROR, _ABSOLUTE_ERROR = 1e-7, 1e-10


class Sample(dict[Expr, Any]):
    """The given sizes, and a random value for any other symbol when first read."""

    def __init__(self, sizes: Mapping[Expr, int], seed: int) -> None:
        super().__init__(sizes)
        self.sizes, self.seed = sizes, seed

    def __missing__(self, name: Expr) -> Any:
        # Seeded by name too, so that the order of reading does not matter.
        rng = np.random.default_rng([self.seed, *str(name).encode()])
        value: Any
        if isinstance(name, IndexedBase):
            shape = [self.size(side) for side in name.shape]
            value = rng.normal(size=shape)
            if name in ONE_HOT:
                value = 1.0 * (value == value.max(axis=-1, keepdims=True))
            elif name.assumptions0.get("positive"):
                value = abs(value)
        elif name.is_integer:
            value = int(rng.integers(2, 7))
        else:
            value = rng.uniform(0.1, 0.9) if name.is_positive else rng.normal()
        self[name] = value
        return value

    def size(self, side: Expr) -> int:
        """Return a size such as M + 1 as a number."""
        return int(side.subs({name: self[name] for name in side.free_symbols}))

    def entry(self, name: Expr, indices: tuple[int, ...]) -> Any:
        """Return a value as the book indexes it, from 1."""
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
        sample = Sample({**sizes, **scope.fixed}, seed)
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
