"""A reader's own basis, penalty or solver works, or its mistake is named."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)

from softmaxlab import (
    L1,
    L2,
    SGD,
    Adam,
    Polynomial,
    Powers,
    SoftmaxClassifier,
    load_dataset,
)
from softmaxlab.solvers import FirstOrder, Solution

WINE = load_dataset("wine")
X, y = WINE.X.iloc[:, :4], WINE.y


def peer_after(*steps):
    """scikit-learn's fit to the even rows at λ = 0.01, applied to the odd ones."""
    last = LogisticRegression(C=1 / (2 * 89 * 0.01), solver="newton-cg", tol=1e-10)
    peer = make_pipeline(StandardScaler(), *steps, last)
    return peer.fit(X[::2], y[::2]).predict_proba(X[1::2])


def ours_with(basis, **settings):
    model = SoftmaxClassifier(basis, L2(0.01), **settings)
    return model.fit(X[::2], y[::2]).predict_proba(X[1::2])


@pytest.mark.parametrize(
    "transformer",
    [
        PCA(2),
        LinearDiscriminantAnalysis(),  # needs the labels
        KBinsDiscretizer(3, strategy="uniform"),  # returns a sparse matrix
        SplineTransformer().set_output(transform="pandas"),
        make_pipeline(FunctionTransformer(np.tanh), PolynomialFeatures()),
    ],
)
def test_a_transformer_is_cloned_and_fitted_on_the_training_set(transformer):
    probabilities = ours_with(transformer)
    assert not hasattr(transformer, "n_features_in_")
    assert_allclose(probabilities, peer_after(clone(transformer)), atol=1e-6)


def test_a_list_chains_bases_and_scale_basis_standardises_the_last():
    chain = [PCA(3), np.tanh, Polynomial(2)]
    steps = PCA(3), FunctionTransformer(np.tanh), PolynomialFeatures(include_bias=False)
    assert_allclose(ours_with(chain), peer_after(*steps), atol=1e-6)
    scaled = peer_after(*steps, StandardScaler())
    assert_allclose(ours_with(chain, scale_basis=True), scaled, atol=1e-6)


@pytest.mark.parametrize(
    ("basis", "names"),
    [
        ([PCA(1), Powers(2)], ["pca0", "pca0^2"]),
        (PolynomialFeatures(1), ["1", *X.columns]),
        (lambda X: X[:, :2], ["basis 1", "basis 2"]),
    ],
)
def test_borrowed_columns_have_names(basis, names):
    assert SoftmaxClassifier(basis).fit(X, y).weight_table().index.tolist() == names


def test_an_unseeded_transformer_takes_the_classifiers_seed():
    first = ours_with(RBFSampler(n_components=5))
    assert_array_equal(ours_with(RBFSampler(n_components=5)), first)
    assert not np.allclose(ours_with(RBFSampler(n_components=5), random_state=1), first)


def test_a_transformer_gets_the_rows_weights():
    counts = 1 + np.arange(len(X)) % 3
    model = SoftmaxClassifier(StandardScaler(), scaling=None).fit(X, y, counts)
    assert_allclose(model.basis_.source.mean_, np.average(X, axis=0, weights=counts))


def test_a_function_that_works_in_place_spoils_nothing():
    def squares(X):
        X **= 2
        return X

    assert_array_equal(ours_with(squares), ours_with(np.square))


@pytest.mark.parametrize(
    "function",
    [
        lambda X: (X - X.mean(0)) / (X.std(0) + 1e-9),
        lambda X: X / np.abs(X).max(),
        lambda X: X.argsort(axis=0).argsort(axis=0),
        lambda X: np.cumsum(X, axis=0),
        lambda X: np.column_stack([X, np.arange(len(X))]),
        lambda X: np.clip(X, *np.percentile(X, [1, 99], axis=0)),
        lambda X: PCA(2).fit_transform(X),
        FunctionTransformer(lambda X: X - X.min(axis=0)),
    ],
)
def test_a_basis_that_looks_at_other_examples_warns(function):
    with pytest.warns(
        UserWarning, match=r"depend on the other examples.*scale_basis=True"
    ):
        SoftmaxClassifier(function).fit(X, y)


def test_a_basis_that_is_random_warns():
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match=r"will be random.*once, outside"):
        SoftmaxClassifier(lambda X: X @ rng.normal(size=(4, 3))).fit(X, y)


def test_single_precision_is_no_dependence_on_other_examples():
    V = np.random.default_rng(0).normal(size=(4, 50))
    single = ours_with(lambda X: X.astype("float32") @ V.astype("float32"))
    assert_allclose(single, ours_with(lambda X: X @ V), atol=1e-4)


class Squares:
    """L2(0.01), with no more than a penalty must have."""

    def value(self, W):
        return 0.01 * np.sum(W**2)

    def gradient(self, W):
        return 0.02 * W


class Quartic(L2):
    def value(self, W):
        return np.sum(W**4)


