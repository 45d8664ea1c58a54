"""AdaGrad: a learning rate for each weight that falls as its gradients add up."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_positive
from softmaxlab.solvers.first_order import FirstOrder, State, Update


class AdaGradState(NamedTuple):
    """The sum v of the squared gradients so far."""

    squares: Array


@dataclass(frozen=True)
class AdaGrad(FirstOrder):
    """AdaGrad: divide each weight's step by the root of its summed squared gradients.

    From v = 0, entry by entry, v ← v + g² and W′ ← W′ − ηg / (√v + ε). See Duchi, Hazan
    and Singer (2011).

    Parameters
    ----------
    learning_rate : float
        η, above 0: about how far the first step moves each weight.
    batch_size : int or None
        The examples drawn for each step, with replacement. None uses them all.
    steps : int
        The number of steps; there is no other stopping rule.
    proximal : bool
        Whether to apply the penalty by its proximal step, as in :class:`SGD`.
    start : {"normal", "zeros"}
        The initial weights: standard normal draws, or all 0.
    decay_steps : float or None
        The steps after which η has halved, as in :class:`SGD`. None keeps η.
    epsilon : float
        ε, which prevents a division by 0.

    Examples
    --------
    >>> g = np.array([0.01, -100.0])  # the first step is η, whatever the size of g
    >>> direction, rate, _ = AdaGrad(0.5).update(g, AdaGrad().initial_state(g), 1)
    >>> (rate * direction).round(3)
    array([ 0.5, -0.5])
    """

    learning_rate: float = 1.0
    epsilon: float = field(default=1e-8, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive("epsilon", self.epsilon)

    def initial_state(self, W: Array) -> AdaGradState:
        """Start with v = 0."""
        return AdaGradState(squares=np.zeros_like(W))

    def update(self, gradient: Array, state: State, t: int) -> Update:
        """Move along the gradient, more slowly where it has been large."""
        (squares,) = state
        squares = squares + gradient**2
        rate = self.learning_rate / (np.sqrt(squares) + self.epsilon)
        return gradient, rate, AdaGradState(squares)
