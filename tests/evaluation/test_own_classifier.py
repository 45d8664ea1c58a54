"""A classifier written without scikit-learn goes wherever the library's does."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict, validation_curve
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from softmaxlab import (
    SGD,
    Powers,
    SoftmaxClassifier,
    TunedSoftmax,
    compare,
    load_dataset,
    plots,
)
from softmaxlab.evaluation import sweep

IRIS, MOONS = load_dataset("iris"), load_dataset("moons", n_rows=60)
QUICK = {"folds": 3, "n_jobs": 1}


class Centroids:
    def fit(self, X, y):
        assert type(X) is np.ndarray and np.isfinite(X).all()
        self.labels = np.unique(y)
        self.means = np.array([X[y == k].mean(axis=0) for k in self.labels])
        X[:] = 0  # this must spoil nobody else's data

    def predict(self, X):
        distances = ((X[:, None] - self.means) ** 2).sum(axis=2)
        return list(self.labels[distances.argmin(axis=1)])


class Shrunk(Centroids):
    """Softmax of the distances, flattened by a larger strength."""

    def __init__(self, strength=1.0, offset=0.0):
        self.strength, self.offset = strength, offset
        self.temperature = strength + offset  # only a new __init__ updates this
        self.power = 2

    def predict_proba(self, X):
        distances = (np.abs(X[:, None] - self.means) ** self.power).sum(axis=2)
        S = np.exp(-distances / self.temperature)
        return S / S.sum(axis=1, keepdims=True)


class Inherits(Centroids, BaseEstimator):
    """Its fit returns None, sets no classes_, and cannot take a DataFrame."""


class CannotBeCloned(Centroids, BaseEstimator):
    def __init__(self, rate=1):
        self.step = rate


class HasGetParams(Centroids):
    def get_params(self, deep=True):
        return {}


@pytest.mark.parametrize("kind", [Centroids, Inherits, CannotBeCloned, HasGetParams])
def test_it_scores_as_scikit_learns_version_of_it_does(kind):
    X, mine = IRIS.X.assign(text=["a", "b", None] * 50), kind()
    X.iloc[::7, 0] = np.nan
    result = compare(X, IRIS.y, {"mine": mine, "theirs": NearestCentroid()}, **QUICK)
    assert_array_equal(result.predictions("mine"), result.predictions("theirs"))
    assert not hasattr(mine, "means")
    stored = pickle.loads(pickle.dumps(result.best_model))
    assert result.best_name == "mine" and stored.score(X, IRIS.y) > 0.85
    assert result.importances("mine", 1).index[0] == "petal length (cm)"


def test_it_can_end_a_pipeline():
    models = {
        "mine": make_pipeline(StandardScaler(), Centroids()),
        "theirs": make_pipeline(StandardScaler(), NearestCentroid()),
    }
    result = compare(IRIS.X, IRIS.y, models, **QUICK)
    assert_array_equal(result.predictions("mine"), result.predictions("theirs"))


def changed(**methods):
    return type("Mine", (Shrunk,), methods)()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Centroids, r"not an instance of it. Write Centroids\(\)"),
        ("linear", "has no method fit or predict"),
        (changed(predict=None), r"add to your class predict\(self, X\)"),
        (changed(predict=lambda self, X: None), "predict returned None for 50"),
        (changed(predict=Shrunk.predict_proba), r"shape \(50, 3\).*one label"),
        (changed(predict=lambda self, X: [0] * len(X)), "not classes, such as 0"),
        (changed(predict_proba=lambda self, X: X), "a column for each class"),
        (changed(predict_proba=lambda self, X: X[:, :3]), "outside 0 to 1"),
        (changed(fit=lambda self, X, y: np.eye(3)[y]), "numbered from 0"),
        (changed(__init__=lambda self: setattr(self, "np", np)), "cannot be copied"),
    ],
)
def test_a_half_made_classifier_is_told_what_to_add(model, message):
    with pytest.raises(ValueError, match=message):
        compare(IRIS.X, IRIS.y, {"mine": model}, **QUICK)


def test_an_open_seed_is_filled_in():
    class Coin:
        random_state = None

        def fit(self, X, y):
            self.rng = np.random.default_rng(self.random_state)

        def predict(self, X):
            return self.rng.choice(MOONS.y, len(X))

    result = compare(MOONS.X, MOONS.y, {"a": Coin(), "b": Coin()}, **QUICK)
    assert_array_equal(result.predictions("a"), result.predictions("b"))


@pytest.mark.parametrize("scoring", ["accuracy", "balanced_accuracy", "log_loss"])
def test_a_sweep_equals_scikit_learns_validation_curve(scoring):
    X, y, values = IRIS.X[20:], IRIS.y[20:], [1, 0.01]
    model = SoftmaxClassifier()
    result = sweep(X, y, model, {"strength": values}, scoring=scoring, **QUICK)
    expected = validation_curve(
        model,
        X,
        y,
        param_name="penalty__strength",
        param_range=values,
        cv=PredefinedSplit(result.comparison.folds),
        scoring=scoring.replace("log", "neg_log"),
    )
    assert_allclose(
        result.table[["training", "validation"]].T, np.abs(expected).mean(2)
    )
    assert result.best == {"strength": 0.01}


def test_constructor_arguments_and_attributes_reach_the_fit():
    def by_hand(strength, power):
        model = Shrunk(strength, offset=3)
        model.power = power
        return model

    def losses(model, **grid):
        result = sweep(IRIS.X, IRIS.y, model, grid, scoring="log_loss", **QUICK)
        return result.table["validation"].tolist()

    grid = {"strength": [1, 2], "power": [1, 2]}
    expected = losses(by_hand, **grid)
    assert len(set(expected)) == 4 and losses(by_hand(9, 9), **grid) == expected
    assert losses(by_hand(9, power=1), strength=[1, 2]) == expected[::2]


class Renames(Shrunk):
    def __init__(self, strength=1.0, shift=0.0):
        super().__init__(strength, shift)


@pytest.mark.parametrize(
    ("model", "grid", "message"),
    [
        (Shrunk(), {"strenght": [1]}, "no hyperparameter 'strenght'. Did you mean"),
        (Renames(shift=2), {"strength": [1]}, "Add self.shift = shift"),
        (SoftmaxClassifier([Powers(1)] * 2), {"degree": [1]}, "Give one of those"),
        (Shrunk(), {"strength": 1}, r"write \[1\]"),
        (Shrunk(), {"strength": []}, "is empty"),
        (Shrunk(), {"strength": [1, 1]}, "a value twice"),
        (Shrunk(), [1, 2], "grid must be a dict"),
        (Shrunk(), dict.fromkeys("abc", range(99)), "970,299 combinations"),
    ],
)
def test_a_bad_grid_is_explained(model, grid, message):
    with pytest.raises(ValueError, match=message):
        sweep(IRIS.X, IRIS.y, model, grid)


def test_a_hyperparameter_without_effect_gets_a_warning():
    model = changed(unused=0)
    with pytest.warns(UserWarning, match="Every value of 'unused' gave exactly"):
        sweep(IRIS.X, IRIS.y, model, {"strength": [1, 2], "unused": [1, 2]}, **QUICK)


def test_a_failed_point_is_a_row_without_scores():
    with pytest.warns(UserWarning, match="'strength=0' failed"):
        result = sweep(IRIS.X, IRIS.y, Shrunk, {"strength": [0, 1]}, **QUICK)
    assert result.table["validation"].isna().tolist() == [True, False]
    assert result.best == {"strength": 1} and "NaN or infinity" in repr(result)


def test_the_figure_of_a_sweep_has_two_lines_for_each_other_value():
    model = SoftmaxClassifier(Powers(1), solver=SGD(steps=5))
    grid = {"learning_rate": [1, 0.01], "penalty": ["l1", None]}
    result = sweep(IRIS.X, IRIS.y, model, grid, **QUICK)
    (axes,) = plots.sweep_figure(result).axes
    lines = {line.get_label(): line for line in axes.lines}
    assert list(lines) == ["L1", "L1, training", "no penalty", "no penalty, training"]
    assert (axes.get_xlabel(), axes.get_xscale()) == ("learning rate", "log")
    expected = result.table.loc[[3, 1], ["learning_rate", "validation"]]
    assert_allclose(lines["no penalty"].get_xydata(), expected)
    stored = plots.sweep_figure({"a": result.table, "b": result}, training=False)
    assert [len(axes.lines) for axes in stored.axes] == [2, 2]


def test_tuning_keeps_the_losses_of_a_plain_search():
    X, y, fold_of = IRIS.X.to_numpy(), IRIS.y.to_numpy(), np.arange(150) % 2
    search = TunedSoftmax([Shrunk()], [10, 1], cv=PredefinedSplit(fold_of)).fit(X, y)
    for strength in (10, 1):
        S = np.zeros((150, 3))
        for held in (fold_of == 0, fold_of == 1):
            model = Shrunk(strength)
            model.fit(X[~held], y[~held])
            S[held] = model.predict_proba(X[held])
        assert search.validation_losses_.at[0, strength] == pytest.approx(
            log_loss(y, S)
        )
    assert search.best_estimator_.strength == 1 and search.score(X, y) > 0.9
    assert not hasattr(search, "decision_function")


def test_a_tuned_classifier_can_be_compared():
    result = compare(IRIS.X, IRIS.y, {"m": TunedSoftmax([Shrunk()], [1])}, **QUICK)
    folds = PredefinedSplit(result.folds)
    expected = cross_val_predict(NearestCentroid(), IRIS.X, IRIS.y, cv=folds)
    assert_array_equal(result.predictions(), expected)


def test_regions_need_only_predict():
    mine = Centroids()
    mine.fit(MOONS.X.to_numpy(copy=True), MOONS.y.to_numpy())
    theirs = NearestCentroid().fit(MOONS.X, MOONS.y)
    one_hot = lambda X: np.eye(2)[theirs.predict(pd.DataFrame(X, columns=["x1", "x2"]))]  # noqa: E731
    first, second = plots.regions_figure({1: (mine, MOONS), 2: (one_hot, MOONS)}).axes
    assert_array_equal(first.images[0].get_array(), second.images[0].get_array())


def test_weights_and_losses_are_read_from_attributes():
    coef = np.arange(6.0).reshape(2, 3)
    mine = changed(coef_=coef, classes_=["p", "q"], loss_history_=[3, 2])
    axes = plots.weights_figure(mine).axes[0]
    assert_array_equal(axes.images[0].get_array(), coef.T)
    assert [label.get_text() for label in axes.get_xticklabels()] == ["p", "q"]
    lines = plots.loss_figure({"mine": mine, "list": [1]}).axes[0].lines
    assert [list(line.get_ydata()) for line in lines] == [[3, 2], [1]]
    for draw, needed in [(plots.weights_figure, "coef_"), (plots.loss_figure, "loss_")]:
        with pytest.raises(ValueError, match=f"Fit it first.*{needed}"):
            draw(Centroids())


def test_a_method_with_other_arguments_is_told_which_to_take():
    class NoLabels(Centroids):
        def fit(self, X): ...

    with pytest.raises(ValueError, match=r"Write it as fit\(self, X, y\)"):
        compare(IRIS.X, IRIS.y, {"mine": NoLabels()}, **QUICK)


def test_a_method_that_is_not_written_yet_is_named():
    class Unfinished(Centroids):
        def predict_proba(self, X):
            raise NotImplementedError

    models = {"mine": Unfinished(), "other": Centroids()}
    with pytest.warns(UserWarning, match="Write its method 'predict_proba'"):
        compare(IRIS.X, IRIS.y, models, **QUICK)
