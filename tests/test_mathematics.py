"""The pure functions, against SciPy, finite differences and values worked on paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special
from sklearn.metrics import log_loss

from softmaxlab import L1, L2, check_gradient
from softmaxlab.gradient_check import centred_differences
from softmaxlab.loss import (
    cross_entropy,
    hessian,
    hessian_product,
    loss_and_gradient,
    one_hot,
    score_gradient,
)
from softmaxlab.softmax import (
    add_bias_column,
    linear_scores,
    log_softmax,
    log_sum_exp,
    softmax,
    softmax_jacobian,
)
from softmaxlab.solvers import Objective
from softmaxlab.solvers.newton.curvature import loss_hessian

rng = np.random.default_rng(0)
X = add_bias_column(rng.normal(size=(11, 3)))
LABELS = np.arange(11) % 5
Y = one_hot(LABELS, 5)
W = rng.normal(size=(4, 5))


@pytest.mark.parametrize("scale", [1, 1e4])
def test_softmax_and_its_logarithms_agree_with_scipy(scale):
    Z = scale * X @ W
    assert_allclose(softmax(Z), special.softmax(Z, axis=1))
    assert_allclose(log_softmax(Z), special.log_softmax(Z, axis=1))
    assert_allclose(log_sum_exp(Z), special.logsumexp(Z, axis=1))


def test_a_single_vector_of_scores_is_one_row():
    for function in (softmax, log_softmax, log_sum_exp):
        assert_allclose(function(W[0]), function(W)[0])
    assert one_hot(1, 3).tolist() == [0, 1, 0]


def test_huge_scores_give_a_finite_loss():
    Z = np.array([[1e4, -1e4, 0.0]])
    assert cross_entropy(Z, one_hot([1], 3)) == 2e4
    assert softmax(Z).sum() == 1


def test_loss_agrees_with_scikit_learn():
    expected = log_loss(LABELS, special.softmax(X @ W, axis=1))
    assert loss_and_gradient(W, X, Y)[0] == pytest.approx(expected)
    assert cross_entropy(X @ W, Y) == pytest.approx(expected)


def test_gradient_agrees_with_scipys_finite_differences():
    expected = optimize.approx_fprime(
        W.ravel(), lambda w: cross_entropy(X @ w.reshape(W.shape), Y)
    )
    assert_allclose(loss_and_gradient(W, X, Y)[1].ravel(), expected, atol=1e-6)


def test_every_form_of_the_hessian_is_the_derivative_of_the_gradient():
    V, S = np.cos(W), softmax(X @ W)
    ahead, behind = (loss_and_gradient(W + h * V, X, Y)[1] for h in (1e-6, -1e-6))
    expected = (ahead - behind) / 2e-6
    assert_allclose(hessian_product(S, X, V), expected, atol=1e-8)
    assert_allclose(hessian(W, X) @ V.T.ravel(), expected.T.ravel(), atol=1e-8)
    assert_allclose(loss_hessian(Objective(X, Y), S), hessian(W, X), atol=1e-14)


def test_a_weight_of_two_counts_a_row_twice():
    counts = np.arange(11) % 3
    loss, gradient = loss_and_gradient(W, X.repeat(counts, 0), Y.repeat(counts, 0))
    weighted = loss_and_gradient(W, X, Y, 1.0 * counts)
    assert weighted[0] == pytest.approx(loss)
    assert_allclose(weighted[1], gradient)
    assert cross_entropy(X @ W, Y, 1.0 * counts) == pytest.approx(loss)


def test_the_derivatives_for_the_scores_agree_with_finite_differences():
    z, y = W[0], Y[2]
    jacobian = optimize.approx_fprime(z, special.softmax)
    assert_allclose(softmax_jacobian(softmax(z)), jacobian, atol=1e-6)
    gradient = optimize.approx_fprime(z, lambda z: -special.log_softmax(z)[2])
    assert_allclose(score_gradient(z, y), gradient, atol=1e-6)


def test_the_last_row_of_the_weights_holds_the_biases():
    scores = linear_scores(add_bias_column(X[:, :3]), W)
    assert_allclose(scores, X[:, :3] @ W[:3] + W[3])


def test_the_hessians_shortcut_for_equal_rows_is_exact():
    flat = np.vstack([np.zeros((3, 5)), W[-1]])
    fast = loss_hessian(Objective(X, Y), softmax(X @ flat))
    assert_allclose(fast, hessian(flat, X), atol=1e-14)


def test_one_hot_refuses_labels_that_are_not_numbered_from_zero():
    with pytest.raises(ValueError, match="from 0 to 5"):
        one_hot([3, 8], 6)


def test_one_hot_picks_rows_of_the_identity():
    assert_allclose(one_hot(LABELS, 5), np.eye(5)[LABELS], strict=True)


@pytest.mark.parametrize("penalty", [L1(0.3), L2(0.3)])
def test_penalty_gradient_and_proximal_step(penalty):
    assert_allclose(penalty.gradient(W), centred_differences(penalty.value, W))
    for w in (-2.0, -0.1, 0.0, 0.14, 1.0):
        best = optimize.minimize_scalar(
            lambda v, w=w: (v - w) ** 2 / 2 + 0.7 * penalty.value(np.array([v]))
        )
        assert penalty.prox(np.array([w]), 0.7) == pytest.approx(best.x, abs=1e-6)


@pytest.mark.parametrize("kind", [L1, L2])
def test_a_penalty_refuses_a_negative_strength(kind):
    with pytest.raises(ValueError, match=f"strength of {kind.__name__} must be"):
        kind(-0.1)


def test_the_penalties_values_and_residuals_worked_on_paper():
    w, gradient = np.array([3.0, -4.0, 0.0, 0.0]), np.array([1.0, 2.0, -0.1, -2.0])
    assert (L2(0.25).value(w), L1(0.25).value(w)) == (6.25, 1.75)
    assert_allclose(L2(0.25).residual(w, gradient), [2.5, 0, -0.1, -2])
    # At 0, L1's subgradient cancels a derivative of up to λ.
    assert_allclose(L1(0.25).residual(w, gradient), [1.25, 1.75, 0, -1.75])


def test_the_gradient_checker_passes_the_right_gradient_and_no_other():
    def loss(W):
        return loss_and_gradient(W, X, Y)[0]

    def gradient(W):
        return loss_and_gradient(W, X, Y)[1]

    assert check_gradient(loss, gradient, W)
    assert not check_gradient(loss, lambda W: 1.001 * gradient(W), W)
    with pytest.raises(ValueError, match="transpose"):
        check_gradient(loss, lambda W: gradient(W).T, W)
    with pytest.raises(ValueError, match="NaN"):
        check_gradient(loss, lambda W: W * np.nan, W)
    with pytest.raises(ValueError, match="one number"):
        check_gradient(lambda W: loss_and_gradient(W, X, Y), gradient, W)
