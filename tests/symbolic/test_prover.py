"""A statement passes only if it is true, and both of its checks see that alone."""

import pytest
from sympy import (
    Abs,
    Max,
    Ne,
    Piecewise,
    Product,
    Sum,
    Symbol,
    exp,
    log,
    pi,
    sign,
    sin,
    sqrt,
    tanh,
)

from softmaxlab.symbolic.notation import (
    W_,
    X_,
    B,
    K,
    L,
    N,
    P,
    S,
    W,
    Y,
    Z,
    a,
    array,
    c,
    d,
    delta,
    diag,
    drawn,
    expectation,
    i,
    j,
    k,
    loss,
    m,
    n,
    partial,
    r,
    rate,
    s,
    total,
    transpose,
    w,
    whole,
    x,
    x_,
    y,
    z,
)
from softmaxlab.symbolic.statement import CheckFailed, Statement
from softmaxlab.symbolic.statements import STATEMENTS, penalties

GE, LE = r"\ge", r"\le"
CHAIN = [STATEMENTS["row-loss"], STATEMENTS["mean-loss"]]
v, size, count = (
    Symbol("v", real=True),
    Symbol("σ", positive=True),
    Symbol("t", integer=True),
)
g, H, u = array("g", N), array("H", P, P), array("u", P)


def result(write, **settings):
    return Statement(write, **{"using": CHAIN, **settings})


def defining(meanings):
    return [Statement(meanings)]


