"""Linear scores and the bias trick."""

import numpy as np
from sympy import Piecewise, Sum

from softmaxlab.softmax import add_bias_column, linear_scores
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    M,
    W,
    Z,
    b,
    d,
    i,
    j,
    k,
    m,
    n,
    total,
    whole,
    x,
    x_,
    z,
)
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement


@statement()
def score() -> Meanings:
    """The score (logit) of a class."""
    return {z[k]: total(x[d] * W[d, k], d) + b[k]}


@statement()
def extension() -> Meanings:
    """The augmented features and weights."""
    return {
        x_[m]: Piecewise((x[m], m <= M), (1, True)),
        W_[m, k]: Piecewise((W[m, k], m <= M), (b[k], True)),
    }


@statement(
    using=[score, extension],
    library=Library(
        add_bias_column,
        lambda v: linear_scores(add_bias_column(v[x][None]), np.vstack([v[W], v[b]]))[
            0
        ],
        [k],
    ),
)
def bias_trick() -> Steps:
    """The bias trick."""
    return [
        total(x_[m] * W_[m, k], m),
        (
            Sum(x_[d] * W_[d, k], (d, 1, M)) + x_[M + 1] * W_[M + 1, k],
            "split off the last term",
        ),
        (total(x[d] * W[d, k], d) + b[k], "the last feature is 1"),
        (z[k], "definition of the score"),
    ]


@statement(
    library=Library(linear_scores, lambda v: linear_scores(v[X_], v[W_]), [n, i])
)
def all_scores() -> Meanings:
    """The scores of all examples."""
    return {whole(Z): whole(X_) * whole(W_)}


@statement(using=[score])
def boundary() -> Steps:
    """The difference between two scores is linear."""
    return [
        z[i] - z[j],
        (total(x[d] * (W[d, i] - W[d, j]), d) + b[i] - b[j], "collect each $x_d$"),
    ]
