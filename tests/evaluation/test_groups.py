"""Groups stay whole, in the outer folds and the inner ones."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import GridSearchCV, GroupKFold, HalvingGridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from softmaxlab import TunedSoftmax, compare
from softmaxlab.evaluation.preparing import prepare
from softmaxlab.evaluation.splitting import split_data
from softmaxlab.tuning.folds import assign_group_folds, duplicate_row_ids

NEAREST, GUESS = {"nearest": KNeighborsClassifier(1)}, {"guess": DummyClassifier()}


def patients(n_patients=40, n_columns=3):
    """Four rows each. They tell who the patient is, but nothing of the label."""
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(n_patients), 4)
    X = rng.normal(size=(n_patients, n_columns))[who]
    return pd.DataFrame(X + 0.01 * rng.normal(size=X.shape)), who % 2, who


def whole(fold_of, groups):
    return (pd.Series(fold_of).groupby(groups).nunique() == 1).all()


def test_groups_end_the_leak():
    X, y, who = patients()
    leaky = compare(X, y, NEAREST, 5, n_jobs=1, split="random")
    honest = compare(X, y, NEAREST, 5, n_jobs=1, groups=who)
    assert whole(honest.folds, who)
    assert honest.table["accuracy"].item() < 0.7 < 0.99 < leaky.table["accuracy"].item()


def test_a_column_named_as_the_groups_is_no_feature():
    X, y, who = patients()
    by_name = compare(X.assign(patient=who), y, NEAREST, 2, 1, groups="patient")
    by_values = compare(X, y, NEAREST, 2, 1, groups=[f"P{each}" for each in who])
    pd.testing.assert_frame_equal(by_name.table, by_values.table)
    assert_array_equal(by_name.best_model.predict(X), y)


def test_groups_replace_the_keeping_together_of_duplicates():
    y = np.arange(40) % 2
    result = compare(y[:, None], y, NEAREST, 2, n_jobs=1, groups=np.arange(40) // 4)
    assert result.table["accuracy"].item() == 1


@pytest.mark.parametrize("n_groups", [60, 1500])
def test_every_split_is_whole_and_even_in_size_and_class(n_groups):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(n_groups), rng.integers(1, 9, n_groups))
    codes = rng.choice(3, n_groups, p=[0.5, 0.3, 0.2])[groups]
    splits = split_data(prepare(codes[:, None], codes, groups), 4, 3, seed=0)[0]
    assert len(splits) == 3
    for split, slack in zip(splits, [0.15, 0.35, 0.35], strict=True):
        counts = pd.crosstab(split, codes)
        assert whole(split, groups) and len(counts) == 4
        assert (counts / counts.mean() - 1).abs().max(axis=None) < slack


def test_the_seed_changes_the_split_of_groups():
    _, y, who = patients()
    first, again, other = (assign_group_folds(who, y, 4, seed) for seed in (0, 0, 1))
    assert_array_equal(first, again)
    assert len(set(zip(first, other, strict=True))) > 4


@pytest.mark.parametrize("wrap", [lambda m: m, lambda m: make_pipeline(None, m)])
def test_a_fit_that_takes_groups_gets_those_of_its_rows(wrap):
    seen = []

    class Spy(DummyClassifier):
        def fit(self, X, y, groups=None):
            seen.append(np.array_equal(X["copy"], groups))
            return super().fit(X, y)

    X, y, who = patients()
    result = compare(X.assign(copy=who), y, {"spy": wrap(Spy())}, 2, 1, groups=who)
    result.best_model.predict(X.assign(copy=who))
    result.importances(shuffles=1)
    assert seen == [True] * 5


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("search", [GridSearchCV, HalvingGridSearchCV])
def test_a_search_gets_the_groups(search, routing):
    X, y, who = patients(12)
    grid = {"strategy": ["prior"]}
    model = search(DummyClassifier(), grid, cv=GroupKFold(2))  # it fails without groups
    models = {"alone": model, "last": make_pipeline(StandardScaler(), model)}
    with config_context(enable_metadata_routing=routing):
        result = compare(X, y, models, 2, n_jobs=1, groups=who)
        assert result.notes == () and len(result.best_model.predict(X)) == len(X)


def test_metadata_routing_does_not_change_the_result():
    X, y, who = patients(30, n_columns=30)
    models = {"m": make_pipeline(StandardScaler(), TunedSoftmax(strengths=[10, 1e-4]))}
    expected = compare(X, y, models, 2, n_jobs=1, groups=who).table
    with config_context(enable_metadata_routing=True):
        found = compare(X, y, models, 2, n_jobs=1, groups=who).table
    pd.testing.assert_frame_equal(found, expected)


def test_inner_folds_that_keep_groups_whole_do_not_reward_memory():
    X, y, who = patients(30, n_columns=30)
    search = TunedSoftmax(strengths=[10, 1e-4])
    assert search.fit(X, y).best_estimator_.penalty.strength == 1e-4
    assert search.fit(X, y, groups=who).best_estimator_.penalty.strength == 10


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([7] * 8, "All the rows are in one group"),
        ([0, 1] * 4, "Each class occurs in only one group"),
        ([1, 1, 2, 2, None, 3, np.nan, 4], "missing value in 2 rows, first at row 4"),
        ([*"aabbccd", " "], "missing value in 1 row, first at row 7"),
        ({1, 2}, "one value for each of the 8 rows"),
        ([1, 2, 3], "one value for each of the 8 rows"),
        ("mas", "'mas', which X lacks.*'mass'"),
    ],
)
def test_groups_that_cannot_work_are_refused(groups, message):
    with pytest.raises(ValueError, match=message):
        compare(pd.DataFrame({"mass": range(8)}), [0, 1] * 4, GUESS, groups=groups)


def test_few_groups_mean_fewer_folds_and_no_split_counted_twice():
    X, y, who = np.arange(30.0)[:, None], np.arange(30) % 2, np.arange(30) // 10
    with pytest.warns(UserWarning):
        result = compare(X, y, GUESS, n_jobs=1, groups=who, repeats=4)
    assert len(result.scores) == 3
    few, repeated = result.notes
    assert "only 3 groups, so there are 3 folds and not 10" in few
    assert "4 repeats gave only 1 distinct split" in repeated


def test_a_class_that_lives_in_one_group_is_named():
    X, y, who = patients(9)
    with pytest.warns(UserWarning, match="occur in one group each: 'rare'"):
        compare(X, np.where(who == 8, "rare", y), GUESS, 2, n_jobs=1, groups=who)


def test_groups_in_another_order_than_the_rows_get_a_warning():
    X, y, who = patients(8)
    with pytest.warns(UserWarning, match="X and groups have the same index"):
        compare(X, y, GUESS, 2, n_jobs=1, groups=pd.Series(who)[::-1])


def test_rows_repeat_whatever_their_missing_values_and_signs_of_zero():
    assert duplicate_row_ids(np.array([[0.0], [1.0], [-0.0]])).tolist() == [0, 1, 0]
    table = pd.DataFrame({"a": [np.nan, 1, np.nan, 1], "b": [*"xxxy"]})
    assert duplicate_row_ids(table).tolist() == [0, 1, 0, 2]
