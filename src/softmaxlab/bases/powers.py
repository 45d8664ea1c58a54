"""Each feature's powers, with no cross terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_count
from softmaxlab.bases.interface import FixedBasis


def power_name(name: str, power: int) -> str:
    return name if power == 1 else f"{name}^{power}"


@dataclass(frozen=True)
class Powers(FixedBasis):
    """The basis [x, x², …, xᵖ]: each feature's powers, with no cross terms.

    These are the polynomial basis functions of Bishop (2006), §3.1, for each feature.

    Parameters
    ----------
    degree : int
        The highest power p. D features become pD.

    Examples
    --------
    >>> Powers(3)(np.array([[2.0, 3.0]]))
    array([[ 2.,  3.,  4.,  9.,  8., 27.]])
    """

    degree: int

    def __post_init__(self) -> None:
        require_count("The degree of Powers", self.degree)

    def __call__(self, X: Array) -> Array:
        X = np.asarray(X, dtype=float)
        powers = [X]
        for _ in range(1, self.degree):
            powers.append(powers[-1] * X)
        return np.hstack(powers)

    def size(self, n_features: int) -> int:
        """Return M, the number of features made from ``n_features``."""
        return int(self.degree) * n_features

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each feature."""
        powers = range(1, self.degree + 1)
        return [power_name(name, power) for power in powers for name in features]