FALSE = {
    "only off the diagonal": result(lambda: [partial(s[j], z[i]), (-s[i] * s[j],)]),
    "only on the diagonal": result(lambda: [partial(s[j], z[i]), (s[i] * (1 - s[i]),)]),
    "the definition's own index": result(lambda: [partial(s[k], z[k]), (0,)]),
    "a square of a sum": result(lambda: [total(s[j] ** 2, j), (total(s[j], j) ** 2,)]),
    "only for K = 2": result(lambda: [s[1] + s[2], (1,)]),
    "one-hot across, not down": result(lambda: [total(Y[n, i], n), (1,)]),
    "m can exceed K": result(lambda: [total(delta(m, k) * z[k], k), (z[m],)]),
    "two indices for one": result(
        lambda: [total(total(z[i] * y[j] * z[j], j), i), (total(z[i] ** 2 * y[i], i),)]
    ),
    "a mean of either sign": result(lambda: [total(z[i] * s[i], i), (0, "", GE)]),
    "a lost 1/N": result(
        lambda: [partial(L, whole(W_)), (transpose(whole(X_)) * (whole(S) - whole(Y)),)]
    ),
    "another shape": result(lambda: [whole(Z), (transpose(whole(Z)),)]),
    "two sides": result(lambda: [w, (2 * w,)]),
    "half the cases": result(lambda: [Abs(w), (w,)]),
    "an empty size": result(lambda: [total(z[k], k), (0,)], sizes=[{K: 0}]),
    "a size too small": result(lambda: [s[2], (s[2],)], sizes=[{K: 1}]),
    "a value for a size": result(lambda: [w, (w**2,)], sizes=[{w: 1}]),
    "unequal, unprinted": result(lambda: [delta(i, j), (0,)], unequal=[delta(i, j)]),
    "unequal, misprinted": result(
        lambda: [delta(i, j), (0,)], unequal=[delta(i, j)], condition="where i ≠ k"
    ),
    "positive, unprinted": result(lambda: [Abs(size), (size,)]),
    "positive, misprinted": result(
        lambda: [size, (0, "", GE)], condition="for σ > 0.5 or so"
    ),
    "the rate's sign, unprinted": result(lambda: [sqrt(rate**2), (rate,)]),
    "whole, unprinted": result(lambda: [sin(pi * count), (0,)]),
    "given, unprinted": result(lambda: [Abs(w), (w,)], given=[w > 0]),
    "given, impossible": result(
        lambda: [w, (2 * w,)], given=[w > 1, w < 0], condition="for 1 < w < 0"
    ),
    "symmetric, unprinted": result(lambda: [H[a, c], (H[c, a],)], symmetric=[H]),
    "not symmetric": result(lambda: [whole(H), (transpose(whole(H)),)]),
    "an unknown relation": result(lambda: [w**2, (0, "", "<")]),
    "a strict relation": result(lambda: [w**2, (0, "", ">")]),
    "the wrong way round": result(lambda: [w**2, (0, "", LE)]),
    "no step": result(lambda: [w]),
    "nothing": result(lambda: []),
    "0/0": result(lambda: [(total(y[j], j) - 1) / (total(y[j], j) - 1), (1,)]),
    "0/0 at one point": result(lambda: [w / w, (1,)]),
    "0/0 within a definition": result(
        lambda: [v, (1,)], using=defining(lambda: {v: w / w})
    ),
    "0/0 for one class": result(lambda: [(1 - s[i]) / (1 - s[i]), (1,)]),
    "a logarithm that is not real": result(lambda: [log(-rate) ** 2, (0, "", GE)]),
    "a root that is not real": result(lambda: [sqrt(w) ** 2, (w,)]),
    "a derivative at a kink": result(lambda: [partial(Abs(w), w), (sign(w),)]),
    "kinks, unprinted": result(
        lambda: [partial(Abs(w), w), (sign(w),)], off_kinks=True
    ),
    "a jump": result(lambda: [partial(Piecewise((1, w > 0), (0, True)), w), (0,)]),
    "a jump through 0": result(lambda: [partial(sign(w), w), (partial(sign(w), w),)]),
    "a product of either sign": result(lambda: [Product(z[k], (k, 1, K)), (0, "", GE)]),
    "one label for all examples": result(
        lambda: [log(total(Y[n, j] * S[n, j], j)), (total(Y[1, j] * log(S[n, j]), j),)]
    ),
    "a missing case": result(lambda: [Piecewise((1, w > 0)), (1,)]),
    "a captured index": result(lambda: [z[i] * whole(z), (diag(whole(z)) * whole(z),)]),
    "a range that can be empty": result(lambda: [Sum(1, (k, 5, K)), (K - 4,)]),
    "a range that runs backwards": result(lambda: [Sum(w, (k, 3, 1)), (-w,)]),
    "an entry past the end": result(
        lambda: [Sum(z[k], (k, 1, K + 1)), (total(z[k], k) + z[K + 1],)]
    ),
    "a circle": result(lambda: [w, (w + 1,)], using=defining(lambda: {w: w + 1})),
    "a longer circle": Statement(lambda: {v: w, w: v + 1}),
    "a number defined": result(lambda: [1, (0,)], using=defining(lambda: {1: 0})),
    "a formula defined": Statement(lambda: {w**2: -1}),
    "a size defined": result(lambda: [K, (2,)], using=defining(lambda: {K: 2})),
    "one entry defined": result(
        lambda: [s[2], (0,)], using=defining(lambda: {s[1]: 0})
    ),
    "a diagonal defined": result(
        lambda: [H[a, c], (0,)], using=defining(lambda: {H[a, a]: 0})
    ),
    "all but the last defined": Statement(lambda: {x_[d]: x[d]}),
    "a stray index": Statement(lambda: {loss: z[j]}),
    "defined twice": result(
        lambda: [s[j], (0,)], using=[*CHAIN, *defining(lambda: {s[j]: 0})]
    ),
    "a draw squared": result(
        lambda: [expectation(g[drawn[r]] ** 2), (expectation(g[drawn[r]]) ** 2,)]
    ),
    "draws that may be one": result(
        lambda: [expectation(g[drawn[r]] * g[drawn[1]]), ((total(g[n], n) / N) ** 2,)]
    ),
}
# The numerical check takes a name with no definition for a free one.
FORGOTTEN = {
    "softmax": Statement(lambda: [partial(s[j], z[i]), (0,)]),
    "one of two": Statement(lambda: [partial(s[j] + z[j], z[j]), (1,)]),
    "the scores": result(lambda: [partial(loss, W[d, i]), (0,)]),
    "W′": result(lambda: [partial(L, W[d, i]), (0,)]),
    "a penalty": Statement(lambda: [partial(penalties.R2 + W[d, i], W[d, i]), (1,)]),
    "one's own": Statement(lambda: [partial(v, w), (0,)]),
    "backwards": result(lambda: [partial(z[j], s[i]), (0,)]),
}
TRUE = {
    "cases found": result(lambda: [Abs(w), (w, "", GE)]),
    "a maximum": result(lambda: [Max(w, v), ((w + v + Abs(w - v)) / 2,)]),
    "at most": result(lambda: [-total(Abs(z[k]), k), (0, "", LE)]),
    "positive": result(lambda: [Abs(size), (size,)], condition="for σ > 0"),
    "given": result(lambda: [w / w, (1,)], given=[Ne(w, 0)], condition="for w ≠ 0"),
    "between": result(
        lambda: [size * (1 - size), (0, "", GE)],
        given=[size < 1],
        condition="for 0 < σ < 1",
    ),
    "tanh": result(lambda: [partial(tanh(w), w), (1 - tanh(w) ** 2,)]),
    "off the kink": result(
        lambda: [partial(Abs(w), w), (sign(w),)],
        off_kinks=True,
        condition="off the kink",
    ),
    "a scalar times a vector": result(lambda: [z[i] * whole(z), (whole(z) * z[i],)]),
    "sums swapped": result(lambda: [total(total(S[n, j], n), j), (N,)]),
    "a late start": result(lambda: [Sum(y[k], (k, 2, K)), (1 - y[1],)]),
    "enough classes": result(
        lambda: [Sum(1, (k, 5, K)), (K - 4,)], given=[K >= 4], condition="for K ≥ 4"
    ),
    "two classes": result(lambda: [y[1] + y[2], (s[1] + s[2],)], sizes=[{K: 2}]),
    "a label squared": result(lambda: [total(y[k] ** 2, k), (1,)]),
    "the likelihood": result(lambda: [-log(Product(s[j] ** y[j], (j, 1, K))), (loss,)]),
    "odds": result(lambda: [log(s[i] / s[j]), (z[i] - z[j],)]),
    "the last column": result(
        lambda: [total(x_[m] ** 2, m), (total(x[d] ** 2, d) + 1,)],
        using=[STATEMENTS["extension"]],
    ),
    "symmetric": result(
        lambda: [
            partial(transpose(whole(u)) * whole(H) * whole(u), whole(u)),
            (2 * whole(H) * whole(u),),
        ],
        symmetric=[H],
        condition="where H is symmetric",
    ),
    "a third moment": result(
        lambda: [
            expectation(total(g[drawn[r]] - total(g[n], n) / N, r) ** 3),
            (B / N * total((g[n] - total(g[n], n) / N) ** 3, n),),
        ]
    ),
    "a function of a draw": result(
        lambda: [expectation(exp(g[drawn[r]])), (total(exp(g[n]), n) / N,)]
    ),
}


