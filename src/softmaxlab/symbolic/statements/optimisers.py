"""Momentum, the adaptive methods, and the proximal step."""

import numpy as np
from sympy import Abs, Piecewise, Rational, Symbol, sqrt, symbols

from softmaxlab.penalties import soft_threshold
from softmaxlab.solvers import SGD, AdaGrad, Adam
from softmaxlab.symbolic.notation import rate, w
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement
from softmaxlab.symbolic.statements.descent import (
    g,
    g_t,
    t,
    u_new,
    u_old,
    w_new,
    w_old,
    weight_after_step,
)
from softmaxlab.symbolic.statements.penalties import theta

v_new, v_old = symbols("v_t v_{t-1}", positive=True)
u_hat, v_hat = symbols(r"\hat{u}_t \hat{v}_t", real=True)
mu, beta1, beta2, epsilon = symbols(r"\mu \beta_1 \beta_2 \varepsilon", positive=True)
best, cost, best_cost = symbols(r"\theta^\star f(\theta) f(\theta^\star)", real=True)
threshold = Symbol(r"\tau", positive=True)


def _moving_average(v: Sample) -> float:
    """Return Adam's u after t steps on a constant gradient."""
    adam = Adam(beta1=v[beta1])
    state = adam.initial_state(np.zeros(()))
    for step in range(1, v[t] + 1):
        *_, state = adam.update(v[g], state, step)
    return float(state[0])


@statement(
    library=Library(
        SGD.update, lambda v: weight_after_step(SGD(v[rate], momentum=v[mu]), v, u_old)
    )
)
def momentum() -> Meanings:
    """Momentum."""
    return {u_new: mu * u_old + g_t, w_new: w_old - rate * u_new}


@statement(
    library=Library(
        AdaGrad.update,
        lambda v: weight_after_step(AdaGrad(v[rate], epsilon=v[epsilon]), v, v_old),
    )
)
def adagrad() -> Meanings:
    """AdaGrad."""
    return {v_new: v_old + g_t**2, w_new: w_old - rate / (sqrt(v_new) + epsilon) * g_t}


@statement()
def adam_means() -> Meanings:
    """Adam's moving averages."""
    return {
        u_new: beta1 * u_old + (1 - beta1) * g_t,
        v_new: beta2 * v_old + (1 - beta2) * g_t**2,
    }


@statement(library=Library(Adam.update, _moving_average), condition="for t = 1, 2, …")
def adam_bias() -> Steps:
    """A moving average that starts at 0 is biased."""
    return [
        beta1 * (1 - beta1 ** (t - 1)) * g + (1 - beta1) * g,
        ((beta1 - beta1**t + 1 - beta1) * g, "multiply out"),
        ((1 - beta1**t) * g, r"the two $\beta_1$ cancel"),
    ]


@statement(
    using=[adam_means],
    library=Library(
        Adam.update,
        lambda v: weight_after_step(
            Adam(v[rate], beta1=v[beta1], beta2=v[beta2], epsilon=v[epsilon]),
            v,
            u_old,
            v_old,
        ),
    ),
)
def adam() -> Meanings:
    """Adam."""
    return {
        u_hat: u_new / (1 - beta1**t),
        v_hat: v_new / (1 - beta2**t),
        w_new: w_old - rate / (sqrt(v_hat) + epsilon) * u_hat,
    }


@statement()
def proximal_cost() -> Meanings:
    """The cost that the proximal step minimises."""
    return {cost: Rational(1, 2) * (theta - w) ** 2 + threshold * Abs(theta)}


@statement(
    library=Library(
        soft_threshold, lambda v: soft_threshold(np.array(v[w]), v[threshold])
    )
)
def soft_thresholding() -> Meanings:
    """Soft thresholding."""
    return {
        best: Piecewise(
            (w - threshold, w > threshold), (w + threshold, w < -threshold), (0, True)
        )
    }


@statement(using=[proximal_cost])
def _cost_at_best() -> Meanings:
    """The same cost, at θ*."""
    return {best_cost: proximal_cost.content[cost].xreplace({theta: best})}


@statement(
    using=[soft_thresholding, _cost_at_best],
    condition="for τ > 0",
)
def soft_thresholding_is_best() -> Steps:
    """Soft thresholding minimises the proximal cost."""
    half = Rational(1, 2)
    return [
        cost - best_cost,
        (
            half * (theta - w) ** 2
            - half * (best - w) ** 2
            + threshold * (Abs(theta) - Abs(best)),
            "definition of $f$",
        ),
        (
            half * (theta - best) ** 2
            - (w - best) * (theta - best)
            + threshold * (Abs(theta) - Abs(best)),
            r"expand about $\theta^\star$",
        ),
        (
            half * (theta - best) ** 2 + threshold * Abs(theta) - (w - best) * theta,
            r"$(w - \theta^\star)\,\theta^\star = \tau |\theta^\star|$",
        ),
        (half * (theta - best) ** 2, r"$|w - \theta^\star| \le \tau$", r"\ge"),
        (0, "a square", r"\ge"),
    ]
