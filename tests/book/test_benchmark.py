"""The benchmark's sampling, run and analysis, against SciPy, scikit-learn and paper."""

import gzip
import hashlib
import os

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from softmaxlab import Similarities, TunedSoftmax, load_dataset
from softmaxlab.book import benchmark, experiments
from softmaxlab.book.benchmark.analysis import record
from softmaxlab.data import Dataset
from softmaxlab.data.download import PUBLISHED
from softmaxlab.data.installed import INSTALLED
from softmaxlab.data.studies import STUDIES
from softmaxlab.evaluation.intervals import Interval, corrected_interval
from softmaxlab.evaluation.leakage import find_leak

# Accuracy in %, log-loss and seconds. The first two datasets are one source.
SCORES = {
    "hypothyroid": {"linear": (80, 0.5, 1), "AutoSoftmax": (90, 0.3, 2)},
    "sick": {"linear": (70, 0.5, 1), "AutoSoftmax": (68, 0.3, 8)},
    "zoo": {"linear": (55, 0.5, 2), "AutoSoftmax": (55, 0.31, 8)},
    "glass": {"linear": (60, 0.5, 3), "AutoSoftmax": (59, 0.29, 12)},
}
RESULTS = pd.DataFrame(
    [
        (dataset, model, accuracy / 100, loss, seconds)
        for dataset, models in SCORES.items()
        for model, (accuracy, loss, seconds) in models.items()
    ],
    columns=["dataset", "model", "accuracy", "log_loss", "seconds"],
)


def dataset(X, y, groups=None):
    return Dataset(pd.DataFrame(X), pd.Series(y), "made up", groups=groups)


def test_related_datasets_count_once():
    leads = benchmark.leads(RESULTS)["linear"]
    assert leads.to_dict() == pytest.approx({"glass": -1, "hypothyroid": 4, "zoo": 0})
    assert record(leads) == (1, 1, 1)


def test_joint_intervals_are_scipys_with_the_risk_divided_among_them():
    values = pd.DataFrame(np.random.default_rng(0).exponential(size=(20, 5)))
    for name, interval in benchmark.joint_intervals(values).items():
        expected = stats.ttest_1samp(values[name], 0).confidence_interval(0.99)
        assert interval == pytest.approx((values[name].mean(), *expected))


def test_intervals_from_folds_are_widened_to_the_joint_quantile():
    differences = np.random.default_rng(0).normal(size=(5, 4))
    alone = pd.DataFrame(map(corrected_interval, differences))
    joint = experiments.jointly(alone.rename(columns={"mean": "difference"}), folds=4)
    errors = np.sqrt((1 / 4 + 1 / 3) * differences.var(axis=1, ddof=1))
    expected = stats.t.interval(0.99, 3, differences.mean(axis=1), errors)
    assert_allclose(joint[["low", "high"]].T, expected)


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (0.1, 0.3, "more accurate"),
        (-0.3, -0.1, "less accurate"),
        (-0.4, 0.4, "level"),
        (-0.4, 1.3, "undecided"),
        (-0.6, 0.1, "undecided"),
    ],
)
def test_each_outcome_gets_the_protocols_words(low, high, words):
    assert benchmark.outcome(Interval((low + high) / 2, low, high)) == words


def test_the_tables_hold_the_values_worked_on_paper():
    # The leads are 4, 0 and −1, with variance 7; t is 4.303 for two degrees of freedom.
    row = benchmark.accuracy_table(RESULTS).loc["linear"]
    assert row.tolist() == ["1–1–1", 0, "+1.00 (−5.57 to 7.57)", "undecided"]
    row = benchmark.log_loss_table(RESULTS).loc["linear"]
    assert row.tolist() == ["3–0–0", "−0.200 (−0.225 to −0.175)", "lower"]
    row = benchmark.ablation_table(RESULTS, "AutoSoftmax").loc["linear"]
    assert list(row[:2]) == ["−1.00 (−7.57 to 5.57)", "+0.200 (0.175 to 0.225)"]
    assert row["time"] == pytest.approx(1 / 4)


def test_a_slower_machine_for_one_dataset_changes_no_ratio_of_times():
    slower = np.where(RESULTS["dataset"] == "zoo", 7, 1) * RESULTS["seconds"]
    ratios = benchmark.time_ratios(RESULTS.assign(seconds=slower))
    assert ratios.to_dict() == pytest.approx({"linear": 1 / 4, "AutoSoftmax": 1})


def test_the_figure_puts_each_gain_where_it_belongs():
    (axes,) = benchmark.gains_figure(RESULTS).axes
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([-1, 0, 4])


def test_a_sample_is_random_keeps_rows_whole_and_drops_tiny_classes():
    numbers = np.arange(1000)
    data = dataset(numbers, np.where(numbers < 9, 2, numbers % 2), pd.Series(-numbers))
    drawn = benchmark.sample(data, 400, smallest_class=10)
    assert 391 <= len(drawn.y) <= 400 and set(drawn.y) == {0, 1}
    assert drawn.X[0].mean() == pytest.approx(500, abs=40)
    assert drawn.X[0].tolist() == (-drawn.groups).tolist()
    assert (drawn.X[0] % 2).tolist() == drawn.y.tolist()


@pytest.mark.skipif(not os.environ.get("SOFTMAXLAB_DATA"), reason="needs the datasets")
def test_the_coded_categories_are_categories_and_no_other_column_is():
    counts = {"adult": 7, "analcatdata_dmft": 1, "churn": 2, "coil2000": 2}
    counts |= {"fars": 24, "profb": 3, "yeast": 0}
    found = {name: benchmark.categories(benchmark.load(name)) for name in counts}
    assert {name: len(columns) for name, columns in found.items()} == counts
    assert "education" in found["adult"] and "education-num" not in found["adult"]
    assert "thal" not in benchmark.load("heart.statlog").X.select_dtypes("number")
    assert "irish" not in benchmark.CONFIRMATION


