"""The mini-batch training loop that SGD, AdaGrad and Adam share."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.divergence import divergence_note, refuse_overflow
from softmaxlab._support.progress import progress
from softmaxlab._support.validation import (
    require_choice,
    require_count,
    require_positive,
)
from softmaxlab.solvers.objective import Objective, Rows, Solution

State: TypeAlias = Any  # an optimiser's own state, such as a NamedTuple of arrays
Update: TypeAlias = tuple[Array, float | Array, State]  # direction, rate, new state
# The arrays of each shape that one step holds in memory; Adam holds the most.
_COPIES_OF_SCORES, _COPIES_OF_WEIGHTS = 3, 14


@dataclass(frozen=True)
class FirstOrder(ABC):
    """The base of the stochastic gradient methods; ``update`` defines the step.

    Subclass it as a frozen dataclass, with :meth:`initial_state` and :meth:`update`.
    It draws the batches, and applies the penalty and the learning-rate decay. The
    hyperparameters are those of :class:`SGD`, without ``momentum``.

    Examples
    --------
    >>> class SignDescent(FirstOrder):
    ...     def initial_state(self, W):
    ...         return None
    ...
    ...     def update(self, gradient, state, t):
    ...         return np.sign(gradient), self.learning_rate, state
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> iris = load_dataset("iris")
    >>> model = SoftmaxClassifier(solver=SignDescent(0.05, steps=200))
    >>> model.fit(iris.X, iris.y).score(iris.X, iris.y) > 0.9
    True
    """

    learning_rate: float = 0.1
    batch_size: int | None = 100
    steps: int = 2000
    _: KW_ONLY
    proximal: bool = False
    start: Literal["normal", "zeros"] = "normal"
    decay_steps: float | None = None

    def __post_init__(self) -> None:
        require_positive("learning_rate", self.learning_rate)
        if self.batch_size is not None:
            require_count("batch_size", self.batch_size)
        if self.decay_steps is not None:
            require_positive("decay_steps", self.decay_steps)
        require_count("steps", self.steps)
        require_choice("proximal", self.proximal, (False, True))
        require_choice("start", self.start, ("normal", "zeros"))

    @abstractmethod
    def initial_state(self, W: Array) -> State:
        """Return the optimiser's state before its first step."""

    @abstractmethod
    def update(self, gradient: Array, state: State, t: int) -> Update:
        """Return the direction, learning rate and new state of step t = 1, 2, ….

        The loop then takes W′ ← W′ − rate × direction. The rate may be one number, or
        an array with one for each weight.

        Parameters
        ----------
        gradient : ndarray, shaped like W′
            The batch's gradient, with the penalty's unless ``proximal`` is set.
        state : object
            What the step before returned, or at first :meth:`initial_state`.
        t : int
            The number of this step.
        """

    def workspace(
        self, n_rows: int, n_columns: int, n_classes: int, penalty: Any
    ) -> int:
        """Return its peak memory, in floats, beyond that of the objective."""
        if self.batch_size is None:
            batch = _COPIES_OF_SCORES * n_rows * n_classes
        else:
            batch = int(self.batch_size) * (
                n_columns + 2 * _COPIES_OF_SCORES * n_classes
            )
        return batch + _COPIES_OF_WEIGHTS * n_columns * n_classes

    def draw_batch(self, n_rows: int, rng: np.random.Generator) -> Rows | None:
        """Return a batch's indices, drawn with replacement; None is the full batch."""
        if self.batch_size is None:
            return None
        return rng.integers(n_rows, size=self.batch_size)

    def decay_factor(self, t: int) -> float:
        """Return the factor on the learning rate at step t = 1, 2, …."""
        if self.decay_steps is None:
            return 1.0
        return 1 / (1 + (t - 1) / self.decay_steps)

    def descend(
        self, objective: Objective, W: Array, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """Take every step from W; return the last W and each batch's objective."""
        state = self.initial_state(W)
        history = []
        for t in progress(range(1, self.steps + 1), "Fitting"):
            batch = self.draw_batch(len(objective.X), rng)
            loss, gradient = objective.loss_and_gradient(W, batch)
            history.append(loss + objective.penalty_value(W))
            if not self.proximal:
                gradient += objective.penalty_gradient(W)
            direction, rate, state = self.update(gradient, state, t)
            rate = rate * self.decay_factor(t)
            W = W - rate * direction
            if self.proximal:
                W = objective.prox(W, rate)
        return W, np.array(history)

    def minimise(
        self, objective: Objective, rng: np.random.Generator, start: Array | None = None
    ) -> Solution:
        """Run :meth:`descend`, and say so if the run diverged."""
        if self.proximal and not hasattr(objective.penalty, "prox"):
            raise ValueError(
                f"proximal=True needs a penalty with the method prox(W, step), which "
                f"{objective.penalty!r} lacks. Add it, or leave proximal=False."
            )
        if start is None and self.start == "normal":
            start = rng.standard_normal(objective.shape)
        elif start is None:
            start = np.zeros(objective.shape)
        with np.errstate(over="ignore", invalid="ignore"):
            W, history = self.descend(objective, start, rng)
            first, last = objective.value(start), objective.value(W)
        name, rate = type(self).__name__, self.learning_rate
        refuse_overflow(name, rate, W, last)
        warning = divergence_note(name, rate, first, last, objective.shape[1])
        return Solution(W, history, self.steps, warning=warning)
