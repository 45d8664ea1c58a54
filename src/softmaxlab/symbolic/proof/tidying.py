"""Bring a term to one form, so that equal terms come to look alike.

Products are multiplied out. Sums obey linearity, may change their order, and shrink by
Σₖ δₖᵢ f(k) = f(i). A mean over batches becomes sums over the examples.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import permutations
from typing import NamedTuple

from sympy import Add, Expr, KroneckerDelta, Mul, S, default_sort_key, exp, log

from softmaxlab.symbolic.notation import expectation
from softmaxlab.symbolic.proof.algebra import factorise, multiply, powers
from softmaxlab.symbolic.proof.domain import POSITIVE, ZERO, Domain
from softmaxlab.symbolic.proof.terms import (
    at_least,
    close,
    entry,
    is_free,
    kink,
    opened,
    side,
    summed,
    unknowns,
)
from softmaxlab.symbolic.scope import Undecided

_LONGEST_WRITTEN_OUT = 12  # terms of a sum whose limits are numbers
_HIGHEST_EXPANDED = 64  # power that is written as a repeated product


class _Limit(NamedTuple):
    name: Expr
    first: Expr
    last: Expr


def tidy(term: Expr, domain: Domain) -> Expr:
    """Return a term that equals this one throughout the domain."""
    if not term.args:
        return term
    if term not in domain.tidied:
        domain.tidied[term] = _tidy(term, domain)
    return domain.tidied[term]


def _tidy(term: Expr, domain: Domain) -> Expr:
    if isinstance(term, summed):
        limit = _Limit(domain.fresh, *(tidy(end, domain) for end in term.args[2:]))
        return _sum(opened(term, limit.name), [limit], domain)
    parts = [tidy(part, domain) for part in term.args]
    if term.is_Mul:
        return multiply(parts)
    if term.is_Pow:
        return _power(parts[0], parts[1], domain)
    if isinstance(term, exp):
        return multiply(map(exp, Add.make_args(parts[0])))
    if isinstance(term, log):
        positive, rest = _positive_factors(parts[0], domain)
        logs = [(_logarithm(base, domain), power) for base, power in positive]
        return Add(*map(multiply, logs), log(rest))
    if isinstance(term, side | kink):
        return _sign(type(term), parts[0], domain)
    if isinstance(term, KroneckerDelta):
        signs = domain.signs(parts[0] - parts[1])
        if signs == ZERO or 0 not in signs:
            return S(int(0 in signs))
    if isinstance(term, expectation):
        return Add(*(_mean(part, domain) for part in Add.make_args(parts[0])))
    return term.func(*parts)


def _logarithm(positive: Expr, domain: Domain) -> Expr:
    base, power = positive.as_base_exp()
    if power != 1 and domain.signs(base) == POSITIVE:
        return tidy(power * log(base), domain)
    return log(positive)


def _power(base: Expr, power: Expr, domain: Domain) -> Expr:
    if power.is_Integer and power >= 0:
        is_small = power <= _HIGHEST_EXPANDED
        return multiply([base] * int(power) if is_small else [base**power])
    if power.is_Integer:
        number, factors = factorise(base)
        return multiply([number**power, *(b ** (p * power) for b, p in factors)])
    positive, rest = _positive_factors(base, domain)
    return multiply(
        b ** (p * part)
        for b, p in [*positive, (rest, S.One)]
        for part in Add.make_args(power)
    )


def _positive_factors(
    term: Expr, domain: Domain
) -> tuple[list[tuple[Expr, Expr]], Expr]:
    """Return the factors that a logarithm or a root may be split over, and the rest."""
    number, factors = factorise(term)
    every = [(number, S.One), *factors]
    positive = [each for each in every if domain.signs(each[0]) == POSITIVE]
    return positive, multiply(b**p for b, p in every if (b, p) not in positive)


def _sign(kind: type, term: Expr, domain: Domain) -> Expr:
    """Return the sign of a term, or its kink, factor by factor."""
    number, factors = factorise(term)
    signs, kinks = [], []
    for base, power in [(number, S.One), *factors]:
        possible = domain.signs(base)
        sign = S(*possible) if len(possible) == 1 else side(base)
        signs.append(sign ** abs(power) if power.is_Integer else sign)
        if 0 in possible and len(possible) > 1:
            kinks.append(kink(base))
    return Mul(*signs) if kind is side else Add(*kinks)


def _inside(limits: Sequence[_Limit], domain: Domain) -> Domain:
    return reduce(lambda outer, limit: outer.within(*limit), limits, domain)


def _sum(term: Expr, limits: Sequence[_Limit], domain: Domain) -> Expr:
    """Return the sum of a term over several indices, whose ranges are independent."""
    term = tidy(term, _inside(limits, domain))
    if not limits or term == 0:
        return term
    return Add(*(_sum_product(part, limits, domain) for part in Add.make_args(term)))


def _sum_product(product: Expr, limits: Sequence[_Limit], domain: Domain) -> Expr:
    names = {limit.name for limit in limits}
    constant, varying = _split(product, names)
    if constant != 1:
        return multiply([constant, _sum_product(varying, limits, domain)])
    # A sum within the sum joins it, so that their order no longer matters.
    for inner, power in powers(product).items():
        is_factor = isinstance(inner, summed) and power.is_Integer and power > 0
        if is_factor and not any(names & unknowns(end) for end in inner.args[2:]):
            limit = _Limit(_inside(limits, domain).fresh, *inner.args[2:])
            joined = product / inner * opened(inner, limit.name)
            return _sum_product(joined, [*limits, limit], domain)
    for rule in (_by_delta, _by_counting, _by_ends):
        for limit in limits:
            others = [each for each in limits if each != limit]
            shorter = rule(product, limit, _inside(others, domain))
            if shorter is not None:
                return _sum(shorter, others, domain)
    return _irreducible(product, limits)


def _split(product: Expr, names: set[Expr]) -> tuple[Expr, Expr]:
    """Return the factors that contain none of the names, and the others."""
    factors = Mul.make_args(product)
    constant = [factor for factor in factors if not names & unknowns(factor)]
    return Mul(*constant), Mul(*(each for each in factors if each not in constant))


def _by_delta(product: Expr, limit: _Limit, domain: Domain) -> Expr | None:
    """Σₖ δₖᵢ f(k) is f(i) if i is in the range, and else 0."""
    for factor in Mul.make_args(product):
        if isinstance(factor, KroneckerDelta):
            offset = factor.args[0] - factor.args[1]
            for other in (limit.name - offset, limit.name + offset):
                if limit.name not in unknowns(other):
                    inside = at_least(other, limit.first) * at_least(limit.last, other)
                    return inside * (product / factor).xreplace({limit.name: other})
    return None


def _by_counting(product: Expr, limit: _Limit, domain: Domain) -> Expr | None:
    """Sum a constant."""
    name, first, last = limit
    if name not in unknowns(product) and domain.is_ordered(first, last + 1):
        return product * (last - first + 1)
    return None


def _by_ends(product: Expr, limit: _Limit, domain: Domain) -> Expr | None:
    """Write a short sum out; make one run from 1, and to M rather than M + 1."""
    name, first, last = limit

    def terms(start: Expr, count: Expr) -> Expr:
        return Add(*(product.xreplace({name: start + at}) for at in range(int(count))))

    length, extra = last - first + 1, last.as_coeff_Add()[0]
    if length.is_Integer:
        return terms(first, length) if length <= _LONGEST_WRITTEN_OUT else None
    if 0 < extra <= _LONGEST_WRITTEN_OUT and domain.is_ordered(extra, length):
        return close(product, name, first, last - extra) + terms(
            last - extra + 1, extra
        )
    starts_late = first.is_Integer and 1 < first <= _LONGEST_WRITTEN_OUT
    if starts_late and domain.is_ordered(S.Zero, length):
        return close(product, name, S.One, last) - terms(S.One, first - 1)
    return None


def _irreducible(product: Expr, limits: Sequence[_Limit]) -> Expr:
    """Return the nested sum, with its indices in a fixed order."""
    nestings = (
        reduce(lambda term, limit: close(term, *limit), order, product)
        for order in permutations(limits)
    )
    return min(nestings, key=default_sort_key) if limits[1:] else next(nestings)


def _mean(product: Expr, domain: Domain) -> Expr:
    """Average over batches whose examples are drawn uniformly and independently."""
    constant, random = _split(product, {domain.drawn})
    if random == 1:
        return constant
    for total, power in powers(random).items():
        if isinstance(total, summed) and power.is_Integer and power > 0:
            limit = _Limit(domain.fresh, *total.args[2:])
            term = expectation(random / total * opened(total, limit.name))
            return multiply([constant, _sum(term, [limit], domain)])
    draws = [each for each in random.atoms(entry) if each.args[0] == domain.drawn]
    if not all(is_free(each) and each.args[1].is_Atom for each in draws):
        raise Undecided("a mean over batches must be of a polynomial in their sums")
    # The first draw is at the same place as another one, or independent of them all.
    draw, *others = sorted(draws, key=default_sort_key)
    mean, apart = S.Zero, S.One
    for other in others:
        same = KroneckerDelta(draw.args[1], other.args[1])
        mean += apart * same * expectation(random.xreplace({draw: other}))
        apart *= 1 - same
    row = domain.fresh
    each_row = close(expectation(random.xreplace({draw: row})), row, S.One, domain.rows)
    return tidy(constant * (mean + apart * each_row / domain.rows), domain)