@pytest.mark.parametrize("solver", [SGD(steps=30), Adam(steps=30, batch_size=None)])
def test_a_penalty_needs_only_a_value_and_a_gradient(solver):
    own = SoftmaxClassifier(penalty=Squares(), solver=solver).fit(X, y)
    built_in = SoftmaxClassifier(penalty=L2(0.01), solver=solver).fit(X, y)
    assert_allclose(own.coef_, built_in.coef_)
    assert_allclose(own.loss_history_, built_in.loss_history_)


def penalty_with(**methods):
    right = {"value": Squares().value, "gradient": Squares().gradient}
    return SimpleNamespace(**right | methods)


@pytest.mark.parametrize(
    ("penalty", "solver", "message"),
    [
        (Squares(), "newton", "Newton needs.*only its value and gradient"),
        (Quartic(), "newton", "Newton needs"),
        (Squares(), SGD(proximal=True), r"the method prox\(W, step\)"),
        (Squares, "sgd", "penalty must be"),
        (np.linalg.norm, "sgd", r"value\(W\) and gradient\(W\)"),
        (penalty_with(value=np.square), "sgd", "value.*one number"),
        (penalty_with(value=lambda W: None), "sgd", "value.*one number"),
        (penalty_with(gradient=np.sum), "sgd", "gradient.*shaped like W"),
        (penalty_with(gradient=lambda W: W.T), "sgd", "gradient.*shaped like W"),
        (
            penalty_with(value=lambda W: abs(W).sum(), gradient=lambda W: W / abs(W)),
            SGD(steps=2, start="zeros"),
            "NaN.*division by 0",
        ),
    ],
)
def test_a_penalty_that_cannot_work_is_told_why(penalty, solver, message):
    with pytest.raises(ValueError, match=message):
        SoftmaxClassifier(penalty=penalty, solver=solver).fit(X, y)


@pytest.mark.parametrize("factor", [0.01, -0.02, 0])
def test_a_gradient_that_is_not_the_penaltys_derivative_warns(factor):
    penalty = penalty_with(gradient=lambda W: factor * W)
    with pytest.warns(
        UserWarning, match=r"gradient is not the derivative.*missing factor"
    ):
        SoftmaxClassifier(penalty=penalty, solver=SGD(steps=5)).fit(X, y)


def test_a_path_says_what_it_needs_of_a_penalty():
    with pytest.raises(ValueError, match="dataclass with a field strength"):
        SoftmaxClassifier(penalty=Squares(), solver="sgd").path(X, y, [1, 0.1])


@dataclass
class Returns:
    answer: object

    def minimise(self, objective, rng, start=None):
        return self.answer


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (np.zeros((5, 3)), TypeError, "returned ndarray. It must return Solution"),
        (Solution(np.zeros((3, 5)), [], 0), ValueError, r"objective.shape, \(5, 3\)"),
        (Solution(np.full((5, 3), np.nan), [], 0), ValueError, "NaN or infinite"),
        (Solution(np.full((5, 3), np.inf), [], 0), ValueError, "NaN or infinite"),
    ],
)
def test_a_senseless_solution_is_an_error(answer, error, message):
    model = SoftmaxClassifier(solver=Returns(answer))
    with pytest.raises(error, match=message):
        model.fit(X, y)
    assert not hasattr(model, "coef_")


@dataclass
class Descent:
    method: str

    def minimise(self, objective, rng, start=None):
        W = np.zeros(objective.shape)
        for _ in range(300):
            W -= getattr(objective, self.method)(W)[1]
        return Solution(W, np.array([]), 300)


def test_value_and_gradient_counts_the_penalty():
    own = SoftmaxClassifier(penalty=L2(0.1), solver=Descent("value_and_gradient"))
    newton = SoftmaxClassifier(penalty=L2(0.1))
    assert_allclose(own.fit(X, y).coef_, newton.fit(X, y).coef_, atol=1e-6)


@pytest.mark.parametrize("penalty", [L2(0.1), L2(0.003), L1(0.01), Squares()])
def test_a_solver_that_forgets_the_penalty_is_warned(penalty):
    SoftmaxClassifier(penalty=penalty, solver=Descent("value_and_gradient")).fit(X, y)
    model = SoftmaxClassifier(penalty=penalty, solver=Descent("loss_and_gradient"))
    with pytest.warns(UserWarning, match=r"Descent.*the penalty.*value_and_gradient"):
        model.fit(X, y)
    model.set_params(penalty=None).fit(X, y)


def test_an_update_that_makes_nan_is_an_error():
    class Normalised(FirstOrder):
        def initial_state(self, W):
            return None

        def update(self, gradient, state, t):
            return gradient / abs(gradient), self.learning_rate, state

    model = SoftmaxClassifier(solver=Normalised(steps=3, start="zeros"))
    with pytest.raises(ValueError, match=r"Normalised diverged.*division by 0"):
        model.fit(X.assign(constant=1), y)
