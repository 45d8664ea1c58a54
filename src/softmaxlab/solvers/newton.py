"""Damped Newton's method."""

from dataclasses import dataclass

import numpy as np

from softmaxlab.arrays import Array
from softmaxlab.softmax import softmax
from softmaxlab.solvers.objective import Objective, Solution


@dataclass(frozen=True)
class Newton:
    """Damped Newton's method for L2 and no penalty."""

    tolerance: float = 1e-8
    max_steps: int = 100

    def minimise(
        self, objective: Objective, rng: np.random.Generator, start: Array | None = None
    ) -> Solution:
        """Take Newton steps until the gradient vanishes."""
        X, rows, (m, k) = objective.X, objective.penalised, objective.shape
        share = 1 / len(X) if objective.weights is None else objective.weights
        W = np.zeros((m, k)) if start is None else start
        ridge = np.full(m, 1e-10)
        ridge[rows] += 2 * objective.penalty.strength
        history = [objective.value(W)]
        while objective.residual(W) > self.tolerance and len(history) <= self.max_steps:
            gradient = objective.loss_and_gradient(W)[1]
            gradient[rows] += objective.penalty.gradient(W[rows])
            S = softmax(X @ W)
            H = np.block(
                [
                    [
                        (X.T * (share * S[:, i] * ((i == j) - S[:, j]))) @ X
                        for j in range(k)
                    ]
                    for i in range(k)
                ]
            )
            H += np.diag(np.tile(ridge, k))
            step = np.linalg.solve(H, gradient.T.ravel()).reshape(k, m).T
            while objective.value(W - step) > history[-1] + 1e-15:
                step /= 2
            W = W - step
            history.append(objective.value(W))
        return Solution(W, np.array(history), len(history) - 1, objective.residual(W))
