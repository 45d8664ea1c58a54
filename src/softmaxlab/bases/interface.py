"""What every basis offers: its size, its fitting, and the names of its features."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from softmaxlab._support.arrays import Array, Labels, dense
from softmaxlab._support.memory import BASIS_LIMIT, in_digits, refuse_oversize

_COPIES_TO_FIT = 3  # the copies of its input that a basis may hold while it is fitted
SMALLER_BASIS = (
    "Lower the degree or the number of knots, centres or units, leave out the cross "
    "terms, or fit on fewer examples or features."
)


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

    def workspace(self, X: Array) -> int:
        """Return the peak memory of a fit to X, in floats."""
        return _COPIES_TO_FIT * X.size

    def fit_transform(self, X: Array, *arguments: Any) -> tuple[Expansion, Any]:
        """Return what ``fit`` does, and X's features if they are not the map's."""
        return self.fit(X, *arguments), None


class FixedBasis(Basis, Expansion):
    """A basis that learns nothing. Subclass it with size, __call__ and names."""

    exact_size = True

    def fit(self, X: Array, *arguments: Any, **named: Any) -> Self:
        """Return the basis itself."""
        return self

    def workspace(self, X: Array) -> int:
        """Return 0."""
        return 0


def expand(
    function: Callable[[Array], Any], X: Array, size: int | None = None
) -> Array:
    """Apply a basis, and refuse anything but ``size`` real features for each row."""
    with np.errstate(all="ignore"):  # NaN and infinity are reported by name later
        block = dense(function(X))
    shaped = block.ndim == 2 and len(block) == len(X) and block.shape[1] > 0
    if not shaped or block.dtype.kind not in "fiub":
        raise ValueError(
            f"The basis turned an array of shape {X.shape} into one of shape "
            f"{block.shape} and type {block.dtype}. It must return real numbers, with "
            "one row for each row and at least one column."
        )
    if size not in (None, block.shape[1]):
        raise ValueError(
            f"The basis returned {block.shape[1]} features here and {size} before. It "
            "must make the same features for any examples."
        )
    return block.astype(float, copy=False)


def refuse_wide(basis: Basis, n_rows: int, size: int) -> None:
    """Refuse a basis whose features would not fit in memory."""
    subject = f"{basis!r} would make {in_digits(size)} features for {n_rows:,} examples"
    refuse_oversize(n_rows * size, BASIS_LIMIT, subject, SMALLER_BASIS)
