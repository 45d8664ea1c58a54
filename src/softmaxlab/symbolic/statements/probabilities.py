"""Softmax and the cross-entropy."""

from sympy import Symbol, exp, log

from softmaxlab.loss import cross_entropy
from softmaxlab.softmax import log_softmax, log_sum_exp, softmax
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    K,
    L,
    N,
    S,
    Y,
    Z,
    i,
    j,
    k,
    loss,
    n,
    s,
    total,
    y,
    z,
)
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement
from softmaxlab.symbolic.statements.scores import all_scores

shift = Symbol(r"\gamma", real=True)


@statement(library=Library(softmax, lambda v: softmax(v[z]), [j]))
def probability() -> Meanings:
    """The softmax function."""
    return {s[j]: exp(z[j]) / total(exp(z[k]), k)}


@statement(using=[probability], library=Library(softmax, lambda v: softmax(v[z]).sum()))
def sums_to_one() -> Steps:
    """The probabilities sum to 1."""
    return [
        total(s[j], j),
        (total(exp(z[j]), j) / total(exp(z[k]), k), "one common denominator"),
        (1, "the two sums are the same"),
    ]


@statement(
    using=[probability],
    library=Library(softmax, lambda v: softmax(v[z] - v[shift]), [j]),
)
def ignores_a_shift() -> Steps:
    """Softmax is invariant to a shift."""
    return [
        exp(z[j] - shift) / total(exp(z[k] - shift), k),
        (
            exp(-shift) * exp(z[j]) / (exp(-shift) * total(exp(z[k]), k)),
            "a factor common to all terms",
        ),
        (s[j], "cancel it"),
    ]


@statement(
    using=[probability],
    sizes=[{K: 2}],
    library=Library(softmax, lambda v: softmax(v[z])[1]),
)
def logistic() -> Steps:
    """Two classes give the sigmoid (logistic) function."""
    return [
        s[2],
        (exp(z[2]) / (exp(z[1]) + exp(z[2])), "softmax with $K = 2$"),
        (1 / (1 + exp(-(z[2] - z[1]))), "divide through by $e^{z_2}$"),
    ]


@statement(
    using=[probability],
    library=Library(cross_entropy, lambda v: cross_entropy(v[z], v[y])),
)
def row_loss() -> Meanings:
    """The cross-entropy of one example."""
    return {loss: -total(y[j] * log(s[j]), j)}


@statement(
    using=[all_scores],
    library=Library(cross_entropy, lambda v: cross_entropy(v[X_] @ v[W_], v[Y])),
)
def mean_loss() -> Meanings:
    """The mean cross-entropy."""
    return {
        S[n, j]: exp(Z[n, j]) / total(exp(Z[n, k]), k),
        L: -(1 / N) * total(total(Y[n, j] * log(S[n, j]), j), n),
    }


@statement(
    using=[probability], library=Library(log_softmax, lambda v: log_softmax(v[z]), [i])
)
def log_probability() -> Steps:
    """The logarithm of a probability."""
    return [log(s[i]), (z[i] - log(total(exp(z[k]), k)), "logarithm of a quotient")]


@statement(library=Library(log_sum_exp, lambda v: log_sum_exp(v[z])))
def shifted_log_sum_exp() -> Steps:
    """Log-sum-exp without overflow."""
    return [
        log(total(exp(z[k]), k)),
        (log(exp(shift) * total(exp(z[k] - shift), k)), r"factor out $e^\gamma$"),
        (shift + log(total(exp(z[k] - shift), k)), "logarithm of a product"),
    ]
