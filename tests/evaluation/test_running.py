"""Every back end of joblib gives the result of a single process."""

import warnings

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn import config_context, get_config
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier

from softmaxlab import L2, SGD, AutoSoftmax, SoftmaxClassifier, compare, load_dataset
from softmaxlab._support.wording import Note
from softmaxlab.evaluation.pipeline import with_encoder
from softmaxlab.evaluation.running import count_workers, model_notes
from softmaxlab.evaluation.trial import Trial

WINE = load_dataset("wine")
MODELS = {"unseeded": RandomForestClassifier(3), "linear": SoftmaxClassifier()}


def assert_equals_serial(n_jobs, models=MODELS):
    serial, parallel = (compare(WINE.X, WINE.y, models, 2, n) for n in (1, n_jobs))
    pd.testing.assert_frame_equal(serial.scores, parallel.scores, check_exact=True)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*use of fork.. may lead:DeprecationWarning")
@pytest.mark.parametrize("backend", ["threading", "multiprocessing"])
def test_other_back_ends_equal_serial(backend):
    with parallel_config(backend):
        assert_equals_serial(2)


@pytest.mark.slow
def test_processes_equal_serial_and_get_scikit_learns_configuration():
    class NeedsRouting(DummyClassifier):
        def fit(self, X, y):
            assert get_config()["enable_metadata_routing"]
            return super().fit(X, y)

    with config_context(enable_metadata_routing=True):
        assert_equals_serial(2, MODELS | {"routed": NeedsRouting()})


@pytest.mark.slow
def test_a_local_dask_cluster_equals_serial():
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, **loopback
        ) as cluster,
        distributed.Client(cluster) as client,
        distributed.get_task_stream(client) as stream,
        parallel_config("dask"),
    ):
        assert_equals_serial(-1)
    assert stream.data


def test_fewer_processes_are_used_for_a_model_that_needs_gigabytes():
    def workers(model):
        return count_workers(8, {"m": with_encoder(model, 0)}, 200_000, 5)

    # 200,000 examples take 8 MB with 5 features, and 1.6 GB with 1,000 centres.
    assert workers(SoftmaxClassifier()) == 8
    assert workers(AutoSoftmax(max_centres=1000)) == 1


def test_an_outlier_is_named_once_by_its_row_in_the_whole_table():
    x = np.random.default_rng(0).normal(size=200)
    X = pd.DataFrame({"x": x}).mask(lambda table: table == x[150], 1e12)
    models = {"first": SoftmaxClassifier(), "second": SoftmaxClassifier()}
    with pytest.warns(UserWarning):
        (note,) = compare(X, x > 0, models, 3, n_jobs=1).notes
    assert "'x'" in note and "row 150" in note


def test_a_models_first_three_warnings_are_passed_on_once_each():
    class Chatty(DummyClassifier):
        def fit(self, X, y):
            for word in "aabcd":
                warnings.warn(word, stacklevel=1)
            return super().fit(X, y)

    with pytest.warns(UserWarning):
        result = compare(WINE.X, WINE.y, {"<b>": Chatty()}, 2, n_jobs=1)
    assert result.notes == tuple(f"Model '<b>' warned: {word}" for word in "abc")
    assert repr(result).splitlines() == [result.verdict, *result.notes]
    assert "<b>" not in result._repr_html_()


def test_a_failure_is_reported_by_its_first_error():
    trials = {"m": [Trial(), Trial(error="First."), Trial(error="Second.")]}
    assert [*model_notes(trials, WINE.X)] == [
        "Model 'm' failed on 2 of 3 folds. First."
    ]


def test_a_warning_that_models_share_is_given_once_with_its_advice_apart():
    trials = {n: [Trial(warnings=(Note("If so.", f"Try {n}."),))] for n in "ab"}
    (note,) = model_notes(trials, WINE.X)
    assert (note.finding, note.advice) == (
        "Models 'a' and 'b' warned: If so.",
        "Try a.",
    )


def test_outliers_are_looked_for_only_if_a_model_warned_of_them():
    table = pd.DataFrame({"x": np.r_[np.arange(199.0), 1e12], "word": "a"})
    assert [*model_notes({"m": [Trial()]}, table)] == []
    (note,) = model_notes({"m": [Trial(), Trial(met_outliers=True)]}, table)
    assert "'x' holds 1e+12 at row 199" in note


class Exploding:
    def fit(self, X, y):
        self.coef_, self.label = np.full((3, 13), 5e284), y[0]

    def predict(self, X):
        return np.repeat(self.label, len(X))


@pytest.mark.parametrize(
    "model", [Exploding(), SoftmaxClassifier(None, L2(1.1), SGD(1, steps=300))]
)
def test_a_diverged_fit_is_called_diverged_and_has_no_score(model):
    with pytest.warns(UserWarning, match="'m' failed on 2 of 2 folds.*diverged"):
        result = compare(WINE.X, WINE.y, {"m": model, "ok": DummyClassifier()}, 2, 1)
    assert np.isnan(result.table.at["m", "accuracy"])
    assert "diverged" in result.table.at["m", "error"]
