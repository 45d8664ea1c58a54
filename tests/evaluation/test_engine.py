"""What compare deals, runs and hands on, with the trials themselves stood in for."""

import inspect
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel
from numpy.testing import assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import StratifiedKFold

from softmaxlab import Comparison, Powers, SoftmaxClassifier, TunedSoftmax, compare
from softmaxlab.evaluation import engine
from softmaxlab.evaluation.trial import Trial
from softmaxlab.tuning import budget

X = pd.DataFrame({"x": np.arange(12.0)}, index=np.arange(12) + 100)
Y = np.arange(12) % 2
MODELS = {"a": DummyClassifier(constant=0), "b": DummyClassifier(constant=1)}


@pytest.fixture(autouse=True)
def run(monkeypatch):
    """Make compare return what it would give to Comparison, and keep its tasks."""
    run = SimpleNamespace(tasks=[], outcome=lambda model, held: {})

    def run_trials(models, table, labels, held, groups):
        run.tasks.append(SimpleNamespace(models=models, held=held, groups=groups))
        return [
            Trial({"model": m, "held": held}, **run.outcome(m, held)) for m in models
        ]

    def serial(n_jobs, return_as):
        run.workers = n_jobs
        return Parallel(1, return_as=return_as)

    def arguments(*given, **named):
        bound = inspect.signature(Comparison).bind(*given, **named)
        return SimpleNamespace(**bound.arguments)

    monkeypatch.setattr(engine, "run_trials", run_trials)
    monkeypatch.setattr(engine, "Parallel", serial)
    monkeypatch.setattr(engine, "Comparison", arguments)
    return run


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_every_models_trials_follow_the_deals_and_then_the_folds(n_jobs):
    made = compare(X, Y, MODELS, 2, n_jobs, repeats=3, random_state=4)
    _, first = next(StratifiedKFold(2, shuffle=True, random_state=4).split(X, Y))
    assert_array_equal(np.flatnonzero(made.folds == 0), first)
    held = [deal == fold for deal in (made.folds, *made.later_deals) for fold in (0, 1)]
    assert len(held) == 6
    for constant, name in enumerate("ab"):
        trials = [trial.scores for trial in made.trials[name]]
        assert_array_equal([each["held"] for each in trials], held)
        assert {each["model"].constant for each in trials} == {constant}


@pytest.mark.parametrize(
    ("n_jobs", "folds", "together"), [(1, 2, 2), (2, 7, 1), (2, 8, 2), (3, 11, 1)]
)
def test_models_share_a_task_unless_a_worker_would_get_fewer_than_four(
    n_jobs, folds, together, run
):
    compare(np.arange(24)[:, None], np.arange(24) % 2, MODELS, folds, n_jobs)
    assert {len(task.models) for task in run.tasks} == {together}
    assert run.workers == n_jobs


def test_the_widest_model_bounds_the_workers_and_a_bad_one_does_not(run, monkeypatch):
    monkeypatch.setattr(budget, "most_workers", lambda rows, width: 10 * rows // width)
    models = {"bad": SoftmaxClassifier(3), "wide": SoftmaxClassifier(Powers(40))}
    compare(X, Y, models, 2, n_jobs=8)
    assert run.workers == 3


def test_the_result_gets_the_measure_the_index_and_the_count_of_distinct_rows():
    made = compare(X // 2, Y // 2 + (X["x"] > 5), MODELS, 2, 1, scoring="log_loss")
    assert (made.scoring, made.n_distinct, made.groups) == ("log_loss", 6, None)
    assert made.index.equals(X.index)
    assert compare(X.to_numpy(), Y, MODELS, 2, 1).index is None


@pytest.mark.parametrize("kind", [tuple, np.array])
def test_the_trials_and_the_result_get_the_groups(kind, run):
    made = compare(X, Y, MODELS, 2, 1, groups=kind(list("pppqqqrrrsss")))
    assert_array_equal(made.groups, np.arange(12) // 3)
    assert_array_equal(run.tasks[0].groups, made.groups)


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ({}, None),
        ({"group_repeats": False}, np.arange(12)),
        ({"group_repeats": False, "groups": np.arange(12) // 3}, np.arange(12) // 3),
    ],
)
def test_the_default_models_keep_apart_what_the_outer_folds_do(
    options, groups, monkeypatch
):
    def defaults(values, n_classes, scoring):
        return {"m": TunedSoftmax()}, [(values.shape, n_classes, scoring)]

    monkeypatch.setattr(engine, "default_models", defaults)
    made = compare(X, Y, None, 2, 1, scoring="log_loss", **options)
    assert_array_equal(made.groups, groups)
    assert made.notes == (((12, 1), 2, "log_loss"),)


def test_it_goes_on_only_if_some_model_finishes_every_fold(run):
    run.outcome = lambda model, held: {"error": "No." * int(held[0] * model.constant)}
    with pytest.warns(UserWarning, match="'b' failed on 1 of 2 folds"):
        assert len(compare(X, Y, MODELS, 2, 1).notes) == 1
    with pytest.raises(ValueError, match=r"Every model failed.\nModel 'b'"):
        compare(X, Y, {"b": MODELS["b"]}, 2, 1)


@pytest.mark.parametrize("source", ["subject_notes", "deal_notes", "stray_notes"])
def test_each_kind_of_note_is_warned_of_and_kept(source, monkeypatch):
    monkeypatch.setattr(engine, source, lambda *_: ["Beware."])
    with pytest.warns(UserWarning, match="Beware"):
        assert compare(X, Y, MODELS, 2, 1).notes == ("Beware.",)


def test_labels_in_another_order_than_the_rows_get_a_warning():
    with pytest.warns(UserWarning, match="X and y have the same index"):
        compare(X, pd.Series(Y, X.index[::-1]), MODELS, 2, 1)


def test_models_must_come_by_name():
    with pytest.raises(ValueError, match="models must be a dict"):
        compare(X, Y, [DummyClassifier()], 2, 1)


@pytest.mark.parametrize("model", [Powers(2), SoftmaxClassifier, "linear"])
def test_a_model_that_is_no_classifier_is_named(model):
    with pytest.raises(ValueError, match=r"Model 'mine' is .* not a scikit-learn"):
        compare(X, Y, {"mine": model}, 2, 1)


def test_the_limit_on_memory_counts_the_columns_that_categories_add(monkeypatch):
    table = X.assign(colour=list("rgbw") * 3)  # three more columns, in six copies
    monkeypatch.setattr(budget, "BASIS_LIMIT", 6 * 12 * 3 * 8)
    compare(table, Y, MODELS, 2, 1)
    monkeypatch.setattr(budget, "BASIS_LIMIT", 6 * 12 * 3 * 8 - 1)
    with pytest.raises(ValueError, match="5 columns and 12 rows"):
        compare(table, Y, MODELS, 2, 1)


def test_a_set_of_groups_is_not_taken_for_a_columns_name():
    with pytest.raises(ValueError, match="one value for each of the 12 rows"):
        compare(X, Y, MODELS, 2, 1, groups={"p", "q"})
