"""A fit is counted before it starts, predicts in blocks, and shows its progress."""

import subprocess
import sys
import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import RBFSampler
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from softmaxlab import (
    L1,
    SGD,
    Adam,
    HiddenLayer,
    Polynomial,
    RadialBasis,
    SoftmaxClassifier,
    Splines,
)
from softmaxlab._support import bars
from softmaxlab.fitting import features, problem
from softmaxlab.loss import hessian_product
from softmaxlab.softmax import softmax
from softmaxlab.solvers import Objective
from softmaxlab.solvers.newton import curvature

UNDER_A_CAP = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (6 * 10**9, 6 * 10**9))
import numpy as np
from softmaxlab import Polynomial, SoftmaxClassifier

rng = np.random.default_rng(0)
for n_rows, n_columns, n_classes, basis in [
    (60_000, 2, 20_000, None),
    (100_000, 2, 1_000, None),
    (47_000, 100, 3, Polynomial(2)),
]:
    X, y = rng.normal(size=(n_rows, n_columns)), np.arange(n_rows) % n_classes
    try:
        SoftmaxClassifier(basis).fit(X, y)
    except ValueError as refusal:
        print(refusal)
model = SoftmaxClassifier().fit(rng.normal(size=(600, 2)), np.arange(600) % 300)
X = rng.normal(size=(2_000_000, 2))
try:
    model.predict_proba(X)
except ValueError as refusal:
    print(refusal)
