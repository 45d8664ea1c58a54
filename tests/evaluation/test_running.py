"""Every back end of joblib gives the result of a single process."""

import pandas as pd
import pytest
from joblib import parallel_config
from sklearn import config_context, get_config
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier

from softmaxlab import AutoSoftmax, SoftmaxClassifier, compare, load_dataset
from softmaxlab.evaluation.pipeline import with_encoder
from softmaxlab.evaluation.running import count_workers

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
