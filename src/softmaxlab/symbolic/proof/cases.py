"""Show that a term has a given sign, by algebra or else case by case."""

from collections.abc import Iterator
from itertools import combinations
from typing import TypeAlias

from sympy import (
    Add,
    Dummy,
    Expr,
    Function,
    KroneckerDelta,
    Mul,
    Pow,
    S,
    count_ops,
    default_sort_key,
    exp,
    simplify,
)

from softmaxlab.symbolic.proof.algebra import factorise
from softmaxlab.symbolic.proof.domain import NON_ZERO, POSITIVE, ZERO, Domain, Signs
from softmaxlab.symbolic.proof.terms import (
    entry,
    is_free,
    kink,
    opened,
    side,
    summed,
    sums_in,
    unknowns,
)
from softmaxlab.symbolic.proof.tidying import tidy

Case: TypeAlias = tuple[Expr, Domain]
_LARGEST_TO_SIMPLIFY = 200  # operations; SymPy's search can take minutes beyond that


def has_sign(term: Expr, signs: Signs, domain: Domain, off_kinks: bool = False) -> bool:
    """Whether the term's sign is among ``signs``, throughout the domain."""
    if signs != ZERO and domain.signs(term) <= signs:
        return True
    term = tidy(term, domain)
    if term.has(S.NaN, S.ComplexInfinity):
        return False
    smooth = term.xreplace(dict.fromkeys(term.atoms(kink), S.Zero))
    if _by_algebra(smooth, signs, domain):
        return True
    cases = _split(term, domain, off_kinks)
    if cases is not None:
        return all(has_sign(part, signs, where, off_kinks) for part, where in cases)
    if signs == ZERO and _is_identity(smooth, domain):
        return True
    return signs != NON_ZERO and any(
        has_sign(part, signs, where, off_kinks)
        for part, where in _typical_terms(term, domain)
    )


def _by_algebra(term: Expr, signs: Signs, domain: Domain) -> bool:
    number, factors = factorise(term)
    if number == 0 or signs == ZERO:
        return number == 0 and 0 in signs
    product = Mul(number, *(base**power for base, power in factors), evaluate=False)
    return domain.signs(product) <= signs


def _is_identity(term: Expr, domain: Domain) -> bool:
    """Let SymPy look for an identity between functions that makes the term 0."""
    names = {part: Dummy(real=True) for part in term.atoms(entry, summed, side, kink)}
    for each in [*names, *unknowns(term)]:
        if is_free(each) and domain.signs(each) == POSITIVE:
            names[each] = Dummy(positive=True)
    plain = term.xreplace(names)
    if count_ops(plain) > _LARGEST_TO_SIMPLIFY:
        return False
    special = any(not isinstance(each, exp) for each in plain.atoms(Function))
    roots = any(not each.exp.is_Integer for each in plain.atoms(Pow))
    return (special or roots) and simplify(plain) == 0


def _split(term: Expr, domain: Domain, off_kinks: bool) -> list[Case] | None:
    """Return cases that cover the domain, each with one thing fewer to decide."""
    switches = [each for each in term.atoms(KroneckerDelta, side) if is_free(each)]
    if deltas := [each for each in switches if isinstance(each, KroneckerDelta)]:
        delta = min(deltas, key=default_sort_key)
        difference = delta.args[0] - delta.args[1]
        apart = domain.given((difference, domain.signs(difference) - ZERO))
        return [
            _where_zero(difference, term.xreplace({delta: S.One}), domain),
            (term.xreplace({delta: S.Zero}), apart),
        ]
    if not switches:
        return None

    def turn(switch: Expr) -> tuple[object, ...]:
        """Innermost first, and then one with a kink, whose zero may be left out."""
        has_kink = term.has(kink(*switch.args))
        return len(switch.atoms(side)), not has_kink, default_sort_key(switch)

    innermost = min(switches, key=turn)
    (inside,) = innermost.args
    signs = domain.signs(inside)
    if off_kinks and term.has(kink(inside)) and _is_seldom_zero(inside, domain):
        signs -= ZERO
    return [
        _where_signed(inside, sign, term.xreplace({innermost: S(sign)}), domain)
        for sign in signs
    ]


def _where_signed(inside: Expr, sign: int, term: Expr, domain: Domain) -> Case:
    if sign == 0:
        return _where_zero(inside, term, domain)
    return term, domain.given((inside, frozenset([sign])))


def _where_zero(difference: Expr, term: Expr, domain: Domain) -> Case:
    """Solve difference = 0 for one unknown if that is easy."""
    domain = domain.given((difference, ZERO))
    for number, name in (part.as_coeff_Mul() for part in Add.make_args(difference)):
        value = name - difference / number if number else name
        if (name.is_Symbol or isinstance(name, entry)) and not value.has(name):
            return term.xreplace({name: value}), domain
    return term, domain


def _is_seldom_zero(term: Expr, domain: Domain) -> bool:
    """Whether the term is 0 only on an edge, and not for a whole choice of indices."""
    entries = term.atoms(entry)
    if all(name.is_integer for name in unknowns(term)):
        return False
    if any(not part.has(entry) for part in Add.make_args(term)):
        return True
    return all(
        any(0 not in domain.signs(a - b) for a, b in zip(u.args, v.args, strict=True))
        for u, v in combinations(filter(is_free, entries), 2)
        if u.args[0] == v.args[0]
    )


def _typical_terms(term: Expr, domain: Domain) -> Iterator[Case]:
    """Yield ways to write the term as one sum: its sign follows from its terms'."""
    parts = Add.make_args(term)
    ranges = {total.args[2:] for part in parts for total in sums_in(part)}
    for first, last in sorted(ranges, key=default_sort_key):
        index, typical = domain.fresh, []
        if not domain.is_ordered(first, last):
            continue
        for part in parts:
            totals = [t for t in sums_in(part) if t.args[2:] == (first, last)]
            if len(totals) > 1:
                break
            if totals:
                typical.append(part / totals[0] * opened(totals[0], index))
            else:
                typical.append(part / (last - first + 1))
        else:
            yield Add(*typical), domain.within(index, first, last)
