"""The L2 and L1 penalties: value, gradient, proximal step, distance to optimality."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_non_negative


@runtime_checkable
class Penalty(Protocol):
    """What a first-order solver needs of a penalty. It is given the penalised weights.

    ``proximal=True`` also needs ``prox(W, step)``, and a regularisation path needs a
    dataclass with a field ``strength``.
    """

    def value(self, W: Array) -> float:
        """Return what is added to the loss."""
        ...

    def gradient(self, W: Array) -> Array:
        """Return its gradient, or a subgradient, shaped like W."""
        ...


def soft_threshold(W: Array, threshold: float | Array) -> Array:
    """Move each weight towards 0 by the threshold, and stop at 0.

    Examples
    --------
    >>> soft_threshold(np.array([-3.0, 0.5, 2.0]), 1.0)
    array([-2.,  0.,  1.])
    """
    return W - np.clip(W, -threshold, threshold)


@dataclass(frozen=True)
class L2:
    """The ridge penalty λ·ΣW², or weight decay, which shrinks the weights towards 0.

    See Hastie, Tibshirani and Friedman (2009), §3.4.1.

    Parameters
    ----------
    strength : float
        The regularisation strength λ, at least 0. scikit-learn's ``C`` is 1/(2Nλ), or
        1/(Nλ) for two classes.

    Examples
    --------
    >>> L2(0.5).value(np.array([3.0, -4.0]))
    12.5
    """

    strength: float = 1e-4

    def __post_init__(self) -> None:
        require_non_negative("The strength of L2", self.strength)

    def value(self, W: Array) -> float:
        """Return λ·ΣW²."""
        return self.strength * float(np.vdot(W, W))

    def gradient(self, W: Array) -> Array:
        """Return 2λW."""
        return 2 * self.strength * W

    def prox(self, W: Array, step: float | Array) -> Array:
        """Return the V that minimises ½‖V − W‖² + step·λ·ΣV²."""
        return W / (1 + 2 * step * self.strength)

    def residual(self, W: Array, loss_gradient: Array) -> Array:
        """Return the gradient of loss plus penalty, which is 0 at the optimum."""
        return loss_gradient + self.gradient(W)


@dataclass(frozen=True)
class L1:
    """The lasso penalty λ·Σ|W|, which sets some weights to exactly 0.

    See Hastie, Tibshirani and Friedman (2009), §3.4.2. Its proximal step is soft
    thresholding (Parikh and Boyd, 2014, §6.5.2).

    Parameters
    ----------
    strength : float
        The regularisation strength λ, at least 0. scikit-learn's ``C`` is 1/(Nλ).

    Examples
    --------
    >>> L1(0.5).value(np.array([3.0, -4.0]))
    3.5
    """

    strength: float = 1e-4

    def __post_init__(self) -> None:
        require_non_negative("The strength of L1", self.strength)

    def value(self, W: Array) -> float:
        """Return λ·Σ|W|."""
        return self.strength * float(np.abs(W).sum())

    def gradient(self, W: Array) -> Array:
        """Return the subgradient λ·sign(W), which is 0 where W is."""
        return self.strength * np.sign(W)

    def prox(self, W: Array, step: float | Array) -> Array:
        """Return the V that minimises ½‖V − W‖² + step·λ·Σ|V|."""
        return soft_threshold(W, step * self.strength)

    def residual(self, W: Array, loss_gradient: Array) -> Array:
        """Return the smallest subgradient of loss plus penalty; 0 at the optimum."""
        at_zero = soft_threshold(loss_gradient, self.strength)
        return np.where(W == 0, at_zero, loss_gradient + self.gradient(W))
