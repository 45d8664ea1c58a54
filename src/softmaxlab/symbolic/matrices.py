"""A matrix formula means its entries: this reads one off, and checks every shape."""

from typing import TypeAlias

from sympy import Add, Dummy, Expr, Mul, S, Sum

from softmaxlab.i18n import tr
from softmaxlab.symbolic.notation import delta, diag, partial, transpose, whole

Shape: TypeAlias = tuple[Expr, Expr]


def shape(formula: Expr) -> Shape:
    """Return the rows and the columns of a formula. A number is 1 × 1.

    Examples
    --------
    >>> from softmaxlab.symbolic.notation import W_, X_
    >>> from sympy import Mul
    >>> shape(Mul(whole(X_), whole(W_), evaluate=False))
    (N, K)
    >>> shape(Mul(whole(W_), whole(X_), evaluate=False))
    Traceback (most recent call last):
    ValueError: Cannot multiply (M + 1) × K by N × (M + 1).
    """
    if not formula.has(whole):
        return S.One, S.One
    if isinstance(formula, whole):
        sides = [*formula.args[0].shape, S.One]
        return sides[0], sides[1]
    shapes = [shape(part) for part in formula.args]
    if isinstance(formula, transpose):
        return shapes[0][1], shapes[0][0]
    if isinstance(formula, diag) and shapes[0][1] == 1:
        return shapes[0][0], shapes[0][0]
    if isinstance(formula, partial) and len(shapes) == 2:
        function, variable = shapes
        if function == (1, 1):
            return variable
        if function[1] == variable[1] == 1:
            return variable[0], function[0]
        raise ValueError(
            tr(
                "The derivative of {function} with respect to {variable} has more "
                "than two indices, so it is not a matrix.",
                function=describe(function),
                variable=describe(variable),
            )
        )
    if isinstance(formula, Add):
        if len(set(shapes)) > 1:
            one, other, *_ = map(describe, dict.fromkeys(shapes))
            raise ValueError(tr("Cannot add {left} to {right}.", left=one, right=other))
        return shapes[0]
    if isinstance(formula, Mul):
        first, rest = _split(formula)
        left, right = shape(first), shape(rest)
        if not first.has(whole) or not rest.has(whole):
            return left if first.has(whole) else right
        if left[1] != right[0]:
            raise ValueError(
                tr(
                    "Cannot multiply {left} by {right}.",
                    left=describe(left),
                    right=describe(right),
                )
            )
        return left[0], right[1]
    raise ValueError(
        tr("{formula} is not an operation on matrices.", formula=formula.func)
    )


def require_same_shape(first: Expr, second: Expr) -> None:
    """Raise ValueError unless the two sides of an equation have one shape."""
    if shape(first) != shape(second):
        left, right = describe(shape(first)), describe(shape(second))
        raise ValueError(f"The two sides have different shapes: {left} and {right}.")


def describe(size: Shape) -> str:
    """Return a shape in words, such as "(M + 1) × K"."""
    return " × ".join(f"({side})" if side.is_Add else str(side) for side in size)


def entry(formula: Expr, row: Expr, column: Expr) -> Expr:
    """Return one entry of a formula whose shapes fit."""
    if not formula.has(whole):
        return formula
    inside = formula.args[0]
    if isinstance(formula, whole):
        return inside[(row, column)[: len(inside.shape)]]
    if isinstance(formula, transpose):
        return entry(inside, column, row)
    if isinstance(formula, diag):
        return delta(row, column) * entry(inside, row, S.One)
    if isinstance(formula, partial):
        variable = formula.args[1]
        if shape(inside) == (1, 1):
            return partial(entry(inside, S.One, S.One), entry(variable, row, column))
        return partial(entry(inside, column, S.One), entry(variable, row, S.One))
    if isinstance(formula, Add):
        return Add(*(entry(term, row, column) for term in formula.args))
    first, rest = _split(formula)
    if not first.has(whole) or not rest.has(whole):
        return entry(first, row, column) * entry(rest, row, column)
    length = shape(first)[1]
    inner = S.One if length == 1 else Dummy("h", integer=True)
    product = entry(first, row, inner) * entry(rest, inner, column)
    return product if length == 1 else Sum(product, (inner, 1, length))


def _split(product: Mul) -> tuple[Expr, Expr]:
    return product.args[0], Mul(*product.args[1:], evaluate=False)
