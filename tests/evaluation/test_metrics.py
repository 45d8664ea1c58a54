"""The metrics, against scikit-learn's, also where a fold lacks a class."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from softmaxlab import compare
from softmaxlab.evaluation.metrics import (
    pooled_balanced_accuracy,
    score_predictions,
)

GROUPS = np.arange(200) // 10
RARE = GROUPS < 2  # so at least eight of ten folds lack the class
X = (np.random.default_rng(0).normal(size=200) + 2 * RARE)[:, None]


def test_the_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    codes, S = rng.choice([0, 1, 3], 50), rng.dirichlet(np.ones(4), 50)
    S[0], guesses = np.eye(4)[2], rng.choice([0, 1, 3], 50)  # sure, and wrong
    assert score_predictions(codes, guesses == codes, S) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(codes, guesses),
            "balanced_accuracy": metrics.balanced_accuracy_score(codes, guesses),
            "log_loss": metrics.log_loss(codes, S, labels=range(4)),
        }
    )


def test_a_certain_and_right_answer_has_scikit_learns_tiny_loss():
    codes, S = np.arange(2), np.eye(2, dtype=np.float32)
    found = score_predictions(codes, np.ones(2, bool), S)["log_loss"]
    assert found == pytest.approx(metrics.log_loss(codes, S)) and found > 0


@pytest.mark.parametrize("sizes", [[15, 15], [49, 50, 49], [30, 10]])
@pytest.mark.parametrize("scoring", ["accuracy", "balanced_accuracy", "log_loss"])
def test_the_baseline_is_the_score_of_the_best_constant_guess(sizes, scoring):
    y = np.repeat(range(len(sizes)), sizes)
    guess = DummyClassifier().fit(X[: len(y)], y)
    scorer = metrics.get_scorer(scoring.replace("log", "neg_log"))
    result = compare(X[: len(y)], y, {"m": guess}, n_jobs=1, scoring=scoring)
    expected = abs(scorer(guess, X[: len(y)], y))
    assert result.table.at["m", "baseline"] == pytest.approx(expected, abs=1e-3)
    assert not result.beats_guessing


def test_balanced_accuracy_counts_every_class_though_folds_lack_one():
    models = {"guess": DummyClassifier(), "nearest": KNeighborsClassifier(3)}
    result = compare(X, RARE, models, 10, 1, groups=GROUPS, scoring="balanced_accuracy")
    expected = metrics.balanced_accuracy_score(RARE, result.predictions("nearest"))
    assert result.table["balanced_accuracy"].tolist() == pytest.approx([0.5, expected])
    assert result.table["baseline"].tolist() == [0.5, 0.5]
    assert result.difference("nearest", "guess").mean == pytest.approx(expected - 0.5)
    assert result.scores["balanced_accuracy"].between(0, 1).all()
    # Without its only column, the model is as good as a guess.
    lost = result.importances("nearest", shuffles=50).at["x1", "importance"]
    assert lost == pytest.approx(expected - 0.5, abs=0.04)


def test_the_pooled_scores_spread_gives_the_true_standard_error():
    rng, fold_of = np.random.default_rng(0), np.arange(200) // 20
    codes = 1 * ((fold_of < 4) & (np.arange(200) % 4 == 0))
    draws = np.array(
        [
            pooled_balanced_accuracy(codes, right, fold_of, for_intervals=True)
            for right in rng.random((500, 200)) < 0.7
        ]
    )
    estimated = np.sqrt(draws.var(axis=1, ddof=1).mean() / 10)
    assert estimated == pytest.approx(draws.mean(axis=1).std(), rel=0.15)


def test_a_coin_does_not_beat_guessing_when_each_fold_is_one_class():
    coin = {"coin": DummyClassifier(strategy="uniform")}
    result = compare(X, GROUPS % 2, coin, 20, 1, groups=GROUPS)
    assert result.table.at["coin", "baseline"] == 0.5 and not result.beats_guessing


def test_a_fold_that_trains_on_one_class_invents_no_log_loss():
    with pytest.warns(UserWarning, match="inflate every log-loss"):
        result = compare(X, GROUPS == 0, {"svm": SVC()}, 2, 1, groups=GROUPS)
    assert pd.isna(result.table.at["svm", "log_loss"])
