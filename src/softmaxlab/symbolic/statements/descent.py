"""Gradient descent, mini-batches, and the adaptive methods."""

from itertools import product

import numpy as np
from sympy import Symbol, sqrt, symbols

from softmaxlab.solvers import SGD, AdaGrad, Adam, Objective
from softmaxlab.solvers.first_order import FirstOrder
from softmaxlab.symbolic.notation import (
    B,
    N,
    array,
    drawn,
    expectation,
    n,
    partial,
    r,
    rate,
    total,
    w,
)
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement

t = Symbol("t", integer=True, positive=True)
w_new, w_old, g_t = symbols("w_t w_{t-1} g_t", real=True)
u_new, u_old = symbols("u_t u_{t-1}", real=True)
v_new, v_old = symbols("v_t v_{t-1}", positive=True)
u_hat, v_hat = symbols(r"\hat{u}_t \hat{v}_t", real=True)
mu, beta1, beta2, epsilon = symbols(r"\mu \beta_1 \beta_2 \varepsilon", positive=True)
g, g_hat = symbols(r"g \hat{g}", real=True)
curvature = Symbol("h", positive=True)
gradients = array("g^{(#1)}", N)


def _weight_after_step(method: FirstOrder, v: Sample, *state: Symbol) -> float:
    """Return the weight after one of the library's steps."""
    direction, size, _ = method.update(v[g_t], tuple(v[each] for each in state), v[t])
    return float(v[w_old] - size * direction)


def _mean_over_batches(v: Sample) -> float:
    """Average the library's estimate of one derivative over every possible batch."""
    # Features chosen so that the examples' derivatives at W′ = 0 are the given gₙ.
    objective = Objective(2 * v[gradients][:, None], np.tile([0.0, 1.0], (v[N], 1)))
    batches = map(np.array, product(range(v[N]), repeat=v[B]))
    start = np.zeros(objective.shape)
    return float(
        np.mean([objective.loss_and_gradient(start, b)[1][0, 0] for b in batches])
    )


def _moving_average(v: Sample) -> float:
    """Return Adam's u after t steps on a constant gradient."""
    adam = Adam(beta1=v[beta1])
    state = adam.initial_state(np.zeros(()))
    for step in range(1, v[t] + 1):
        *_, state = adam.update(v[g], state, step)
    return float(state[0])


@statement(
    library=Library(SGD.update, lambda v: _weight_after_step(SGD(v[rate]), v, u_old))
)
def descent_step() -> Meanings:
    """A step of gradient descent."""
    return {w_new: w_old - rate * g_t}


@statement(
    library=Library(
        SGD.update,
        lambda v: (
            v[w] - v[rate] * SGD().update(v[curvature] * v[w], (np.zeros(()),), 1)[0]
        ),
    )
)
def step_on_a_parabola() -> Steps:
    """A step of gradient descent on a parabola."""
    return [
        w - rate * partial(curvature * w**2 / 2, w),
        (w - rate * curvature * w, "differentiate"),
        ((1 - rate * curvature) * w, "factor out $w$"),
    ]


@statement()
def batch_gradient() -> Meanings:
    """The full gradient and its mini-batch estimate."""
    return {
        g: 1 / N * total(gradients[n], n),
        g_hat: 1 / B * total(gradients[drawn[r]], r),
    }


@statement(
    using=[batch_gradient],
    library=Library(Objective.loss_and_gradient, _mean_over_batches),
)
def unbiased() -> Steps:
    """The mini-batch gradient is unbiased."""
    return [
        expectation(g_hat),
        (
            1 / B * total(expectation(gradients[drawn[r]]), r),
            "linearity of expectation",
        ),
        (
            1 / B * total(1 / N * total(gradients[n], n), r),
            "each has probability $1/N$",
        ),
        (g, "$B$ equal terms"),
    ]


@statement(using=[batch_gradient])
def batch_variance() -> Steps:
    """The variance of the mini-batch gradient."""
    return [
        expectation((g_hat - g) ** 2),
        (
            1 / B**2 * total(expectation((gradients[drawn[r]] - g) ** 2), r),
            "independent draws",
        ),
        (1 / (B * N) * total((gradients[n] - g) ** 2, n), "$B$ equal terms"),
    ]


@statement(
    library=Library(
        SGD.update, lambda v: _weight_after_step(SGD(v[rate], momentum=v[mu]), v, u_old)
    )
)
def momentum() -> Meanings:
    """Momentum."""
    return {u_new: mu * u_old + g_t, w_new: w_old - rate * u_new}


@statement(
    library=Library(
        AdaGrad.update,
        lambda v: _weight_after_step(AdaGrad(v[rate], epsilon=v[epsilon]), v, v_old),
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
        lambda v: _weight_after_step(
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