"""


def dataset(n_rows, n_columns, n_classes):
    rng, y = np.random.default_rng(0), np.arange(n_rows) % n_classes
    centres = rng.normal(size=(n_classes, n_columns)) / n_columns**0.5
    return rng.normal(size=(n_rows, n_columns)) + centres[y], y


def peak_bytes(task):
    tracemalloc.start()
    try:
        task()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_under_a_cap_of_6_gb_each_case_is_refused_with_its_remedy(monkeypatch):
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(pool, "1")  # each thread reserves addresses of its own
    lines = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True)
    identifier, classes, wide, probabilities = lines.splitlines()
    assert "20,000 classes" in identifier and "y is an identifier" in identifier
    assert "1,000 classes" in classes and "Merge rare classes" in classes
    assert "5,150 features" in wide and "Use a smaller basis" in wide
    assert "2,000,000 × 300" in probabilities and "fewer rows" in probabilities


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ((6000, 2, 100), {}),
        ((6000, 2, 100), {"penalty": L1(1e-3)}),
        ((6000, 2, 100), {"penalty": None}),
        ((6000, 2, 100), {"solver": SGD(steps=2, batch_size=None)}),
        ((100, 2, 50), {"solver": SGD(steps=2, batch_size=20_000)}),
        ((100, 2000, 100), {"solver": Adam(steps=2)}),
        ((20_000, 100, 2), {"penalty": None, "scaling": None}),
        ((20_000, 100, 2), {"penalty": L1(1e-2), "class_weight": {0: 2}}),
        ((4000, 30, 3), {"basis": Polynomial(2), "scale_basis": True}),
        ((4000, 30, 3), {"basis": Polynomial(2), "solver": SGD(steps=2)}),
        ((8000, 50, 2), {"basis": [Splines(), RadialBasis(20)]}),
        ((100, 8000, 3), {}),
    ],
)
def test_a_fit_counts_what_it_will_really_hold(shape, settings, monkeypatch):
    X, y = dataset(*shape)
    model = SoftmaxClassifier(**settings)
    if model.solver == "newton":
        model.set_params(solver__max_steps=3)
    with warnings.catch_warnings(action="ignore"):  # so few steps do not converge
        held = X.nbytes + peak_bytes(lambda: model.fit(X, y))
    blocks_of_rows = 6 * 10**6  # these do not grow with the dataset
    for module in (features, problem):
        monkeypatch.setattr(module, "FIT_LIMIT", held - blocks_of_rows)
    with pytest.raises(ValueError, match="GB of memory"):
        model.fit(X, y)


@pytest.mark.parametrize(
    ("basis", "message"),
    [
        (RadialBasis(20_000), "make 20,000 features.*number of knots, centres"),
        (RadialBasis(12_000), "given 30 features.*5.7 GB.*centres"),
        (HiddenLayer(10**6), "make 1,000,000 features.*units"),
        (PolynomialFeatures(4), "46,376 features for 20,000 examples"),
        ([Splines(), Polynomial(2)], "29,160 features for 20,000 examples"),
        (make_pipeline(PCA(2), RBFSampler(n_components=15_000)), "15,000 features for"),
    ],
)
def test_an_oversized_basis_of_any_kind_is_refused_before_it_is_built(basis, message):
    X, y = dataset(20_000, 30, 2)

    def refused():
        with pytest.raises(ValueError, match=message):
            SoftmaxClassifier(basis).fit(X, y)

    assert peak_bytes(refused) < 10**8


@pytest.mark.parametrize(
    ("basis", "message"),
    [
        (PolynomialFeatures(3), "20,858,342,501 features"),
        (
            make_pipeline(StandardScaler(), PolynomialFeatures(3), PCA(2)),
            "Pipeline(.|\n)*given 5,000 features",
        ),
        (Polynomial(10**9), "over 10¹⁸ features"),
        ([HiddenLayer(1000), Polynomial(3)], "Polynomial.*167,668,500 features"),
        ([HiddenLayer(1000), PolynomialFeatures(3)], "167,668,501 features"),
        ([HiddenLayer(9), HiddenLayer(10**7)], "n_units=10000000.*GB.*or units"),
        ([HiddenLayer(500), Polynomial(2), Splines(49)], "Splines.*would make"),
    ],
)
def test_a_wide_basis_is_refused_before_any_layer_is_trained(
    basis, message, monkeypatch
):
    monkeypatch.delattr(HiddenLayer, "train")
    with pytest.raises(ValueError, match=message):
        SoftmaxClassifier(basis).fit(*dataset(50, 5000, 2))


def test_a_transformer_that_runs_out_of_memory_is_named_with_a_remedy():
    with pytest.raises(ValueError, match=r"RBFSampler.*out of memory.*fewer examples"):
        SoftmaxClassifier(RBFSampler(n_components=10**17)).fit(*dataset(50, 2, 2))


@pytest.mark.parametrize("n_pieces", [10**9, 10**30])
@pytest.mark.parametrize("weights", [None, [1, 9, 1, 1e-9]])
def test_with_more_pieces_than_examples_every_value_is_a_knot(n_pieces, weights):
    X = np.array([[5.0], [1.0], [2.0], [1.5]])
    model = SoftmaxClassifier(Splines(n_pieces)).fit(X, [0, 1, 0, 1], weights)
    assert_allclose(model.features(X), [[1, 1, 1], [0, 0, 0], [1, 1, 0], [1, 0, 0]])


def test_a_sparse_matrix_is_made_dense_only_within_the_limit():
    with pytest.raises(ValueError, match=r"20,000 × 50,000.*max_features"):
        SoftmaxClassifier().fit(sparse.eye(20_000, 50_000), np.arange(20_000) % 2)


def test_prediction_holds_one_block_of_rows_at_a_time():
    X, y = dataset(40_000, 5, 100)
    model = SoftmaxClassifier(Polynomial(3), solver=SGD(steps=1)).fit(X[:200], y[:200])
    whole = Polynomial(3)((X - X[:200].mean(axis=0)) / X[:200].std(axis=0))
    scores = whole @ model.coef_.T + model.intercept_
    assert_array_equal(model.predict(X), scores.argmax(axis=1))
    assert peak_bytes(lambda: model.predict(X)) < scores.nbytes / 4


def test_the_hessian_of_a_large_working_set_is_exact_and_holds_few_copies_of_x():
    rng, (X, y) = np.random.default_rng(0), dataset(3000, 90, 12)
    W, chosen = rng.normal(size=(90, 12)) / 10, rng.random((12, 90)) < 0.8
    objective, S = Objective(X, np.eye(12)[y]), softmax(X @ W)
    V = rng.normal(size=chosen.shape) * chosen
    found = []
    peak = peak_bytes(
        lambda: found.append(curvature.loss_hessian(objective, S, chosen))
    )
    expected = hessian_product(S, X, V.T).T[chosen]
    assert_allclose(found[0] @ V[chosen], expected, atol=1e-12)
    assert peak < found[0].nbytes + 4 * X.nbytes


def test_l1_with_many_classes_never_goes_through_their_pairs(monkeypatch):
    """The K²/2 small products would cost far more to start than to do."""
    monkeypatch.setattr(curvature, "combinations", None)
    model = SoftmaxClassifier(penalty="l1").fit(*dataset(2000, 5, 50))
    assert model.residual_ <= 1e-10


@pytest.mark.parametrize("solver", ["newton", SGD(steps=20)])
def test_only_a_long_fit_shows_a_bar(solver, monkeypatch, capsys):
    def bar(**settings):
        return tqdm(**settings, disable=False, mininterval=0)

    tqdm, model = bars.tqdm, SoftmaxClassifier(solver=solver)
    monkeypatch.setattr(bars, "tqdm", bar)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(bars, "_QUIET_SECONDS", 1000)
    model.fit(*dataset(100, 2, 3))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(bars, "_QUIET_SECONDS", 0)
    model.fit(*dataset(100, 2, 3))
    lines = capsys.readouterr().err.split("\r")
    shares = [int(line[8:12]) for line in lines if line.startswith("Fitting:")]
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 100
