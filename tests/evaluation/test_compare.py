"""compare, against scikit-learn's own cross-validation and sums worked on paper."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    PredefinedSplit,
    StratifiedKFold,
    cross_val_predict,
    cross_validate,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from softmaxlab import (
    L2,
    Polynomial,
    Powers,
    SoftmaxClassifier,
    TunedSoftmax,
    compare,
    load_dataset,
)

WINE = load_dataset("wine")
LINEAR = {"linear": SoftmaxClassifier()}


def untidy(rows=120):
    rng = np.random.default_rng(0)
    colour = rng.choice(["red", "blue", "green"], rows)
    X = pd.DataFrame({"Mass": rng.normal(size=rows), "colour": colour})
    X.loc[::9, "Mass"] = np.nan
    return X, np.where(colour == "red", "ripe", "raw")


def test_the_table_agrees_with_scikit_learn():
    model = SoftmaxClassifier(penalty=L2(0.1))
    result = compare(WINE.X, WINE.y, {"m": model}, 4, n_jobs=1)
    scoring = {
        "accuracy": "accuracy",
        "balanced_accuracy": "balanced_accuracy",
        "log_loss": "neg_log_loss",
    }
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    expected = cross_validate(model, WINE.X, WINE.y, cv=folds, scoring=scoring)
    row = result.table.loc["m"]
    for score in scoring:
        assert row[score] == pytest.approx(abs(expected[f"test_{score}"].mean()))
        assert row[f"{score}_sd"] == pytest.approx(
            expected[f"test_{score}"].std(ddof=1)
        )
    assert row["weights"] == 14 * 3
    assert row["baseline"] == pytest.approx(71 / 178, abs=0.002)
    wrong = (result.predictions() != WINE.y).sum()
    assert result.confusion().to_numpy().trace() == 178 - wrong
    assert_array_equal(result.probabilities().idxmax(axis=1), result.predictions())


def test_duplicate_rows_share_a_fold_and_so_cannot_leak():
    rng = np.random.default_rng(0)
    X, y = (
        np.tile(rng.normal(size=(100, 2)), (3, 1)),
        np.tile(rng.integers(2, size=100), 3),
    )
    models = {"nearest": KNeighborsClassifier(1)}
    honest = compare(X, y, models, 5, n_jobs=1)
    leaky = compare(X, y, models, 5, n_jobs=1, group_repeats=False)
    assert_array_equal(honest.folds, np.tile(honest.folds[:100], 3))
    assert honest.table["accuracy"].item() < 0.65 < 0.9 < leaky.table["accuracy"].item()
    assert "not significantly better than always predicting" in honest.verdict


def test_missing_values_are_filled_from_the_training_fold_alone():
    seen = []

    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            seen.append(X["x"].to_numpy())
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            return np.zeros(len(X), dtype=int)

    x = pd.Series(np.arange(20.0) ** 2).mask(lambda s: s.index % 5 == 0)
    X = pd.DataFrame({"x": x, "other": range(20)})
    result = compare(X, np.arange(20) % 2, {"spy": Spy()}, folds=4, n_jobs=1)
    for (train, _), given in zip(
        PredefinedSplit(result.folds).split(), seen, strict=True
    ):
        assert_array_equal(given, x[train].fillna(x[train].median()))


def test_the_best_model_is_the_smallest_that_is_not_significantly_worse():
    rings = load_dataset("rings")
    models = {
        "big": SoftmaxClassifier(Polynomial(4)),
        "small": SoftmaxClassifier(Powers(2)),
        **LINEAR,
        "svm": SVC(),
    }
    result = compare(rings.X, rings.y, models, 4, n_jobs=1)
    assert result.best_name == "small"
    assert "no statistically significant difference" in result.verdict
    assert "lead over 'linear' is statistically significant" in result.verdict
    refitted = pickle.loads(pickle.dumps(result.best_model))
    assert_allclose(
        refitted.predict_proba(rings.X),
        models["small"].fit(rings.X, rings.y).predict_proba(rings.X),
    )
    assert result.table.loc["svm", ["log_loss", "weights"]].isna().all()


def test_a_failing_model_is_reported_and_the_others_finish():
    broken = {"broken": SoftmaxClassifier(np.log)}
    with pytest.warns(UserWarning, match="'broken' failed on 2 of 2.*NaN"):
        result = compare(WINE.X, WINE.y, {**broken, **LINEAR}, 2, n_jobs=1)
    assert "NaN" in result.table.loc["broken", "error"]
    assert result.table.loc["linear", "accuracy"] > 0.9
    assert "'broken' failed" in result.verdict
    with pytest.raises(ValueError, match="Every model failed"):
        compare(WINE.X, WINE.y, broken, 2, n_jobs=1)


@pytest.mark.parametrize("y", [[0] * 15 + [1] * 14 + [2], [0] * 29 + [1], [0, 1] * 3])
def test_a_class_with_fewer_rows_than_folds_is_a_warning(y):
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    with pytest.warns(UserWarning, match="fewer examples than|distinct rows"):
        result = compare(X, y, {"tuned": TunedSoftmax()}, n_jobs=1)
    assert result.table[["accuracy", "log_loss"]].notna().all(axis=None)


@pytest.mark.slow
def test_by_default_it_handles_text_and_missing_values_and_new_tables():
    X, y = untidy()
    result = compare(X, y, folds=2, n_jobs=1)
    assert list(result.table.index) == [
        "linear",
        "powers",
        "cross terms",
        "splines",
        "radial",
        "automatic",
    ]
    assert result.weights()["ripe"].idxmax() == "colour = red"
    new = pd.DataFrame(
        {"note": "x", "COLOUR": ["Red", "blue", "mauve"], "mass": [1, None, 0]}
    )
    with pytest.warns(UserWarning, match="'mauve', not seen in training"):
        assert result.best_model.predict(new)[:2].tolist() == ["ripe", "raw"]
    with pytest.raises(ValueError, match="needs 'Mass'"):
        result.best_model.predict(new.drop(columns="mass"))
    with pytest.raises(ValueError, match=r"'Mass' must hold finite numbers.*'heavy'"):
        result.best_model.predict(new.assign(mass="heavy"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((WINE.X, WINE.y, LINEAR, 1), "folds"),
        ((WINE.X, WINE.y, {}), "models must be"),
        ((WINE.X, WINE.y, [SVC()]), "models must be a dict"),
        ((WINE.X, WINE.y, {(1, 0.1): SVC()}), r"text or a number.*'\(1, 0.1\)'"),
        ((WINE.X, WINE.y, {None: SVC()}), "text or a number, not None"),
        ((WINE.X, WINE.X["alcohol"]), "continuous"),
        ((WINE.X, None), "y is None"),
        ((WINE.X["alcohol"], WINE.y), "table"),
        ((WINE.X.assign(big=np.inf), WINE.y), "'big' must hold finite"),
        ((np.ones((178, 2)), WINE.y), "group_repeats=False"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        compare(*arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repeats": 0}, "repeats"),
        ({"random_state": -1}, "random_state"),
        ({"scoring": "f1"}, "scoring.*balanced_accuracy"),
        ({"scoring": "log_loss"}, "none come from 'svm'"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        compare(WINE.X, WINE.y, {"svm": SVC()}, **options)


def test_predictions_and_probabilities_carry_the_index_of_a_shuffled_frame():
    X = WINE.X.rename(index="row {}".format).sample(frac=1, random_state=0)
    y = WINE.y.rename("row {}".format)[X.index]
    result = compare(X, y, LINEAR, 3, n_jobs=1)
    folds = PredefinedSplit(result.folds)
    expected = cross_val_predict(LINEAR["linear"], X, y, cv=folds)
    assert_array_equal(X.assign(p=result.predictions())["p"], expected)
    assert result.probabilities().index.equals(X.index)


def test_repeats_use_every_split_for_the_means_and_the_first_for_the_predictions():
    X = WINE.X[["ash", "hue"]]
    once, thrice = (compare(X, WINE.y, LINEAR, 2, 1, repeats=r) for r in (1, 3))
    assert thrice.scores[["repeat", "fold"]].to_numpy().tolist() == [
        [repeat, fold] for repeat in range(3) for fold in range(2)
    ]
    assert thrice.scores["log_loss"].is_unique
    assert thrice.table["log_loss"].item() == pytest.approx(
        thrice.scores["log_loss"].mean()
    )
    assert_array_equal(thrice.folds, once.folds)
    pd.testing.assert_frame_equal(thrice.probabilities(), once.probabilities())
    pd.testing.assert_frame_equal(thrice.confusion(), once.confusion())


class Broken(DummyClassifier):
    def predict_proba(self, X):
        return np.full((len(X), self.n_classes_), np.nan)

    def predict(self, X):
        return np.repeat(self.classes_[0], len(X))


@pytest.mark.parametrize(
    ("model", "message"),
    [(LinearRegression(), "not classes"), (Broken(), "NaN or infinity")],
)
def test_a_model_that_gives_nonsense_has_failed(model, message):
    with pytest.raises(ValueError, match=message):
        compare(WINE.X, pd.factorize(WINE.y)[0], {"odd": model}, 2, n_jobs=1)


def test_numbers_can_name_models_and_stay_plain_in_the_verdict():
    models = {np.int64(1): SoftmaxClassifier(), np.int64(2): DummyClassifier()}
    result = compare(WINE.X, WINE.y, models, 3, n_jobs=1)
    assert result.best_name == 1 and result.difference(1, 2).mean > 0.5
    assert "np." not in repr(result)


def test_labels_in_another_order_than_the_rows_get_a_warning():
    with pytest.warns(UserWarning, match="X and y have the same index"):
        compare(WINE.X, WINE.y[::-1], {"guess": DummyClassifier()}, 2, 1)


def test_a_bad_basis_fails_its_own_model_only():
    with pytest.warns(UserWarning, match="'bad' failed.*basis must be"):
        compare(WINE.X, WINE.y, {"bad": SoftmaxClassifier(3), **LINEAR}, 2, n_jobs=1)


def test_asking_a_model_for_what_it_lacks_is_explained():
    models = {"svm": SVC(), "broken": Broken()}
    with pytest.warns(UserWarning, match="'broken' failed on 2 of 2"):
        result = compare(WINE.X, WINE.y, models, 2, n_jobs=1)
    for ask, name, message in [
        (result.probabilities, "svm", "'svm' gives no probabilities"),
        (result.weights, None, "'svm' has no weights to show"),
        (result.predictions, "broken", "'broken' failed"),
        (result.confusion, "SVM", r"No model is named 'SVM'. Try \['svm'"),
    ]:
        with pytest.raises(ValueError, match=message):
            ask(name)


def test_a_class_that_a_fit_never_saw_has_probability_0():
    y = np.array(["a"] + ["b", "c"] * 10)
    with pytest.warns(UserWarning, match=r"fewer examples than the 2 folds: 'a' \(1\)"):
        result = compare(np.arange(21.0)[:, None], y, LINEAR, 2, n_jobs=1)
    first = result.probabilities().iloc[0]
    assert (first["a"], first["b"] + first["c"]) == (0, pytest.approx(1))
