"""Adam: momentum and a learning rate for each weight, from moving averages."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_fraction, require_positive
from softmaxlab.solvers.first_order import FirstOrder, State, Update


class AdamState(NamedTuple):
    """The moment estimates: exponential moving averages of g and of g²."""

    mean: Array
    square: Array


@dataclass(frozen=True)
class Adam(FirstOrder):
    """Adam: step along the moving average u of g, over the root of that of g², v.

    Both averages start at 0, so the bias correction divides them by 1 − βᵗ at step t.
    With the corrected averages, W′ ← W′ − ηû / (√v̂ + ε), entry by entry. The method,
    and the defaults of β₁, β₂ and ε, are from Kingma and Ba (2014).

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
    beta1 : float
        β₁, the decay rate of u, from 0 to below 1.
    beta2 : float
        β₂, the decay rate of v, from 0 to below 1.
    epsilon : float
        ε, which prevents a division by 0.

    Examples
    --------
    >>> g = np.array([0.01, -100.0])  # the first step is η, whatever the size of g
    >>> direction, rate, _ = Adam(0.5).update(g, Adam().initial_state(g), 1)
    >>> (rate * direction).round(3)
    array([ 0.5, -0.5])
    """

    learning_rate: float = 0.03
    _: KW_ONLY
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def __post_init__(self) -> None:
        super().__post_init__()
        require_fraction("beta1", self.beta1)
        require_fraction("beta2", self.beta2)
        require_positive("epsilon", self.epsilon)

    def initial_state(self, W: Array) -> AdamState:
        """Start both moving averages at 0."""
        return AdamState(mean=np.zeros_like(W), square=np.zeros_like(W))

    def update(self, gradient: Array, state: State, t: int) -> Update:
        """Move along the corrected average, more slowly where gradients are large."""
        mean, square = state
        mean = self.beta1 * mean + (1 - self.beta1) * gradient
        square = self.beta2 * square + (1 - self.beta2) * gradient**2
        corrected_mean = mean / (1 - self.beta1**t)
        corrected_square = square / (1 - self.beta2**t)
        rate = self.learning_rate / (np.sqrt(corrected_square) + self.epsilon)
        return corrected_mean, rate, AdamState(mean, square)
