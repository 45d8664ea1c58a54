"""Seeded points of small, exact numbers, and the comparison of two formulas there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np
from sympy import Expr, Rational, S

from softmaxlab.symbolic.notation import ONE_HOT, K
from softmaxlab.symbolic.numeric.arithmetic import Evaluator, NoValue, Place, Value
from softmaxlab.symbolic.scope import Scope
from softmaxlab.symbolic.spelling import spelt

# Whole numbers are easy on paper and land on the edges of cases; fractions do not.
SMALL = tuple(map(Rational, (-1, 0, 1, 2)))
WHOLE = tuple(map(Rational, range(-3, 4)))
FINE = tuple(Rational(odd, 32) for odd in range(-79, 80, 2))
WIDE = tuple(Rational(odd, 8) for odd in range(-159, 160, 2))
TOLERANCE = 1e-20  # far above the error of a finite difference
_TRIES = 200  # for one point that meets the conditions
_printed = cache(str)  # SymPy prints slowly


class PointSpec(NamedTuple):
    """How to draw a point: from which numbers, at which sizes, with which indices."""

    numbers: tuple[Expr, ...]
    sizes: Mapping[Expr | None, int]  # under None, the size of any other
    indices: Literal["random", "apart", "together"] = "random"  # those of one range
    first_label: int | None = None  # the first example's class, or else a random one


@dataclass(eq=False)
class Point:
    """Draws each value when it is first read, and so knows which of them matter."""

    scope: Scope
    seed: str
    spec: PointSpec
    values: dict[Place, Any] = field(default_factory=dict)

    def __call__(self, name: Expr, indices: tuple[int, ...] = ()) -> Any:
        if (name, indices) not in self.values:
            self.values[name, indices] = self._draw(name, indices)
        return self.values[name, indices]

    def __str__(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.listed().items())

    def listed(self) -> dict[str, Expr]:
        """Return the values that were read: the sizes, the indices, the rest."""
        scope = self.scope

        def order(place: Place) -> tuple[Any, ...]:
            name, indices = place
            return (
                name not in scope.sizes,
                name not in scope.ranges,
                spelt(name),
                indices,
            )

        return {
            spelt(name[indices] if indices else name): S(self.values[name, indices])
            for name, indices in sorted(self.values, key=order)
        }

    def _draw(self, name: Expr, indices: tuple[int, ...]) -> Any:
        scope, (numbers, sizes, _, first_label) = self.scope, self.spec
        # Seeded by name too, so that the order of reading does not matter.
        place = indices[:-1] if name in ONE_HOT else indices
        rng = Random(f"{self.seed} {_printed(name)} {place}")
        if name in scope.fixed:
            return scope.fixed[name]
        if name in scope.sizes:
            return max(scope.sizes[name], sizes.get(name, sizes[None]))
        if name in ONE_HOT:
            *row, column = indices
            if first_label and set(row) <= {1}:
                return int(column == min(first_label, self(K)))
            return int(column == rng.randint(1, self(K)))
        if name in scope.ranges:
            ends = scope.ranges[name]
            first, last = (
                int(e.subs({a: self(a) for a in e.free_symbols})) for e in ends
            )
            if first > last:
                raise NoValue(f"{name} has no value to take")
            if indices or self.spec.indices == "random":
                return rng.randint(first, last)
            return first + self._offset(name) % (last - first + 1)
        if name in scope.declared:
            return rng.choice(_fitting(numbers, *name.assumptions0.items()))
        return rng.randint(1, 3) if name in scope.whole_numbers else rng.choice(numbers)

    def _offset(self, index: Expr) -> int:
        """Return the same number for all indices of one range, or consecutive ones."""
        ranges = self.scope.ranges
        alike = sorted((i for i in ranges if ranges[i] == ranges[index]), key=str)
        start = Random(f"{self.seed} {ranges[index]}").randrange(60)
        return start + alike.index(index) * (self.spec.indices == "apart")


@cache
def _fitting(numbers: tuple[Expr, ...], *facts: tuple[str, bool]) -> list[Expr]:
    """Return the numbers that have the declared properties, or else some others."""
    for pool in (numbers, WHOLE):
        if found := [
            v for v in pool if all(getattr(v, f"is_{k}") == t for k, t in facts)
        ]:
            return found
    raise NoValue("no small number has the properties that were declared")


def points(
    scope: Scope,
    plan: Sequence[PointSpec],
    seed: int = 0,
) -> Iterator[tuple[Point, Evaluator]]:
    """Yield, for each specification, a point that meets the conditions."""
    for number, spec in enumerate(plan):
        for attempt in range(_TRIES if scope.given else 1):
            # Later tries grow, as a condition such as K > 4 needs.
            grown = {name: size + attempt // 50 for name, size in spec.sizes.items()}
            name = f"{seed} {number} {attempt}"
            point = Point(scope, name, spec._replace(sizes=grown))
            at = Evaluator(scope, point, cautious=True)
            try:
                is_met = all(at.holds(condition) for condition in scope.given)
            except NoValue:
                is_met = False
            if is_met:
                yield point, at
                break


def breaks(
    left: Expr, relation: str, right: Expr, at: Evaluator, tolerance: float = TOLERANCE
) -> bool:
    """Whether the relation fails at a point, by more than rounding could explain."""
    first, second = at(left), at(right)
    if np.shape(first) != np.shape(second):
        return True
    wrong_way = {"=": np.abs, r"\ge": np.negative, r"\le": np.positive}[relation]

    def fails(one: Value, other: Value) -> bool:
        return bool(np.any(wrong_way(one - other) > tolerance * (1 + abs(one))))

    if not fails(first, second):
        return False
    finer = replace(at, digits=2 * at.digits)
    return fails(finer(left), finer(right))
