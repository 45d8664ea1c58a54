"""Gradient descent and mini-batches."""

from itertools import product

import numpy as np
from sympy import Symbol, symbols

from softmaxlab.solvers import SGD, Objective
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
g, g_hat = symbols(r"g \hat{g}", real=True)
curvature = Symbol("h", positive=True)
gradients = array("g^{(#1)}", N)


def weight_after_step(method: FirstOrder, v: Sample, *state: Symbol) -> float:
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


@statement(
    library=Library(SGD.update, lambda v: weight_after_step(SGD(v[rate]), v, u_old))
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
