"""Every statement passes its checks, and its mark says what was done."""

from dataclasses import replace

import pytest

from softmaxlab.softmax import softmax
from softmaxlab.symbolic.notation import j, z
from softmaxlab.symbolic.printing.explanation import explain
from softmaxlab.symbolic.printing.printer import tex
from softmaxlab.symbolic.printing.typesetting import how_checked
from softmaxlab.symbolic.statement import CheckFailed, Library
from softmaxlab.symbolic.statements import STATEMENTS


@pytest.mark.parametrize("label", STATEMENTS)
def test_the_statement_holds(label):
    assert STATEMENTS[label].check() is None


def test_a_library_function_that_computes_something_else_is_rejected():
    wrong = Library(softmax, lambda v: softmax(-v[z]), [j])
    with pytest.raises(CheckFailed, match="softmax disagrees"):
        replace(STATEMENTS["probability"], library=wrong).check()


def test_a_library_function_that_divides_by_0_is_rejected():
    wrong = Library(softmax, lambda v: 1 / 0, [j])
    with pytest.raises(CheckFailed, match="division by zero"):
        replace(STATEMENTS["probability"], library=wrong).check()


@pytest.mark.parametrize(
    ("label", "mark"),
    [
        ("jacobian", "Proved for every K"),
        ("gradient", "Proved for every N, M and K"),
        ("unbiased", "Proved for every N and B"),
        ("batch-variance", "Proved for every N and B"),
        ("newton-step-is-best", "Proved for every P"),
        ("promised-fall", "Proved for every P"),
        ("logistic", "Proved for K = 2"),
        ("probability", "Definition"),
    ],
)
def test_the_mark_says_what_was_done(label, mark):
    assert how_checked(STATEMENTS[label]) == mark


def test_the_explanation_says_what_was_differentiated_and_compared():
    text = explain(STATEMENTS["jacobian"])
    assert r"- $s_{j}$ is $\frac{e^{z_{j}}}{\sum_{k=1}^{K} e^{z_{k}}}$" in text
    assert "$s_{j}$ was differentiated with respect to $z_{i}$" in text
    assert r"compared with $s_{j}\left(\delta_{i j} - s_{i}\right)$" in text
    assert "The difference is 0." in text


def test_the_explanation_shows_the_derivative_that_sympy_got():
    text = explain(STATEMENTS["jacobian-off-diagonal"])
    above, below = "e^{z_{i}} e^{z_{j}}", r"\left(\sum_{k=1}^{K} e^{z_{k}}\right)^{2}"
    assert rf"{{\partial z_{{i}}}} = - \frac{{{above}}}{{{below}}}$." in text


def test_the_derivative_is_shown_without_the_sum_of_a_label():
    found = r"\frac{e^{z_{i}}}{\sum_{k=1}^{K} e^{z_{k}}} - y_{i}"
    assert f"= {found}$." in explain(STATEMENTS["loss-by-score"])


def test_the_explanation_names_what_a_mean_over_batches_rests_on():
    assert "different draws are independent" in explain(STATEMENTS["batch-variance"])


@pytest.mark.parametrize("label", STATEMENTS)
def test_every_explanation_shows_each_line_and_no_code(label):
    statement = STATEMENTS[label]
    text = explain(statement)
    if not statement.is_definition:
        assert all(f"${tex(step.formula)}$" in text for step in statement.steps)
        assert text.count("he difference is") == len(statement.links)
    words = " ".join(text.split("$")[::2])
    assert not {*"@_\\[{"} & {*"".join(words.split("`")[::2])}
