"""The objective, against scikit-learn's log-loss and finite differences."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.metrics import log_loss

from softmaxlab import L1, L2, Objective

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=(4, 2)), np.ones(4)])
LABELS, W = [0, 1, 2, 1], RNG.normal(size=(3, 3))
Y, WEIGHTS = np.eye(3)[LABELS], np.array([1.0, 0.0, 2.0, 5.0])


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("penalize_bias", [False, True])
@pytest.mark.parametrize(("penalty", "power"), [(L2(0.3), 2), (L1(0.3), 1)])
def test_the_value_and_its_derivatives(penalty, power, penalize_bias, weights):
    def J(w):
        V = w.reshape(3, 3)
        loss = log_loss(LABELS, softmax(X @ V, axis=1), sample_weight=weights)
        return loss + 0.3 * np.sum(np.abs(V if penalize_bias else V[:2]) ** power)

    objective = Objective(X, Y, L2(9), weights, penalize_bias).with_penalty(penalty)
    value, gradient = objective.value_and_gradient(W)
    assert [value, objective.value(W)] == pytest.approx([J(W), J(W)])
    assert_allclose(gradient.ravel(), approx_fprime(W.ravel(), J), atol=1e-6)
    point = objective.at(W, objective.scores(W))
    assert_allclose([point.W, point.Z[:3]], [W, X[:3] @ W])
    assert_allclose(
        objective.subgradient(W, objective.loss_gradient(point.S)), gradient
    )


@pytest.mark.parametrize("weights", [None, WEIGHTS, WEIGHTS / 100])
def test_the_mean_over_all_batches_is_the_full_value_and_gradient(weights):
    objective = Objective(X, Y, L2(0.3), weights)
    batches = map(np.array, product(range(4), repeat=2))
    values, gradients = zip(
        *(objective.value_and_gradient(W, rows) for rows in batches), strict=True
    )
    value, gradient = objective.value_and_gradient(W)
    assert np.mean(values) == pytest.approx(value) and np.ptp(values) > 0.1
    assert_allclose(np.mean(gradients, axis=0), gradient)


@pytest.mark.parametrize(
    ("step", "expected"),
    [(2.0, [[2, 0], [0, -3], [5, 5]]), ([1.0, 4.0], [[2.5, 0], [0, -2], [5, 5]])],
)
def test_the_proximal_step_spares_the_biases(step, expected):
    weights = np.array([[3.0, -1.0], [0.5, -4.0], [5.0, 5.0]])
    assert_allclose(Objective(X, Y[:, :2], L1(0.5)).prox(weights, step), expected)
    assert weights[0, 0] == 3


def test_another_penalty_leaves_the_first_objective_unchanged():
    objective = Objective(X, Y, L2(1))
    assert objective.with_penalty(L1(2)).strength == 2 and objective.strength == 1


def test_rounding_in_the_probabilities_gives_no_gradient_along_the_shift():
    S = softmax(X @ W, axis=1) * (1 + 1e-9)
    assert_allclose(Objective(X, Y).loss_gradient(S).sum(axis=1), 0, atol=1e-15)
