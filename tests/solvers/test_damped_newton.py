"""Newton's step, loop and line search, on objectives whose answers are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from softmaxlab import L2
from softmaxlab.solvers import Objective
from softmaxlab.solvers.newton import damped
from softmaxlab.solvers.newton.damped import dense_step, line_search, newton_loop
from softmaxlab.solvers.objective import Point


class Curve:
    """An objective of one weight, whose score is three times the weight."""

    floor = 0.5

    def __init__(self, value):
        self.value, self.tried = value, []

    def scores(self, W):
        return 3 * W

    def at(self, W, Z):
        assert np.isclose(Z, 3 * W)
        self.tried.append(W)
        return Point(W, Z, None, self.value(W))

    def loss_gradient(self, S):
        return None


def length_taken(value, predicted, start=5.0):
    """Search along a step of 2, where J is the given function of the length."""
    curve = Curve(lambda W: value((W - start) / 2))
    found = line_search(curve, curve.at(start, 3 * start), 2.0, predicted)
    return (found.W - start) / 2


def test_the_step_solves_the_equations_of_finite_differences():
    rng = np.random.default_rng(0)
    X, W = rng.normal(size=(9, 2)), rng.normal(size=(2, 3))
    W -= W.mean(axis=1, keepdims=True)
    objective = Objective(X, np.eye(3)[np.arange(9) % 3], L2(0.1), penalize_bias=True)

    def gradient(w):
        return objective.value_and_gradient(w.reshape(2, 3))[1].ravel()

    g = gradient(W)
    expected = -np.linalg.solve(approx_fprime(W.ravel(), gradient), g)
    S = objective.at(W, X @ W).S
    step, predicted = dense_step(objective, W, S, objective.loss_gradient(S))
    assert_allclose(step.ravel(), expected, atol=1e-5)
    assert predicted == pytest.approx(-g @ expected / 2, rel=1e-5)


def test_the_biases_get_no_curvature_from_the_penalty():
    # At W = 0 the two columns do not interact, and the loss gives each a curvature ½.
    X, Y = np.array([[1.0, 1], [1, 1], [-1, 1], [-1, 1]]), np.eye(2)[[0, 0, 0, 1]]
    objective, S = Objective(X, Y, L2(0.25)), np.full((4, 2), 0.5)
    step, _ = dense_step(objective, np.zeros((2, 2)), S, objective.loss_gradient(S))
    assert_allclose(step[:, 0] - step[:, 1], [0.5 / (0.5 + 0.5), 0.5 / 0.5])


@pytest.mark.parametrize(
    ("lowest_at", "length"), [(1, 1), (1.5, 1), (2, 2), (4.2, 4), (8, 8), (100, 8)]
)
def test_a_short_step_is_doubled_while_the_objective_falls(lowest_at, length):
    assert length_taken(lambda t: abs(t - lowest_at), predicted=0.1) == length


@pytest.mark.parametrize(("actual", "length"), [(0.3, 1), (0.6, 1), (0.61, 8)])
def test_a_step_is_doubled_if_it_gains_a_fifth_more_than_predicted(actual, length):
    assert length_taken(lambda t: 9 - actual * t, predicted=0.5) == length


@pytest.mark.parametrize("longest", [1, 1 / 2, 1 / 8])
@pytest.mark.parametrize(("fraction", "halvings"), [(1.1e-4, 0), (0.9e-4, 1)])
def test_a_step_is_halved_until_armijos_condition_holds(longest, fraction, halvings):
    def value(t):
        return 9 if t > longest else 5 - 3 * t * (fraction if t == longest else 1)

    assert length_taken(lambda t: value(t) if t else 5, 3) == longest / 2**halvings


@pytest.mark.parametrize(
    ("level", "change", "length"),
    [
        (0, 1e-15, 1),
        (0, 1.5e-15, 0),
        (0, -1e-15, 1),
        (0, -1.5e-15, 8),
        (999, 0.8e-12, 1),
        (999, -0.8e-12, 1),
    ],
)
def test_a_change_within_rounding_is_neither_a_rise_nor_a_fall(level, change, length):
    def value(t):
        return level + change * max(t, 1) if t else level

    assert length_taken(value, predicted=0, start=0.0) == length


def test_the_search_gives_up_below_its_shortest_step():
    curve = Curve(lambda W: 2 if W else 1)
    here = curve.at(0.0, 0.0)
    assert line_search(curve, here, 1.0, 1.0) is here
    assert curve.tried[-1] < 1e-20 < curve.tried[-2]


def halving_run(monkeypatch, tolerance, max_steps=9, robust=0.0, level=4.0):
    """Run the loop on J = level + W from W = 1, by a rule that halves W."""
    monkeypatch.setattr(
        damped, "coordinate_decrease", lambda _, before, *rest: robust * before.W
    )
    curve = Curve(lambda W: level + W)
    return newton_loop(
        curve, 1.0, lambda _, W, *r: (-W / 2, W / 2), tolerance, max_steps
    )


@pytest.mark.parametrize(
    ("settings", "steps", "residual"),
    [
        ({"tolerance": 0.1}, 1, 0.5 / 5),
        ({"tolerance": 0.09}, 2, 0.25 / 4.5),
        ({"tolerance": 0, "max_steps": 2, "robust": 9}, 2, 0.25 / 4.5),
        ({"tolerance": 0.1, "robust": 1}, 3, 0.25 / 4.25),
        ({"tolerance": 0.3, "level": 0}, 3, 0.125 / Curve.floor),
    ],
)
def test_the_loop_stops_when_both_predicted_decreases_are_small(
    monkeypatch, settings, steps, residual
):
    run = halving_run(monkeypatch, **settings)
    level = settings.get("level", 4)
    assert run.history == [level + 0.5**t for t in range(steps + 1)]
    assert (run.W, run.step) == (0.5**steps, -(0.5**steps))
    assert run.residual == pytest.approx(residual)


def test_the_loop_stops_when_no_step_helps_and_reports_the_predicted_decrease():
    curve = Curve(lambda W: 9 if W else 2)
    run = newton_loop(curve, 0.0, lambda *_: (1.0, -1.0), 1e-3, 50)
    assert (run.W, run.history, run.residual) == (0, [2, 2], 0.5)
