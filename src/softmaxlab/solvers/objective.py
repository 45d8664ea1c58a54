"""What every solver is given, and what it hands back."""

from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from softmaxlab.arrays import Array
from softmaxlab.loss import loss_and_gradient
from softmaxlab.penalties import L2, Penalty


@dataclass(frozen=True, eq=False)
class Objective:
    """J(W′) = mean cross-entropy + penalty, on one matrix of features.

    Attributes
    ----------
    X : ndarray, N × (M + 1)
        X′, with the column of ones last.
    Y : ndarray, N × K
        The one-hot labels.
    penalty : L1 or L2
        A strength of 0, the default, means no penalty.
    weights : ndarray of N, optional
        Each row's share of the mean, summing to 1. By default each has 1/N.
    penalize_bias : bool
        Whether the penalty also counts the last row of W′.

    Examples
    --------
    >>> objective = Objective(np.array([[1.0, 1.0], [-1.0, 1.0]]), np.eye(2), L2(0.1))
    >>> round(objective.value(np.zeros(objective.shape)), 4)  # ln 2
    0.6931
    """

    X: Array
    Y: Array
    penalty: Penalty = field(default=L2(0.0))
    weights: Array | None = None
    penalize_bias: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of W′."""
        return self.X.shape[1], self.Y.shape[1]

    @property
    def penalised(self) -> slice:
        """The rows of W′ that the penalty counts."""
        return slice(None) if self.penalize_bias else slice(-1)

    def loss_and_gradient(
        self, W: Array, rows: NDArray[np.int64] | None = None
    ) -> tuple[float, Array]:
        """Return the loss alone and its gradient, or their estimates from some rows."""
        if rows is None:
            return loss_and_gradient(W, self.X, self.Y, self.weights)
        X, Y = self.X.take(rows, axis=0), self.Y.take(rows, axis=0)
        if self.weights is None:
            return loss_and_gradient(W, X, Y)
        # Dividing by the batch's own total weight would bias the estimate.
        return loss_and_gradient(W, X, Y, self.weights[rows] * len(self.X) / len(rows))

    def value(self, W: Array) -> float:
        """Return J(W′)."""
        return self.loss_and_gradient(W)[0] + self.penalty.value(W[self.penalised])

    def residual(self, W: Array) -> float:
        """Return the largest entry of J's smallest subgradient: 0 at an optimum."""
        _, slope = self.loss_and_gradient(W)
        rows = self.penalised
        slope[rows] = self.penalty.residual(W[rows], slope[rows])
        return float(np.abs(slope).max())


@dataclass(frozen=True, eq=False)
class Solution:
    """The weights that a solver reached, and how it got there.

    Attributes
    ----------
    W : ndarray, (M + 1) × K
    loss_history : ndarray
        The objective at each iterate; for a mini-batch method, on that step's batch.
    n_iter : int
        The number of steps taken.
    residual : float
        How far W is from meeting the optimality condition.
    warning : str
        What the user should be told about the run; empty if all went well.
    """

    W: Array
    loss_history: Array
    n_iter: int
    residual: float
    warning: str = ""


@runtime_checkable
class Solver(Protocol):
    """Anything that can minimise an :class:`Objective`."""

    def minimise(
        self, objective: Objective, rng: np.random.Generator, start: Array | None = None
    ) -> Solution:
        """Descend from ``start``, or from the solver's own first guess."""
        ...
