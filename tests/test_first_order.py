"""SGD, momentum, AdaGrad and Adam: their steps worked on paper, and where they lead."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold, cross_val_score

from softmaxlab import L1, L2, SGD, AdaGrad, Adam, SoftmaxClassifier, load_dataset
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


def test_a_run_that_ends_worse_than_it_began_warns():
    model = SoftmaxClassifier(penalty=None, solver=SGD(10, steps=50), scaling=None)
    with pytest.warns(ConvergenceWarning, match=r"diverged.*Lower learning_rate"):
        model.fit(WINE.X, WINE.y)
    assert np.isfinite(model.coef_).all()


@pytest.mark.parametrize(("name", "reference"), [("digits", 0.965), ("wine", 0.978)])
def test_the_classic_recipe_matches_an_independent_implementation(name, reference):
    data = load_dataset(name)
    model = SoftmaxClassifier(None, None, SGD(1.5, 500, 2000), "minmax")
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    accuracy = cross_val_score(model, data.X, data.y, cv=folds).mean()
    assert accuracy == pytest.approx(reference, abs=0.012)
