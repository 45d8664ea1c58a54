"""The few kinds of term that the prover works with, and their derivatives."""

from functools import cache, lru_cache
from itertools import count

from sympy import (
    Add,
    Derivative,
    Dummy,
    Expr,
    Function,
    KroneckerDelta,
    Mul,
    S,
    Subs,
    log,
)
from sympy.core.function import AppliedUndef

from softmaxlab.i18n import tr
from softmaxlab.symbolic.notation import expectation
from softmaxlab.symbolic.scope import Undecided

_REMEMBERED = 2**16


class _Real(Expr):  # type: ignore[misc]
    is_commutative = is_real = True


class entry(_Real):
    """``entry(array, *indices)``, where the array is a plain symbol."""

    def _eval_is_integer(self) -> bool | None:
        return True if self.args[0].is_integer else None


class summed(_Real):
    """``summed(term, index, first, last)``. Make one with :func:`close`."""


class side(_Real):
    """The sign of its argument. Absolute values, maxima and cases all become this."""


class kink(_Real):
    """The derivative of a sign: 0, except where the argument is 0 and there is none."""


@lru_cache(_REMEMBERED)
def unknowns(term: Expr) -> frozenset[Expr]:
    """Return the symbols and arrays in a term, but not the indices of its own sums."""
    if term.is_Symbol:
        return frozenset([term])
    found = frozenset().union(*map(unknowns, term.args))
    return found - {term.args[1]} if isinstance(term, summed) else found


def close(term: Expr, index: Expr, first: Expr, last: Expr) -> Expr:
    """Return a sum whose index is named by how deeply the sums within it nest.

    So no inner sum can capture the index, and equal sums come to look alike.
    """
    name = _bound_index(max(map(_depth, (term, first, last))))
    return summed(term.xreplace({index: name}), name, first, last)


def opened(total: Expr, index: Expr) -> Expr:
    """Return a sum's term at the given index."""
    return total.args[0].xreplace({total.args[1]: index})


def sums_in(product: Expr) -> list[Expr]:
    """Return the factors of a product that are sums."""
    return [each for each in Mul.make_args(product) if isinstance(each, summed)]


def is_free(part: Expr) -> bool:
    """Whether a part of a formula holds no index of a sum that surrounds it."""
    return not any(isinstance(name, _BoundIndex) for name in unknowns(part))


class _BoundIndex(Dummy):  # type: ignore[misc]
    pass


@cache
def _bound_index(depth: int) -> Expr:
    return _BoundIndex(f"bound{depth}", integer=True)


@lru_cache(_REMEMBERED)
def _depth(term: Expr) -> int:
    return isinstance(term, summed) + max(map(_depth, term.args), default=0)


def at_least(larger: Expr, smaller: Expr) -> Expr:
    """Return 1 where one whole number is at least another, and 0 elsewhere."""
    return (1 + side(larger - smaller + S.Half)) / 2


@lru_cache(_REMEMBERED)
def differentiate(term: Expr, variable: Expr) -> Expr:
    """Return the partial derivative with respect to a symbol or an entry."""
    name = variable.args[0] if isinstance(variable, entry) else variable
    if name not in unknowns(term):
        return S.Zero
    if term.is_Symbol:
        return S.One
    if isinstance(term, entry):
        return Mul(*map(KroneckerDelta, term.args[1:], variable.args[1:]))
    if isinstance(term, summed):
        return summed(differentiate(term.args[0], variable), *term.args[1:])
    if isinstance(term, Add | expectation):
        return term.func(*(differentiate(part, variable) for part in term.args))
    inner = (differentiate(part, variable) for part in term.args)
    return Add(
        *(_outer_derivative(term, at) * d for at, d in zip(count(), inner) if d != 0)
    )


def _outer_derivative(term: Expr, at: int) -> Expr:
    """Return the partial derivative of a product, power or function in one argument."""
    if term.is_Mul:
        return Mul(*term.args[:at], *term.args[at + 1 :])
    if term.is_Pow:
        base, power = term.args
        return term * log(base) if at else power * base ** (power - 1)
    if isinstance(term, side | kink):
        return kink(*term.args)
    if isinstance(term, AppliedUndef):  # its derivative is unspecified too
        return Function(f"{term.name}∂{at}", real=True)(*term.args)
    derivative = term.fdiff(at + 1)
    if derivative.has(Derivative, Subs):
        raise Undecided(tr("the derivative of {term} is not known", term=term.func))
    return derivative
