"""Newton's inner solvers, each against a dense solve or the optimality conditions.

The line search would hide most faults in them, at the cost of more steps.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import softmax

from softmaxlab import L1, L2, Newton, Objective
from softmaxlab.loss import hessian
from softmaxlab.solvers.newton import active_set, curvature, hessian_free, proximal
from softmaxlab.solvers.newton.coordinates import orthogonalised, recentred
from softmaxlab.solvers.newton.reduced import reduced_step


def problem(n, d, k, penalty, spread=0.5):
    """Return a weighted objective, W′, S, and the Hessian of the repeated examples."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(1, 1, size=(n, d)), np.ones(n)])
    W, counts = spread * rng.normal(size=(d + 1, k)) / d**0.5, 1 + np.arange(n) % 3
    objective = Objective(X, np.eye(k)[np.arange(n) % k], penalty, 1.0 * counts)
    return objective, W, softmax(X @ W, axis=1), hessian(W, X.repeat(counts, axis=0))


@pytest.mark.parametrize("spread", [0, 0.5, 9])
@pytest.mark.parametrize("joint", [False, True])
def test_each_way_to_the_hessian_gives_the_textbook_one(joint, spread, monkeypatch):
    for module in (curvature, proximal):
        monkeypatch.setattr(module, "pairs_are_slower", lambda *_: joint)
    monkeypatch.setattr(curvature, "_BLOCK_ENTRIES", 10)
    objective, _, S, H = problem(30, 3, 4, L1(0.1), spread)
    assert_allclose(curvature.loss_hessian(objective, S), H, atol=1e-12)
    part = curvature.loss_hessian(objective, S, n_free=3)
    assert_allclose(part, H[:12, :12], atol=1e-12)
    chosen = np.array([[1, 0, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1], [1, 0, 1, 1]], bool)
    for limit in (0, 1000):
        monkeypatch.setattr(proximal, "_MAX_WEIGHTS_FOR_FULL_HESSIAN", limit)
        within = proximal.hessian_within(objective, S, chosen)
        assert_allclose(within, H[chosen.ravel()][:, chosen.ravel()], atol=1e-12)


@pytest.mark.parametrize(
    ("options", "error"), [({"sampled": True}, 0.2), ({"inexactness": 1}, 0.02)]
)
def test_an_approximate_hessian_is_close_but_not_exact(options, error):
    objective, _, S, H = problem(2000, 4, 3, L2(1.0), spread=5)
    found = curvature.loss_hessian(objective, S, **options)
    assert 1e-6 < np.linalg.norm(found - H) / np.linalg.norm(H) < error


@pytest.mark.parametrize(
    ("rule", "shape", "columns_to_factorise"),
    [
        (reduced_step, (30, 3, 4), 0),
        (hessian_free.hessian_free_step, (30, 3, 4), 0),
        (hessian_free.hessian_free_step, (30, 3, 4), 100),
        (hessian_free.hessian_free_step, (6, 15, 3), 100),
    ],
    ids=["reduced", "diagonal", "cholesky", "woodbury"],
)
def test_a_step_solves_newtons_equation(rule, shape, columns_to_factorise, monkeypatch):
    monkeypatch.setattr(hessian_free, "_FORCING", 1e-8)
    monkeypatch.setattr(hessian_free, "_MAX_COLUMNS_TO_FACTORISE", columns_to_factorise)
    objective, W, S, H = problem(*shape, L2(0.05))
    ridge = np.diag(np.tile([0.1] * shape[1] + [0], shape[2]))
    g = objective.value_and_gradient(W)[1].T.ravel()
    step, predicted = rule(objective, W, S, objective.loss_gradient(S))
    assert_allclose((H + ridge) @ step.T.ravel(), -g, atol=1e-6)
    assert predicted == pytest.approx(g @ np.linalg.pinv(H + ridge, 1e-10) @ g / 2)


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
