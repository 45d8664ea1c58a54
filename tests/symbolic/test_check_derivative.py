"""check_derivative, on formulas as students write them. No verdict may be false."""

import numpy as np
import pytest
import sympy as sp
from scipy import special
from sympy import Abs, Eq, Max, Min, Ne, Piecewise, Sum, exp, log, sign, sqrt, tanh

from softmaxlab.symbolic import check_derivative
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    J,
    K,
    L,
    M,
    N,
    S,
    W,
    Y,
    Z,
    array,
    b,
    d,
    delta,
    i,
    j,
    k,
    loss,
    m,
    n,
    p,
    partial,
    q,
    rate,
    s,
    strength,
    total,
    w,
    whole,
    x,
    x_,
    y,
    z,
)

t, a, c, T, eps, mix, size, index, place, other = sp.symbols(
    "t a c T epsilon rho size index place other"
)
width, half, f = sp.Symbol("width", positive=True), sp.S.Half, sp.Function("f")
v, u, label, A = map(sp.IndexedBase, ("v", "u", "label", "A"))
soft = array("t", K)
matrix, rows = sp.MatrixSymbol("B", 2, 3), sp.MatrixSymbol("C", 4, 2)
counter, free = sp.Idx("counter", 3), sp.Idx("free", 3)


def sigmoid(value):
    return 1 / (1 + exp(-value))


def own_sum(term, first=1, last=size):
    return Sum(term, (index, first, last))


def step(value):
    return Piecewise((1, value > 0), (0, True))


def tempered(at):
    return exp(z[at] / T) / total(exp(z[k] / T), k)


def smoothed(at):
    return (1 - eps) * y[at] + eps / K


def own_softmax(at):
    return exp(v[at]) / own_sum(exp(v[index]))


def over_weights(term):
    return total(total(term, k), q)


gradient = total(X_[n, m] * (S[n, i] - Y[n, i]), n) / N
by_weight = total(X_[n, d] * (S[n, i] - Y[n, i]), n) / N
bias = total(S[n, i] - Y[n, i], n) / N
elastic = strength * over_weights(mix * Abs(W[q, k]) + (1 - mix) * W[q, k] ** 2)
huber = Piecewise((t**2 / 2, Abs(t) <= width), (width * (Abs(t) - width / 2), True))
gelu_inside = sqrt(2 / sp.pi) * (t + 0.044715 * t**3)
logit = own_sum(v[index] * u[index])
likelihood = sp.Product(s[j] ** y[j], (j, 1, K))
three = exp(t) + exp(a) + exp(c)
residual = Sum(A[other, index] * v[index], (index, 1, size)) - u[other]

