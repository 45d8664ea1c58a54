"""Show that an expression is 0, or never negative, for sums of any length.

Sums are brought to one form by linearity and by Σₖ δₖᵢf(k) = f(i). Those that remain
are treated as unknowns, and SymPy's algebra does the rest. False means "not shown".
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import TypeAlias

from sympy import (
    Add,
    Dummy,
    Expr,
    Indexed,
    KroneckerDelta,
    Mul,
    Piecewise,
    S,
    Sum,
    expand,
    expand_log,
    factor_terms,
    together,
)

from softmaxlab.symbolic.notation import ONE_HOT, K
from softmaxlab.symbolic.unfolding import open_sum, spare_index

Ranges: TypeAlias = Mapping[Expr, tuple[Expr, Expr]]  # an index's first and last value


def is_zero(formula: Expr, ranges: Ranges, unequal: Collection[Expr] = ()) -> bool:
    """Whether the formula is 0 for all indices, given the δs in ``unequal`` are 0.

    Examples
    --------
    >>> from softmaxlab.symbolic.notation import delta, i, k, total, z
    >>> is_zero(total(delta(i, k) * z[k], k) - z[i], {i: (1, K)})
    True
    >>> is_zero(total(delta(i, k) * z[k], k) - z[i], {})  # i might be out of range
    False
    """
    formula = tidy(formula, ranges).xreplace(dict.fromkeys(unequal, 0))
    for delta in formula.atoms(KroneckerDelta):
        if delta.free_symbols <= formula.free_symbols and delta.args[0].is_Symbol:
            equal = formula.xreplace({delta.args[0]: delta.args[1]})
            return is_zero(equal, ranges) and is_zero(formula, ranges, [delta])
    return bool(formula == 0 or expand(together(formula).as_numer_denom()[0]) == 0)


def is_non_negative(formula: Expr) -> bool:
    """Whether the formula is built from parts that cannot be negative."""
    if isinstance(formula, Sum):
        forwards = all(
            (last - first).is_nonnegative for _, first, last in formula.limits
        )
        return forwards and is_non_negative(formula.function)
    if isinstance(formula, Add | Mul) and all(map(is_non_negative, formula.args)):
        return True
    if formula.is_Pow and formula.exp == 2:  # every quantity in the book is real
        return True
    return bool(formula.is_nonnegative or expand(formula).is_nonnegative)


def tidy(formula: Expr, ranges: Ranges) -> Expr:
    """Return an equal formula in which each sum is as small as it can be."""
    if isinstance(formula, Sum):
        return _tidy_sum(formula, frozenset(ranges.items()))
    if not formula.args or isinstance(formula, Indexed):
        return formula
    return formula.func(*(tidy(part, ranges) for part in formula.args))


@cache  # a derivative repeats the same few sums many times
def _tidy_sum(total: Sum, ranges: frozenset[tuple[Expr, tuple[Expr, Expr]]]) -> Expr:
    return _sum(*open_sum(total), dict(ranges))


def _sum(term: Expr, index: Dummy, first: Expr, last: Expr, ranges: Ranges) -> Expr:
    term = term.xreplace({index <= last: True})
    # A term defined by cases, as x′ is: split the last one off, and the rest are alike.
    if (
        term.has(Piecewise)
        and term.has(early := index <= last - 1)
        and last.is_positive
    ):
        rest = _sum(term.xreplace({early: True}), index, first, last - 1, ranges)
        return rest + tidy(term.xreplace({index: last}), ranges)
    term = tidy(term, {**ranges, index: (first, last)})
    pieces = []
    for piece in Add.make_args(_multiply_out(term)):
        constant, varying = piece.as_independent(index, as_Add=False)
        pieces.append(constant * _simple_sum(varying, index, first, last, ranges))
    return Add(*pieces)


def _multiply_out(term: Expr) -> Expr:
    """Expand a term, treating the sums within it as unknowns."""
    unknowns = {
        inner: Dummy(positive=inner.function.is_positive, real=True)
        for inner in term.atoms(Sum)
    }
    expanded = expand_log(expand(factor_terms(term.xreplace(unknowns))))
    return expanded.xreplace({name: inner for inner, name in unknowns.items()})


def _simple_sum(
    term: Expr, index: Dummy, first: Expr, last: Expr, ranges: Ranges
) -> Expr:
    if term == 1:
        return last - first + 1
    for factor in Mul.make_args(term):
        if isinstance(factor, KroneckerDelta) and index in factor.args:
            (other,) = set(factor.args) - {index}
            if ranges.get(other) == (first, last):
                return tidy(term.xreplace({index: other}), ranges)
    if isinstance(term, Indexed) and term.base in ONE_HOT and (first, last) == (1, K):
        *row, column = term.indices
        if column == index and not any(each.has(index) for each in row):
            return S.One
    name = spare_index(term)
    return Sum(term.xreplace({index: name}), (name, first, last))
