"""The inverses of the Hessian's blocks, against the blocks themselves."""

import numpy as np
import pytest
from scipy.linalg import eigh

from softmaxlab import L2
from softmaxlab.softmax import add_bias_column
from softmaxlab.solvers import Objective
from softmaxlab.solvers.newton.preconditioner import block_inverses


@pytest.mark.parametrize("penalize_bias", [False, True])
@pytest.mark.parametrize(
    ("n_rows", "n_columns", "spread"),
    [(24, 5, 1.1), (24, 60, 1.1), (5000, 20, 2.5)],
    ids=["cholesky", "woodbury", "sampled"],
)
def test_an_inverse_times_its_block_has_eigenvalues_near_1(
    n_rows, n_columns, spread, penalize_bias
):
    rng = np.random.default_rng(0)
    X = add_bias_column(1 + rng.normal(size=(n_rows, n_columns)))
    objective = Objective(X, np.eye(2)[[0] * n_rows], L2(0.01), None, penalize_bias)
    curvatures = rng.uniform(0.1, 0.25, (3, n_rows)) / n_rows
    inverses = block_inverses(objective, X, curvatures)
    for curvature, inverse in zip(curvatures, inverses, strict=True):
        block = X.T * curvature @ X + np.diag(objective.ridge[:, 0])
        found = inverse(np.eye(n_columns + 1))
        assert np.allclose(inverse(np.ones(n_columns + 1)), found.sum(axis=0))
        ratios = eigh(block, np.linalg.inv(found), eigvals_only=True)
        assert 1 / spread < ratios.min() <= ratios.max() < spread
