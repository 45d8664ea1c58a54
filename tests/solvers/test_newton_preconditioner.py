"""Newton's step on a dataset with more features than examples."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from softmaxlab import L2
from softmaxlab.softmax import add_bias_column, softmax
from softmaxlab.solvers import Objective
from softmaxlab.solvers.newton.damped import dense_step
from softmaxlab.solvers.newton.hessian_free import hessian_free_step


@pytest.mark.parametrize("n_columns", [5, 60])
@pytest.mark.parametrize("penalize_bias", [False, True])
def test_where_the_preconditioner_is_near_the_hessian_the_step_is_near_exact(
    n_columns, penalize_bias
):
    # With K classes that are equally likely, the Hessian is the preconditioner's matrix
    # with the loss's part times K/(K − 1); for many classes, all but the same.
    rng, n_classes = np.random.default_rng(0), 12
    X = add_bias_column(1 + rng.normal(size=(24, n_columns)))
    Y = np.eye(n_classes)[rng.integers(n_classes, size=24)]
    objective = Objective(X, Y, L2(0.01), rng.uniform(1, 2, 24), penalize_bias)
    W = np.zeros(objective.shape)
    S = softmax(X @ W)
    rough, _ = hessian_free_step(objective, W, S, objective.loss_gradient(S))
    exact, _ = dense_step(objective, W, S, objective.loss_gradient(S))
    exact -= exact.mean(axis=1, keepdims=True)
    assert_allclose(rough, exact, atol=0.03 * np.abs(exact).max())
