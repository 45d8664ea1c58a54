"""The suite study's halves, run and analysis, against SciPy, scikit-learn and paper."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from softmaxlab.book.released.unchosen import analysis, summaries
from softmaxlab.book.released.unchosen.figures import gains_figure, when_figure
from softmaxlab.book.released.unchosen.halves import SAME_SOURCE, halves, suite_halves
from softmaxlab.book.released.unchosen.running import cross_validate, shape_of
from softmaxlab.data import SUITE, Dataset

# Each model's accuracy on two folds. The first two tables are one source.
BY_FOLD = {
    "hypothyroid": {"linear": (80, 80), "automatic": (89, 91), "forest": (90, 90)},
    "sick": {"linear": (70, 70), "automatic": (68, 68), "forest": (74, 74)},
    "zoo": {"linear": (50, 60), "automatic": (60, 50), "forest": (40, 40)},
    "glass": {"linear": (60, 60), "automatic": (59, 59), "forest": (60, 60)},
}
RESULTS = pd.DataFrame(
    {
        "table": table,
        "model": model,
        "accuracy": np.mean(folds) / 100,
        "by_fold": " ".join(str(each / 100) for each in folds),
        "brier": 0.5,
        "seconds": 1.0,
    }
    for table, models in BY_FOLD.items()
    for model, folds in models.items()
)
GAINS = analysis.gains_over(RESULTS)["automatic"]


def skewed(count, seed=0):
    return pd.Series(np.random.default_rng(seed).exponential(3, count) - 1)


def table(X, y, groups=None):
    return Dataset(pd.DataFrame(X), pd.Series(y), "made up", "", (), groups=groups)


def test_the_halves_are_dealt_in_turn_and_keep_each_source_whole():
    assert halves({"a": 5, "b": 9, "c": 5, "d": 1}) == {
        "b": "development",
        "a": "untouched",
        "c": "development",
        "d": "untouched",
    }
    half_of = suite_halves()
    assert set(half_of) == set(SUITE)
    assert list(half_of.values()).count("untouched") == len(SUITE) / 2
    assert all(half_of[one] == half_of[other] for one, other in SAME_SOURCE.items())


def test_related_tables_count_once():
    assert list(GAINS) == pytest.approx([10, -2, 0, -1])
    assert analysis.record(GAINS) == (1, 1, 1)
    assert analysis.over_sources(GAINS).mean == pytest.approx((4 + 0 - 1) / 3)


def test_a_tables_interval_is_the_corrected_one_worked_on_paper():
    # Gains of 9 and 11 have variance 2, which two folds multiply by 1/2 + 1.
    margin = 12.7062 * np.sqrt(3)
    found = analysis.paired(RESULTS, "automatic").loc["hypothyroid"]
    assert list(found) == pytest.approx([10, 10 - margin, 10 + margin], rel=1e-5)


def test_a_table_on_which_a_model_did_not_run_is_not_a_tie():
    fewer = RESULTS.query("table != 'glass' or model != 'forest'")
    assert analysis.record(analysis.gains_over(fewer)["forest"]) == (1, 0, 1)
    assert "glass" not in analysis.paired(fewer, "forest").index
    assert set(summaries.standings_table(fewer).index) == {"linear", "automatic"}


@pytest.mark.parametrize("statistic", [np.mean, np.median])
def test_the_interval_over_sources_is_scipys_bootstrap(statistic):
    gains = skewed(200)
    theirs = stats.bootstrap([gains], statistic, method="percentile", random_state=1)
    found = analysis.over_sources(gains, statistic)
    assert found.mean == pytest.approx(statistic(gains))
    assert found[1:] == pytest.approx(tuple(theirs.confidence_interval), abs=0.03)


def test_an_interval_does_not_depend_on_the_order_of_the_tables():
    gains = skewed(30)
    assert analysis.over_sources(gains[::-1]) == analysis.over_sources(gains)


def test_the_ends_of_the_share_won_solve_wilsons_equation():
    share, low, high = analysis.share_won(pd.Series([2.0] * 7 + [0.0] * 2 + [-1.0]))
    assert low < share == 0.7 < high
    for end in low, high:
        assert abs(0.7 - end) == pytest.approx(1.959964 * np.sqrt(end * (1 - end) / 10))


def test_ranks_are_shared_in_a_tie_and_averaged_over_sources():
    ranks = analysis.mean_ranks(analysis.by_table(RESULTS))
    assert dict(3 * ranks) == pytest.approx(
        {"linear": 3 + 1.5 + 1.5, "automatic": 2 + 1.5 + 3, "forest": 1 + 3 + 1.5}
    )


def test_the_rank_correlation_is_scipys_even_with_ties():
    x = skewed(40).round()
    gains = x + skewed(40, seed=1)

    def spearman(a, b):
        return stats.spearmanr(a, b).statistic

    theirs = stats.bootstrap(
        [x, gains],
        spearman,
        n_resamples=1000,
        paired=True,
        method="percentile",
        random_state=1,
    )
    found = analysis.rank_correlation(x, gains)
    assert found.mean == pytest.approx(spearman(x, gains))
    assert found[1:] == pytest.approx(tuple(theirs.confidence_interval), abs=0.04)


def test_the_printed_tables_hold_the_right_figures_for_each_part():
    row = summaries.gains_table(RESULTS).loc["automatic"]
    assert [text.split()[0] for text in row] == ["1–1–1", "33", "+1.0", "+0.0"]
    parts = {"two": ["zoo", "glass"], "none": ["letter"]}
    leads = summaries.leads_table(RESULTS, "automatic", ["forest"], parts)
    assert leads["mean lead"].to_dict() == {("two", "forest"): "+7.0 (−1.0 to 15.0)"}


def test_the_figures_put_each_gain_at_its_own_table():
    (axes,) = gains_figure(RESULTS).axes
    names = [label.get_text() for label in axes.get_yticklabels()]
    drawn = {
        line.get_label(): {names[int(y)]: round(x) for x, y in line.get_xydata()}
        for line in axes.lines[:-1]
    }
    assert drawn == {
        "untouched half": {"hypothyroid": 10, "sick": -2},
        "development half": {"zoo": 0, "glass": -1},
        "random forest": {"hypothyroid": 10, "sick": 4, "zoo": -15, "glass": 0},
    }
    rows = pd.DataFrame({"rows": {"glass": 1, "zoo": 2, "sick": 3, "hypothyroid": 4}})
    (axes,) = when_figure(rows, GAINS).axes
    points = np.vstack([line.get_xydata() for line in axes.lines[:-1]])
    assert dict(points.round()) == {1: -1, 2: 0, 3: -2, 4: 10}


def test_a_run_measures_what_scikit_learn_measures():
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    X = rng.normal(size=(90, 2)) + y[:, None]
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    S = cross_val_predict(GaussianNB(), X, y, cv=folds, method="predict_proba")
    right = [np.mean(S[held].argmax(1) == y[held]) for _, held in folds.split(X, y)]

    found = cross_validate(table(X, y), {"Bayes": GaussianNB()}, 3).iloc[0]
    assert found["accuracy"] == pytest.approx(np.mean(right))
    assert found["brier"] == pytest.approx(brier_score_loss(y, S))
    assert [*map(float, found["by_fold"].split())] == pytest.approx(right, abs=1e-5)


class Stranger(ClassifierMixin, BaseEstimator):
    """Refuses to judge a speaker, in the first column, whom it was trained on."""

    def __init__(self, folds=None):
        self.folds = folds

    def fit(self, X, y, groups=None):
        if self.folds:
            assert len(set(zip(groups, X[:, 0], strict=True))) == len(set(X[:, 0]))
        self.classes_, self.heard_ = np.unique(y), set(X[:, 0])
        return self

    def predict(self, X):
        assert not self.heard_ & set(X[:, 0])
        return np.zeros(len(X), dtype=int)


def test_a_speaker_stays_whole_in_the_outer_and_the_inner_folds():
    speakers = np.arange(12).repeat(6)
    X = np.column_stack([speakers, np.arange(72)])
    models = {
        "own folds": Stranger(folds=3),
        "grid": GridSearchCV(Stranger(), {"folds": [None]}, error_score="raise"),
    }
    found = cross_validate(table(X, X[:, 1] % 2, pd.Series(speakers)), models, 3)
    assert list(found["accuracy"]) == [0.5, 0.5]


def test_a_class_that_training_never_saw_counts_against_the_model():
    data = table(np.arange(5.0), ["a", "b", "b", "b", "b"])
    found = cross_validate(data, {"commonest": DummyClassifier()}, 2).iloc[0]
    # One fold holds a, b, b, and meets (0, 1); the other b, b, and meets (1/3, 2/3).
    assert found["accuracy"] == pytest.approx((2 / 3 + 1) / 2)
    assert found["brier"] == pytest.approx((2 / 3 + 2 / 9) / 2)


def test_a_shape_counts_a_column_for_each_category():
    X = {"size": np.arange(30.0), "colour": ["red", "green", "blue"] * 10}
    assert shape_of(table(X, ["a", "b"] * 15)) == {
        "rows": 30,
        "features": 2,
        "numeric": 1,
        "columns": 4,
        "classes": 2,
    }
