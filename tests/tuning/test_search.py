"""TunedSoftmax, against scikit-learn's cross-validation and its estimator checks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.utils import compute_sample_weight, get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from softmaxlab import (
    L2,
    SGD,
    Polynomial,
    Powers,
    SoftmaxClassifier,
    TunedSoftmax,
    load_dataset,
)

WINE = load_dataset("wine")
X, Y = WINE.X[["alcohol", "malic_acid", "ash", "magnesium", "proline"]], WINE.y


@pytest.mark.slow
@parametrize_with_checks([TunedSoftmax()])
def test_it_passes_the_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("scoring", "weighting"), [(None, None), ("balanced_accuracy", "balanced")]
)
def test_it_keeps_the_losses_of_a_plain_search_and_takes_the_least(scoring, weighting):
    strengths, expected = [1, 1e-1, 1e-2, 1e-3], []
    for strength in strengths:
        model = SoftmaxClassifier(penalty=L2(strength), class_weight=weighting)
        folds = StratifiedKFold(2, shuffle=True, random_state=5)
        S = cross_val_predict(model, X, Y, cv=folds, method="predict_proba")
        weights = compute_sample_weight(weighting, Y)
        expected.append(log_loss(Y, S, sample_weight=weights))
    search = TunedSoftmax(None, strengths[::-1], 2, 5, scoring).fit(X, Y)
    assert_allclose(search.validation_losses_.loc[0, strengths], expected, rtol=1e-5)
    assert search.best_estimator_.penalty == L2(strengths[np.argmin(expected)])


def test_it_takes_inner_folds_of_ones_own():
    rows = np.random.default_rng(0).permutation(len(Y))
    X_, y, folds = X.iloc[rows], Y.iloc[rows], TimeSeriesSplit(2)
    model = SoftmaxClassifier(penalty=L2(0.1))
    expected = -cross_val_score(model, X_, y, cv=folds, scoring="neg_log_loss").mean()
    search = TunedSoftmax(strengths=[0.1], cv=folds).fit(X_, y)
    assert search.validation_losses_.at[0, 0.1] == pytest.approx(expected)


def test_a_path_stops_at_the_first_rise():
    noise = np.random.default_rng(0).normal(size=(40, 20))
    search = TunedSoftmax(strengths=[1, 1e-2, 1e-4]).fit(noise, np.arange(40) % 2)
    first, second, third = search.validation_losses_.loc[0]
    assert first < second and np.isnan(third)


def test_the_winner_is_refitted_on_all_rows_and_answers_for_the_search():
    rings = load_dataset("rings")
    candidates = [SoftmaxClassifier(), SoftmaxClassifier(Powers(2))]
    search = TunedSoftmax(candidates, [1e-3]).fit(rings.X, rings.y)
    winner = SoftmaxClassifier(Powers(2), L2(1e-3)).fit(rings.X, rings.y)
    for method in ("decision_function", "predict_proba", "predict_log_proba"):
        assert_allclose(
            getattr(search, method)(rings.X), getattr(winner, method)(rings.X)
        )
    assert_array_equal(search.feature_names_in_, rings.X.columns)
    assert search.n_features_in_ == 2


def test_a_weight_counts_a_row_so_many_times():
    counts = np.arange(len(Y)) % 3
    rows = np.repeat(np.arange(len(Y)), counts)
    weighted = TunedSoftmax(strengths=[0.1, 0.01]).fit(X, Y, counts)
    repeated = TunedSoftmax(strengths=[0.1, 0.01]).fit(X.iloc[rows], Y.iloc[rows])
    assert_allclose(weighted.validation_losses_, repeated.validation_losses_, rtol=1e-5)
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-6)


def test_with_too_few_groups_it_warns_and_takes_the_strongest_penalty():
    y = np.arange(12) // 6
    with pytest.warns(UserWarning, match="too few groups"):
        search = TunedSoftmax().fit(np.arange(12.0)[:, None], y, groups=y)
    assert search.best_estimator_.penalty == L2(0.1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folds": 1}, "folds"),
        ({"scoring": "f1"}, "scoring"),
        ({"strengths": []}, "at least one strength"),
        ({"candidates": []}, "list of classifiers"),
        ({"candidates": [Powers(2)]}, "Candidate 0 .* has no method predict"),
        ({"candidates": SoftmaxClassifier()}, r"write \[SoftmaxClassifier\(\)\]"),
        ({"strengths": 0.1}, r"strengths must be a list.*write \[0.1\]"),
    ],
)
def test_a_bad_hyperparameter_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        TunedSoftmax(**settings).fit(X, Y)


def scripted(monkeypatch, paths):
    """Fit a search whose candidates' mean losses are given, by λ = 4, 3, 2 and 1."""
    candidates = [SoftmaxClassifier(Powers(n + 1)) for n in range(len(paths))]

    def losses(candidate, rows, train, held, strengths):
        return [loss * len(held) for loss in paths[candidate.basis.degree - 1]]

    monkeypatch.setattr("softmaxlab.tuning.paths._held_out_losses", losses)
    search = TunedSoftmax(candidates, [1, 2, 3, 4], folds=2)
    return search.fit(np.arange(4.0)[:, None], [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("paths", "degree", "strength"),
    [
        ([[9, 8, 7, 6], [9, 5, 1, 3], [5, 4, 3, 2]], 2, 2),
        ([[3, 2, 2, 3], [3, 2, 2, 2]], 1, 2),  # of equals, the first one's weakest λ
        ([[3, 1, 2, 0]], 1, 3),
        ([[3, 3, 3, 3], [2, 2, 2, 3]], 2, 2),
        ([[1, 1.01, 0.5, 0.6]], 1, 2),  # a rise of 1% means nothing
        ([[1, 1.008, 1.016, 0.5]], 1, 4),  # but it is counted from the least
    ],
)
def test_the_least_loss_before_a_rise_wins(paths, degree, strength, monkeypatch):
    winner = scripted(monkeypatch, paths).best_estimator_
    assert (winner.basis, winner.penalty) == (Powers(degree), L2(strength))


def test_the_losses_are_labelled_by_candidate_and_strength(monkeypatch):
    losses = scripted(monkeypatch, [[8, 7, 6, 5]]).validation_losses_
    assert (losses.index.name, losses.columns.name) == ("candidate", "strength")
    assert losses.to_dict("index") == {0: {4: 8, 3: 7, 2: 6, 1: 5}}


def test_a_grid_reaches_into_the_candidates_and_leaves_the_given_ones_alone():
    given = [SoftmaxClassifier(), SoftmaxClassifier(Powers(2))]
    search = TunedSoftmax(given).set_params(candidates__1__basis__degree=3, folds=2)
    assert search.get_params()["candidates__1__basis"] == Powers(3)
    assert (search.folds, given[1].basis) == (2, Powers(2))
    with pytest.raises(ValueError, match="no parameter '2'"):
        search.set_params(candidates__2__scaling=None)

    rings, grid = load_dataset("rings"), {"candidates__0__basis": [None, Powers(2)]}
    found = GridSearchCV(TunedSoftmax(strengths=[0.01]), grid, cv=2)
    assert found.fit(rings.X, rings.y).best_index_ == 1


def test_a_class_that_an_inner_fit_never_saw_does_not_dilute_the_loss():
    rows, y = np.arange(9.0)[:, None], np.array([0, 0, 1, 1, 0, 1, 2, 2, 2])
    search = TunedSoftmax(strengths=[1], cv=[(np.arange(4), np.arange(4, 9))])
    S = SoftmaxClassifier(penalty=L2(1)).fit(rows[:4], y[:4]).predict_proba(rows[4:6])
    found = search.fit(rows, y).validation_losses_.at[0, 1]
    assert found == pytest.approx(log_loss(y[4:6], S))


def test_it_warns_when_only_one_class_can_be_validated():
    groups = np.arange(60) // 10
    with pytest.warns(UserWarning, match="could validate only one class"):
        TunedSoftmax(strengths=[1]).fit(groups[:, None], groups == 0, groups=groups)


def test_a_search_on_a_sample_fits_the_winner_to_everything():
    sizes = []

    def spy(X):
        sizes.append(len(X))
        return X

    y = np.r_[np.arange(396) % 2, [2] * 4]
    rows = np.random.default_rng(0).normal(size=(400, 30))
    search = TunedSoftmax([SoftmaxClassifier(spy)], [1, 1e-6], search_size=100)
    winner = search.fit(rows, y).best_estimator_
    assert max(size for size in sizes if size < 400) <= 104 and 400 in sizes
    assert winner.penalty.strength == pytest.approx(
        1 / 4, abs=0.01
    )  # noise wants λ = 1


def test_a_search_shows_one_bar_that_only_moves_forward(made):
    TunedSoftmax([SoftmaxClassifier()] * 2, [1, 0.1]).fit(X, Y)
    (bar,) = made
    assert bar.closed and len(bar.stops) >= 4
    assert bar.stops == sorted(bar.stops) and 0.5 < bar.stops[-1] <= 1


def test_the_search_takes_what_a_classifier_takes_and_answers_only_once_fitted():
    assert (
        get_tags(TunedSoftmax()).input_tags == get_tags(SoftmaxClassifier()).input_tags
    )
    with pytest.raises(NotFittedError):
        TunedSoftmax().predict(X)


def test_folds_with_nothing_to_hold_out_or_one_class_to_train_on_are_skipped():
    rows, y = np.arange(6.0)[:, None], np.arange(6) % 2
    good, empty, one_class = ([0, 1, 2], [4, 5]), ([0, 1], []), ([0, 2], [1])

    def losses(*cv):
        return TunedSoftmax(strengths=[1], cv=cv).fit(rows, y).validation_losses_

    assert losses(empty, good, one_class).equals(losses(good))
    with pytest.warns(UserWarning, match="too few groups or rows"):
        losses(empty)


def test_a_number_of_folds_as_cv_is_stratified():
    search = TunedSoftmax(strengths=[1], cv=2).fit(X, Y)
    expected = TunedSoftmax(strengths=[1], cv=StratifiedKFold(2)).fit(X, Y)
    assert search.validation_losses_.equals(expected.validation_losses_)


def test_the_default_candidate_weighs_the_classes_as_the_metric_does():
    search = TunedSoftmax(None, [1], 2, scoring="balanced_accuracy")
    search.fit(np.arange(4.0)[:, None], [0, 0, 1, 1])
    assert search.best_estimator_.class_weight == "balanced"


def test_one_wrong_candidate_or_a_missing_value_in_the_groups_is_refused():
    rows, y = np.arange(4.0)[:, None], [0, 0, 1, 1]
    with pytest.raises(ValueError, match=r"Candidate 1 .* has no method predict"):
        TunedSoftmax([SoftmaxClassifier(), Powers(2)]).fit(rows, y)
    with pytest.raises(ValueError, match="groups has a missing value"):
        TunedSoftmax().fit(rows, y, groups=["p", "q", None, "q"])


def test_two_rows_quietly_get_the_strongest_penalty():
    assert TunedSoftmax().fit([[0], [1]], [0, 1]).best_estimator_.penalty == L2(0.1)


class Unstable:
    """A classifier of one's own, whose weights blow up at a large λ."""

    strength = 0.0

    def fit(self, X, y):
        self.model = SoftmaxClassifier(penalty=L2(self.strength)).fit(X, y)
        self.coef_ = self.model.coef_ * (1e280 if self.strength > 1 else 1)

    def predict(self, X):
        return self.model.predict(X)

    def predict_proba(self, X):
        return self.model.predict_proba(X)


@pytest.mark.parametrize(
    "model", [Unstable(), SoftmaxClassifier(solver=SGD(1, steps=200))]
)
def test_a_strength_that_overflows_is_passed_over(model):
    search = TunedSoftmax([model], [100, 10, 0.01]).fit(X, Y)
    without = TunedSoftmax([model], [0.01]).fit(X, Y)
    assert np.isposinf(search.validation_losses_.loc[0, [100, 10]]).all()
    assert_allclose(search.predict_proba(X), without.predict_proba(X))
    with pytest.raises(ValueError, match="diverged"):
        TunedSoftmax([model], [100]).fit(X, Y).predict(X)


def test_a_larger_sample_overturns_a_small_ones_taste_for_the_simpler_model():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(2000, 12))
    y = rows[:, 0] + 0.8 * rows[:, 1] * rows[:, 2] > 0
    candidates = [SoftmaxClassifier(), SoftmaxClassifier(Polynomial(2))]
    search = TunedSoftmax(candidates, search_size=150).fit(rows, y)
    assert search.validation_losses_.min(axis=1).idxmin() == 0
    full = TunedSoftmax(candidates).fit(rows, y).best_estimator_
    assert search.best_estimator_.basis == full.basis == Polynomial(2)
