"""What every solver is given, and what it hands back."""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array, weighted_squares
from softmaxlab.loss import loss_and_gradient, loss_gradient, mean_weights
from softmaxlab.penalties import L2, Penalty
from softmaxlab.softmax import linear_scores

Rows: TypeAlias = NDArray[np.int64]  # the indices of a batch's examples
_FLOOR, _FLOOR_WITHOUT_PENALTY = 1e-12, 1e-2  # see Objective.floor
# Up to this ratio of the mean ‖x′‖² to λ, single precision's rounding is below 2λ.
_WELL_CONDITIONED = 5e6
OPPOSITE: Array = np.array([1.0, -1.0])  # two classes' numbers, once they sum to 0


def centred(W: Array) -> Array:
    """Shift each row so that it sums to 0 over the classes."""
    shifted: Array = W - W.sum(axis=1, keepdims=True) / W.shape[1]
    return shifted


class Point(NamedTuple):
    """Weights W′ with their scores, their probabilities and their objective J."""

    W: Array
    Z: Array
    S: Array
    value: float


@dataclass(frozen=True, eq=False)
class Objective:
    """J(W′) = mean cross-entropy + penalty, on one matrix of features.

    A solver needs only ``shape`` and :meth:`value_and_gradient`.

    Attributes
    ----------
    X : ndarray, N × (M + 1)
        X′, with the column of ones last.
    Y : ndarray, N × K
        The one-hot labels.
    penalty : Penalty
        A strength of 0, the default, means no penalty.
    weights : ndarray of N, optional
        The sample weights. By default they are equal.
    penalize_bias : bool
        Whether the penalty also applies to the biases, the last row of W′.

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
        """The rows of W′ that are penalised."""
        return slice(None) if self.penalize_bias else slice(-1)

    def value(self, W: Array) -> float:
        """Return J(W′)."""
        return self.at(W, self.scores(W)).value

    def value_and_gradient(
        self, W: Array, rows: Rows | None = None
    ) -> tuple[float, Array]:
        """Return J and its gradient, penalty included, or their mini-batch estimates.

        Parameters
        ----------
        W : ndarray, (M + 1) × K
            W′, with the biases in the last row.
        rows : ndarray of int, optional
            The indices of a batch's examples. By default all the examples count.
        """
        loss, gradient = self.loss_and_gradient(W, rows)
        return loss + self.penalty_value(W), gradient + self.penalty_gradient(W)

    def loss_and_gradient(
        self, W: Array, rows: Rows | None = None
    ) -> tuple[float, Array]:
        """Do as :meth:`value_and_gradient`, but leave the penalty out."""
        if rows is None:
            return loss_and_gradient(W, self.X, self.Y, self.weights)
        X, Y = self.X.take(rows, axis=0), self._labels_by_class.take(rows, axis=1).T
        if self.weights is None:
            return loss_and_gradient(W, X, Y)
        # Scaling by the batch's mean sample weight keeps the estimate unbiased.
        batch_weight = float(self.mean_weights[rows].mean()) * len(self.X)
        if batch_weight == 0:
            return 0.0, np.zeros(self.shape)
        loss, gradient = loss_and_gradient(W, X, Y, self.weights[rows])
        return batch_weight * loss, batch_weight * gradient

    def penalty_value(self, W: Array) -> float:
        """Return the penalty's value at W′."""
        return self.penalty.value(W[self.penalised])

    def penalty_gradient(self, W: Array) -> Array:
        """Return the penalty's (sub)gradient, shaped like W′."""
        gradient = np.zeros(W.shape)
        gradient[self.penalised] = self.penalty.gradient(W[self.penalised])
        return gradient

    def prox(self, W: Array, step: float | Array) -> Array:
        """Return W′ after the penalty's proximal step; each weight may have its own."""
        penalty: Any = self.penalty
        if np.ndim(step) > 0:
            step = np.broadcast_to(step, W.shape)[self.penalised]
        shrunk = W.copy()
        shrunk[self.penalised] = penalty.prox(W[self.penalised], step)
        return shrunk

    def scores(self, W: Array) -> Array:
        """Return Z = X′W′, up to a shift of each row."""
        if W.shape[1] == 2:  # a product with one vector is several times faster
            return (OPPOSITE[:, None] * (self.X @ (W @ OPPOSITE / 2))).T
        return linear_scores(self.X, W)

    def at(self, W: Array, Z: Array) -> Point:
        """Evaluate the objective at W′, whose scores Z are already known."""
        # S and L share their exponentials, which are most of the work.
        shifted = Z.T - Z.T.max(axis=0)
        S = np.exp(shifted)
        totals = S.sum(axis=0)
        S /= totals
        losses = np.log(totals) - np.einsum("kn,kn->n", self.Y.T, shifted)
        loss = float(losses @ self.mean_weights[:, 0])
        return Point(W, Z, S.T, loss + self.penalty_value(W))

    def loss_gradient(self, S: Array) -> Array:
        """Return the gradient of the loss alone, given the probabilities S."""
        if S.shape[1] == 2:
            errors = (S - self.Y) @ OPPOSITE * self.mean_weights[:, 0]
            return (errors @ self.X / 2)[:, None] * OPPOSITE
        # Each row sums to 0 but for rounding, which Newton's step would magnify.
        return centred(loss_gradient(self.X, S, self.Y, self.weights))

    def subgradient(self, W: Array, loss_gradient: Array) -> Array:
        """Return J's smallest subgradient, which is all 0 at an optimum (L1 or L2)."""
        penalty: Any = self.penalty
        gradient, rows = loss_gradient.copy(), self.penalised
        gradient[rows] = penalty.residual(W[rows], gradient[rows])
        return gradient

    def with_penalty(self, penalty: Penalty) -> "Objective":
        """Return the same data under another penalty, sharing the cached arrays."""
        other = copy.copy(self)
        vars(other).update(penalty=penalty)
        vars(other).pop("ridge", None)
        return other

    @property
    def strength(self) -> float:
        """λ, for a penalty that has one."""
        penalty: Any = self.penalty
        return float(penalty.strength)

    @cached_property
    def ridge(self) -> Array:
        """The curvature 2λ that L2 gives each row of W′, as a column."""
        ridge = np.zeros((self.X.shape[1], 1))
        if isinstance(self.penalty, L2):
            ridge[self.penalised] = 2 * self.strength
        return ridge

    @property
    def floor(self) -> float:
        """The least denominator of a relative decrease, since J may approach 0."""
        return _FLOOR if self.strength > 0 else _FLOOR_WITHOUT_PENALTY

    @property
    def precision(self) -> Any:
        """The type for curvatures. J and its gradient always have double precision."""
        limit = _WELL_CONDITIONED * min(self.strength, 1) * len(self.X)
        return np.float32 if self.squared_norms.sum() <= limit else np.float64

    @cached_property
    def mean_weights(self) -> Array:
        """The sample weights, scaled to sum to 1, as a column."""
        return np.full((len(self.X), 1), mean_weights(len(self.X), self.weights))

    @cached_property
    def squared_norms(self) -> Array:
        """‖x′‖² for each example."""
        norms: Array = np.vecdot(self.X, self.X)
        return norms

    @cached_property
    def mean_squares(self) -> Array:
        """The mean of x² for each column of X′, as a column."""
        return weighted_squares(self.X, self.mean_weights[:, 0])[:, None]

    @cached_property
    def _labels_by_class(self) -> Array:
        # Unless Yᵀ is stored row by row, drawing a batch would copy all of it.
        return np.ascontiguousarray(self.Y.T)


@dataclass(frozen=True, eq=False)
class Solution:
    """The weights that a solver reached, and how it got there.

    Attributes
    ----------
    W : ndarray, (M + 1) × K
        W′: a column for each class, with the biases in the last row.
    loss_history : ndarray
        The objective at each iterate; for a mini-batch method, on that step's batch.
    n_iter : int
        The number of steps taken.
    residual : float or None
        What the solver compared with its tolerance; None if it has no stopping rule.
    warning : str
        What the user should be told about the run; empty if all went well.

    Examples
    --------
    >>> Solution(W=np.zeros((2, 2)), loss_history=np.array([0.69]), n_iter=0).warning
    ''
    """

    W: Array
    loss_history: Array
    n_iter: int
    residual: float | None = None
    warning: str = ""


@runtime_checkable
class Solver(Protocol):
    """Anything that can minimise an :class:`Objective`."""

    def minimise(
        self, objective: Objective, rng: np.random.Generator, start: Array | None = None
    ) -> Solution:
        """Descend from ``start``, or from the solver's own initial weights."""
        ...
