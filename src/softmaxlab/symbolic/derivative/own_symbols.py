"""Make a reader's own symbols, indices and decimals into ones that can be judged."""

from collections.abc import Iterable, Iterator
from numbers import Real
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
    sympify,
)
from sympy.matrices.expressions.matexpr import MatrixElement

from softmaxlab.symbolic import notation as book
from softmaxlab.symbolic.notation import partial
from softmaxlab.symbolic.scope import Undecided
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.walking import names, parts, reach

CHAIN = reach(book.MADE_FROM, book.MADE_FROM)
COUNTS = {each.name: each for each in (*book.SIZES, *book.LAST)}
_LARGEST_DENOMINATOR, _ROUNDING = 10_000, 1e-15


def scalar(value: Any) -> Expr:
    """Return a formula in the kinds of term that the book uses, or raise TypeError."""
    formula = sympify(value) if isinstance(value, Expr | Real) else None
    is_matrix = getattr(formula, "is_Matrix", False) or isinstance(formula, IndexedBase)
    if not isinstance(formula, Expr) or is_matrix or formula.has(book.whole):
        raise TypeError(
            f"{value!r} is not a scalar SymPy expression. Build one from sympy.symbols "
            "or from softmaxlab.symbolic.notation; of a matrix, take one entry."
        )
    for kind, plain in (
        (Derivative, lambda each: partial(each.expr, *each.variables)),
        (UnevaluatedExpr, lambda each: each.args[0]),
        (MatrixElement, lambda each: IndexedBase(str(each.parent))[each.i, each.j]),
    ):
        formula = formula.replace(lambda each, kind=kind: isinstance(each, kind), plain)
    return formula.xreplace({each: each.label for each in formula.atoms(Idx)})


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


def twins_of(formulas: list[Expr]) -> dict[Expr, Expr]:
    """Return a real or a whole twin for each name of the reader's own."""
    indices: set[Expr] = set()
    sizes: set[Expr] = set()
    twins = {}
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
            twins[name] = (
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
            twins[last] = length
    from_zero = any(
        (isinstance(part, Indexed) and 0 in part.indices)
        or (isinstance(part, Sum) and any(limit[1] == 0 for limit in part.limits))
        for part, _ in _all_parts(formulas)
    )
    for name in every - twins.keys() - CHAIN - {book.drawn}:
        facts = {**name.assumptions0, **({"integer": True} if name in indices else {})}
        if facts.get("real") is False or facts.get("commutative") is False:
            raise Undecided(f"{spelt(name)} is declared not to be a real number")
        if name.is_Symbol and not name.is_real:
            twins[name] = Dummy(name.name, **{**facts, "real": True})
        elif not name.is_Symbol and (
            from_zero or name in indices or not facts.get("real")
        ):
            # A shape does not say whether its indices count from 0 or from 1.
            shape = name.shape.xreplace(twins) if name.shape and not from_zero else None
            label = Dummy(name.label.name, **{**facts, "real": True})
            twins[name] = IndexedBase(label, shape=shape)
    return twins


def sums_along_axes(formulas: Iterable[Expr]) -> Iterator[tuple[Expr, Expr, Any]]:
    """Yield an array, the length of an axis, and the limits of a sum along it."""
    for part, bound in _all_parts(formulas):
        if isinstance(part, Indexed) and part.base.shape:
            for at, length in zip(part.indices, part.base.shape, strict=True):
                if bound.get(at):
                    yield part.base, length, bound[at]