def test_a_run_encodes_categories_unless_it_is_given_their_codes():
    codes, noise = np.arange(300) % 3, np.random.default_rng(0).normal(size=300)
    data = dataset({"town": pd.Categorical(codes), "noise": noise}, codes == 1)
    one_hot, coded = (
        benchmark.run(each, {"linear": TunedSoftmax()}, folds=2)["accuracy"].item()
        for each in (data, benchmark.with_codes(data))
    )
    assert one_hot == 1 and coded < 0.7


def test_the_scorer_is_scikit_learns_and_charges_an_unseen_class_the_floor():
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 3
    model = GaussianNB().fit(X, y)
    expected = log_loss(y, model.predict_proba(X))
    assert benchmark.log_loss_scorer(model, X, y) == pytest.approx(-expected)
    assert benchmark.log_loss_scorer(model, X[:1], [7]) == pytest.approx(np.log(0.001))


def test_a_run_keeps_duplicates_together_and_scores_a_guess_as_on_paper():
    rng = np.random.default_rng(0)
    data = dataset(rng.normal(size=(60, 2)).repeat(3, axis=0), np.arange(180) // 3 % 2)
    models = {
        "guess": DummyClassifier(),
        "memory": KNeighborsClassifier(1),
        "no probabilities": RidgeClassifier(),
    }
    table = benchmark.run(data, models, folds=2).set_index("model")
    assert_allclose(table.loc["guess", "log_loss"], np.log(2), atol=0.01)
    assert table.loc["memory", "accuracy"] < 0.7
    assert np.isnan(table.loc["no probabilities", "log_loss"])


def test_a_model_that_fails_stops_the_run():
    data = dataset(np.arange(20.0), np.arange(20) % 2)
    with pytest.raises(ValueError, match="'bad' failed"):
        benchmark.run(data, {"good": GaussianNB(), "bad": LinearRegression()}, folds=2)


def test_each_ablated_basis_lacks_its_ingredient():
    X = np.random.default_rng(0).normal(size=(40, 2))
    y, other = (X[:, 0] > 0).astype(int), (X[:, 1] > 0).astype(int)

    def features(basis, X, y):
        return basis(40, 1).fit(X, np.random.default_rng(0), y)(X)

    unweighted, unranked = benchmark.WithoutRelevance, benchmark.WithoutRanks
    assert_allclose(features(unweighted, X, y), features(unweighted, X, other))
    line = features(unranked, X[:, :1] ** 3, y)
    distances, apart = -np.log(line @ line[0])[1:], abs(X[1:, 0] ** 3 - X[0, 0] ** 3)
    assert_allclose(distances / apart, distances[0] / apart[0], rtol=1e-3)


def test_a_pmlb_file_is_found_verified_and_split(tmp_path, monkeypatch):
    content = gzip.compress(b"a\ttarget\tb\n1\t0\t2\n3\t1\t4\n")
    (tmp_path / "pmlb").mkdir()
    (tmp_path / "pmlb" / "yeast.tsv.gz").write_bytes(content)
    monkeypatch.setenv("SOFTMAXLAB_DATA", str(tmp_path))
    with pytest.raises(OSError, match=r"checksum.*datasets/yeast/yeast\.tsv\.gz"):
        benchmark.load("yeast")
    digest = hashlib.sha256(content).hexdigest()
    monkeypatch.setitem(PUBLISHED["pmlb"]["yeast"], "sha256", digest)
    data = benchmark.load("yeast")
    assert (data.X.to_numpy().tolist(), data.y.tolist()) == ([[1, 2], [3, 4]], [0, 1])


def test_the_average_is_scikit_learns_soft_vote():
    iris = load_dataset("iris")
    X, y = iris.X.to_numpy(), iris.y
    models = [TunedSoftmax(strengths=[each]) for each in (1, 1e-3)]
    vote = VotingClassifier([*zip("ab", models, strict=True)], voting="soft").fit(X, y)
    average = benchmark.Average(*models).fit(X, y)
    assert_allclose(average.predict_proba(X), vote.predict_proba(X))
    assert list(average.predict(X)) == list(vote.predict(X))


def test_splines_beside_a_kernel_add_ramps_of_no_greater_norm():
    iris = load_dataset("iris")
    X, labels = iris.X.to_numpy(), np.repeat(range(3), 50)
    both, kernel = (
        basis(20, 1, "residual").fit(X, np.random.default_rng(0), labels)
        for basis in (benchmark.BesideSplines, Similarities)
    )
    assert_allclose(both(X)[:, :20], kernel(X))
    assert np.linalg.norm(both(X + 99)[:, 20:], axis=1) == pytest.approx(1)
    assert len(both.names("abcd")) == both(X).shape[1]


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("SOFTMAXLAB_DATA"), reason="needs the datasets")
def test_the_test_for_leaks_reports_only_the_datasets_that_the_chapter_names():
    reported = set()
    for name in (*benchmark.CONFIRMATION, *benchmark.DEVELOPMENT, *STUDIES, *INSTALLED):
        data = benchmark.load(name)
        folds = np.random.default_rng(0).integers(10, size=len(data.y))
        if find_leak(data.X, pd.factorize(data.y)[0], folds):
            reported.add(name)
    assert reported == {"shuttle", "mushroom"}
