"""The printer is trusted code: what it prints must mean what the tree means."""

import operator
import random

import pytest
from sympy import Abs, Integer, Rational, evaluate, exp, log, sqrt, symbols

from softmaxlab.symbolic.notation import (
    W_,
    X_,
    M,
    diag,
    i,
    j,
    k,
    m,
    partial,
    s,
    total,
    transpose,
    whole,
    z,
)
from softmaxlab.symbolic.printing.printer import tex

a, b, c = symbols("a b c", positive=True)


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (lambda: 2 * (3 * a), r"2 \cdot 3\,a"),
        (lambda: Integer(2) * Rational(1, 2), r"2 \cdot \frac{1}{2}"),
        (lambda: c - a + b, "c - a + b"),
        (lambda: a - (b + c), r"a - \left(b + c\right)"),
        (lambda: a - (b - c), r"a - \left(b - c\right)"),
        (lambda: a + (-b + c), "a - b + c"),
        (lambda: a * -b, r"a\left(-b\right)"),
        (lambda: (a + b) * c, r"\left(a + b\right)\,c"),
        (lambda: -a / b, r"-\frac{a}{b}"),
        (lambda: (-a + b) / c, r"\frac{-a + b}{c}"),
        (lambda: a / b * c, r"\frac{a}{b}\,c"),
        (lambda: a / (b * c), r"\frac{a}{b\,c}"),
        (lambda: -(a**2), "-a^{2}"),
        (lambda: (-a) ** 2, r"\left(-a\right)^{2}"),
        (lambda: (a / b) ** 2, r"\left(\frac{a}{b}\right)^{2}"),
        (lambda: exp(a) ** 2, r"\left(e^{a}\right)^{2}"),
        (lambda: sqrt(a + b), r"\sqrt{a + b}"),
        (lambda: Abs(a - b), r"\left|{a - b}\right|"),
        (lambda: log(a) * b, r"\left(\ln a\right)\,b"),
        (lambda: log(a * b), r"\ln \left(a\,b\right)"),
        (lambda: total(z[k], k) ** 2, r"\left(\sum_{k=1}^{K} z_{k}\right)^{2}"),
        (lambda: total(z[k] ** 2, k), r"\sum_{k=1}^{K} z_{k}^{2}"),
        (lambda: total(z[k] + a, k), r"\sum_{k=1}^{K} \left(z_{k} + a\right)"),
        (lambda: total(z[k], k) * a, r"\left(\sum_{k=1}^{K} z_{k}\right)\,a"),
        (lambda: total(total(z[i], j), i), r"\sum_{i=1}^{K}\sum_{j=1}^{K} z_{i}"),
        (lambda: total(W_[m, k], m), r"\sum_{m=1}^{M + 1} W'_{mk}"),
        (lambda: partial(s[j], z[i]), r"\frac{\partial s_{j}}{\partial z_{i}}"),
        (lambda: W_[m, k] + W_[M + 1, k], "W'_{mk} + W'_{M + 1,k}"),
        (
            lambda: transpose(whole(X_)) * diag(whole(s)),
            r"{\mathbf{X}'}^{\mathsf{T}}\,\operatorname{diag}(\mathbf{s})",
        ),
    ],
)
def test_tex_worked_by_hand(write, expected):
    with evaluate(False):
        formula = write()
    assert tex(formula) == expected


def test_formulas_with_different_values_never_look_the_same():
    rng, seen = random.Random(0), {}
    binary = [operator.add, operator.sub, operator.mul, operator.truediv]

    def grow(depth):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice([(a, 1.37), (Integer(2), 2.0), (Integer(1), 1.0)])
        (x, u), (y, v) = grow(depth - 1), grow(depth - 1)
        if rng.random() < 0.2:
            return rng.choice([(-x, -u), (x**2, u**2)])
        combine = rng.choice(binary if abs(v) > 1e-9 else binary[:3])
        return combine(x, y), combine(u, v)

    with evaluate(False):
        formulas = [grow(3) for _ in range(3000)]
    for formula, value in formulas:
        assert seen.setdefault(tex(formula), value) == pytest.approx(value), tex(
            formula
        )
    assert len(seen) > 500
