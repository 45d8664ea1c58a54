"""Show that a formula has a real value everywhere, before anything in it cancels."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sympy import (
    Abs,
    Add,
    And,
    Expr,
    Heaviside,
    Indexed,
    KroneckerDelta,
    Max,
    Min,
    Mul,
    Or,
    Piecewise,
    Product,
    S,
    Sum,
    atan,
    cos,
    cosh,
    erf,
    exp,
    log,
    sign,
    sin,
    sinh,
    tanh,
)
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from softmaxlab.i18n import tr
from softmaxlab.symbolic.notation import diag, expectation, partial, transpose, whole
from softmaxlab.symbolic.proof.cases import has_sign
from softmaxlab.symbolic.proof.domain import (
    ANY,
    NEGATIVE,
    NON_NEGATIVE,
    NON_ZERO,
    POSITIVE,
    ZERO,
    Domain,
    Signs,
)
from softmaxlab.symbolic.proof.tidying import tidy
from softmaxlab.symbolic.proof.unfolding import Indices, Unfolder
from softmaxlab.symbolic.scope import Undecided
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.walking import head

_ALWAYS_DEFINED = (
    *(Add, Mul, exp, sin, cos, atan, sinh, cosh, tanh, erf, AppliedUndef),
    *(Abs, sign, Max, Min, Heaviside, KroneckerDelta),
    *(partial, expectation, transpose, diag),
)
_SIGNS = {
    "==": ZERO,
    "!=": NON_ZERO,
    ">": POSITIVE,
    ">=": NON_NEGATIVE,
    "<": NEGATIVE,
    "<=": ANY - POSITIVE,
}


@dataclass
class Inspector:
    """Walks a formula as it is written, and raises Undecided at the first doubt.

    With ``arithmetic`` off, only the indices and the ranges of sums are in doubt.
    """

    unfold: Unfolder
    arithmetic: bool = True
    _passed: set[tuple[object, ...]] = field(default_factory=set)

    def inspect(
        self, formula: Expr, indices: Indices, domain: Domain, smooth: bool = False
    ) -> None:
        """Require a value; where ``smooth``, also a derivative, which √w lacks at 0."""
        if isinstance(formula, whole):
            (name,), places = formula.args, []
            for length in name.shape:
                places.append(domain.fresh)
                domain = domain.within(domain.fresh, S.One, self.unfold(length, {}))
            self._name(name, places, domain, smooth)
        elif formula.is_Symbol or isinstance(formula, Indexed):
            places = [self.unfold(at, indices) for at in formula.args[1:]]
            self._entry(formula, places, domain)
            for at in formula.args[1:]:
                self.inspect(at, indices, domain)
            if formula not in indices:
                self._name(head(formula), places, domain, smooth)
        elif isinstance(formula, Sum | Product):
            self._sum(formula, indices, domain, smooth)
        elif isinstance(formula, Piecewise):
            self._cases(formula, indices, domain, smooth)
        else:
            for part in formula.args:
                self.inspect(part, indices, domain, smooth or formula.func is partial)
            if self.arithmetic:
                self._operation(formula, indices, domain, smooth)

    def facts(
        self, condition: Expr, indices: Indices, domain: Domain, holds: bool = True
    ) -> Iterator[tuple[Expr, Signs]]:
        """Yield what plainly follows if a condition holds, or if it does not."""
        if isinstance(condition, And if holds else Or):
            for part in condition.args:
                yield from self.facts(part, indices, domain, holds)
        elif isinstance(condition, Relational):
            left, right = (self.unfold(part, indices) for part in condition.args)
            signs = _SIGNS[condition.rel_op]
            yield tidy(left - right, domain), signs if holds else ANY - signs

    def _name(
        self, name: Expr, places: list[Expr], domain: Domain, smooth: bool
    ) -> None:
        key = (name, *places, domain, smooth)
        if name in self.unfold.scope.definitions and key not in self._passed:
            left, right = self.unfold.scope.definitions[name]
            slots = [] if isinstance(left, whole) else left.args[1:]
            self.inspect(right, dict(zip(slots, places, strict=False)), domain, smooth)
            self._passed.add(key)

    def _entry(self, formula: Expr, places: list[Expr], domain: Domain) -> None:
        for axis, place in enumerate(places):
            ends = self.unfold.scope.axes.get((formula.base, axis), ())
            bounds = [self.unfold(end, {}) for end in ends]
            inside = not bounds or (
                domain.is_ordered(bounds[0], place)
                and domain.is_ordered(place, bounds[1])
            )
            if not (place.is_integer and inside):
                reason = tr("{entry} may be no entry of {array}")
                if ends:
                    reason += tr(", whose index runs from 1 to {last}")
                last = ends and spelt(ends[1])
                raise Undecided(
                    reason.format(
                        entry=spelt(formula), array=spelt(formula.base), last=last
                    )
                )

    def _sum(self, total: Expr, indices: Indices, domain: Domain, smooth: bool) -> None:
        for name, *ends in reversed(total.limits):
            first, last = (self.unfold(end, indices) for end in ends)
            is_whole = first.is_integer and last.is_integer
            if not (is_whole and domain.is_ordered(first, last + 1)):
                first, last = map(spelt, ends)
                raise Undecided(
                    tr("a sum from {a} to {b} may run backwards", a=first, b=last)
                )
            indices = {**indices, name: domain.fresh}
            domain = domain.within(domain.fresh, first, last)
        self.inspect(total.function, indices, domain, smooth)
        if isinstance(total, Product):
            term = self.unfold.scalar(total.function, indices)
            if not has_sign(term, POSITIVE, domain):
                raise Undecided(
                    tr("the factors of {total} may not be positive", total=spelt(total))
                )

    def _cases(
        self, cases: Expr, indices: Indices, domain: Domain, smooth: bool
    ) -> None:
        if self.arithmetic and cases.args[-1].cond != S.true:
            raise Undecided(f"the last case of {cases} must take all that remains")
        for value, condition in cases.args:
            for relation in condition.atoms(Relational):
                for part in relation.args:
                    self.inspect(part, indices, domain, smooth)
            facts = [*self.facts(condition, indices, domain)]
            if all(domain.signs(term) & signs for term, signs in facts):
                self.inspect(value, indices, domain.given(*facts), smooth)
            facts = [*self.facts(condition, indices, domain, holds=False)]
            if not all(domain.signs(term) & signs for term, signs in facts):
                return  # no later case can apply
            domain = domain.given(*facts)

    def _operation(
        self, formula: Expr, indices: Indices, domain: Domain, smooth: bool
    ) -> None:
        def has(part: Expr, signs: Signs) -> bool:
            return has_sign(self.unfold.scalar(part, indices), signs, domain)

        if isinstance(formula, log):
            if not (len(formula.args) == 1 and has(formula.args[0], POSITIVE)):
                raise Undecided(f"what stands in {formula} may not be positive")
        elif formula.is_Pow:
            base, power = formula.args
            if self.unfold(power, indices).is_integer:
                if not (has(power, NON_NEGATIVE) or has(base, NON_ZERO)):
                    raise Undecided(f"the denominator {base} may be 0")
            elif not has(base, POSITIVE) and (
                smooth or not (has(base, NON_NEGATIVE) and has(power, POSITIVE))
            ):
                raise Undecided(f"what stands under the root in {formula} may be ≤ 0")
        elif not isinstance(formula, _ALWAYS_DEFINED) and not (
            formula.is_Atom and formula.is_real
        ):
            raise Undecided(f"{formula} is not known to be a real number")
