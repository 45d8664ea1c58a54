"""What every basis offers: its size, its fitting, and the names of its features."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Protocol, Self

import numpy as np

from softmaxlab._support.arrays import Array, Labels


class Expansion(Protocol):
    """A fitted basis."""

    def __call__(self, X: Array) -> Array:
        """Map N × D features to N × M, each example independently."""
        ...

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each of the M features, given those of the D inputs."""
        ...


class Basis(ABC):
    """A basis's hyperparameters. Subclass it as a dataclass, with size and fit."""

    exact_size: ClassVar[bool] = False  # whether ``size`` never overestimates M

    @abstractmethod
    def size(self, n_features: int) -> int:
        """Return M, the most features that it makes from ``n_features``."""

    @abstractmethod
    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> Expansion:
        """Learn from the training set, and return the map; change nothing in self.

        Parameters
        ----------
        X : ndarray, N × D
            The training set, after scaling and any earlier basis.
        rng : numpy.random.Generator
            The source of any random choice.
        labels : ndarray of N
            The examples' classes, numbered from 0 to K − 1.
        weights : ndarray of N, or None
            The positive sample weights, class weights included; None if all are equal.
        """

    def size_on(self, X: Array) -> int:
        """Return a tighter bound on M, where the training set allows one."""
        return self.size(X.shape[1])


class FixedBasis(Basis):
    """A basis that learns nothing. Subclass it with size, __call__ and names."""

    exact_size = True

    @abstractmethod
    def __call__(self, X: Array) -> Array:
        """Map N × D features to N × M, each example independently."""

    @abstractmethod
    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each of the M features, given those of the D inputs."""

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> Self:
        """Return the basis itself."""
        return self
