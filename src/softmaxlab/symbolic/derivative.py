"""Check a derivative of your own: prove it, refute it, or admit to neither."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import Any, Literal

from sympy import (
    Derivative,
    Dummy,
    Expr,
    Float,
    Indexed,
    Integer,
    Rational,
    Sum,
    Symbol,
    nsimplify,
    simplify,
    sympify,
)

from softmaxlab.symbolic.notation import ONE_HOT, K, M, N, partial
from softmaxlab.symbolic.prover import Ranges, is_zero
from softmaxlab.symbolic.statement import RANGES
from softmaxlab.symbolic.statements.probabilities import mean_loss, row_loss
from softmaxlab.symbolic.unfolding import unfold, write_out

_ATTEMPTS = 24


@dataclass(frozen=True, repr=False)
class DerivativeCheck:
    """The outcome of :func:`check_derivative`. It is true only if "correct".

    Attributes
    ----------
    verdict : {"correct", "wrong", "could not decide"}
    point : dict
        For "wrong": where it fails, as a value for each name.
    true_value, claimed_value : float or None
        For "wrong": the two values there.
    """

    verdict: Literal["correct", "wrong", "could not decide"]
    point: dict[str, Any] = field(default_factory=dict)
    true_value: float | None = None
    claimed_value: float | None = None

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __repr__(self) -> str:
        if self.verdict != "wrong":
            return self.verdict
        where = ", ".join(f"{name} = {value}" for name, value in self.point.items())
        return (
            f"wrong: the derivative is {self.true_value:.6g}, but the formula gives "
            f"{self.claimed_value:.6g}" + (f"\nat {where}" if where else "")
        )


def check_derivative(function: Expr, variable: Expr, claimed: Expr) -> DerivativeCheck:
    """Check that ``claimed`` is ∂function/∂variable, wherever both are defined.

    Give SymPy expressions. Your own symbols are taken to be real, and a free index to
    lie within the range of the sums. The symbols of ``softmaxlab.symbolic.notation``
    keep their meaning: ``s[j]`` is the softmax of ``z``, ``y`` is one-hot, and
    ``loss`` is the cross-entropy. "correct" always rests on a proof.

    Examples
    --------
    >>> from softmaxlab.symbolic.notation import delta, i, j, s, z
    >>> check_derivative(s[j], z[i], s[j] * (delta(i, j) - s[i]))
    correct
    >>> check_derivative(s[j], z[i], s[j] * (1 - s[i])).verdict
    'wrong'
    """
    given = [_real_expression(each) for each in (function, variable, claimed)]
    if not isinstance(given[1], Symbol | Indexed):
        raise TypeError(
            "Differentiate by one symbol or one entry, such as z[i], not by "
            f"{variable}."
        )
    definitions = {**row_loss.definitions, **mean_loss.definitions}
    true = unfold(partial(given[0], given[1]), definitions)
    claim = unfold(given[2], definitions)
    ranges = _ranges(unfold(given[0], definitions), given[1], claim)
    if is_zero(true - claim, ranges):
        return DerivativeCheck("correct")
    for point, values in _points(true, claim, ranges):
        first, second = (value.evalf(40) for value in values)
        if not all(each.is_Number and each.is_finite for each in (first, second)):
            continue
        if abs(first - second) > 1e-25 * (1 + abs(first)):
            return DerivativeCheck("wrong", point, float(first), float(second))
    proved = not (true - claim).has(Sum) and simplify(true - claim) == 0
    return DerivativeCheck("correct" if proved else "could not decide")


def _real_expression(value: Any) -> Expr:
    if not isinstance(value, Expr | int | float) or getattr(value, "is_Matrix", False):
        raise TypeError(
            f"{value!r} is not a scalar SymPy expression. Build one from sympy.symbols "
            "or from softmaxlab.symbolic.notation; of a matrix, take one entry."
        )
    formula = sympify(value)
    exact = {each: nsimplify(each, rational=True) for each in formula.atoms(Float)}
    labels = {each.base.label for each in formula.atoms(Indexed)}
    vague = [each for each in formula.atoms(Symbol) - labels if each.is_real is None]
    return formula.xreplace({**exact, **{e: Symbol(e.name, real=True) for e in vague}})


def _ranges(*formulas: Expr) -> Ranges:
    """The book's ranges, and for any other index the one that all the sums share."""
    sums = [total for formula in formulas for total in formula.atoms(Sum)]
    limits = {tuple(limit[1:]) for total in sums for limit in total.limits}
    indices = {at for f in formulas for each in f.atoms(Indexed) for at in each.indices}
    shared = limits.pop() if len(limits) == 1 else None if limits else (1, 3)
    own = [at for at in indices if at.is_Symbol and not isinstance(at, Dummy)]
    if shared is None:
        return RANGES
    own = [at for at in own if not sympify(shared).has(at)]
    return {**dict.fromkeys(own, sympify(shared)), **RANGES}


def _points(
    true: Expr, claim: Expr, ranges: Ranges
) -> Iterator[tuple[dict[str, Any], list[Expr]]]:
    """Yield seeded points of small, exact numbers, with both formulas' values there."""
    if true.has(Derivative) or claim.has(Derivative):  # of a function with no formula
        return
    rng = Random(0)
    free = sorted(true.free_symbols | claim.free_symbols, key=str)
    indices = [each for each in free if each in ranges]
    ends = [
        limit[1:] for f in (true, claim) for t in f.atoms(Sum) for limit in t.limits
    ]
    ends += [ranges[index] for index in indices]
    sizes = sorted(
        {size for pair in ends for end in pair for size in end.free_symbols}, key=str
    )
    for attempt in range(_ATTEMPTS):
        usual = {K: 3 + attempt % 2, N: 2, M: 1}
        whole = {size: usual.get(size, 3 + attempt % 2) for size in sizes}
        for index in indices:
            first, last = (int(write_out(end, whole)) for end in ranges[index])
            whole[index] = rng.randint(first, max(first, last))
        formulas = [write_out(each, whole) for each in (true, claim)]
        entries = {each for formula in formulas for each in formula.atoms(Indexed)}
        if not all(at.is_Integer for each in entries for at in each.indices):
            return
        symbols = {name for formula in formulas for name in _unknowns(formula)}
        values, hot = {}, rng.randint(1, whole.get(K, 3))
        for name in sorted(symbols, key=str):
            if isinstance(name, Indexed) and name.base in ONE_HOT:
                values[name] = Integer(int(name.indices[-1] == hot))
            else:
                values[name] = _draw(name, rng, widely=attempt >= _ATTEMPTS // 2)
        point = {str(name): value for name, value in {**whole, **values}.items()}
        yield point, [each.xreplace(values) for each in formulas]


def _unknowns(formula: Expr) -> set[Expr]:
    """Return the symbols and the entries, but not the symbols within an entry."""
    if isinstance(formula, Symbol | Indexed):
        return {formula}
    return {name for part in formula.args for name in _unknowns(part)}


def _draw(name: Expr, rng: Random, widely: bool) -> Expr:
    """Draw a number that has all the properties declared for the name."""
    numerators, denominators = (
        (range(-40, 41), (1, 7)) if widely else (range(-3, 4), (1,))
    )
    numbers = [Rational(*pair) for pair in product(numerators, denominators)]
    facts = name.assumptions0.items()
    fitting = [v for v in numbers if all(getattr(v, f"is_{k}") == t for k, t in facts)]
    return rng.choice(fitting) if fitting else name
