"""A sample of `make mutants`, and that it would report a survivor."""

import pytest
from sympy import evaluate, exp

from softmaxlab.symbolic.notation import i, j, s, z
from softmaxlab.symbolic.printing.printer import tex
from softmaxlab.symbolic.statements import STATEMENTS
from tools.mutants.formulas import altered
from tools.mutants.statements import STILL_TRUE, faults, mutants


def test_the_mutants_include_signs_indices_and_dropped_parts():
    with evaluate(False):
        formula = exp(z[i]) + s[j]
    assert {*map(tex, altered(formula))} == {
        r"-\left(e^{z_{i}} + s_{j}\right)",
        r"2\left(e^{z_{i}} + s_{j}\right)",
        *("s_{j}", "e^{z_{i}}", "-e^{z_{i}} + s_{j}", "e^{z_{i}} - s_{j}"),
        *("z_{i} + s_{j}", "e^{z_{j}} + s_{j}", "e^{z_{i}} + s_{i}"),
    }


@pytest.mark.parametrize(
    "label", ["loss-by-probability", "l1-gradient", "objective", "extension"]
)
def test_every_mutant_is_refused(label):
    tried = [*mutants(STATEMENTS[label])]
    assert len(tried) > 5
    assert faults(label, tried) == []


def test_a_fooled_prover_would_be_reported(monkeypatch):
    monkeypatch.setattr("softmaxlab.symbolic.proof.Prover.proves", lambda *_: True)
    found = faults("jacobian", [next(mutants(STATEMENTS["jacobian"]))])
    assert (
        r"jacobian: survived: line 1: -\frac{\partial s_{j}}{\partial z_{i}}" in found
    )


@pytest.mark.parametrize("label", STILL_TRUE)
def test_what_is_listed_as_still_true_is_a_mutant(label):
    assert {*STILL_TRUE[label]} <= {each.change for each in mutants(STATEMENTS[label])}
