"""Say what a reader's argument is, if it is nothing that can be checked."""

from numbers import Real
from typing import Any

from sympy import (
    Add,
    Derivative,
    Expr,
    Function,
    Indexed,
    IndexedBase,
    Integral,
    Limit,
    Max,
    Min,
    Mul,
    Pow,
    Product,
    S,
    Subs,
    Sum,
    Xor,
    sympify,
)

from softmaxlab.i18n import tr
from softmaxlab.symbolic.notation import whole
from softmaxlab.symbolic.scope import Undecided
from softmaxlab.symbolic.walking import parts

_HIGHEST_ORDER = 4  # finite differences of order n cost 3ⁿ evaluations
_COMPOUNDS = (Add, Mul, Pow, Max, Min, Sum, Product, Subs, Indexed)


def require_expression(value: Any) -> Expr:
    """Return a number or a scalar expression as an Expr, or raise TypeError."""
    formula = sympify(value) if isinstance(value, Expr | Real) else None
    is_matrix = getattr(formula, "is_Matrix", False) or isinstance(formula, IndexedBase)
    if not isinstance(formula, Expr) or is_matrix or formula.has(whole):
        raise TypeError(
            tr(
                "{value!r} is not a scalar SymPy expression. {remedy}",
                value=value,
                remedy=_remedy(value),
            )
        )
    for derivative in formula.atoms(Derivative):
        order = derivative.derivative_count
        if not S(order).is_Integer or order > _HIGHEST_ORDER:
            raise Undecided(
                tr(
                    "it contains a derivative of order {order}, and the highest that "
                    "is supported is {most}; carry it out first, with .doit()",
                    order=order,
                    most=_HIGHEST_ORDER,
                )
            )
    return formula


def _remedy(value: Any) -> str:
    if isinstance(value, Xor):
        return tr("Write a power as t**2: in Python, ^ means exclusive or.")
    if isinstance(value, str):
        return tr(
            "Write it without quotes, from t = sympy.Symbol('t'); a power is t**2."
        )
    if callable(value) and not isinstance(value, Expr):
        return tr(
            "Pass its value at a symbol, as in sympy.exp(t), and use SymPy's "
            "functions in place of NumPy's. For NumPy code there is "
            "softmaxlab.check_gradient."
        )
    return tr(
        "Build one from sympy.symbols or from softmaxlab.symbolic; of a "
        "matrix, take one entry."
    )


def require_supported(formula: Expr) -> None:
    """Raise Undecided unless every part is a finite, real term of a known kind."""
    for part, _ in parts(formula, {}):
        if isinstance(part, Expr) and (reason := _obstacle(part)):
            raise Undecided(reason)


def _obstacle(part: Expr) -> str:
    if isinstance(part, Integral):
        return tr("it contains an integral; evaluate that first, with .doit()")
    if isinstance(part, Limit):
        return tr("it contains a limit; evaluate that first, with .doit()")
    if isinstance(part, Sum | Product) and any(
        end.is_infinite for limit in part.limits for end in limit[1:]
    ):
        return tr(
            "it has infinitely many terms; use a closed form, which .doit() may find"
        )
    if not part.args:
        is_finite_real = part.is_Symbol or part.is_real
        return (
            ""
            if is_finite_real
            else tr("{part} is not a finite real number", part=part)
        )
    is_function = isinstance(part, Function) and (
        part.is_Piecewise or all(isinstance(each, Expr) for each in part.args)
    )
    if is_function or isinstance(part, _COMPOUNDS):
        return ""
    return tr(
        "{part} is not supported; write it with arithmetic, finite sums and "
        "functions of real numbers",
        part=type(part).__name__,
    )
