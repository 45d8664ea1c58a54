"""Mini-batch stochastic gradient descent, with or without momentum."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_fraction
from softmaxlab.solvers.first_order import FirstOrder, State, Update


class SGDState(NamedTuple):
    """The velocity u: a decaying sum of past gradients."""

    velocity: Array


@dataclass(frozen=True)
class SGD(FirstOrder):
    """Mini-batch stochastic gradient descent, with optional heavy-ball momentum.

    With g the gradient of a random batch, u ← μu + g and W′ ← W′ − ηu. See Bottou,
    Curtis and Nocedal (2018), and for momentum Goodfellow, Bengio and Courville (2016),
    §8.3.2.

    Parameters
    ----------
    learning_rate : float
        η, above 0.
    batch_size : int or None
        The examples drawn for each step, with replacement. None is full-batch gradient
        descent, which has no noise.
    steps : int
        The number of steps; there is no other stopping rule.
    momentum : float
        μ, from 0 (plain SGD) to below 1.
    proximal : bool
        False adds the penalty's (sub)gradient to g. True applies its proximal step
        after each move, which gives L1 exact zeros.
    start : {"normal", "zeros"}
        The initial weights: standard normal draws, or all 0.
    decay_steps : float or None
        Learning-rate decay. Step t uses η / (1 + (t − 1)/decay_steps): half of η after
        that many steps, and a third after twice as many. None keeps η constant.

    Examples
    --------
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> iris = load_dataset("iris")
    >>> model = SoftmaxClassifier(solver=SGD(0.5, 32, 300)).fit(iris.X, iris.y)
    >>> len(model.loss_history_), model.score(iris.X, iris.y) > 0.95
    (300, True)
    """

    momentum: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_fraction("momentum", self.momentum)

    def initial_state(self, W: Array) -> SGDState:
        """Start with zero velocity."""
        return SGDState(velocity=np.zeros_like(W))

    def update(self, gradient: Array, state: State, t: int) -> Update:
        """Move along the velocity at a constant learning rate."""
        (velocity,) = state
        velocity = self.momentum * velocity + gradient
        # rate × direction = ηu. The proximal step needs the effective learning rate,
        # η / (1 − μ): with η alone, momentum would weaken the penalty.
        direction = (1 - self.momentum) * velocity
        rate = self.learning_rate / (1 - self.momentum)
        return direction, rate, SGDState(velocity)