# A function, a variable, its derivative, and then mistakes.
CORPUS = {
    "power": (t**3, t, 3 * t**2, 2 * t**2, 3 * t**2 + sp.Rational(1, 10**12)),
    "decimal": (0.5 * t**2, t, t, 0.5 * t),
    "a third as a float": (1 / 3 * t**3, t, t**2, 0.9999 * t**2),
    "constant": (a**2, t, 0, 2 * a),
    "sine": (sp.sin(t) ** 2, t, sp.sin(2 * t), sp.cos(t) ** 2),
    "any power": (t**a, t, a * t ** (a - 1), a * t**a),
    "by the exponent": (2**t, t, 2**t * log(2), t * 2 ** (t - 1)),
    "root": (sqrt(1 + t**2), t, t / sqrt(1 + t**2), 1 / (2 * sqrt(1 + t**2))),
    "softsign root": (t / sqrt(1 + t**2), t, (1 + t**2) ** (-3 * half), 1),
    "sigmoid": (sigmoid(t), t, sigmoid(t) * (1 - sigmoid(t)), sigmoid(t) ** 2),
    "sigmoid by cosh": (sigmoid(t), t, 1 / (4 * sp.cosh(t / 2) ** 2), sigmoid(-t)),
    "tanh": (tanh(t), t, 1 - tanh(t) ** 2, 1 + tanh(t) ** 2),
    "tanh by sech": (tanh(a * t), t, a * sp.sech(a * t) ** 2, sp.sech(a * t) ** 2),
    "softplus": (log(1 + exp(a * t)), t, a * sigmoid(a * t), a * sigmoid(-a * t)),
    "swish": (t * sigmoid(t), t, sigmoid(t) * (1 + t * sigmoid(-t)), sigmoid(t)),
    "gelu": (
        t * (1 + sp.erf(t / sqrt(2))) / 2,
        t,
        (1 + sp.erf(t / sqrt(2))) / 2 + t * exp(-(t**2) / 2) / sqrt(2 * sp.pi),
        (1 + sp.erf(t / sqrt(2))) / 2,
    ),
    "gelu by tanh": (
        tanh(gelu_inside),
        t,
        (1 - tanh(gelu_inside) ** 2) * sqrt(2 / sp.pi) * (1 + 0.134145 * t**2),
        1 - tanh(gelu_inside) ** 2,
    ),
    "relu by cases": (Max(0, t), t, step(t), 1, step(-t)),
    "relu by Heaviside": (Piecewise((t, t >= 0), (0, True)), t, sp.Heaviside(t), t),
    "relu by sign": (Max(0, a * t + c), t, a * (1 + sign(a * t + c)) / 2, a * step(t)),
    "leaky": (Max(t, t / 100), t, Piecewise((1, t > 0), (0.01, True)), step(t)),
    "elu": (
        Piecewise((t, t > 0), (a * (exp(t) - 1), t <= 0)),
        t,
        Piecewise((a * exp(t), t < 0), (1, True)),
        a * exp(t),
    ),
    "relu6": (
        Min(6, Max(0, t)),
        t,
        Piecewise((1, (t > 0) & (t < 6)), (0, True)),
        step(t),
    ),
    "hard swish": (
        t * Min(Max(t + 3, 0), 6) / 6,
        t,
        Piecewise((0, t < -3), (1, t > 3), ((2 * t + 3) / 6, True)),
        step(t + 3) * (2 * t + 3) / 6,
    ),
    "a jump": (sign(t), t, 0, 1),
    "a jump through a half": (t + sp.Heaviside(t), t, 1, 0),
    "a far threshold": (Max(-30, Min(30, t)), t, step(30 - Abs(t)), 1),
    "a near threshold": (Max(0, 0.001 - Abs(t)), t, -sign(t) * step(0.001 - Abs(t)), 0),
    "hinge": (Max(0, 1 - a * t), t, -a * step(1 - a * t), -a),
    "squared hinge": (Max(0, 1 - t) ** 2, t, -2 * Max(0, 1 - t), -2 * (1 - t)),
    "three maxima": (Max(t, a, c), t, step(t - Max(a, c)), step(t - a)),
    "abs": (Abs(t), t, sign(t), 1),
    "abs as a quotient": (Abs(t), t, t / Abs(t), -t / Abs(t)),
    "root of a square": (sqrt(t**2), t, sign(t), 1),
    "log abs": (log(Abs(t)), t, 1 / t, 1 / Abs(t)),
    "softsign": (t / (1 + Abs(t)), t, 1 / (1 + Abs(t)) ** 2, 1 / (1 + t) ** 2),
    "huber": (huber, t, Max(-width, Min(width, t)), t, Min(width, t)),
    "stable softplus": (Max(t, 0) + log(1 + exp(-Abs(t))), t, sigmoid(t), step(t)),
    "one point": (t**2, t, 2 * t, Piecewise((5, Eq(t, 1)), (2 * t, True))),
    "SymPy's own": (Abs(t) * t, t, sp.diff(Abs(t) * t, t), 2 * t),
    "binary loss": (
        -c * log(sigmoid(a * t)) - (1 - c) * log(1 - sigmoid(a * t)),
        t,
        (sigmoid(a * t) - c) * a,
        sigmoid(a * t) - c,
    ),
    "three classes": (-log(exp(t) / three), t, exp(t) / three - 1, exp(t) / three),
    "bump": (
        exp(-((t - c) ** 2) / (2 * width**2)),
        c,
        (t - c) / width**2 * exp(-((t - c) ** 2) / (2 * width**2)),
        (c - t) / width**2 * exp(-((t - c) ** 2) / (2 * width**2)),
    ),
    "own log-sum-exp": (log(own_sum(exp(v[index]))), v[place], own_softmax(place), 1),
    "own Jacobian": (
        own_softmax(other),
        v[place],
        own_softmax(other) * (delta(place, other) - own_softmax(place)),
        -own_softmax(other) * own_softmax(place),
    ),
    "own soft labels": (
        -Sum(u[other] * log(own_softmax(other)), (other, 1, size)),
        v[place],
        own_softmax(place) * own_sum(u[index]) - u[place],
        own_softmax(place) - u[place],
    ),
    "from 0": (own_sum(v[index] ** 2, 0, size - 1), v[0], 2 * v[0], 0),
    "a numbered entry": (own_sum(v[index] ** 2), v[5], 2 * v[5], 0),
    "an entry left out": (own_sum(v[index] ** 2), v[0], 0, 2 * v[0]),
    "a sum of three": (
        own_sum(exp(v[index]), 1, 3),
        v[place],
        exp(v[place]),
        exp(v[1]),
    ),
    "the sum's own index": (own_sum(v[index] ** 2), v[index], 2 * v[index], 2),
    "Idx": (Sum(v[counter] ** 2, (counter, 0, 2)), v[free], 2 * v[free], v[free]),
    "MatrixSymbol": ((rows * matrix)[1, 2], matrix[0, 2], rows[1, 0], rows[0, 1]),
    "own logistic": (
        log(1 + exp(logit)),
        v[place],
        u[place] * sigmoid(logit),
        u[place],
    ),
    "least squares": (
        Sum(residual**2, (other, 1, N)),
        v[place],
        2 * Sum(residual * A[other, place], (other, 1, N)),
        2 * Sum(residual, (other, 1, N)),
    ),
    "a sum of hinges": (
        own_sum(Max(0, 1 - u[index] * t)),
        t,
        -own_sum(Piecewise((u[index], u[index] * t < 1), (0, True))),
        -own_sum(u[index]),
    ),
    "a norm": (
        sqrt(own_sum(v[index] ** 2)),
        v[place],
        v[place] / sqrt(own_sum(v[index] ** 2)),
        1,
    ),
    "by a probability": (loss, s[j], -y[j] / s[j], y[j] / s[j], 0),
    "by the label": (loss, y[j], -log(s[j]), 0),
    "Jacobian": (
        s[j],
        z[i],
        s[j] * (delta(i, j) - s[i]),
        -s[i] * s[j],
        s[j] * (1 - s[i]),
    ),
    "Jacobian by cases": (
        s[j],
        z[i],
        Piecewise((s[i] * (1 - s[i]), Eq(i, j)), (-s[i] * s[j], True)),
        Piecewise((s[i] * (1 - s[i]), Ne(i, j)), (-s[i] * s[j], True)),
    ),
    "the definition's index": (s[k], z[k], s[k] * (1 - s[k]), 0),
    "numbered classes": (s[1], z[2], -s[1] * s[2], s[1] * (1 - s[1]), 0),
    "numbered diagonal": (s[1], z[1], s[1] * (1 - s[1]), s[1] * s[2]),
    "the last class": (loss, z[K], s[K] - y[K], s[1] - y[1]),
    "the seventh class": (loss, z[7], s[7] - y[7], s[7]),
    "own index": (loss, z[place], s[place] - y[place], s[place]),
    "own size": (log(own_sum(exp(z[index]))), z[i], s[i], 1 - s[i]),
    "a plain i": (loss, z[sp.Symbol("i")], s[i] - y[i], y[i] - s[i]),
    "by a score": (
        loss,
        z[i],
        s[i] - y[i],
        y[i] - s[i],
        s[j] - y[j],
        s[i] - y[i] + K - 3,
    ),
    "by a score, in cases": (
        loss,
        z[i],
        Piecewise((s[i] - 1, Eq(y[i], 1)), (s[i], True)),
        s[i] - 1,
    ),
    "the other classes": (
        loss,
        z[i],
        -y[i] * (1 - s[i]) + total(Piecewise((y[j] * s[i], Ne(j, i)), (0, True)), j),
        y[i] * (1 - s[i]) + (1 - y[i]) * s[i],
    ),
    "the chain rule": (
        loss,
        z[i],
        total(partial(loss, s[j]) * sp.Derivative(s[j], z[i]), j),
        partial(loss, s[i]) * partial(s[i], z[i]),
    ),
    "the likelihood": (
        likelihood,
        z[i],
        likelihood * (y[i] - s[i]),
        y[i] - s[i],
    ),
    "its logarithm": (-log(likelihood), z[i], s[i] - y[i], y[i] - s[i]),
    "the label picks a probability": (
        -log(total(y[j] * s[j], j)),
        z[i],
        s[i] - y[i],
        y[i] * (s[i] - 1),
        s[i] - y[i] + (K - 3) * (K - 4),
    ),
    "each example's label picks one": (
        -total(log(total(Y[n, j] * S[n, j], j)), n) / N,
        W_[m, i],
        gradient,
        N * gradient,
    ),
    "focal": (
        -((1 - s[j]) ** a) * log(s[j]),
        s[j],
        a * (1 - s[j]) ** (a - 1) * log(s[j]) - (1 - s[j]) ** a / s[j],
        -((1 - s[j]) ** a) / s[j],
    ),
    "the true class": (-log(s[c]), z[i], s[i] - delta(i, c), s[i] - 1),
    "an array of labels": (
        -total(log(S[n, label[n]]), n),
        Z[n, i],
        S[n, i] - delta(i, label[n]),
        S[n, i],
    ),
    "score by weight": (z[k], W[d, i], x[d] * delta(i, k), x[d], 0),
    "score by bias": (z[k], b[k], 1, 0),
    "score by feature": (z[k], x[d], W[d, k], 0),
    "probability by weight": (s[j], W[d, i], x[d] * s[j] * (delta(i, j) - s[i]), 0),
    "by a weight": (loss, W[d, i], x[d] * (s[i] - y[i]), s[i] - y[i], 0),
    "by a numbered weight": (loss, W[2, 3], x[2] * (s[3] - y[3]), x[3] * (s[2] - y[2])),
    "by a bias": (loss, b[i], s[i] - y[i], 0),
    "by a feature": (
        loss,
        x[d],
        total(W[d, k] * (s[k] - y[k]), k),
        W[d, i] * (s[i] - y[i]),
        0,
    ),
    "by W′": (loss, W_[m, i], x_[m] * (s[i] - y[i]), 0, x_[i] * (s[m] - y[m])),
    "by W′, in other letters": (
        loss,
        W_[i, j],
        x_[i] * (s[j] - y[j]),
        x_[j] * (s[i] - y[i]),
    ),
    "by the row of biases": (loss, W_[M + 1, i], s[i] - y[i], 0),
    "by W, with x′": (loss, W[d, i], x_[d] * (s[i] - y[i]), 0),
    "by W′, with x": (loss, W_[d, i], x[d] * (s[i] - y[i]), 0),
    "by x′": (loss, x_[m], total(W_[m, k] * (s[k] - y[k]), k), 0),
    "W′ by a bias": (W_[m, k], b[i], delta(m, M + 1) * delta(i, k), 0),
    "second derivative": (
        x_[m] * (s[i] - y[i]),
        z[j],
        x_[m] * s[i] * (delta(i, j) - s[j]),
        0,
    ),
    "Z by W′": (Z[n, j], W_[m, i], X_[n, m] * delta(i, j), X_[n, m]),
    "L by Z": (L, Z[n, j], (S[n, j] - Y[n, j]) / N, S[n, j] - Y[n, j]),
    "L by S": (L, S[n, j], -Y[n, j] / (N * S[n, j]), 0),
    "L by W′": (L, W_[m, i], gradient, N * gradient, 0),
    "L by W": (L, W[d, i], by_weight, 0),
    "L by b": (L, b[i], bias, 0),
    "L by X′": (L, X_[n, m], total(W_[m, k] * (S[n, k] - Y[n, k]), k) / N, 0),
    "L by the rate": (L, rate, 0, 1),
    "J by L": (J, L, 1, 0),
    "J by Z": (J, Z[n, j], (S[n, j] - Y[n, j]) / N, 0),
    "J by b": (J, b[i], bias, 0),
    "temperature": (
        -total(y[j] * log(tempered(j)), j),
        z[i],
        (tempered(i) - y[i]) / T,
        tempered(i) - y[i],
        (s[i] - y[i]) / T,
    ),
    "by the temperature": (
        log(tempered(j)),
        T,
        (total(tempered(i) * z[i], i) - z[j]) / T**2,
        -z[j] / T**2,
    ),
    "smoothing": (
        -total(smoothed(j) * log(s[j]), j),
        z[i],
        s[i] - smoothed(i),
        s[i] - y[i],
    ),
    "soft labels": (
        -total(soft[j] * log(s[j]), j),
        z[i],
        s[i] * total(soft[j], j) - soft[i],
        s[i] - soft[i],
    ),
    "entropy": (
        -total(s[j] * log(s[j]), j),
        z[i],
        -s[i] * (log(s[i]) - total(s[j] * log(s[j]), j)),
        -s[i] * (log(s[i]) + 1),
    ),
    "squared error": (
        total((s[j] - y[j]) ** 2, j) / 2,
        z[i],
        s[i] * (s[i] - y[i] - total(s[j] * (s[j] - y[j]), j)),
        (s[i] - y[i]) * s[i] * (1 - s[i]),
    ),
    "class weights": (
        -total(soft[j] * y[j] * log(s[j]), j),
        z[i],
        total(soft[j] * y[j], j) * (s[i] - y[i]),
        soft[i] * (s[i] - y[i]),
    ),
    "elastic net": (
        L + elastic,
        W[d, i],
        by_weight + strength * (mix * sign(W[d, i]) + 2 * (1 - mix) * W[d, i]),
        by_weight + strength * (mix + 2 * (1 - mix) * W[d, i]),
        strength * (mix * sign(W[d, i]) + 2 * (1 - mix) * W[d, i]),
    ),
    "free biases": (
        over_weights(W[q, k] ** 2),
        W_[m, i],
        Piecewise((2 * W_[m, i], m <= M), (0, True)),
        2 * W_[m, i],
    ),
    "penalised biases": (total(total(W_[p, k] ** 2, k), p), b[i], 2 * b[i], 0),
    "a label's zeros": (Abs(y[i] * z[i]), z[i], y[i] * sign(z[i]), sign(z[i])),
    "a difference between scores": (
        Max(0, 1 + z[j] - z[k]),
        z[i],
        (delta(i, j) - delta(i, k)) * step(1 + z[j] - z[k]),
        delta(i, j) * step(1 + z[j] - z[k]),
    ),
    "all but the first class": (
        own_sum(exp(z[index]), 2, K),
        z[i],
        (1 - delta(i, 1)) * exp(z[i]),
        exp(z[i]),
    ),
    "any function": (f(a * t) ** 2, t, sp.diff(f(a * t) ** 2, t)),
}


