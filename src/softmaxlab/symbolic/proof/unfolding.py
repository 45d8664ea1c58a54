"""Replace each abbreviation by its definition, and carry out each derivative."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import TypeAlias

from sympy import (
    Abs,
    Add,
    And,
    DiracDelta,
    Dummy,
    Eq,
    Expr,
    Function,
    Heaviside,
    Indexed,
    KroneckerDelta,
    Max,
    Min,
    Mul,
    Ne,
    Or,
    Piecewise,
    Pow,
    Product,
    Rational,
    S,
    Subs,
    Sum,
    exp,
    log,
    sign,
)
from sympy.core.relational import Relational
from sympy.functions.elementary.hyperbolic import HyperbolicFunction

from softmaxlab.i18n import tr
from softmaxlab.symbolic import matrices
from softmaxlab.symbolic.notation import partial, whole
from softmaxlab.symbolic.proof.terms import (
    at_least,
    close,
    differentiate,
    entry,
    kink,
    opened,
    side,
    summed,
    unknowns,
)
from softmaxlab.symbolic.scope import Scope, Undecided
from softmaxlab.symbolic.walking import head

Indices: TypeAlias = Mapping[Expr, Expr]  # what each index in force stands for
_NO_CASE_APPLIES = Dummy("undefined", real=True)


class Unfolder:
    """Writes formulas in the prover's terms, over the names with no definition.

    Every name becomes a plain real or whole symbol, so that SymPy can assume nothing
    of it. The ``loose`` names stay themselves: to find ∂ℓ/∂s, s must not become z.
    """

    def __init__(self, scope: Scope, loose: frozenset[Expr] = frozenset()) -> None:
        self.scope, self.loose = scope, loose
        self._meanings: dict[Expr, tuple[list[Expr], Expr]] = {}
        self._loosened: dict[Expr, Unfolder] = {}

    def plain(self, name: Expr) -> Expr:
        """Return the prover's symbol for a symbol or an array."""
        if name in self.scope.fixed:
            return S(self.scope.fixed[name])
        return _plain(name, name in self.scope.whole_numbers)

    def __call__(self, formula: Expr, indices: Indices) -> Expr:
        if formula in indices:
            return indices[formula]
        if formula.is_Symbol or isinstance(formula, Indexed):
            places = [self(at, indices) for at in formula.args[1:]]
            return self._named(head(formula), places)
        if isinstance(formula, partial):
            return self._derivative(formula, indices)
        if isinstance(formula, Sum):
            return self._sum(formula.function, formula.limits, indices)
        if isinstance(formula, Product):  # the Inspector requires positive factors
            logarithm = log(formula.function, evaluate=False)
            return exp(self._sum(logarithm, formula.limits, indices))
        if isinstance(formula, Piecewise):
            return self._cases(formula, indices)
        if isinstance(formula, Subs):
            pairs = zip(formula.variables, formula.point, strict=True)
            values = {self.plain(name): self(at, indices) for name, at in pairs}
            return _substitute(self(formula.expr, indices), values)
        if formula.is_Float:
            return Rational(str(formula))
        if formula.is_Rational or formula.is_NumberSymbol:
            return formula
        if isinstance(formula, Add | Mul | Pow | Function | Max | Min):
            return _build(formula.func, [self(part, indices) for part in formula.args])
        raise _without_a_rule(formula)

    def scalar(self, formula: Expr, indices: Indices) -> Expr:
        """Unfold a number, which may be written with matrices, as gᵀΔ is."""
        if matrices.shape(formula) != (1, 1):
            raise Undecided(f"{formula} is a matrix, where a number must stand")
        return self(matrices.entry(formula, S.One, S.One), indices)

    def _named(self, name: Expr, places: Sequence[Expr]) -> Expr:
        if name in self.loose or name not in self.scope.definitions:
            symbol = self.plain(name)
            if name in self.scope.symmetric:  # these are the matrices A + Aᵀ
                return entry(symbol, *places) + entry(symbol, *reversed(places))
            return entry(symbol, *places) if places else symbol
        if name not in self._meanings:
            slots = [Dummy(integer=True) for _ in places]
            self._meanings[name] = slots, self(*self.meaning(name, slots))
        slots, meaning = self._meanings[name]
        return _substitute(meaning, dict(zip(slots, places, strict=True)))

    def meaning(self, name: Expr, places: list[Expr]) -> tuple[Expr, Indices]:
        """Return what one entry of a name stands for, and the indices to read it at."""
        left, right = self.scope.definitions[name]
        if isinstance(left, whole):
            slots = [Dummy(integer=True) for _ in places]
            right = matrices.entry(right, *[*slots, S.One][:2])
        else:
            slots = left.args[1:]
            right = matrices.entry(right, S.One, S.One)
        return right, dict(zip(slots, places, strict=True))

    def _sum(self, term: Expr, limits: tuple[Expr, ...], indices: Indices) -> Expr:
        if not limits:
            return self(term, indices)
        (name, first, last), index = limits[-1], Dummy(integer=True)
        inside = self._sum(term, limits[:-1], {**indices, name: index})
        return close(inside, index, self(first, indices), self(last, indices))

    def _derivative(self, formula: Expr, indices: Indices) -> Expr:
        *inner, variable = formula.args
        function = partial(*inner) if inner[1:] else inner[0]
        name = head(variable)
        self.scope.require_followable(function, variable, self.loose)
        if name not in self._loosened:
            self._loosened[name] = Unfolder(self.scope, self.loose | {name})
        loosened = self._loosened[name]
        found = differentiate(loosened(function, indices), loosened(variable, indices))
        if name not in self.scope.definitions:
            return found
        # The loose name gets its meaning back.
        return _put(found, {self.plain(name)}, lambda e: self._named(name, e.args[1:]))

    def _cases(self, formula: Expr, indices: Indices) -> Expr:
        result, remaining = S.Zero, S.One
        for value, condition in formula.args:
            holds = self._indicator(condition, indices)
            result += remaining * holds * self(value, indices)
            remaining *= 1 - holds
        return result + remaining * _NO_CASE_APPLIES

    def _indicator(self, condition: Expr, indices: Indices) -> Expr:
        """Return a term that is 1 where the condition holds, and 0 elsewhere."""
        if condition in (S.true, S.false):
            return S(int(bool(condition)))
        if isinstance(condition, And | Or):
            parts = [self._indicator(part, indices) for part in condition.args]
            if isinstance(condition, And):
                return Mul(*parts)
            return 1 - Mul(*(1 - part for part in parts))
        if not isinstance(condition, Relational):
            raise _without_a_rule(condition)
        if isinstance(condition, Eq | Ne):
            equal = _build(KroneckerDelta, [self(s, indices) for s in condition.args])
            return equal if isinstance(condition, Eq) else 1 - equal
        larger, smaller = self(condition.gts, indices), self(condition.lts, indices)
        if "=" in condition.rel_op:
            return 1 - _exceeds(smaller, larger)
        return _exceeds(larger, smaller)


