"""Check a derivative of your own: prove it, refute it, or say why neither worked."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Literal

from sympy import Abs, Expr, Heaviside, Max, Min, Piecewise, Rational, sign
from sympy.core.function import AppliedUndef

from softmaxlab.i18n import tr, trn
from softmaxlab.symbolic.derivative.own_symbols import sums_along_axes
from softmaxlab.symbolic.derivative.question import Question, read
from softmaxlab.symbolic.notation import SIZES, K, M, N
from softmaxlab.symbolic.numeric.arithmetic import Extreme, NoValue
from softmaxlab.symbolic.numeric.points import (
    FINE,
    SMALL,
    TOLERANCE,
    WHOLE,
    WIDE,
    PointSpec,
    breaks,
    points,
)
from softmaxlab.symbolic.proof import Prover
from softmaxlab.symbolic.scope import Undecided

_FEW, _MORE = {None: 3, K: 3, N: 2, M: 1}, {None: 4, K: 4, N: 3, M: 2}
# The simplest points come first, since the first that fails is the one shown.
_POINTS = [
    *[PointSpec(SMALL, _FEW)] * 8,
    *[PointSpec(*each) for each in product((WHOLE, FINE, WIDE), (_FEW, _MORE))] * 2,
    *[PointSpec(FINE, _FEW), PointSpec(WIDE, _FEW)] * 2,
]
_OTHER_SIZES = [PointSpec(WHOLE, {None: size, N: 1, M: 1}) for size in (2, 2, 5, 5)]
_TOLERANCE_OF_DECIMALS = 1e-10  # a product of two floats is already rounded


@dataclass(frozen=True, repr=False)
class DerivativeCheck:
    """The outcome of :func:`check_derivative`. It is true only if "correct".

    Attributes
    ----------
    verdict : {"correct", "wrong", "could not decide"}
    point : dict
        For "wrong": where it fails, as a value for each name.
    true_value : float or None
        For "wrong": the derivative there.
    claimed_value : float or None
        For "wrong": your formula there.
    reason : str
        For "could not decide": what stood in the way.
    agreed : int
        The number of points at which the two were found to agree.
    """

    verdict: Literal["correct", "wrong", "could not decide"]
    point: dict[str, Any] = field(default_factory=dict)
    true_value: float | None = None
    claimed_value: float | None = None
    reason: str = ""
    agreed: int = 0

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __repr__(self) -> str:
        if self.verdict == "correct":
            return tr("correct")
        if self.verdict == "could not decide":
            evidence = trn(
                "the two agreed at {n} random point, which is no proof",
                "the two agreed at {n} random points, which is no proof",
                self.agreed,
            )
            verdict = tr("could not decide: {reason}", reason=self.reason)
            return f"{verdict}\n{evidence}" if self.agreed else verdict
        for digits in range(6, 18):  # as many as show the difference
            true, claimed = (
                f"{v:.{digits}g}" for v in (self.true_value, self.claimed_value)
            )
            if true != claimed:
                break
        where = ", ".join(f"{name} = {value}" for name, value in self.point.items())
        wrong = tr("wrong: the derivative is {true}, but the formula gives {claimed}")
        place = "\n" + tr("at {point}", point=where) if where else ""
        return wrong.format(true=true, claimed=claimed) + place


def check_derivative(function: Expr, variable: Expr, claimed: Expr) -> DerivativeCheck:
    """Check that ``claimed`` is ∂function/∂variable, away from the function's kinks.

    "correct" rests on a proof, and on finite differences at seeded points. "wrong"
    shows a point. Anything else is "could not decide", with the reason.

    The symbols of ``softmaxlab.symbolic`` keep their meaning all along the
    chain: ``x``, ``W`` and ``b`` make ``z``, ``z`` makes ``s``, and ``s`` and the
    one-hot ``y`` make ``loss``; likewise ``X_`` and ``W_`` make ``Z``, ``S`` and ``L``.
    ``J`` does not say which penalty it has: write that out, as ``L + strength * …``.
    Your own symbols are real and independent. An index of your own array lies within
    the range of the sums along it. Indices count from 1.

    Write ``sympy.exp(t)`` and ``t**2``. Python itself refuses ``numpy.exp(t)`` and
    ``t^2``, before this function is called.

    Parameters
    ----------
    function : SymPy expression
        What is differentiated. Of a matrix, take one entry.
    variable : Symbol or entry of an array
        The derivative is taken with respect to this. It may be an inner quantity,
        such as ``z[i]``.
    claimed : SymPy expression
        Your answer.

    Returns
    -------
    DerivativeCheck
        It prints its verdict, and is true only if that is "correct".

    Examples
    --------
    >>> from softmaxlab.symbolic import W_, i, j, loss, m, s, x_, y, z
    >>> check_derivative(loss, W_[m, i], x_[m] * (s[i] - y[i]))
    correct
    >>> check_derivative(s[j], z[i], s[j] * (1 - s[i])).verdict
    'wrong'
    """
    try:
        question = read(function, variable, claimed)
        outcome = _at_the_sizes_meant(question, _POINTS)
    except Undecided as reason:
        return DerivativeCheck("could not decide", reason=str(reason))
    if outcome.verdict == "wrong":
        return outcome
    if outcome.reason and outcome.agreed:
        return outcome
    try:
        prover = Prover(question.scope)
        for formula in (*question.scope.subjects, question.claimed):
            prover.require_entries(formula)
        if outcome.reason:
            return outcome
        if prover.proves(question.derivative, "=", question.claimed):
            return replace(outcome, verdict="correct")
    except Undecided as reason:
        return replace(outcome, reason=str(reason))
    further = _at_the_sizes_meant(question, [*_OTHER_SIZES, *_around_kinks(question)])
    if further.verdict == "wrong":
        return further
    return replace(outcome, reason=tr("no proof was found"))


def _around_kinks(question: Question) -> list[PointSpec]:
    """Return points on both sides of a far threshold, such as that of min(w, 100)."""
    formulas = (question.derivative, question.claimed)
    kinked = (f.atoms(Abs, Heaviside, Max, Min, Piecewise, sign) for f in formulas)
    constants = {abs(c) for part in set().union(*kinked) for c in part.atoms(Rational)}
    return [
        PointSpec((-2 * c, -c / 2, c / 2, 2 * c), _FEW)
        for c in sorted(constants - {0})
        for _ in range(12)
    ]


def _at_the_sizes_meant(question: Question, plan: list[PointSpec]) -> DerivativeCheck:
    """A sum along z from 1 to 3 hints at K = 3, so do not call it wrong for K = 4."""
    scope = question.scope
    hinted = {
        length: int(last)
        for _, length, (first, last) in sums_along_axes(
            [*scope.subjects, *scope.claims]
        )
        if length in SIZES
        and first == 1
        and last.is_Integer
        and last >= scope.sizes[length]
    }
    outcome = _at_points(question, plan)
    if outcome.verdict != "wrong" or not hinted:
        return outcome
    there = _at_points(question._replace(scope=replace(scope, fixed=hinted)), plan)
    if there.verdict == "wrong":
        return there
    sizes = ", ".join(f"{name} = {size}" for name, size in hinted.items())
    reason = tr("it may hold for {sizes}, but not for every size", sizes=sizes)
    return replace(there, reason=reason)


def _at_points(question: Question, plan: list[PointSpec]) -> DerivativeCheck:
    """Look for a counterexample. A ``reason`` is one that no proof may overrule."""
    derivative, claimed, scope, rounded = question
    tolerance = _TOLERANCE_OF_DECIMALS if rounded else TOLERANCE
    agreed, reason, obstacle = 0, "", ""
    for point, at in points(scope, plan):
        true = None
        try:
            true = at(derivative)
            found = at(claimed)
            differ = breaks(derivative, "=", claimed, at, tolerance)
        except NoValue as fault:
            obstacle = f" ({fault})"
            # Only whole numbers hit an isolated singularity, as w/|w| has at 0.
            is_generic = point.spec.numbers is FINE and not isinstance(fault, Extreme)
            if true is not None and is_generic:
                reason = reason or tr(
                    "your formula has no value ({fault}) at {point}",
                    fault=fault,
                    point=point,
                )
            continue
        if not differ:
            agreed += 1
        elif derivative.has(AppliedUndef) or claimed.has(AppliedUndef):
            reason = tr("the answer depends on a function that has no formula")
        else:
            values = _float(true), _float(found)
            return DerivativeCheck("wrong", point.listed(), *values, "", agreed)
    if not agreed and not reason:
        reason = tr("no point was found at which both have a value") + obstacle
    return DerivativeCheck("could not decide", reason=reason, agreed=agreed)


def _float(value: Any) -> float:
    """Return a value without the error of a finite difference, where it is 0."""
    return float(value) if abs(value) > TOLERANCE / 100 else 0.0
