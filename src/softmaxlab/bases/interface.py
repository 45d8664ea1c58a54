"""What every basis offers: its size, its fitting, and the names of its columns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Protocol, Self

import numpy as np

from softmaxlab._support.arrays import Array, Labels


class Expansion(Protocol):
    """A fitted basis."""

    def __call__(self, X: Array) -> Array:
        """Map N × D features to N × M, each row by itself."""
        ...

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each of the M columns, given those of the D features."""
        ...


class Basis(ABC):
    """A basis's settings. Subclass it as a frozen dataclass, with size and fit."""

    exact_size: ClassVar[bool] = False  # True if it never makes fewer than ``size``

    @abstractmethod
    def size(self, n_features: int) -> int:
        """Return M, the most columns that it makes from ``n_features``."""

    @abstractmethod
    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> Expansion:
        """Learn from the training rows, and return the map; change nothing in self.

        Parameters
        ----------
        X : ndarray, N × D
            The training rows, after scaling and any earlier basis.
        rng : numpy.random.Generator
            The source of any random choice.
        labels : ndarray of N
            The rows' classes, numbered from 0 to K − 1.
        weights : ndarray of N, or None
            The rows' positive weights in the loss; None if all are equal.
        """

    def size_on(self, X: Array) -> int:
        """Return a closer bound on M, where the training rows allow one."""
        return self.size(X.shape[1])


class FixedBasis(Basis):
    """A basis that learns nothing. Subclass it with size, __call__ and names."""

    exact_size = True

    @abstractmethod
    def __call__(self, X: Array) -> Array:
        """Map N × D features to N × M, each row by itself."""

    @abstractmethod
    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each of the M columns, given those of the D features."""

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> Self:
        """Return the basis itself."""
        return self
