"""The L2 and L1 penalties."""

import numpy as np
from sympy import Abs, exp, log, sign, symbols

from softmaxlab.loss import cross_entropy
from softmaxlab.penalties import L1, L2
from softmaxlab.solvers import Objective
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    J,
    L,
    N,
    R,
    W,
    Y,
    d,
    i,
    k,
    partial,
    q,
    rate,
    strength,
    total,
    w,
)
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement
from softmaxlab.symbolic.statements.bases import width
from softmaxlab.symbolic.statements.probabilities import mean_loss

R1, R2, g, theta = symbols(r"R_1 R_2 g \theta", real=True)


def _objective_value(v: Sample) -> float:
    """Return the library's J on the sample, and set its L and R to match."""
    v[L] = cross_entropy(v[X_] @ v[W_], v[Y])
    v[R] = np.sum(v[W_][:-1] ** 2)
    return Objective(v[X_], v[Y], L2(v[strength])).value(v[W_])


@statement(library=Library(Objective.value, _objective_value))
def objective() -> Meanings:
    """The regularised objective."""
    return {J: L + strength * R}


@statement(library=Library(L2.value, lambda v: L2(1).value(v[W])))
def l2() -> Meanings:
    """The L2 (ridge) penalty."""
    return {R2: total(total(W[q, k] ** 2, k), q)}


@statement(library=Library(L1.value, lambda v: L1(1).value(v[W])))
def l1() -> Meanings:
    """The L1 (lasso) penalty."""
    return {R1: total(total(Abs(W[q, k]), k), q)}


@statement(
    using=[l2],
    library=Library(L2.gradient, lambda v: L2(v[strength]).gradient(v[W]), [d, i]),
)
def l2_gradient() -> Steps:
    """The gradient of the L2 penalty."""
    return [
        partial(strength * R2, W[d, i]),
        (strength * partial(W[d, i] ** 2, W[d, i]), "one term has this weight"),
        (2 * strength * W[d, i], "derivative of a square"),
    ]


@statement(
    library=Library(
        L2.gradient, lambda v: v[w] - v[rate] * (v[g] + L2(v[strength]).gradient(v[w]))
    )
)
def weight_decay() -> Steps:
    """L2 is weight decay."""
    return [
        w - rate * (g + partial(strength * w**2, w)),
        (w - rate * g - 2 * rate * strength * w, "differentiate, and multiply out"),
        ((1 - 2 * rate * strength) * w - rate * g, "collect $w$"),
    ]


@statement(
    using=[l1],
    library=Library(L1.gradient, lambda v: L1(v[strength]).gradient(v[W]), [d, i]),
    off_kinks=True,
    condition="away from the kink at 0",
)
def l1_gradient() -> Steps:
    """The gradient of the L1 penalty."""
    return [
        partial(strength * R1, W[d, i]),
        (strength * partial(Abs(W[d, i]), W[d, i]), "one term has this weight"),
        (strength * sign(W[d, i]), r"the derivative is $\pm 1$"),
    ]


@statement(using=[mean_loss, l2], condition="for σ > 0")
def penalty_as_prior() -> Steps:
    """L2 is a Gaussian prior on the weights."""
    return [
        -(1 / N) * log(exp(-N * L) * exp(-R2 / (2 * width**2))),
        (-(1 / N) * (-N * L - R2 / (2 * width**2)), "logarithm of a product"),
        (L + 1 / (2 * N * width**2) * R2, "multiply out"),
    ]
