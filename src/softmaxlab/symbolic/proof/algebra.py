"""Multiply out, and take common factors out, without looking inside any function."""

from collections.abc import Iterable
from functools import lru_cache

from sympy import Add, Expr, Mul, Rational, S, exp

from softmaxlab.i18n import tr
from softmaxlab.symbolic.scope import Undecided

_MOST_TERMS = 5000  # in one expansion, which keeps a proof within seconds


def multiply(factors: Iterable[Expr]) -> Expr:
    """Return a product of terms that are each multiplied out, multiplied out."""
    result = S.One
    for factor in factors:
        _require_few(len(Add.make_args(result)) * len(Add.make_args(factor)))
        result = Add(
            *(
                _spread(left * right)
                for left in Add.make_args(result)
                for right in Add.make_args(factor)
            )
        )
    return result


def _require_few(terms: int) -> None:
    if terms > _MOST_TERMS:
        raise Undecided(tr("it is too large to multiply out; try a lower power"))


def _spread(product: Expr) -> Expr:
    """Multiply out a bracket that powers have combined into, as √a · √a does."""
    factors = Mul.make_args(product)
    for factor in factors:
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Rational and power >= 1:
            _require_few(len(base.args) ** int(min(power, _MOST_TERMS)))
            rest = Mul(*(f for f in factors if f is not factor), base ** (power - 1))
            return Add(*(_spread(rest * part) for part in base.args))
    return product


def powers(product: Expr) -> dict[Expr, Expr]:
    """Return each base of a product with its rational power; e²ᶻ is (eᶻ)²."""
    found: dict[Expr, Expr] = {}
    for factor in Mul.make_args(product.as_coeff_Mul()[1]):
        base, power = factor.as_base_exp()
        number, rest = power.as_coeff_Mul(rational=True)
        base = exp(rest) if base is S.Exp1 else base**rest
        found[base] = found.get(base, 0) + number
    found.pop(S.One, None)
    return found


@lru_cache(2**14)
def factorise(term: Expr) -> tuple[Expr, tuple[tuple[Expr, Expr], ...]]:
    """Write a term as a number times powers: the common factors, and one bracket.

    The bracket has no denominator, so the number is 0 if the fractions cancel.
    """
    if not term.is_Add:
        return term.as_coeff_Mul()[0], tuple(powers(term).items())
    parts = [(part.as_coeff_Mul()[0], powers(part)) for part in term.args]
    bases = {base for _, found in parts for base in found if not base.is_Number}
    common = {
        base: min(found.get(base, S.Zero) for _, found in parts) for base in bases
    }
    common = {base: power for base, power in common.items() if power}
    divisor = Mul(*(base**-power for base, power in common.items()))
    bracket = Add(*(_spread(part * divisor) for part in term.args))
    if not bracket.is_Add:
        number, rest = factorise(bracket)
        return number, (*common.items(), *rest)
    number, bracket = bracket.primitive()
    if bracket.could_extract_minus_sign():
        number, bracket = -number, -bracket
    return number, (*common.items(), (bracket, Rational(1)))