@pytest.mark.parametrize("name", CORPUS)
def test_the_derivative_is_correct_and_each_mistake_is_wrong(name):
    function, variable, right, *mistakes = CORPUS[name]
    result = check_derivative(function, variable, right)
    assert (repr(result), bool(result)) == ("correct", True)
    for mistake in mistakes:
        result = check_derivative(function, variable, mistake)
        assert (result.verdict, bool(result)) == ("wrong", False), mistake


own_s, own_z = sp.IndexedBase("s"), sp.IndexedBase("z")
only_near_0 = Piecewise((1, t < sp.pi**sp.pi**sp.pi), (2, True))
one = (total(y[j], j) - 1) / (total(y[k], k) - 1)


@pytest.mark.parametrize(
    ("function", "variable", "claimed", "reason"),
    [
        (f(t), t, 1, "no formula"),
        # Right at every point that is tried, and yet not right.
        (t, t, only_near_0, "no proof"),
        (loss, z[i], s[i] - y[i] + sp.ff(K - 2, 4), "no proof"),
        (log(t**2 + 1 + 1e-12), t, 2 * t / (1 + t**2), "no proof"),
        (
            sp.Product(z[k], (k, 1, K)),
            z[i],
            sp.Product(z[k], (k, 1, K)) / z[i],
            "positive",
        ),
        (sp.floor(t), t, 0, "derivative of floor"),
        (J, W_[m, i], gradient, "R depends on W′"),
        (J, W[d, i], 0, "R depends on W′"),
        (loss, w, 0, "depends on w"),
        (z[i], s[j], 0, "s is made from z"),
        (L, z[i], 0, "one example"),
        (loss, Z[n, i], 0, "one example"),
        (L, W_[m, i], x_[m] * (s[i] - y[i]), "one example"),
        (loss, t, 0, "t is not one of the symbols"),
        (s[j], own_z[i], 0, "z is not one of the symbols"),
        (own_s[j], z[i], 0, "your own s"),
        (own_s[j], own_z[i], own_s[j] * (delta(i, j) - own_s[i]), "your own s"),
        (loss, z[i], own_s[i] - y[i], "two different symbols are called s"),
        (t**2, sp.Symbol("t", real=True), 0, "two different symbols are called t"),
        (loss, z[0], s[0] - y[0], "runs from 1 to K"),
        (loss, W_[m, i], x[m] * (s[i] - y[i]), "x has no entry"),
        (loss, K, 0, "whole number"),
        (t, t, one, "no value"),
        (t * log(Abs(t)), t, log(t) + 1, "no value"),
        (own_sum(s[index], 1, 3), z[i], 0, "K = 3"),
        (sp.Integral(t * a, (a, 0, 1)), t, half, "an integral"),
        (t, t, sp.Limit(sp.sin(a) / a, a, 0), "a limit"),
        (own_sum(t**index, 0, sp.oo), t, 1, "infinitely many"),
        (sp.oo * t, t, 1, "oo is not a finite real"),
        (t, t, float("nan"), "nan is not a finite real"),
        (sp.I * t, t, sp.I, "I is not a finite real"),
        (t + sp.O(t**2), t, 1, "Order is not supported"),
        (sp.hyper([1], [2], t), t, 1, "hyper is not supported"),
        (sp.Trace(sp.MatrixSymbol("A", 2, 2)), t, 0, "Trace is not supported"),
        (sp.Derivative(exp(t), (t, size)), t, exp(t), "order size"),
        # Each of these would take minutes or hours.
        (own_sum(t * index, 1, 10**7), t, 1, "more than 1,000 terms"),
        (t, t, Sum(own_sum(t, 1, 900), (place, 1, 900)), "more than 1,000 terms"),
        (own_sum(t + index, 1, 10**6 * size), t, 1, "1,000 terms"),
        (total(exp(z[k]), k) * z[10**6], z[1], 0, "more than 1,000 terms"),
        (sp.Derivative(exp(t), (t, 12)), t, exp(t), "order 12"),
        ((t**2 + 2 * t + 1) ** 400, t, 800 * (t + 1) ** 799, "too large"),
    ],
)
def test_what_cannot_be_decided_says_why(function, variable, claimed, reason):
    result = check_derivative(function, variable, claimed)
    assert (result.verdict, bool(result)) == ("could not decide", False)
    assert reason in repr(result)
    assert ("agreed at" in repr(result)) == (result.agreed > 0)


