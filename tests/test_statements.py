"""Every statement passes its checks, and the checks reject what is false."""

from dataclasses import replace

import pytest
import sympy as sp
from scipy import special
from sympy import exp, log

from softmaxlab.softmax import softmax
from softmaxlab.symbolic import check_derivative
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    K,
    L,
    N,
    S,
    Y,
    Z,
    delta,
    i,
    j,
    k,
    loss,
    m,
    n,
    partial,
    s,
    total,
    transpose,
    whole,
    y,
    z,
)
from softmaxlab.symbolic.statement import CheckFailed, Library, Statement
from softmaxlab.symbolic.statements import STATEMENTS
from softmaxlab.symbolic.typesetting import how_checked

RESULTS = [label for label, each in STATEMENTS.items() if not each.is_definition]


@pytest.mark.parametrize("label", STATEMENTS)
def test_the_statement_holds(label):
    assert STATEMENTS[label].check() is None


@pytest.mark.parametrize("label", RESULTS)
def test_spoiling_any_one_link_is_noticed(label):
    steps = STATEMENTS[label].steps
    for number in range(1, len(steps)):
        before, step = steps[number - 1].formula, steps[number]

        def spoilt(before=before, step=step):
            wrong = 2 * step.formula if step.relation == "=" else step.formula + 1
            return [before, step._replace(formula=wrong)]

        with pytest.raises(CheckFailed, match="does not follow"):
            replace(STATEMENTS[label], write=spoilt).check()


@pytest.mark.parametrize(
    "write",
    [
        lambda: [partial(s[j], z[i]), (-s[i] * s[j],)],  # true only off the diagonal
        lambda: [partial(s[j], z[i]), (s[i] * (1 - s[i]),)],  # true only on it
        lambda: [partial(s[k], z[k]), (0,)],  # the index of the definition's own sum
        lambda: [total(s[j] ** 2, j), (total(s[j], j) ** 2,)],
        lambda: [s[1] + s[2], (1,)],  # true only for K = 2
        lambda: [total(Y[n, i], n), (1,)],  # one-hot across, not down
        lambda: [total(delta(m, k) * z[k], k), (z[m],)],  # m can exceed K
        lambda: [total(total(z[i] * y[j] * z[j], j), i), (total(z[i] ** 2 * y[i], i),)],
        lambda: [total(z[i] * s[i], i), (0, "", r"\ge")],
        lambda: [
            partial(L, whole(W_)),
            (transpose(whole(X_)) * (whole(S) - whole(Y)),),
        ],
        lambda: [whole(Z), (transpose(whole(Z)),)],
    ],
)
def test_a_false_statement_is_rejected(write):
    with pytest.raises(CheckFailed):
        Statement(write, [STATEMENTS["row-loss"], STATEMENTS["mean-loss"]]).check()


def test_a_library_function_that_computes_something_else_is_rejected():
    wrong = Library(softmax, lambda v: softmax(-v[z]), [j])
    with pytest.raises(CheckFailed, match="softmax disagrees"):
        replace(STATEMENTS["probability"], library=wrong).check()


@pytest.mark.parametrize(
    ("label", "mark"),
    [
        ("jacobian", "Proved for every K"),
        ("gradient", "Proved for every N, M and K"),
        ("logistic", "Proved for K = 2"),
        ("probability", "Definition"),
    ],
)
def test_the_mark_says_what_was_done(label, mark):
    assert how_checked(STATEMENTS[label]) == mark


t, a = sp.symbols("t a")
v, size, index, place = (
    sp.IndexedBase("v"),
    *sp.symbols("size index place", integer=True),
)
own_sum = sp.Sum(exp(v[index]), (index, 1, size))


@pytest.mark.parametrize(
    ("function", "variable", "claimed", "verdict"),
    [
        (t**3, t, 3 * t**2, "correct"),
        (0.5 * t**2, t, t, "correct"),
        (sp.sin(t) ** 2, t, sp.sin(2 * t), "correct"),
        (abs(t), t, sp.sign(t), "correct"),
        (log(1 + exp(a * t)), t, a / (1 + exp(-a * t)), "correct"),
        (loss, z[i], s[i] - y[i], "correct"),
        (s[k], z[k], s[k] * (1 - s[k]), "correct"),
        (L, Z[n, j], (S[n, j] - Y[n, j]) / N, "correct"),
        (log(own_sum), v[place], exp(v[place]) / own_sum, "correct"),
        (t**3, t, 3 * t**2 + sp.Rational(1, 10**12), "wrong"),
        (sp.sqrt(t**2), t, 1, "wrong"),
        (t, t, 2, "wrong"),
        (loss, z[i], y[i] - s[i], "wrong"),
        (loss, z[i], s[i] - y[i] + (K - 3), "wrong"),
        (s[j], z[i], -s[i] * s[j], "wrong"),
        (log(own_sum), v[place], exp(v[place]), "wrong"),
        (sp.Function("f")(t), t, 1, "could not decide"),
        # Right at every point that is tried, and yet not right.
        (t, t, sp.Piecewise((1, t < 1000), (2, True)), "could not decide"),
        (loss, z[i], s[i] - y[i] + (K - 3) * (K - 4), "could not decide"),
    ],
)
def test_a_readers_derivative(function, variable, claimed, verdict):
    result = check_derivative(function, variable, claimed)
    assert result.verdict == verdict
    assert bool(result) == (verdict == "correct")


def test_a_counterexample_can_be_checked_by_hand():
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


@pytest.mark.parametrize("arguments", [("t**2", t, 2 * t), (t**2, t + 1, 2 * t)])
def test_other_arguments_are_explained(arguments):
    with pytest.raises(TypeError, match=r"SymPy expression|one symbol"):
        check_derivative(*arguments)
