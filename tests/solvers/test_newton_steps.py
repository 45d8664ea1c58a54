"""Newton's inner solvers, each against a dense solve or the optimality conditions.

The line search would hide most faults in them, at the cost of more steps.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import softmax

from softmaxlab import L1, L2, Newton, Objective
from softmaxlab._support import arrays
from softmaxlab.loss import hessian
from softmaxlab.solvers.newton import (
    active_set,
    curvature,
    hessian_free,
    preconditioner,
)
from softmaxlab.solvers.newton.coordinates import orthogonalised, recentred
from softmaxlab.solvers.newton.hessian_free import Costs
from softmaxlab.solvers.newton.reduced import reduced_step, two_class_step


def problem(n, d, k, penalty, spread=0.5):
    """Return a weighted objective, W′, S, and the Hessian of the repeated examples."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(1, 1, size=(n, d)), np.ones(n)])
    W, counts = spread * rng.normal(size=(d + 1, k)) / d**0.5, 1 + np.arange(n) % 3
    objective = Objective(X, np.eye(k)[np.arange(n) % k], penalty, 1.0 * counts)
    return objective, W, softmax(X @ W, axis=1), hessian(W, X.repeat(counts, axis=0))


@pytest.mark.parametrize("spread", [0, 0.5, 9])
@pytest.mark.parametrize("pair_cost", [-np.inf, np.inf], ids=["by pairs", "at once"])
def test_each_way_to_the_hessian_is_the_textbook_one(pair_cost, spread, monkeypatch):
    monkeypatch.setattr(curvature, "_PAIR_COST", pair_cost)
    monkeypatch.setattr(arrays, "_BLOCK_ENTRIES", 80)
    objective, _, S, H = problem(30, 3, 4, L1(0.1), spread)
    assert_allclose(curvature.loss_hessian(objective, S, None, 0), H, atol=1e-12)
    for rows in ["1001 0011 0001 1011", "1111 1111 1111 0000", "0000 0000 0100 0000"]:
        chosen = np.array([[digit == "1" for digit in row] for row in rows.split()])
        within = curvature.loss_hessian(objective, S, chosen, 0)
        assert_allclose(within, H[chosen.ravel()][:, chosen.ravel()], atol=1e-12)


def test_an_inexact_hessian_is_close_but_not_exact(monkeypatch):
    monkeypatch.setattr(curvature, "_PAIR_COST", -np.inf)
    objective, _, S, H = problem(2000, 4, 3, L2(1.0), spread=5)
    found = curvature.loss_hessian(objective, S, inexactness=1)
    assert 1e-6 < np.linalg.norm(found - H) / np.linalg.norm(H) < 0.02


def conjugate_gradients(block, all_blocks):
    """Newton-CG to high accuracy, with these prices on its preconditioners."""

    def rule(objective, *point):
        costs = Costs(1, block, all_blocks, np.inf)
        stepper = hessian_free.HessianFreeStep(objective, costs)
        stepper.forcing = 1e-16
        return stepper(objective, *point)

    return rule


SHARED, APART = conjugate_gradients(1, np.inf), conjugate_gradients(1, 0)


@pytest.mark.parametrize(("strength", "error"), [(0.05, 1e-5), (1e-7, 1e-6)])
@pytest.mark.parametrize(
    ("rule", "shape", "max_side"),
    [
        (reduced_step, (30, 3, 4), 0),
        (two_class_step, (30, 3, 2), 0),
        (SHARED, (30, 3, 2), 100),
        (SHARED, (30, 3, 4), 0),
        (SHARED, (30, 3, 4), 100),
        (SHARED, (6, 60, 3), 100),
        (APART, (30, 3, 4), 0),
        (APART, (30, 3, 4), 100),
        (APART, (6, 60, 3), 100),
        (conjugate_gradients(1, 3), (30, 3, 4), 100),  # changes over on the way
    ],
)
def test_a_step_solves_newtons_equation(
    rule, shape, max_side, strength, error, monkeypatch
):
    """The two strengths take the curvatures in single and in double precision."""
    monkeypatch.setattr(preconditioner, "_MAX_SIDE", max_side)
    objective, W, S, H = problem(*shape, L2(strength))
    assert objective.precision == (np.float32 if strength > 1e-3 else np.float64)
    W -= W.mean(axis=1, keepdims=True)
    ridge = np.diag(np.tile([2 * strength] * shape[1] + [0], shape[2]))
    g = objective.value_and_gradient(W)[1].T.ravel()
    step, predicted = rule(objective, W, S, objective.loss_gradient(S))
    assert_allclose((H + ridge) @ step.T.ravel(), -g, atol=error)
    assert_allclose(step.sum(axis=1), 0, atol=error)
    expected = g @ np.linalg.pinv(H + ridge, 1e-12) @ g / 2
    assert predicted == pytest.approx(expected, rel=error)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_slow_conjugate_gradients_give_way_to_the_exact_step(n_classes):
    objective, W, S, _ = problem(30, 9, n_classes, L2(1e-3), spread=3)
    point = W - W.mean(axis=1, keepdims=True), S, objective.loss_gradient(S)
    rule = hessian_free.HessianFreeStep(objective, Costs(1, 99, np.inf, 0.5))
    exact, _ = reduced_step(objective, *point)
    assert not np.array_equal(rule(objective, *point)[0], exact)
    assert np.array_equal(rule(objective, *point)[0], exact)


@pytest.mark.parametrize("seed", range(8))
def test_the_active_set_method_agrees_with_a_bound_constrained_solver(
    seed, monkeypatch
):
    monkeypatch.setattr(active_set, "_MIN_GAIN", 1e-12)
    rng = np.random.default_rng(seed)
    A, g = rng.normal(size=(40, 30)) + 1, 3 * rng.normal(size=30)
    H, start = A.T @ A / 4, rng.normal(size=30) * (rng.random(30) < 0.7)
    strengths = np.r_[0, 0, np.full(28, 3.0)]

    def split(parts):
        """The same problem in w = u − v, with u and v at least 0."""
        move = parts[:30] - parts[30:] - start
        gradient = g + H @ move
        value = move @ (g + H @ move / 2) + np.tile(strengths, 2) @ parts
        return value, np.r_[strengths + gradient, strengths - gradient]

    best = minimize(split, np.zeros(60), jac=True, bounds=[(0, None)] * 60, tol=1e-14)
    w, decrease = active_set.minimise_quadratic(H, g, start, strengths)
    assert_allclose(w, best.x[:30] - best.x[30:], atol=1e-4)
    assert decrease == pytest.approx(strengths @ np.abs(start) - best.fun)
    assert np.array_equal(w == 0, np.abs(best.x[:30] - best.x[30:]) < 1e-7)


def test_other_coordinates_keep_the_scores_and_orthogonal_ones_are_orthonormal():
    objective, W, _, _ = problem(30, 4, 3, L2(0.0))
    X = objective.X
    X[:, 0], X[:, 1], X[:, 2] = X[:, 0] + 100, 2 * X[:, 3], 0
    centred = recentred(objective)
    orthogonal = orthogonalised(centred)
    for each in (centred, orthogonal):
        assert_allclose(each.objective.X @ each.enter(W), X @ W)
        assert_allclose(X @ each.leave(each.enter(W)), X @ W)
    assert np.abs(centred.objective.X).max() < 10
    Q = orthogonal.objective.X
    assert_allclose(Q.T @ Q / 30, np.eye(3), atol=1e-10)


def test_the_memory_estimate_for_l1_includes_a_full_working_set():
    assert Newton().workspace(500, 100, 20, L1(0.1)) > (100 * 20) ** 2
