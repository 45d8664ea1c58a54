"""What AutoSoftmax chooses and predicts, on problems whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.estimator_checks import parametrize_with_checks

from softmaxlab import L2, AutoSoftmax, SoftmaxClassifier
from softmaxlab.softmax import softmax


def normal(examples, features, seed=0):
    return np.random.default_rng(seed).normal(size=(examples, features))


@pytest.mark.slow
@parametrize_with_checks([AutoSoftmax(max_centres=30)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_it_stays_linear_where_a_plane_divides_the_classes():
    X = normal(200, 8)
    model = AutoSoftmax().fit(X, X.sum(axis=1) > 0)
    assert (model.choice_, model.best_estimator_.basis) == ("linear", None)
    assert model.validation_losses_.min(axis=1).idxmin() == "linear"


def test_it_finds_a_narrow_band_of_a_skewed_feature_among_noise():
    X = np.exp(3 * normal(600, 5))
    y = (X[:, 0] > 0.2) & (X[:, 0] < 2)
    model = AutoSoftmax().fit(X[:200], y[:200])
    assert model.choice_ == "sharp"
    assert model.score(X[200:], y[200:]) > 0.95


def test_it_finds_two_features_that_matter_only_together():
    X = normal(600, 3)
    y = X[:, 0] * X[:, 1] > 0
    assert AutoSoftmax().fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.85


def test_the_winner_is_one_softmax_on_a_basis():
    X = pd.DataFrame(normal(90, 2), columns=["a", "b"])
    y = np.where(np.hypot(X["a"], X["b"]) > 1, "out", "in")
    model = AutoSoftmax(max_centres=20).fit(X, y)
    winner = model.best_estimator_
    assert type(winner) is SoftmaxClassifier and winner.coef_.shape == (2, 20)
    scores = winner.features(X) @ winner.coef_.T + winner.intercept_
    assert_allclose(model.predict_proba(X), softmax(scores))
    assert list(model.feature_names_in_) == ["a", "b"]


def test_groups_keep_it_from_learning_the_subjects_by_heart():
    subjects = np.arange(40).repeat(4)
    X, y = normal(40, 3)[subjects] + 0.01 * normal(160, 3, seed=1), subjects % 2
    leaky = AutoSoftmax(max_centres=60).fit(X, y).validation_losses_
    honest = AutoSoftmax(max_centres=60).fit(X, y, groups=subjects).validation_losses_
    assert leaky.min(axis=None) < 0.3 and honest.min(axis=None) > 0.6


def test_a_large_dataset_is_searched_on_a_sample_and_fitted_whole():
    X = normal(6000, 2)
    y = (X[:, 0] > 0).astype(int)
    X[-3:], y[-3:] = 9 + normal(3, 2), 2  # too rare for a plain sample
    model = AutoSoftmax(max_centres=10).fit(X, y)
    assert list(model.predict(X[-3:])) == [2, 2, 2]
    strength = model.best_estimator_.penalty.strength
    assert strength < model.validation_losses_.min().idxmin() / 4
    whole = SoftmaxClassifier(model.best_estimator_.basis, L2(strength)).fit(X, y)
    assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=0.02)


def test_balanced_accuracy_makes_it_find_more_of_a_rare_class():
    y = np.arange(300) < 20
    X = normal(300, 2) + y[:, None]
    plain = AutoSoftmax(max_centres=20).fit(X, y)
    balanced = AutoSoftmax(max_centres=20, scoring="balanced_accuracy").fit(X, y)
    assert balanced.predict(X[y]).mean() > plain.predict(X[y]).mean() + 0.3


def rings(examples=90):
    X = normal(examples, 2)
    return X, np.hypot(*X.T) > 1


def test_a_seed_repeats_the_fit_and_none_varies_it():
    X, y = rings()

    def scores(seed):
        return AutoSoftmax(10, random_state=seed).fit(X, y).decision_function(X)

    assert_allclose(scores(3), scores(3))
    assert_allclose(*(scores(np.random.default_rng(3)) for _ in range(2)))
    assert not np.allclose(scores(3), scores(4))
    assert not np.allclose(scores(None), scores(None))


def test_neither_the_order_of_the_examples_nor_one_of_weight_zero_matters():
    X, y = rings()
    plain = AutoSoftmax(10).fit(X, y)
    weights = np.r_[np.ones(90), 0]
    other = AutoSoftmax(10).fit(np.r_[X[::-1], [[0, 0]]], [*y[::-1], True], weights)
    assert_allclose(other.validation_losses_, plain.validation_losses_, atol=1e-6)
    assert_allclose(other.predict_proba(X), plain.predict_proba(X), atol=1e-6)


@pytest.mark.slow
def test_the_final_fit_of_a_large_dataset_gets_more_centres_than_the_search():
    winner = AutoSoftmax(folds=2).fit(*rings(1000)).best_estimator_
    assert winner.coef_.shape == (2, 250)


@pytest.mark.parametrize(
    ("name", "value"), [("max_centres", 0), ("random_state", -1), ("folds", 1)]
)
def test_a_bad_hyperparameter_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        AutoSoftmax(**{name: value}).fit(*rings())
