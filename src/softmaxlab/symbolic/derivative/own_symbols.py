"""Make a reader's own symbols, indices and decimals into ones that can be checked."""

from collections.abc import Iterable, Iterator
from typing import Any

from sympy import (
    Basic,
    Derivative,
    Dummy,
    Expr,
    Float,
    Idx,
    Indexed,
    IndexedBase,
    KroneckerDelta,
    Product,
    Rational,
    Sum,
    UnevaluatedExpr,
)
from sympy.matrices.expressions.matexpr import MatrixElement

from softmaxlab.i18n import tr
from softmaxlab.symbolic import notation as book
from softmaxlab.symbolic.derivative.unsupported import (
    require_expression,
    require_supported,
)
from softmaxlab.symbolic.notation import partial
from softmaxlab.symbolic.scope import Undecided
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.walking import names, parts, reach

CHAIN = reach(book.MADE_FROM, book.MADE_FROM)
COUNTS = {each.name: each for each in (*book.SIZES, *book.LAST)}
_LARGEST_DENOMINATOR, _ROUNDING = 10_000, 1e-15


def scalar(value: Any) -> Expr:
    """Return a formula in the kinds of term that the book uses."""
    formula = require_expression(value)
    for kind, plain in (
        (Derivative, lambda each: partial(each.expr, *each.variables)),
        (UnevaluatedExpr, lambda each: each.args[0]),
        (MatrixElement, lambda each: IndexedBase(str(each.parent))[each.i, each.j]),
    ):
        formula = formula.replace(lambda each, kind=kind: isinstance(each, kind), plain)
    formula = formula.xreplace({each: each.label for each in formula.atoms(Idx)})
    require_supported(formula)
    return formula


def exactly(decimal: Float) -> Expr:
    """Return the fraction that a decimal stands for.

    Examples
    --------
    >>> exactly(Float(1 / 3)), exactly(Float(0.1 * 3)), exactly(Float(1 + 1e-12))
    (1/3, 3/10, 1000000000001/1000000000000)
    """
    simple = Rational(decimal).limit_denominator(_LARGEST_DENOMINATOR)
    is_simple = abs(simple - Rational(decimal)) <= _ROUNDING * abs(decimal)
    return simple if is_simple else Rational(str(decimal))


def _all_parts(formulas: Iterable[Expr]) -> Iterator[tuple[Basic, Any]]:
    return (pair for formula in formulas for pair in parts(formula, {}))


def typed_names(formulas: list[Expr]) -> dict[Expr, Expr]:
    """Return a copy of each of the reader's names, declared real or integer."""
    indices: set[Expr] = set()
    sizes: set[Expr] = set()
    typed = {}
    for part, bound in _all_parts(formulas):
        if isinstance(part, Sum | Product):
            indices.update(part.variables)
            ends = [end for limit in part.limits for end in limit[1:]]
            sizes.update(*(names(end, [*bound, *part.variables]) for end in ends))
        elif isinstance(part, KroneckerDelta):
            indices |= {at for at in part.args if at.is_Symbol and at != formulas[1]}
        elif isinstance(part, Indexed):
            indices.update(*map(names, part.indices))
            sizes.update(*map(names, part.base.shape or ()))
    every = set().union(*map(names, formulas))
    with_book = any(isinstance(name, IndexedBase) for name in every & CHAIN)
    by_name: dict[str, Expr] = {}
    for name in sorted(indices | sizes, key=lambda each: each not in COUNTS.values()):
        if isinstance(name, Dummy | IndexedBase):
            by_name[str(id(name))] = name
        elif name in book.SIZES or (
            name in book.LAST and (with_book or name not in sizes)
        ):
            by_name[name.name] = name
        elif with_book and name in sizes and COUNTS.get(name.name) in book.SIZES:
            by_name[name.name] = COUNTS[name.name]
        whole = Dummy(str(name), integer=True, positive=name in sizes or None)
        if name.is_Symbol:
            typed[name] = (
                whole if name.is_Dummy else by_name.setdefault(name.name, whole)
            )
    # A sum along z from 1 to a size of the reader's own runs to K.
    for array, length, (first, last) in sums_along_axes(formulas):
        if (
            array in CHAIN
            and first == 1
            and last.is_Symbol
            and last not in COUNTS.values()
        ):
            typed[last] = length
    from_zero = any(
        (isinstance(part, Indexed) and 0 in part.indices)
        or (isinstance(part, Sum) and any(limit[1] == 0 for limit in part.limits))
        for part, _ in _all_parts(formulas)
    )
    for name in every - typed.keys() - CHAIN - {book.drawn}:
        facts = {**name.assumptions0, **({"integer": True} if name in indices else {})}
        if facts.get("real") is False or facts.get("commutative") is False:
            raise Undecided(
                tr("{name} is declared not to be a real number", name=spelt(name))
            )
        if name.is_Symbol and not name.is_real:
            typed[name] = Dummy(name.name, **{**facts, "real": True})
        elif not name.is_Symbol and (
            from_zero or name in indices or not facts.get("real")
        ):
            # A shape does not say whether its indices count from 0 or from 1.
            shape = name.shape.xreplace(typed) if name.shape and not from_zero else None
            label = Dummy(name.label.name, **{**facts, "real": True})
            typed[name] = IndexedBase(label, shape=shape)
    return typed


def sums_along_axes(formulas: Iterable[Expr]) -> Iterator[tuple[Expr, Expr, Any]]:
    """Yield an array, the length of an axis, and the limits of a sum along it."""
    for part, bound in _all_parts(formulas):
        if isinstance(part, Indexed) and part.base.shape:
            for at, length in zip(part.indices, part.base.shape, strict=True):
                if bound.get(at):
                    yield part.base, length, bound[at]
