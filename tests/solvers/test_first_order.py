"""SGD, momentum, AdaGrad and Adam: their steps worked on paper, and where they lead."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold, cross_val_score

from softmaxlab import L1, L2, SGD, AdaGrad, Adam, SoftmaxClassifier, load_dataset
from softmaxlab._support.divergence import DivergenceError
from softmaxlab._support.wording import Note
from softmaxlab.solvers import Objective

WINE = load_dataset("wine")


@pytest.mark.parametrize(
    ("solver", "moves"),
    [
        (SGD(0.5), [1.5, 2.0]),
        (SGD(0.5, momentum=0.5), [1.5, 2.75]),
        (AdaGrad(0.5), [0.5, 0.5 * 4 / 5]),
        # m = 1.5, 2.75 and v = 4.5, 10.25, over 1 − βᵗ = 0.5, 0.75
        (Adam(0.5, beta1=0.5, beta2=0.5), [0.5, 0.5 * (11 / 3) / (41 / 3) ** 0.5]),
    ],
)
def test_two_steps_on_the_gradients_3_and_4(solver, moves):
    state = solver.initial_state(np.zeros(1))
    for t, (gradient, move) in enumerate(zip([3.0, 4.0], moves, strict=True), 1):
        direction, rate, state = solver.update(np.array([gradient]), state, t)
        assert rate * direction == pytest.approx(move)


@pytest.mark.parametrize("penalty", [L2(0.02), L1(0.02)])
@pytest.mark.parametrize("proximal", [False, True])
@pytest.mark.parametrize(
    ("method", "settings"),
    [
        (SGD, (0.2, 400, 1000)),
        (SGD, (0.03, 400, 1000, 0.9)),
        (AdaGrad, (0.5, 400, 1000)),
        (Adam, (0.01, 400, 1000)),
    ],
)
def test_every_method_nears_newtons_optimum(method, settings, proximal, penalty):
    model = SoftmaxClassifier(penalty=penalty, class_weight={"class_2": 5})
    expected = model.fit(WINE.X, WINE.y).predict_proba(WINE.X)
    optimum = model.loss_history_[-1]
    model.set_params(solver=method(*settings, proximal=proximal)).fit(WINE.X, WINE.y)
    assert model.loss_history_[-200:].mean() == pytest.approx(optimum, rel=0.03)
    assert np.abs(model.predict_proba(WINE.X) - expected).mean() < 0.01


def test_only_the_proximal_step_gives_zeros():
    def zeros(proximal):
        model = SoftmaxClassifier(penalty=L1(0.05), solver=SGD(proximal=proximal))
        return np.sum(model.fit(WINE.X, WINE.y).coef_ == 0)

    assert zeros(False) == 0
    assert zeros(True) > 15


def test_a_weighted_batch_estimates_the_gradient_without_bias():
    X, W = np.array([[1.0, 1.0], [-2.0, 1.0]]), np.array([[0.3, -0.1], [0.0, 0.2]])
    objective = Objective(X, np.eye(2), weights=np.array([0.9, 0.1]))
    batches = [np.array([first, second]) for first in (0, 1) for second in (0, 1)]
    mean = np.mean([objective.loss_and_gradient(W, b)[1] for b in batches], axis=0)
    assert_allclose(mean, objective.loss_and_gradient(W)[1])


def test_an_overflow_is_an_error_that_names_the_learning_rate():
    model = SoftmaxClassifier(penalty=L2(1), solver=SGD(100))
    with pytest.raises(ValueError, match=r"diverged.*Lower learning_rate"):
        model.fit(WINE.X, WINE.y)
    assert not hasattr(model, "classes_")


@pytest.mark.parametrize("penalty", [None, L1(1e-3)])
@pytest.mark.parametrize("learning_rate", [1e20, 5e284])
def test_huge_weights_have_diverged_even_if_they_fit(learning_rate, penalty):
    model = SoftmaxClassifier(penalty=penalty, solver=SGD(learning_rate, steps=9))
    with pytest.raises(DivergenceError, match="SGD diverged") as caught:
        model.fit([[-1.0], [1.0]], [0, 1])
    assert Note.of(caught.value).advice.startswith("Lower learning_rate")


def test_a_run_that_ends_worse_than_it_began_warns():
    model = SoftmaxClassifier(penalty=None, solver=SGD(10, steps=50), scaling=None)
    with pytest.warns(ConvergenceWarning, match=r"diverged.*Lower learning_rate"):
        model.fit(WINE.X, WINE.y)
    assert np.isfinite(model.coef_).all()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "reference"), [("digits", 0.965), ("wine", 0.978)])
def test_plain_sgd_matches_an_independent_implementation(name, reference):
    data = load_dataset(name)
    model = SoftmaxClassifier(None, None, SGD(1.5, 500, 2000), "minmax")
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    accuracy = cross_val_score(model, data.X, data.y, cv=folds).mean()
    assert accuracy == pytest.approx(reference, abs=0.012)


# Three rows with one feature, for runs that can be written out by hand.
ROWS, TARGETS = np.array([[1.0, 1.0], [-2.0, 1.0], [0.5, 1.0]]), np.eye(2)[[0, 1, 1]]
START = np.array([[0.7, -0.4], [0.1, 0.3]])


def run(solver, penalty=None, start=START):
    objective = Objective(ROWS, TARGETS, penalty or L2(0.0))
    return solver.minimise(objective, np.random.default_rng(0), start)


@pytest.mark.parametrize(
    ("solver", "moves"),
    [
        (SGD(0.3, momentum=0.2), [0.9, 0.3 * 4.6]),
        (AdaGrad(0.3, epsilon=2), [0.9 / 5, 1.2 / 7]),
        # u = 2.4, 3.68 over 0.8, 0.96; and v = 2.7, 6.69 over 0.3, 0.51
        (
            Adam(0.3, beta1=0.2, beta2=0.7, epsilon=2),
            [0.9 / 5, 0.3 * (3.68 / 0.96) / ((6.69 / 0.51) ** 0.5 + 2)],
        ),
    ],
)
def test_each_hyperparameter_has_its_own_place_in_the_update(solver, moves):
    state = solver.initial_state(np.zeros(1))
    for t, gradient in enumerate([3.0, 4.0], 1):
        direction, rate, state = solver.update(np.array([gradient]), state, t)
        assert rate * direction == pytest.approx(moves[t - 1])


@pytest.mark.parametrize("size", [1, 7, 500])
def test_a_batch_has_the_size_that_was_asked_for(size):
    assert len(SGD(batch_size=size).draw_batch(3, np.random.default_rng(0))) == size


def test_every_row_is_drawn_about_equally_often():
    batch = SGD(batch_size=4000).draw_batch(4, np.random.default_rng(0))
    assert_allclose(np.bincount(batch), [1000] * 4, rtol=0.1)


@pytest.mark.parametrize("proximal", [False, True])
@pytest.mark.parametrize(
    ("settings", "rates"),
    [({"batch_size": None}, [0.6] * 3), ({"decay_steps": 2}, [0.6, 0.4, 0.3])],
)
def test_a_run_is_the_loop_written_out(settings, rates, proximal):
    solver = SGD(0.6, **{"batch_size": 2, **settings}, steps=3, proximal=proximal)
    W, history, rng = START.copy(), [], np.random.default_rng(0)
    for rate in rates:
        rows = rng.integers(3, size=2) if solver.batch_size else [0, 1, 2]
        X, Y = ROWS[rows], TARGETS[rows]
        S = softmax(X @ W, axis=1)
        history.append(-np.log(S[Y == 1]).mean() + 0.1 * W[0] @ W[0])
        moved = W - rate * X.T @ (S - Y) / len(X)
        shrunk = (
            moved[0] / (1 + 0.2 * rate) if proximal else moved[0] - 0.2 * rate * W[0]
        )
        W = np.array([shrunk, moved[1]])
    solution = run(solver, L2(0.1))
    assert_allclose(solution.W, W)
    assert_allclose(solution.loss_history, history)
    assert (solution.n_iter, solution.warning) == (3, "")


def test_the_first_weights_are_normal_draws_or_zeros_unless_given():
    def first(choice, start):
        return run(SGD(1e-12, steps=1, start=choice), start=start).W

    draws = np.random.default_rng(0).standard_normal((2, 2))
    assert_allclose(first("normal", None), draws)
    assert_allclose(first("zeros", None), 0, atol=1e-9)
    assert_allclose(first("zeros", START), START)


@pytest.mark.parametrize(
    ("first", "last", "warns"),
    # Guessing costs ln 3 = 1.0986, and a quarter more is 1.373.
    [(2, 2.5, False), (2, 2.51, True), (0.1, 1.37, False), (0.1, 1.38, True)],
)
def test_a_run_may_end_a_quarter_above_its_start_or_guessing(
    first, last, warns, monkeypatch
):
    start = np.zeros((2, 3))
    monkeypatch.setattr(Objective, "value", lambda _, W: first if W is start else last)
    objective = Objective(ROWS, np.eye(3))
    solution = SGD(steps=1).minimise(objective, np.random.default_rng(0), start)
    assert solution.warning.startswith("SGD diverged") == warns


def test_an_overflow_is_reported_once_and_not_by_numpy():
    with pytest.raises(ValueError, match="SGD diverged"):
        run(SGD(1e200, steps=4), L2(1))


def test_only_a_proximal_run_needs_a_penalty_with_a_proximal_step():
    plain = SimpleNamespace(value=L2(0.1).value, gradient=L2(0.1).gradient)
    assert_allclose(run(SGD(steps=2), plain).W, run(SGD(steps=2), L2(0.1)).W)
    with pytest.raises(ValueError, match="needs a penalty with the method prox"):
        run(SGD(steps=2, proximal=True), plain)


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (SGD, "learning_rate", 0),
        (SGD, "batch_size", 0),
        (SGD, "decay_steps", 0),
        (SGD, "proximal", "yes"),
        (SGD, "start", "ones"),
        (SGD, "momentum", 1),
        (AdaGrad, "steps", 0),
        (AdaGrad, "epsilon", 0),
        (Adam, "steps", 1.5),
        (Adam, "beta1", 1),
        (Adam, "beta2", -0.1),
        (Adam, "epsilon", 0),
    ],
)
def test_a_bad_hyperparameter_is_named(method, name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        method(**{name: value})


def test_the_workspace_counts_a_batch_and_the_copies_of_the_weights():
    assert SGD(batch_size=None).workspace(1000, 7, 5, None) == 3 * 5000 + 14 * 35
    assert SGD(batch_size=10).workspace(1000, 7, 5, None) == 70 + 6 * 50 + 14 * 35
