"""Each example of docs/extending.md runs by itself, and does what the page says."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from softmaxlab import AdaGrad, SoftmaxClassifier, TunedSoftmax, load_dataset
from softmaxlab.symbolic.printing.typesetting import how_checked

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text("utf-8")
EXAMPLES = {
    section.partition("\n")[0]: code
    for section in re.split(r"(?m)^##+ ", PAGE)
    for code in re.findall(r"(?s)```python\n(.*?)```", section)
}
WINE = load_dataset("wine")


def run(heading):
    names = {"__name__": "__main__"}
    exec(EXAMPLES[heading], names)
    return names


def test_no_example_is_left_out():
    tests = Path(__file__).read_text("utf-8")
    assert PAGE.count("```python") == len(EXAMPLES)
    assert set(re.findall(r'run\("(.+?)"\)', tests)) == set(EXAMPLES)


def test_the_chain_of_bases():
    names = run("A basis")
    model, rings = names["model"], names["rings"]
    assert_array_equal(
        model.classes_[names["scores"].argmax(axis=1)], model.predict(rings.X)
    )
    assert model.score(rings.X, rings.y) > 0.95


def test_the_basis_that_learns():
    names = run("A basis that learns")
    model, xor = names["model"], names["xor"]
    assert model.score(xor.X, xor.y) > 0.9
    assert_allclose(clone(model).fit(xor.X, xor.y).coef_, model.coef_)
    model.set_params(basis__n_clusters=2).fit(xor.X, xor.y)
    assert model.weight_table().index.tolist() == ["distance 1", "distance 2"]


def test_the_elastic_net_has_the_weights_and_the_zeros_of_saga():
    model = run("A penalty")["model"]
    # 0.015·Σ|W| + 0.015·ΣW² is 0.045 times ⅓·Σ|W| + ⅔·ΣW²/2.
    peer = LogisticRegression(
        C=1 / (178 * 0.045), l1_ratio=1 / 3, solver="saga", tol=1e-9, max_iter=10**5
    ).fit(scale(WINE.X), WINE.y)
    assert_allclose(model.coef_, peer.coef_, atol=1e-5)
    assert_array_equal(model.coef_ == 0, peer.coef_ == 0)
    model.set_params(solver=AdaGrad(batch_size=None, steps=500, proximal=True))
    assert_allclose(model.fit(WINE.X, WINE.y).coef_, peer.coef_, atol=1e-3)


def test_the_elastic_net_can_be_tuned():
    names = run("A penalty")
    solver = replace(names["solver"], steps=50, start="zeros")
    model = names["model"].set_params(solver=solver)
    strong, weak = model.path(WINE.X, WINE.y, [10, 0.01])
    assert not strong.coef_.any() and weak.coef_.any()
    tuned = TunedSoftmax([model], strengths=[10, 0.01]).fit(WINE.X, WINE.y)
    assert tuned.score(WINE.X, WINE.y) > 0.95


@pytest.mark.parametrize(
    ("example", "tolerance"),
    [(lambda: run("An update rule"), 0.05), (lambda: run("A solver"), 1e-4)],
)
def test_each_solver_reaches_newtons_probabilities(example, tolerance):
    model = example()["model"]
    newton = SoftmaxClassifier(penalty=model.penalty).fit(WINE.X, WINE.y)
    differences = model.predict_proba(WINE.X) - newton.predict_proba(WINE.X)
    assert np.abs(differences).max() < tolerance


def test_the_equation_is_proved():
    statement = run("A checked equation")["sums_to_one"]
    statement.check()
    assert how_checked(statement) == "Proved for every K"
