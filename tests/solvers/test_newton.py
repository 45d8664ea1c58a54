"""Newton's method against scikit-learn, and against the optimality conditions."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from softmaxlab import (
    L1,
    L2,
    Newton,
    Polynomial,
    Powers,
    SoftmaxClassifier,
    load_dataset,
)
from softmaxlab.solvers.newton.proximal import sparsest_shift


def installed(name):
    data = load_dataset(name)
    return scale(data.X), np.unique(data.y, return_inverse=True)[1]


def awkward(kind):
    rng = np.random.default_rng(0)
    y = np.arange(120) % 4
    X = rng.normal(size=(120, 4)) + np.eye(4)[y]
    return {
        "plain": (X, y),
        "separable": (X + 20 * np.eye(4)[y], y),
        "collinear": (np.column_stack([X, X[:, 0], X[:, 1] - X[:, 2]]), y),
        "constant": (np.column_stack([X, np.full(120, 0.1), np.zeros(120)]), y),
        "units": (X * [1e-3, 1, 1e3, 1e6], y),
        "far away": (X + np.array([0, 0, 1e3, 1e6]), y),
        "two classes": (X, y % 2),
        "class of one": (X, np.r_[4, y[1:]]),
        "wide": (rng.normal(size=(20, 60)), y[:20]),
        "very wide": (rng.normal(size=(30, 1600)), y[:30]),
    }[kind]


def optimality_error(model, X, y):
    """The optimality conditions, per standard deviation of each column."""
    errors = softmax(X @ model.coef_.T + model.intercept_, axis=1)
    errors[np.arange(len(y)), y] -= 1
    gradient, W = errors.T @ (X - X.mean(axis=0)) / len(y), model.coef_
    if isinstance(model.penalty, L2):
        gradient += 2 * model.penalty.strength * W
    elif isinstance(model.penalty, L1):
        strength = model.penalty.strength
        at_zero = np.maximum(np.abs(gradient) - strength, 0)
        gradient = np.where(W == 0, at_zero, gradient + strength * np.sign(W))
    spread = np.where(X.std(axis=0) > 1e-12, X.std(axis=0), 1)
    return max(np.abs(gradient / spread).max(), np.abs(errors.mean(axis=0)).max())


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits"])
@pytest.mark.parametrize("strength", [1e-2, 1e-4])
def test_l2_probabilities_agree_with_scikit_learn(name, strength):
    X, y = installed(name)
    C = 1 / (len(y) * strength * (2 if y.max() > 1 else 1))
    peer = LogisticRegression(C=C, solver="newton-cg", tol=1e-10).fit(X, y)
    model = SoftmaxClassifier(penalty=L2(strength), scaling=None).fit(X, y)
    assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-4)
    assert model.residual_ <= Newton().tolerance
    assert model.n_iter_ < 25


@pytest.mark.parametrize("name", ["wine", "breast-cancer"])
def test_l1_has_the_weights_and_the_zeros_of_saga(name):
    X, y = installed(name)
    peer = LogisticRegression(
        C=1 / (len(y) * 0.03), l1_ratio=1, solver="saga", tol=1e-9, max_iter=10**5
    ).fit(X, y)
    W = SoftmaxClassifier(penalty=L1(0.03), scaling=None).fit(X, y).coef_
    W = W[-len(peer.coef_) :]  # of two classes, the first takes the zeros
    assert_allclose(W, peer.coef_, atol=1e-4)
    assert np.array_equal(W == 0, peer.coef_ == 0)


@pytest.mark.parametrize("penalty", [L2(1e-7), L2(1e-2), L1(1e-6), L1(1e-2), L1(10)])
@pytest.mark.parametrize(
    "kind",
    [
        *("plain", "separable", "collinear", "constant", "units", "far away"),
        *("two classes", "class of one", "wide", "very wide"),
    ],
)
def test_awkward_datasets_reach_the_optimum(kind, penalty):
    X, y = awkward(kind)
    model = SoftmaxClassifier(penalty=penalty, scaling=None).fit(X, y)
    assert optimality_error(model, X, y) < min(1e-6, penalty.strength / 10)
    assert abs(model.intercept_.sum()) < 1e-6
    assert (np.diff(model.loss_history_) <= 1e-12).all()


@pytest.mark.parametrize("kind", ["collinear", "constant", "units", "far away"])
def test_without_a_penalty_redundant_columns_and_units_change_nothing(kind):
    model = SoftmaxClassifier(penalty=None, scaling=None)
    X, y = awkward("plain")
    expected = LogisticRegression(C=1e12, tol=1e-10).fit(X, y).predict_proba(X)
    X, y = awkward(kind)
    assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-5)


@pytest.mark.parametrize(
    "dataset",
    [awkward("separable"), awkward("wide"), awkward("very wide"), installed("iris")],
)
def test_separable_classes_stop_at_the_tolerance_and_say_so(dataset):
    with pytest.warns(ConvergenceWarning, match="separable.*no finite optimum"):
        model = SoftmaxClassifier(penalty=None).fit(*dataset)
    assert model.residual_ <= Newton().tolerance
    assert model.score(*dataset) > 0.98


def test_without_a_penalty_nearly_collinear_powers_reach_the_optimum():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 2, 500)
    y = rng.random(500) < 0.5 + 0.4 * np.sin(20 * x)
    stable = np.polynomial.legendre.legvander(2 * x - 3, 7)[:, 1:]  # the same functions
    peer = LogisticRegression(C=1e12, solver="newton-cg", tol=1e-10).fit(stable, y)
    model = SoftmaxClassifier(Powers(7), None, scaling=None).fit(x[:, None], y)
    assert_allclose(
        model.predict_proba(x[:, None]), peer.predict_proba(stable), atol=1e-5
    )


def test_too_few_steps_are_reported():
    with pytest.warns(ConvergenceWarning, match="after 2 steps.*max_steps"):
        model = SoftmaxClassifier(solver=Newton(max_steps=2)).fit(*installed("wine"))
    assert model.residual_ > Newton().tolerance


@pytest.mark.parametrize("penalty", [L1(1e-2), L2(1e-2)])
def test_a_penalised_bias_is_the_weight_of_a_column_of_ones(penalty):
    X, y = awkward("class of one")
    model = SoftmaxClassifier(penalty=penalty, scaling=None, penalize_bias=True)
    model.fit(X + 2, y)
    errors = model.predict_proba(X + 2) - np.eye(5)[y]
    gradient = penalty.residual(model.intercept_, errors.mean(axis=0))
    assert np.abs(gradient).max() < 1e-7 < np.abs(errors.mean(axis=0)).max()


def test_with_even_k_every_feature_has_a_zero_and_no_shift_is_cheaper():
    W = SoftmaxClassifier(penalty=L1(1e-5)).fit(*awkward("plain")).coef_.T
    assert (W == 0).any(axis=1).all()
    for shift in np.linspace(-2, 2, 41):
        assert (np.abs(W + shift).sum(axis=1) >= np.abs(W).sum(axis=1) - 1e-12).all()
        assert_allclose(sparsest_shift(W + shift), W, atol=1e-12)


@pytest.mark.parametrize("penalty", [L1, L2])
def test_a_path_gives_the_separate_fits_in_fewer_steps(penalty):
    X, y = installed("wine")
    strengths = [1e-3, 1e-1, 3e-2, 1e-2, 3e-3]
    path = SoftmaxClassifier(penalty=penalty()).path(X, y, strengths)
    cold = [SoftmaxClassifier(penalty=penalty(s)).fit(X, y) for s in strengths]
    for warm, alone in zip(path, cold, strict=True):
        assert warm.penalty == alone.penalty
        assert_allclose(warm.coef_, alone.coef_, atol=1e-5)
    assert sum(m.n_iter_ for m in path) < sum(m.n_iter_ for m in cold)


@pytest.mark.parametrize("method", ["path", "iter_path"])
def test_a_lone_strength_is_refused_with_the_remedy(method):
    with pytest.raises(ValueError, match=r"write \[0.1\]"):
        list(getattr(SoftmaxClassifier(), method)(*installed("wine"), 0.1))


@pytest.mark.parametrize("penalty", [L2(1e-4), L1(1e-3)])
@pytest.mark.slow
def test_digits_with_cross_terms(penalty):
    X, y = (part[:200] for part in installed("digits"))
    model = SoftmaxClassifier(Polynomial(2), penalty, scaling=None).fit(X, y)
    assert model.coef_.shape == (10, 2144)
    assert optimality_error(model, Polynomial(2)(X), y) < 1e-6


@pytest.mark.parametrize("seed", range(40))
def test_random_datasets_reach_the_optimum(seed):
    rng = np.random.default_rng(seed)
    n, d, k = rng.integers(8, 200), rng.integers(1, 90), rng.integers(2, 8)
    y = np.r_[np.arange(k), rng.integers(k, size=n - k)]
    X = rng.standard_t(3, (n, d)) + rng.choice([0, 1, 5]) * rng.normal(size=(k, d))[y]
    X = X @ (np.eye(d) + rng.choice([0, 1]) * np.ones((d, d)))
    penalty = (L1, L2)[seed % 2](10 ** rng.uniform(-7, 0))
    with warnings.catch_warnings(action="error"):
        model = SoftmaxClassifier(penalty=penalty, scaling=None).fit(X, y)
    assert optimality_error(model, X, y) < min(1e-5, penalty.strength / 10)


def with_rare_categories(seed):
    """A long dataset whose rare flags a sample of the rows can miss."""
    rng = np.random.default_rng(seed)
    flags = rng.random((1500, 8)) < np.geomspace(0.002, 0.3, 8)
    X = scale(np.column_stack([rng.normal(size=(1500, 3)), flags]))
    y = np.digitize(X[:, 0] + 0.05 * rng.normal(size=1500), [-1, -0.3, 0.3, 1])
    return Powers(3)(X), y


@pytest.mark.parametrize("seed", range(3))
def test_a_poor_sample_of_the_hessian_does_not_stall_the_fit(seed):
    X, y = with_rare_categories(seed)
    model = SoftmaxClassifier(penalty=L2(1e-6), scaling=None).fit(X, y)
    assert optimality_error(model, X, y) < 1e-7
    assert model.n_iter_ < 40


@pytest.mark.parametrize("penalty", [L2(1e-1), L2(1e-2), L1(1e-2), L1(1e-3)])
@pytest.mark.parametrize(("n", "d", "k"), [(100, 30, 3), (100, 30, 7), (300, 60, 2)])
def test_powers_of_rare_binary_features_do_not_stall_the_fit(n, d, k, penalty):
    """The powers are collinear and huge, and most examples have little curvature."""
    rng, y = np.random.default_rng(0), np.arange(n) % k
    X = (rng.random((k, d)) < 0.3)[y] ^ (rng.random((n, d)) < 0.03)
    model = SoftmaxClassifier(Powers(5), penalty).fit(X, y)
    assert optimality_error(model, model.features(X), y) < 1e-6
    assert model.n_iter_ < 40


@pytest.mark.parametrize("seed", range(8))
def test_without_a_penalty_rare_categories_do_not_stall_the_fit(seed):
    """Along many directions the curvature is then nothing but rounding error."""
    rng = np.random.default_rng(seed)
    flags = rng.random((300, 40)) < np.geomspace(0.004, 0.3, 40)
    X = np.column_stack([rng.normal(size=(300, 4)), flags])
    y = (X @ rng.normal(size=(44, 6)) + np.linspace(0, 4, 6)).argmax(axis=1)
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = SoftmaxClassifier(penalty=None).fit(X, y)
    assert model.residual_ <= Newton().tolerance and model.n_iter_ < 25
