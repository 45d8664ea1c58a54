"""The softmax Jacobian, and the gradient of the loss."""

import numpy as np
from sympy import Rational, exp

from softmaxlab.loss import loss_and_gradient, score_gradient
from softmaxlab.softmax import softmax, softmax_jacobian
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    L,
    N,
    S,
    Y,
    Z,
    delta,
    diag,
    i,
    j,
    k,
    loss,
    m,
    n,
    p,
    partial,
    s,
    total,
    transpose,
    whole,
    y,
    z,
)
from softmaxlab.symbolic.statement import Library, Steps, statement
from softmaxlab.symbolic.statements.probabilities import (
    mean_loss,
    probability,
    row_loss,
)
from softmaxlab.symbolic.statements.scores import all_scores

JACOBIAN = Library(softmax_jacobian, lambda v: softmax_jacobian(softmax(v[z])), [i, j])
_GRADIENT = Library(
    loss_and_gradient, lambda v: loss_and_gradient(v[W_], v[X_], v[Y])[1], [m, i]
)


@statement(using=[row_loss])
def loss_by_probability() -> Steps:
    """The derivative of the loss with respect to a probability."""
    return [
        partial(loss, s[j]),
        (-total(y[k] / s[k] * delta(j, k), k), r"$(\ln s)' = 1/s$"),
        (-y[j] / s[j], "only $k = j$ is left"),
    ]


@statement(
    using=[probability],
    library=Library(softmax_jacobian, lambda v: np.diag(JACOBIAN.call(v)), [i]),
)
def jacobian_diagonal() -> Steps:
    """The softmax Jacobian on its diagonal."""
    sum_ = total(exp(z[k]), k)
    return [
        partial(s[i], z[i]),
        ((exp(z[i]) * sum_ - exp(z[i]) * exp(z[i])) / sum_**2, "quotient rule"),
        (exp(z[i]) / sum_ - (exp(z[i]) / sum_) ** 2, "split the fraction"),
        (s[i] * (1 - s[i]), "recognise $s_i$"),
    ]


@statement(
    using=[probability],
    unequal=[delta(i, j)],
    condition="where i ≠ j",
    library=JACOBIAN,
)
def jacobian_off_diagonal() -> Steps:
    """The softmax Jacobian off its diagonal."""
    sum_ = total(exp(z[k]), k)
    return [
        partial(s[j], z[i]),
        (-exp(z[j]) * exp(z[i]) / sum_**2, "the numerator has no $z_i$"),
        (-(exp(z[j]) / sum_) * (exp(z[i]) / sum_), "split the fraction"),
        (-s[j] * s[i], "recognise $s_j$ and $s_i$"),
    ]


@statement(using=[probability], library=JACOBIAN)
def jacobian() -> Steps:
    """The softmax Jacobian."""
    sum_ = total(exp(z[k]), k)
    return [
        partial(s[j], z[i]),
        (
            (delta(i, j) * exp(z[j]) * sum_ - exp(z[j]) * exp(z[i])) / sum_**2,
            "quotient rule",
        ),
        (s[j] * (delta(i, j) - s[i]), "recognise $s_j$ and $s_i$"),
    ]


@statement(using=[probability], library=JACOBIAN)
def jacobian_matrix() -> Steps:
    """The softmax Jacobian as a matrix."""
    return [
        partial(whole(s), whole(z)),
        (diag(whole(s)) - whole(s) * transpose(whole(s)), ""),
    ]


@statement(
    using=[row_loss],
    library=Library(score_gradient, lambda v: score_gradient(v[z], v[y]), [i]),
)
def loss_by_score() -> Steps:
    """The derivative of the loss with respect to a score."""
    return [
        partial(loss, z[i]),
        (total(partial(loss, s[j]) * partial(s[j], z[i]), j), "chain rule"),
        (-total(y[j] / s[j] * s[j] * (delta(i, j) - s[i]), j), "insert both factors"),
        (
            s[i] * total(y[j], j) - total(y[j] * delta(i, j), j),
            "cancel $s_j$, and split",
        ),
        (s[i] - y[i], "the $y_j$ sum to 1"),
    ]


@statement(using=[all_scores])
def score_by_weight() -> Steps:
    """The derivative of a score with respect to a weight."""
    return [
        partial(Z[n, j], W_[m, i]),
        (partial(total(X_[n, p] * W_[p, j], p), W_[m, i]), "write the score out"),
        (X_[n, m] * delta(i, j), "needs $p = m$ and $j = i$"),
    ]


@statement(using=[mean_loss], library=_GRADIENT)
def loss_by_weight() -> Steps:
    """The derivative of the mean loss with respect to a weight."""
    return [
        partial(L, W_[m, i]),
        (
            total(total(partial(L, Z[n, j]) * partial(Z[n, j], W_[m, i]), j), n),
            "chain rule",
        ),
        (
            total(total((S[n, j] - Y[n, j]) / N * X_[n, m] * delta(i, j), j), n),
            "insert both factors",
        ),
        (1 / N * total(X_[n, m] * (S[n, i] - Y[n, i]), n), "only $j = i$ is left"),
    ]


@statement(using=[mean_loss], library=_GRADIENT)
def gradient() -> Steps:
    """The gradient of the mean loss."""
    return [
        partial(L, whole(W_)),
        (1 / N * transpose(whole(X_)) * (whole(S) - whole(Y)), ""),
    ]


@statement(using=[probability])
def squared_error_slope() -> Steps:
    """The derivative of a squared error with respect to its score."""
    return [
        partial(Rational(1, 2) * (s[i] - y[i]) ** 2, z[i]),
        ((s[i] - y[i]) * partial(s[i], z[i]), "chain rule"),
        ((s[i] - y[i]) * s[i] * (1 - s[i]), "the Jacobian"),
    ]
