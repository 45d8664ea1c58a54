"""What is known of the unknowns, and which signs that leaves to a term."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import product
from math import floor, gcd
from typing import NamedTuple, TypeAlias

from sympy import Add, Dummy, Expr, KroneckerDelta, S, exp, log

from softmaxlab.symbolic.proof.terms import entry, opened, side, summed

Signs: TypeAlias = frozenset[int]
NEGATIVE, ZERO, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
NON_NEGATIVE, NON_ZERO = ZERO | POSITIVE, NEGATIVE | POSITIVE
ANY = NON_ZERO | ZERO


@dataclass(frozen=True, eq=False)
class Domain:
    """The values that the unknowns may take.

    Attributes
    ----------
    facts : tuple
        Terms, each with the signs that it may have.
    declared : dict
        The signs of a symbol, or of every entry of an array.
    ranges : dict
        The first and the last whole number that a symbol or an array's entry may be.
    rows, drawn : Expr
        The number of examples, and the array of a batch's example numbers.
    """

    facts: tuple[tuple[Expr, Signs], ...]
    declared: Mapping[Expr, Signs]
    ranges: Mapping[Expr, tuple[Expr, Expr]]
    rows: Expr
    drawn: Expr
    level: int = 0
    tidied: dict[Expr, Expr] = field(default_factory=dict, init=False)
    _signs: dict[Expr, Signs] = field(default_factory=dict, init=False)
    _inner: dict[tuple[Expr, ...], "Domain"] = field(default_factory=dict, init=False)

    @property
    def fresh(self) -> Expr:
        """An index that no surrounding sum uses."""
        return _open_index(self.level)

    def within(self, index: Expr, first: Expr, last: Expr) -> "Domain":
        """Return the domain inside a sum, whose index was once some ``fresh``."""
        if (index, first, last) not in self._inner:
            self._inner[index, first, last] = replace(
                self,
                ranges={**self.ranges, index: (first, last)},
                level=max(self.level, int(index.name) + 1),
            )
        return self._inner[index, first, last]

    def given(self, *facts: tuple[Expr, Signs]) -> "Domain":
        """Return the part of the domain where these facts hold too."""
        return replace(self, facts=(*self.facts, *facts))

    def is_ordered(self, smaller: Expr, larger: Expr) -> bool:
        """Whether one term never exceeds another."""
        return self.signs(larger - smaller) <= NON_NEGATIVE

    def signs(self, term: Expr) -> Signs:
        """Return the signs that a term may have, wherever it is defined."""
        if term not in self._signs:
            self._signs[term] = ANY  # the two kinds of reasoning call each other
            self._signs[term] = possible = self._by_structure(term)
            if len(possible) > 1:
                self._signs[term] = self._by_facts(term, possible)
        return self._signs[term]

    def _by_structure(self, term: Expr) -> Signs:
        if term.is_number and not term.has(entry, side, summed):
            known = {-1: term.is_negative, 0: term.is_zero, 1: term.is_positive}
            return frozenset(sign for sign, holds in known.items() if holds) or ANY
        if term.is_Symbol or isinstance(term, entry):
            return self.declared.get(term.args[0] if term.args else term, ANY)
        if term.is_Add or term.is_Mul:
            return reduce(_plus if term.is_Add else _times, map(self.signs, term.args))
        if term.is_Pow:
            return _power(self.signs(term.base), term.exp)
        if isinstance(term, summed):
            _, _, first, last = term.args
            inside = self.within(self.fresh, first, last).signs(
                opened(term, self.fresh)
            )
            empty = frozenset() if self.is_ordered(first, last) else ZERO
            return _plus(inside, inside) | empty
        if isinstance(term, log | side):
            return self.signs(term.args[0] - int(isinstance(term, log)))
        return {exp: POSITIVE, KroneckerDelta: NON_NEGATIVE}.get(type(term), ANY)

    def _by_facts(self, term: Expr, possible: Signs) -> Signs:
        """Keep the signs that the facts allow, taking each product for an unknown."""
        for fact, signs in self.facts:
            if fact == term:
                possible &= signs
            elif fact == -term:
                possible &= _times(NEGATIVE, signs)
        rows = self._related_rows(term)
        return frozenset(
            sign
            for sign in possible
            if _is_feasible([*rows, *_rows(term, frozenset([sign]))])
        )

    def _related_rows(self, term: Expr) -> list["_Row"]:
        rows: list[_Row] = []
        unused = [row for fact in self.facts for row in _rows(*fact)]
        waiting, seen = [*_linear(term)], {S.One}
        while waiting:
            if (part := waiting.pop()) in seen:
                continue
            seen.add(part)
            new = [row for row in unused if part in row.factors]
            unused = [row for row in unused if part not in row.factors]
            new += _rows(part, self._by_structure(part))
            name = part.args[0] if isinstance(part, entry) else part
            if ends := self.ranges.get(name):
                new += _rows(part - ends[0], NON_NEGATIVE)
                new += _rows(ends[1] - part, NON_NEGATIVE)
            rows += new
            waiting += [other for row in new for other in row.factors]
        return rows


@cache
def _open_index(level: int) -> Expr:
    return Dummy(str(level), integer=True)


def _plus(first: Signs, second: Signs) -> Signs:
    pairs = [*product(first, second)]
    if any(a * b < 0 for a, b in pairs):
        return ANY
    return frozenset(a or b for a, b in pairs)


def _times(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a, b in product(first, second))


def _power(base: Signs, power: Expr) -> Signs:
    if power.is_Integer:
        return frozenset(sign ** abs(int(power)) for sign in base)
    if base <= NON_NEGATIVE or power.is_Rational:  # a root of a negative is undefined
        return POSITIVE | base & ZERO
    return ANY


class _Row(NamedTuple):
    """A linear inequality: Σ factor × unknown ≥ 0, or > 0 if strict."""

    factors: Mapping[Expr, Fraction]  # the constant stands under the key 1
    strict: bool


@lru_cache(2**14)
def _linear(term: Expr) -> dict[Expr, Fraction]:
    factors: dict[Expr, Fraction] = {}
    for part in Add.make_args(term):
        number, unknown = part.as_coeff_Mul(rational=True)
        factors[unknown] = factors.get(unknown, 0) + Fraction(number.p, number.q)
    return factors


@lru_cache(2**14)
def _rows(term: Expr, signs: Signs) -> tuple[_Row, ...]:
    rows = []
    for direction in (1, -1):
        if -direction in signs:
            continue
        factors = {name: direction * factor for name, factor in _linear(term).items()}
        constant, strict = factors.pop(S.One, Fraction(0)), 0 not in signs
        if all(name.is_integer and f.denominator == 1 for name, f in factors.items()):
            # Between whole numbers, m > M says that m ≥ M + 1.
            unit = gcd(*map(int, factors.values())) or 1
            factors = {name: factor / unit for name, factor in factors.items()}
            constant /= unit
            rounded = -floor(-constant) - 1 if strict else floor(constant)
            constant, strict = Fraction(rounded), False
        rows.append(_Row({**factors, S.One: constant}, strict))
    return tuple(rows)


def _is_feasible(rows: list[_Row]) -> bool:
    """Whether some real numbers satisfy all the rows: Fourier–Motzkin elimination."""
    for name in dict.fromkeys(name for row in rows for name in row.factors):
        if name is not S.One:
            rows = [*_eliminate(name, rows)]
    constants = ((row.factors[S.One], row.strict) for row in rows)
    return all(value > 0 if strict else value >= 0 for value, strict in constants)


def _eliminate(name: Expr, rows: list[_Row]) -> Iterable[_Row]:
    below = [row for row in rows if row.factors.get(name, 0) > 0]
    above = [row for row in rows if row.factors.get(name, 0) < 0]
    yield from (row for row in rows if not row.factors.get(name))
    for low, high in product(below, above):
        up, down = low.factors[name], -high.factors[name]
        factors = {
            each: down * low.factors.get(each, 0) + up * high.factors.get(each, 0)
            for each in {*low.factors, *high.factors} - {name}
        }
        yield _Row(factors, low.strict or high.strict)