def _without_a_rule(part: Expr) -> Undecided:
    kind = type(part).__name__
    return Undecided(tr("the prover has no rule for {formula}", formula=kind))


@cache
def _plain(name: Expr, is_whole: bool) -> Expr:
    return Dummy(str(name), integer=True) if is_whole else Dummy(str(name), real=True)


def _exceeds(larger: Expr, smaller: Expr) -> Expr:
    if (larger - smaller).is_integer:
        return at_least(larger, smaller + 1)
    return (side(larger - smaller) ** 2 + side(larger - smaller)) / 2


def _substitute(term: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Put values for symbols, and rename the sums in case a value holds one."""
    if not any(value.has(summed) for value in values.values()):
        return term.xreplace(values)
    return _put(term, {*values}, values.__getitem__)


def _put(term: Expr, names: set[Expr], value: Callable[[Expr], Expr]) -> Expr:
    """Replace these symbols, or these arrays' entries, so that no sum captures one."""
    if not names & unknowns(term):
        return term
    if term in names or (isinstance(term, entry) and term.args[0] in names):
        return value(term)
    if isinstance(term, summed):
        index = Dummy(integer=True)
        inside, *ends = (
            _put(part, names, value) for part in (opened(term, index), *term.args[2:])
        )
        return close(inside, index, *ends)
    return _build(term.func, [_put(part, names, value) for part in term.args])


def _build(kind: type, parts: list[Expr]) -> Expr:
    """Apply a function, writing all that has a kink by means of signs."""
    first = parts[0]
    if kind is Abs:
        return first * side(first)
    if kind in (sign, DiracDelta):
        return side(first) if kind is sign else kink(first)
    if kind is Heaviside:
        return _exceeds(first, S.Zero) + parts[1] * (1 - side(first) ** 2)
    if kind in (Max, Min):
        way = 1 if kind is Max else -1
        return reduce(lambda a, b: (a + b + way * (a - b) * side(a - b)) / 2, parts)
    if kind is KroneckerDelta and not all(part.is_integer for part in parts):
        return 1 - side(first - parts[1]) ** 2
    if issubclass(kind, HyperbolicFunction):
        stand_in = Dummy(real=True)
        return kind(stand_in).rewrite(exp).xreplace({stand_in: first})
    built = kind(*parts)  # SymPy writes √(w²) as |w|
    return (
        built.replace(Abs, lambda inside: inside * side(inside))
        if kind is Pow
        else built
    )