@pytest.mark.parametrize("name", FALSE)
@pytest.mark.parametrize("method", ["prove", "evaluate"])
def test_each_check_alone_refuses_what_is_false(name, method):
    if (name, method) == ("given, impossible", "prove"):
        method = "check"  # anything follows from it, but there is no point to try
    with pytest.raises(CheckFailed):
        getattr(FALSE[name], method)()


@pytest.mark.parametrize("name", FORGOTTEN)
def test_a_forgotten_definition_is_missed(name):
    with pytest.raises(CheckFailed, match=r"depends on|is made from"):
        FORGOTTEN[name].check()


@pytest.mark.parametrize("name", TRUE)
def test_what_is_true_passes(name):
    assert TRUE[name].check() is None


def test_a_refusal_says_which_sign_could_be_assumed():
    with pytest.raises(CheckFailed, match="To assume σ > 0, say so"):
        FALSE["positive, unprinted"].check()


def test_a_tick_needs_the_numerical_check_too(monkeypatch):
    monkeypatch.setattr("softmaxlab.symbolic.proof.Prover.proves", lambda *_: True)
    with pytest.raises(CheckFailed, match="it is false at K = "):
        FALSE["only on the diagonal"].check()


def test_a_tick_needs_a_proof_too():
    nearly = result(lambda: [Max(w, 1000), (1000,)])
    assert nearly.evaluate() is None
    with pytest.raises(CheckFailed, match="no proof"):
        nearly.check()
