"""The estimator's contract: scikit-learn's conventions, and clear refusals."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from softmaxlab import (
    L1,
    L2,
    SGD,
    Adam,
    Newton,
    Polynomial,
    Powers,
    RadialBasis,
    SoftmaxClassifier,
    load_dataset,
)

IRIS = load_dataset("iris")
X, y = IRIS.X, IRIS.y


@parametrize_with_checks([SoftmaxClassifier(), SoftmaxClassifier(Powers(2), L2(1e-2))])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_grid_search_in_a_pipeline_finds_the_nonlinear_model_and_pickles():
    rings = load_dataset("rings")
    grid = {
        "softmaxclassifier__basis": [None, Polynomial(2), RadialBasis(10)],
        "softmaxclassifier__penalty": ["l2", L1(1e-3)],
        "softmaxclassifier__solver": ["newton", Adam(steps=50, start="zeros")],
    }
    search = GridSearchCV(make_pipeline(PCA(), SoftmaxClassifier()), grid, cv=2)
    restored = pickle.loads(pickle.dumps(search.fit(rings.X, rings.y)))
    assert search.best_score_ > 0.98
    assert_array_equal(restored.predict_proba(rings.X), search.predict_proba(rings.X))


@pytest.mark.parametrize(
    "labels",
    [
        ["no", "yes"],
        [False, True],
        [-1, 1],
        [3, 8],
        [3.0, 8.0],
        pd.Series([True, False], dtype="boolean"),
        pd.Series([3, 8], dtype="Int64"),
        pd.Series(["低", "高"], dtype="category"),
        pd.Series([3, 8], dtype=object),
    ],
)
def test_labels_come_back_as_they_were_given(labels):
    model = SoftmaxClassifier().fit([[0], [1]], labels)
    assert [*map(repr, model.predict([[0], [1]]).tolist())] == [
        *map(repr, pd.Series(labels).tolist())
    ]
    assert model.coef_.shape == (2, 1)


@pytest.mark.parametrize(
    ("scaling", "scaler"), [("standard", StandardScaler()), ("minmax", MinMaxScaler())]
)
def test_scaling_comes_before_the_basis_and_from_the_training_rows(scaling, scaler):
    train = scaler.fit_transform(X[::2])
    peer = LogisticRegression(C=1 / (2 * 75 * 1e-2), tol=1e-10, solver="newton-cg")
    peer.fit(np.hstack([train, np.cos(train)]), y[::2])
    model = SoftmaxClassifier(
        lambda X: np.hstack([X, np.cos(X)]), L2(1e-2), scaling=scaling
    )
    test = scaler.transform(X[1::2])
    assert_allclose(
        model.fit(X[::2], y[::2]).predict_proba(X[1::2]),
        peer.predict_proba(np.hstack([test, np.cos(test)])),
        atol=1e-6,
    )


def test_balanced_class_weights_agree_with_scikit_learn():
    rare = slice(40, 110)
    peer = LogisticRegression(
        C=1 / (2 * 70 * 1e-2), class_weight="balanced", tol=1e-10, solver="newton-cg"
    )
    model = SoftmaxClassifier(penalty=L2(1e-2), scaling=None, class_weight="balanced")
    expected = peer.fit(X[rare], y[rare]).predict_proba(X)
    assert_allclose(model.fit(X[rare], y[rare]).predict_proba(X), expected, atol=1e-6)


@pytest.mark.parametrize(
    "seed", [1, np.random.default_rng(1), np.random.RandomState(1)]
)
def test_a_seed_fixes_the_model_and_leaves_the_global_state_alone(seed):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model = SoftmaxClassifier(RadialBasis(8), solver=SGD(steps=20), random_state=seed)
    first = model.fit(X, y).coef_
    assert_array_equal(model.fit(X, y).coef_, first)
    assert not np.allclose(model.set_params(random_state=2).fit(X, y).coef_, first)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_a_constant_column_gets_no_weight():
    assert not SoftmaxClassifier().fit(X.assign(same=0.1), y).coef_[:, -1].any()


@pytest.mark.parametrize(
    ("settings", "features", "labels", "message"),
    [
        ({}, X.assign(gap=np.nan), y, "NaN in column 'gap'"),
        ({}, X.assign(big=np.inf), y, "infinity in column 'big'"),
        ({}, X.assign(big=1e200), y, "overflow"),
        ({}, X.assign(colour="red"), y, "'colour' holds text"),
        ({}, [[1.0, "red"], [2.0, "blue"]], [0, 1], "Column 1 holds text"),
        ({}, X, ["a"] * 150, "only one class"),
        ({}, X, np.linspace(0, 1, 150), "continuous"),
        ({}, X, y[:100], "150 rows but y has 100"),
        ({}, X, y.mask(y.index == 7), "in 1 row, first at row 7"),
        ({}, X, ["a", 1] * 75, "mixes text"),
        ({"basis": lambda X: X[:, 0]}, X, y, "one row for each row"),
        ({"basis": lambda X: X[:2]}, X, y, "one row for each row"),
        ({"basis": lambda X: X @ X.T}, X, y, "same features"),
        ({"basis": np.log}, X, y, "basis returned NaN"),
        ({"basis": 3}, X, y, "basis must be"),
        ({"basis": Powers}, X, y, "basis must be"),
        ({"penalty": "l3"}, X, y, "penalty must be"),
        ({"solver": SGD}, X, y, "solver must be"),
        ({"scaling": "unit"}, X, y, "scaling must be"),
        ({"random_state": -1}, X, y, "random_state must be"),
        ({"class_weight": {"Setosa": 2}}, X, y, "the classes are"),
        ({"class_weight": {"setosa": -2}}, X, y, "not negative"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(settings, features, labels, message):
    fresh = SoftmaxClassifier(**settings)
    with pytest.raises(ValueError, match=message):
        fresh.fit(features, labels)
    with pytest.raises(NotFittedError):
        fresh.predict(X)
    fitted = SoftmaxClassifier().fit(X, y)
    expected = fitted.predict_proba(X)
    with pytest.raises(ValueError, match=message):
        fitted.set_params(**settings).fit(features, labels)
    assert_array_equal(fitted.predict_proba(X), expected)


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: L2(-1), "strength"),
        (lambda: L1(float("nan")), "strength"),
        (lambda: SGD(batch_size=0), "batch_size"),
        (lambda: SGD(learning_rate=0), "learning_rate"),
        (lambda: SGD(momentum=1), "momentum"),
        (lambda: Powers(1.5), "degree"),
        (lambda: RadialBasis(5, width=0), "width"),
        (lambda: Newton(max_steps=0), "max_steps"),
    ],
)
def test_bad_hyperparameters_are_named(make, name):
    with pytest.raises(ValueError, match=name):
        make()


def test_other_columns_at_prediction_are_refused():
    model = SoftmaxClassifier().fit(X, y)
    with pytest.raises(ValueError, match="petal width"):
        model.predict(X.iloc[:, :3])
    with pytest.raises(ValueError, match="same order"):
        model.predict(X.iloc[:, ::-1])


@pytest.mark.parametrize("basis", [Polynomial(5), Powers(10**6), Polynomial(10**4)])
def test_a_basis_too_big_for_memory_is_refused_before_it_is_built(basis):
    digits = load_dataset("digits")
    tracemalloc.start()
    with pytest.raises(
        ValueError, match=r"features.*GB.*limit is 2 GB.*Lower the degree"
    ):
        SoftmaxClassifier(basis).fit(digits.X, digits.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * digits.X.to_numpy().nbytes


def test_importing_the_package_loads_neither_matplotlib_nor_sympy():
    code = "import sys, softmaxlab; print({'matplotlib', 'sympy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