def test_the_points_that_agreed_are_counted():
    assert check_derivative(t, t, only_near_0).agreed == 24


@pytest.mark.parametrize(
    "function", [exp(100 * a) + t**2, exp(exp(exp(t))), t**200, 0.7978845608 * t**3 / 7]
)
def test_rounding_never_makes_a_right_answer_wrong(function):
    assert check_derivative(function, t, function.diff(t)).verdict != "wrong"


def test_a_counterexample_can_be_checked_on_paper():
    result = check_derivative(t**3, t, 2 * t**2)
    at = float(result.point["t"])
    assert (result.true_value, result.claimed_value) == (3 * at**2, 2 * at**2)


def test_a_counterexample_for_softmax_can_be_checked_with_scipy():
    result = check_derivative(s[j], z[i], s[j] * s[i])
    at = {name: int(value) for name, value in result.point.items()}
    values = special.softmax([at[f"z[{n + 1}]"] for n in range(at["K"])])
    first, second = values[at["i"] - 1], values[at["j"] - 1]
    assert len(at) == 3 + at["K"]
    assert result.claimed_value == pytest.approx(first * second)
    assert result.true_value == pytest.approx(second * ((at["i"] == at["j"]) - first))


def test_a_counterexample_for_the_whole_chain_is_small_and_complete():
    result = check_derivative(loss, W[d, i], s[i] - y[i])
    at = {name: int(value) for name, value in result.point.items()}
    assert (at["K"], at["M"]) == (3, 1)
    assert max(map(abs, at.values())) <= 3
    scores = [at["x[1]"] * at[f"W[1, {k}]"] + at[f"b[{k}]"] for k in (1, 2, 3)]
    errors = special.softmax(scores) - np.array([at[f"y[{k}]"] for k in (1, 2, 3)])
    assert result.true_value == pytest.approx(at["x[1]"] * errors[at["i"] - 1])


@pytest.mark.parametrize(
    "arguments",
    [("t**2", t, 2 * t), (t**2, t + 1, 2 * t), (L, whole(W_), 0), (loss, z, 0)],
)
def test_other_arguments_are_explained(arguments):
    with pytest.raises(TypeError, match=r"SymPy expression|one symbol"):
        check_derivative(*arguments)


@pytest.mark.parametrize(
    ("function", "remedy"),
    [(t ^ a, r"power as t\*\*2"), ("t^2", "without quotes"), (np.exp, "sympy.exp")],
)
def test_a_habit_from_elsewhere_gets_its_remedy(function, remedy):
    with pytest.raises(TypeError, match=remedy):
        check_derivative(function, t, 1)


def test_the_remedy_for_an_integral_works():
    assert check_derivative(sp.Integral(t * a, (a, 0, 1)).doit(), t, half)
