"""The default models learn what they are named for, within limits that are reported."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import softmaxlab
from softmaxlab import Polynomial, compare, load_dataset
from softmaxlab.evaluation.defaults import default_models


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.mark.parametrize(
    ("name", "dataset", "learns"),
    [
        ("linear", "rings", False),
        ("powers", "rings", True),
        ("splines", "rings", True),
        ("powers", "xor", False),
        ("cross terms", "xor", True),
        ("radial", "xor", True),
    ],
)
def test_each_default_learns_the_boundaries_that_its_basis_can(name, dataset, learns):
    data = load_dataset(dataset)
    X, y = data.X.to_numpy(), data.y.to_numpy()
    model = default_models(X, len(set(y)))[0][name].set_params(strengths=[1e-3])
    accuracy = model.fit(X[::2], y[::2]).score(X[1::2], y[1::2])
    assert accuracy > 0.9 if learns else accuracy < 0.75


def test_for_balanced_accuracy_the_defaults_find_a_rare_class():
    rare = np.arange(400) % 20 == 0
    X = normal(400, 1) + rare[:, None]
    recalls = [
        default_models(X, 2, scoring)[0]["linear"].fit(X, rare).predict(X[rare]).mean()
        for scoring in ("accuracy", "balanced_accuracy")
    ]
    assert recalls[0] < 0.2 and recalls[1] > 0.5


def test_columns_of_two_values_get_no_curves():
    models = default_models(1.0 * (normal(50, 3) > 0), 2)[0]
    assert list(models) == ["linear", "cross terms", "radial", "automatic"]


def test_a_basis_left_out_is_named_with_code_that_asks_for_it():
    models, (note,) = default_models(normal(100, 60), 2)
    assert "cross terms" not in models and "make 1,890 columns" in note
    asked = eval(
        re.search(r"models=(.*)\.$", note)[1],
        {n: getattr(softmaxlab, n) for n in softmaxlab.__all__},
    )
    assert asked["cross terms"].candidates[0].basis == Polynomial(2)


@pytest.mark.slow
def test_categories_that_would_take_gigabytes_are_refused():
    town = pd.Categorical(np.arange(10_000) % 50)
    X = pd.DataFrame({f"c{n}": town for n in range(100)})
    with pytest.raises(ValueError, match=r"5,000 columns and 10,000 rows.*2\.3 GB"):
        compare(X, np.arange(10_000) % 2, {"m": DummyClassifier()})
