"""The interval of a difference between two models."""

from sympy import Sum, Symbol, sqrt

from softmaxlab._support import statistics
from softmaxlab.symbolic.notation import array
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, statement

F, f = (Symbol(name, integer=True, positive=True) for name in "Ff")
difference = array("d", F)
mean, variance, margin = (
    Symbol(rf"\mathrm{{{name}}}", real=True) for name in ("mean", "variance", "margin")
)
quantile = Symbol("t_{0.975}", positive=True)


def _margin(v: Sample) -> float:
    return statistics.corrected_margin(v[difference], v[quantile], v[F])


@statement()
def fold_gaps() -> Meanings:
    """The mean and the variance of the per-fold differences."""
    return {
        mean: 1 / F * Sum(difference[f], (f, 1, F)),
        variance: 1 / (F - 1) * Sum((difference[f] - mean) ** 2, (f, 1, F)),
    }


@statement(using=[fold_gaps], library=Library(statistics.corrected_margin, _margin))
def corrected_margin() -> Meanings:
    """The half-width of the corrected t interval."""
    return {margin: quantile * sqrt((1 / F + 1 / (F - 1)) * variance)}
