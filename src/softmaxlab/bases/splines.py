"""Linear splines, with knots at the quantiles of each feature."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array, Labels
from softmaxlab._support.validation import require_count
from softmaxlab.bases.interface import Basis


def ramp(x: Array, start: Array | float, end: Array | float) -> Array:
    """Return 0 up to ``start``, 1 from ``end`` on, and a straight line between.

    Examples
    --------
    >>> ramp(np.array([0.0, 1.5, 2.0, 9.0]), 1.0, 3.0)
    array([0.  , 0.25, 0.5 , 1.  ])
    """
    return np.clip((x - start) / (end - start), 0, 1)


@dataclass(frozen=True, eq=False)
class SplineFeatures:
    """:class:`Splines` whose knots are placed: each ramp's input and two knots."""

    sources: NDArray[np.intp]
    starts: Array
    ends: Array

    def __call__(self, X: Array) -> Array:
        return ramp(X[:, self.sources], self.starts, self.ends)

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each feature."""
        pieces = Counter(self.sources.tolist())
        return [
            f"{features[d]}, piece {piece + 1}"
            for d in pieces
            for piece in range(pieces[d])
        ]


@dataclass(frozen=True)
class Splines(Basis):
    """Linear splines: a piecewise-linear function of each input, with quantile knots.

    Each piece is one feature: a ramp from 0 to 1 between two neighbouring knots. Its
    weight is how far the score rises over that piece. Beyond the training set's range
    the function is constant, so an outlier has a bounded effect. See Hastie, Tibshirani
    and Friedman (2009), §5.2.

    Parameters
    ----------
    n_pieces : int
        The pieces for each input, each with about as many training examples. Knots that
        coincide are merged, so a binary input stays one feature.

    Examples
    --------
    >>> X = np.array([[0.0], [1.0], [2.0], [6.0], [10.0]])  # the knots are 0, 2 and 10
    >>> Splines(2).fit(X, np.random.default_rng(0))(X).T
    array([[0. , 0.5, 1. , 1. , 1. ],
           [0. , 0. , 0. , 0.5, 1. ]])
    """

    n_pieces: int = 8

    def __post_init__(self) -> None:
        require_count("n_pieces", self.n_pieces)

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> SplineFeatures:
        """Place the knots, each at a value that occurs in X, and return the map."""
        knots = self._knots(X, weights).T
        starts, ends = knots[:, :-1], knots[:, 1:].copy()
        constant = knots[:, 0] == knots[:, -1]
        ends[constant, 0] = np.inf  # a constant input keeps one feature, which is 0
        sources, pieces = np.nonzero(starts < ends)
        return SplineFeatures(sources, starts[sources, pieces], ends[sources, pieces])

    def size(self, n_features: int) -> int:
        """Return M, the largest number of features."""
        return int(self.n_pieces) * n_features

    def size_on(self, X: Array) -> int:
        """Return a tighter bound: n distinct values allow only n − 1 pieces."""
        pieces = np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0)
        return int(np.clip(pieces, 1, min(self.n_pieces, len(X))).sum())

    def _knots(self, X: Array, weights: Array | None) -> Array:
        if self.n_pieces > len(X):  # every value is a knot
            return np.sort(np.vstack([X, X[:1]]), axis=0)
        levels = np.arange(self.n_pieces + 1) / self.n_pieces
        return np.quantile(X, levels, axis=0, weights=weights, method="inverted_cdf")
