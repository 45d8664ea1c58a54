"""Replace each abbreviation by its definition, and carry out each derivative."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import TypeAlias

from sympy import Add, Basic, Dummy, Expr, Indexed, Integer, Sum

from softmaxlab.symbolic.notation import B, N, drawn, expectation, partial

Definitions: TypeAlias = Mapping[Expr, Expr]  # s[j] or L, and what it stands for


def head(term: Basic) -> Basic:
    """Return the array that an entry belongs to, or a plain symbol itself."""
    return term.base if isinstance(term, Indexed) else term


def open_sum(total: Sum) -> tuple[Expr, Dummy, Expr, Expr]:
    """Return the outermost sum's term, with a fresh index, and its range."""
    *inner, (index, first, last) = total.limits
    term = Sum(total.function, *inner) if inner else total.function
    fresh = Dummy("h", integer=True)
    # Unlike xreplace, subs leaves alone an inner sum whose index has the same name.
    rebound = any(index in each.variables for each in term.atoms(Sum))
    return (
        term.subs(index, fresh) if rebound else term.xreplace({index: fresh}),
        fresh,
        first,
        last,
    )


def spare_index(term: Expr) -> Dummy:
    """Return an index that no sum within the term uses.

    It depends only on how deeply those sums nest, so equal sums come to look alike.
    """
    return _index_at(_depth(term))


@cache
def _depth(term: Expr) -> int:
    own = len(term.limits) if isinstance(term, Sum) else 0
    return own + max(map(_depth, term.args), default=0)


@cache
def _index_at(depth: int) -> Dummy:
    return Dummy(f"h{depth}", integer=True)


def unfold(formula: Expr, definitions: Definitions) -> Expr:
    """Return the formula in terms of the quantities that have no definition.

    Examples
    --------
    >>> from softmaxlab.symbolic.notation import i, j, loss, z
    >>> unfold(partial(loss, z[i]), {loss: z[j] ** 2})
    2*KroneckerDelta(i, j)*z[j]
    """
    if isinstance(formula, partial):
        function, *variables = formula.args
        # A variable stays itself: to find ∂ℓ/∂s, s must not be opened into z first.
        free = {head(variable) for variable in variables}
        others = {a: b for a, b in definitions.items() if head(a) not in free}
        return unfold(unfold(function, others).diff(*variables), definitions)
    for name, meaning in definitions.items():
        if head(name) == head(formula):
            # Rename the sums' indices first, or one could capture the entry's own.
            meaning = unfold(meaning, {})
            if isinstance(name, Indexed):
                indices = dict(zip(name.indices, formula.indices, strict=True))
                meaning = meaning.xreplace(indices)
            return unfold(meaning, definitions)
    if isinstance(formula, Sum):
        term, fresh, first, last = open_sum(formula)
        term = unfold(term, definitions)
        spare = spare_index(term)
        return Sum(term.xreplace({fresh: spare}), (spare, first, last))
    if not formula.args or isinstance(formula, Indexed):
        return formula
    return formula.func(*(unfold(part, definitions) for part in formula.args))


def write_out(formula: Expr, values: Mapping[Expr, int]) -> Expr:
    """Fix some sizes or indices, and write sums and expectations out term by term."""
    if isinstance(formula, Sum):
        term, index, first, last = open_sum(formula)
        first, last = write_out(first, values), write_out(last, values)
        indices = range(int(first), int(last) + 1)
        return Add(*(write_out(term, {**values, index: at}) for at in indices))
    if isinstance(formula, expectation):
        inside = write_out(formula.args[0], values)
        places = [drawn[place + 1] for place in range(values[B])]
        batches = [*product(map(Integer, range(1, values[N] + 1)), repeat=values[B])]
        outcomes = (inside.xreplace(dict(zip(places, b, strict=True))) for b in batches)
        return Add(*outcomes) / len(batches)
    if isinstance(formula, Indexed):
        return formula.base[tuple(write_out(each, values) for each in formula.indices)]
    if not formula.args:
        return Integer(values[formula]) if formula in values else formula
    return formula.func(*(write_out(part, values) for part in formula.args))
