"""Newton's step with one class fewer, which for two classes is an eighth of the work.

The loss ignores a shift of all the classes' weights, and L2 is least where they sum to
0. So solve for the step with the last class held fixed, count the penalty as if the
weights were then centred, and centre them.
"""

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.solvers.newton.curvature import loss_hessian, solve
from softmaxlab.solvers.objective import Objective


def reduced_step(
    objective: Objective,
    W: Array,
    S: Array,
    loss_gradient: Array,
    inexactness: float = 0.0,
    sampled: bool = False,
) -> tuple[Array, float]:
    """Return what ``dense_step`` does; if ``sampled``, from a subsampled Hessian."""
    n_columns, n_classes = W.shape
    ridge, n_free = objective.ridge, n_classes - 1
    shift = W.mean(axis=1, keepdims=True)
    centred_gradient = loss_gradient + ridge * (W - shift)

    H = loss_hessian(objective, S, sampled, n_free, inexactness)
    H = H.reshape(2 * (n_free, n_columns))
    centring = np.eye(n_free) - 1 / n_classes
    columns = np.arange(n_columns)
    H[:, columns, :, columns] += ridge[:, :, None] * centring

    g = centred_gradient[:, :n_free].ravel(order="F")
    delta = solve(H.reshape(len(g), len(g)), -g)
    step = np.zeros_like(W)
    step[:, :n_free] = delta.reshape((n_columns, n_free), order="F")
    step -= step.mean(axis=1, keepdims=True) + shift * (ridge > 0)
    return step, -float(np.vdot(loss_gradient + ridge * W, step)) / 2
