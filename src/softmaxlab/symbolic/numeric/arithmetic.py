"""Evaluate a formula at a point, just as it is written.

Nothing is rewritten and no rule of differentiation is known. A sum is added up, a mean
over batches lists them all, and a derivative is a finite difference, to 120 digits.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from itertools import product
from math import prod
from typing import Any, TypeAlias

import numpy as np
from mpmath import MPContext
from sympy import (
    DiracDelta,
    Dummy,
    Expr,
    Float,
    Indexed,
    Piecewise,
    Product,
    Rational,
    S,
    Subs,
    Sum,
    exp,
)
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from softmaxlab.i18n import tr
from softmaxlab.symbolic.notation import (
    B,
    N,
    diag,
    drawn,
    expectation,
    partial,
    transpose,
    whole,
)
from softmaxlab.symbolic.scope import Scope
from softmaxlab.symbolic.walking import head

Place: TypeAlias = tuple[Expr, tuple[int, ...]]  # a name, and the indices of an entry
Value: TypeAlias = Any  # a number, or a matrix of numbers
Bindings: TypeAlias = Mapping[Expr, Value]
DIGITS = 120
_LARGEST_EXPONENT = 150  # of e, where a point can be passed over
_MOST_TERMS = 1000  # of a sum or a product, counting those of the sums around it
_TERMS_SO_FAR = Dummy("terms")  # its key among the bindings
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NoValue(ArithmeticError):
    """A formula is not a real number at this point."""


class Kink(NoValue):
    """A function has different left and right derivatives at this point."""


class Extreme(NoValue):
    """Evaluation at this point would lose its precision, or take too long."""


@cache
def _context(digits: int) -> Any:
    context = MPContext()  # our own, so that a reader's mpmath keeps its precision
    context.dps = digits
    return context


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Evaluates formulas at one point, where ``read`` gives each name without meaning.

    Examples
    --------
    >>> from softmaxlab.symbolic.notation import w
    >>> derivative = partial(w**3, w)
    >>> float(Evaluator(Scope([derivative]), lambda name, indices: 2)(derivative))
    12.0
    """

    scope: Scope
    read: Callable[[Expr, tuple[int, ...]], Any]
    cautious: bool = False  # whether to raise Extreme
    digits: int = DIGITS
    offsets: Mapping[Place, Value] = field(default_factory=dict)
    batch: tuple[int, ...] = ()
    _known: dict[Any, Value] = field(default_factory=dict, init=False)
    _lines: dict[Expr, Value] = field(default_factory=dict, init=False)

    def __call__(self, formula: Expr, bound: Bindings | None = None) -> Value:
        try:
            if bound:
                return self._value(formula, bound)
            if formula not in self._lines:
                self._lines[formula] = self._value(formula, {})
            return self._lines[formula]
        except (ZeroDivisionError, OverflowError) as error:
            raise NoValue(tr("it divides by 0")) from error

    def holds(self, condition: Expr, bound: Bindings | None = None) -> bool:
        """Whether a condition is true at this point."""
        if isinstance(condition, Relational):
            excess = self._add(
                [self(condition.lhs, bound), -self(condition.rhs, bound)]
            )
            return bool(_COMPARISONS[condition.rel_op](excess, 0))
        truths = {r: self.holds(r, bound) for r in condition.atoms(Relational)}
        return bool(condition.xreplace(truths))

    @property
    def _mp(self) -> Any:
        return _context(self.digits)

    def _value(self, formula: Expr, bound: Bindings) -> Value:
        if formula.is_Symbol:
            if formula in bound:
                return bound[formula] + self.offsets.get((formula, ()), 0)
            return self._entry(formula, ())
        if isinstance(formula, Indexed):
            return self._entry(*self._place(formula, bound))
        if formula.is_Integer:
            return int(formula)
        if formula.is_Atom:
            return self._real(Rational(str(formula)) if formula.is_Float else formula)
        if isinstance(formula, Sum | Product):
            return self._repeat(formula, formula.limits, bound)
        if isinstance(formula, Piecewise):
            for value, condition in formula.args:
                if self.holds(condition, bound):
                    return self._value(value, bound)
            raise NoValue(tr("none of its cases applies"))
        if isinstance(formula, partial):
            return self._derivative(formula.args[0], formula.args[1:], bound)
        if isinstance(formula, expectation):
            return self._mean(formula.args[0], bound)
        if isinstance(formula, whole):
            return self._table(formula, lambda place: self._entry(*place))
        if isinstance(formula, Subs):
            values = [self._value(at, bound) for at in formula.point]
            inside = dict(zip(formula.variables, values, strict=True))
            return self._value(formula.expr, {**bound, **inside})
        if not isinstance(formula, Expr) or not all(a.is_scalar for a in formula.args):
            raise NoValue(f"it contains {type(formula).__name__}")
        return self._apply(formula, [self._value(part, bound) for part in formula.args])

    def _apply(self, formula: Expr, values: list[Value]) -> Value:
        mp, first = self._mp, values[0]
        if formula.is_Add:
            return self._add(values)
        if formula.is_Mul:
            return reduce(_times, values)
        if isinstance(formula, transpose):
            return np.transpose(first) if isinstance(first, np.ndarray) else first
        if isinstance(formula, diag):
            return np.diag(first[:, 0]) if isinstance(first, np.ndarray) else first
        if self.cautious and (formula.is_Pow or isinstance(formula, exp)) and first:
            exponent = values[1] * 0.7 * mp.mag(first) if formula.is_Pow else first
            is_plain = formula.is_Pow and (abs(values[1]) <= 2 or abs(first) == 1)
            if abs(exponent) > _LARGEST_EXPONENT and not is_plain:
                raise Extreme(tr("it is too large or too small to evaluate"))
        if formula.is_Pow:
            return self._real(mp.mpf(first) ** values[1])
        if isinstance(formula, AppliedUndef):  # some smooth function, fixed by its name
            phase = sum(formula.name.encode())
            return mp.sin(phase + sum(v / at for at, v in enumerate(values, 1))) + 2
        if isinstance(formula, DiracDelta):
            return self._real(0 if first else mp.nan)
        match type(formula).__name__, values:
            case "exp" | "log" | "sign" | "tanh" | "erf" as name, [_]:
                return self._real(getattr(mp, name)(first))
            case "Abs", _:
                return abs(first)
            case "Max" | "Min" as name, _:
                return max(values) if name == "Max" else min(values)
            case "Heaviside", [_, at_zero]:
                return int(first > 0) if first else at_zero
            case "KroneckerDelta", [_, second]:
                return int(first == second)
        return self._real(formula.func(*(Float(v, self.digits) for v in values)))

    def _real(self, number: Any) -> Value:
        mp = self._mp
        if isinstance(number, Expr):
            if number.is_Rational:
                return mp.mpf(number.p) / number.q
            number = number.evalf(self.digits)
            number = mp.mpf(number) if number.is_Number else mp.nan
        if isinstance(number, mp.mpc) or not mp.isfinite(number):
            raise NoValue(tr("it is not a real number"))
        return number

    def _add(self, terms: list[Value]) -> Value:
        total = sum(terms)
        if isinstance(total, int | np.ndarray) or not total:
            return total
        # What cancels to rounding error is 0, or 0/0 would have a value.
        lost = max(map(self._mp.mag, terms)) - self._mp.mag(total)
        return self._mp.zero if lost > self._mp.prec - 20 else total

    def _whole(self, formula: Expr, bound: Bindings) -> int:
        value = self._value(formula, bound)
        if not isinstance(value, int) and value != int(value):
            raise NoValue(tr("{formula} is not an integer", formula=formula))
        return int(value)

    def _place(self, name: Expr, bound: Bindings) -> Place:
        return head(name), tuple(self._whole(at, bound) for at in name.args[1:])

    def _entry(self, name: Expr, indices: tuple[int, ...]) -> Value:
        place = name, indices
        if place not in self._known:
            value = self._without_offset(name, indices)
            self._known[place] = (
                value + self.offsets[place] if place in self.offsets else value
            )
        return self._known[place]

    def _without_offset(self, name: Expr, indices: tuple[int, ...]) -> Value:
        for axis, at in enumerate(indices):
            ends = self.scope.axes.get((name, axis))
            if ends and not 1 <= at <= self._value(ends[1], {}):
                raise NoValue(tr("{name} has no entry {at}", name=name, at=at))
        if name in self.scope.definitions:
            left, right = self.scope.definitions[name]
            if not isinstance(left, whole):
                return self._value(
                    right, dict(zip(left.args[1:], indices, strict=True))
                )
            if name not in self._known:
                self._known[name] = np.atleast_2d(self._value(right, {}))
            return self._known[name][tuple(at - 1 for at in (*indices, 1)[:2])]
        if name == drawn and self.batch:
            return self.batch[indices[0] - 1]
        if name in self.scope.symmetric:
            indices = tuple(sorted(indices))
        value = self.read(name, indices)
        return value if isinstance(value, int) else self._real(S(value))

    def _repeat(
        self, formula: Expr, limits: tuple[Expr, ...], bound: Bindings
    ) -> Value:
        if not limits:
            return self._value(formula.function, bound)
        index, first, last = limits[-1]
        first, last = self._whole(first, bound), self._whole(last, bound)
        count = bound.get(_TERMS_SO_FAR, 1) * (last - first + 1)
        if self.cautious and count > _MOST_TERMS:
            raise Extreme(
                tr(
                    "it has more than {most:,} terms; use a symbol as upper limit",
                    most=_MOST_TERMS,
                )
            )
        terms = [
            self._repeat(
                formula, limits[:-1], {**bound, index: at, _TERMS_SO_FAR: count}
            )
            for at in range(first, last + 1)
        ]
        return self._add(terms) if isinstance(formula, Sum) else prod(terms)

    def _mean(self, formula: Expr, bound: Bindings) -> Value:
        rows = range(1, self._whole(N, {}) + 1)
        batches = [*product(rows, repeat=self._whole(B, {}))]
        values = [replace(self, batch=batch)(formula, bound) for batch in batches]
        return self._add(values) / self._mp.mpf(len(batches))

    def _table(self, matrix: Expr, value_at: Callable[[Place], Value]) -> Value:
        """Return a matrix with a value for each entry of an array."""
        (name,) = matrix.args
        shape = [self._whole(length, {}) for length in name.shape]
        places = product(*(range(1, length + 1) for length in shape))
        cells = [np.ravel(value_at((name, indices))) for indices in places]
        return _number_or_matrix(np.array(cells, dtype=object).reshape(shape[0], -1))

    def _derivative(
        self, function: Expr, variables: tuple[Expr, ...], bound: Bindings
    ) -> Value:
        *earlier, variable = variables
        if earlier:
            function = partial(function, *earlier)
        if isinstance(variable, whole):
            return self._table(
                variable, lambda at: self._finite_difference(function, at, bound)
            )
        return self._finite_difference(function, self._place(variable, bound), bound)

    def _finite_difference(
        self, function: Expr, place: Place, bound: Bindings
    ) -> Value:
        """Move one entry a little each way, and recompute all that is made from it."""
        step = self._mp.ldexp(1, -self._mp.prec // 5)

        def moved(by: Value) -> Value:
            offsets = {**self.offsets, place: self.offsets.get(place, 0) + by}
            return replace(self, offsets=offsets)(function, bound)

        here = self._value(function, bound)
        # With equal steps, the jump of sign(w) at 0 would pass for a steep slope.
        right = (moved(2 * step) - here) / (2 * step)
        left = (here - moved(-step)) / step
        if np.any(abs(here) * step**2 > 1 + abs(right)):
            raise Extreme(tr("a step is lost in its rounding error"))
        if np.any(abs(right - left) > (1 + abs(right)) * step**0.6):
            raise Kink(tr("it has a kink"))
        return (right + 2 * left) / 3  # their errors from the curvature cancel


def _times(left: Value, right: Value) -> Value:
    if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
        return _number_or_matrix(left @ right)
    return right * left if isinstance(right, np.ndarray) else left * right


def _number_or_matrix(matrix: Value) -> Value:
    return matrix.item() if matrix.size == 1 else matrix
