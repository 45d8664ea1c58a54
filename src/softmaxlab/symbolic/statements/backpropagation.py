"""A hidden layer, and the gradient of its weights."""

import numpy as np
from sympy import Max, Piecewise, Sum, Symbol

from softmaxlab._support.arrays import Array
from softmaxlab.bases.hidden_layer import backpropagate, hidden_features
from softmaxlab.symbolic.notation import (
    M,
    W,
    array,
    b,
    d,
    j,
    loss,
    partial,
    q,
    s,
    total,
    x,
    y,
    z,
)
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement
from softmaxlab.symbolic.statements.probabilities import row_loss
from softmaxlab.symbolic.statements.scores import score

D = Symbol("D", integer=True, positive=True)
raw_, V_ = array(r"\tilde{x}'", D + 1), array("V'", D + 1, M)
activation, relu_derivative = array("a", M), array(r"\psi", M)


def _gradient_of_one_example(v: Sample) -> Array:
    return backpropagate(v[V_], np.vstack([v[W], v[b]]), v[raw_][None], v[y][None])[0]


@statement(
    library=Library(hidden_features, lambda v: hidden_features(v[raw_], v[V_]), [d])
)
def hidden_layer() -> Meanings:
    """A hidden layer of ReLU units."""
    return {
        activation[d]: Sum(raw_[q] * V_[q, d], (q, 1, D + 1)),
        x[d]: Max(activation[d], 0),
    }


@statement(using=[row_loss, score])
def loss_by_feature() -> Steps:
    """The derivative of the loss with respect to a feature."""
    return [
        partial(loss, x[d]),
        (total(partial(loss, z[j]) * partial(z[j], x[d]), j), "chain rule"),
        (total((s[j] - y[j]) * W[d, j], j), "insert both factors"),
    ]


@statement()
def gate_of_a_unit() -> Meanings:
    """The derivative of a ReLU unit."""
    return {relu_derivative[d]: Piecewise((1, activation[d] > 0), (0, True))}


@statement(
    using=[row_loss, score, hidden_layer, gate_of_a_unit],
    off_kinks=True,
    condition="away from the kinks",
)
def loss_by_activation() -> Steps:
    """The derivative of the loss with respect to a pre-activation."""
    return [
        partial(loss, activation[d]),
        (partial(x[d], activation[d]) * partial(loss, x[d]), "chain rule"),
        (relu_derivative[d] * total((s[j] - y[j]) * W[d, j], j), "insert both factors"),
    ]


@statement(
    using=[row_loss, score, hidden_layer, gate_of_a_unit],
    library=Library(backpropagate, _gradient_of_one_example, [q, d]),
    off_kinks=True,
    condition="away from the kinks",
)
def backpropagation() -> Steps:
    """Backpropagation to a weight of the hidden layer."""
    return [
        partial(loss, V_[q, d]),
        (partial(activation[d], V_[q, d]) * partial(loss, activation[d]), "chain rule"),
        (
            raw_[q] * relu_derivative[d] * total((s[j] - y[j]) * W[d, j], j),
            "insert both factors",
        ),
    ]
