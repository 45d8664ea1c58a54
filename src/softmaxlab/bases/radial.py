"""Gaussian radial basis functions (RBFs), centred on training examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab._support.validation import require_count, require_positive
from softmaxlab.bases.interface import Basis

_MIN_EIGENVALUE = 1e-10  # relative to the largest; a smaller one is rounding error
_WHITENING_COPIES = 5  # the M × M matrices that whitening holds at once


def gaussian_kernel(X: Array, centres: Array, width: float) -> Array:
    """Return exp(−‖x − c‖² / (2·width²)) for each example x and each centre c.

    Examples
    --------
    >>> gaussian_kernel(np.array([[0.0], [1.0]]), np.array([[0.0]]), 1.0).round(3)
    array([[1.   ],
           [0.607]])
    """
    origin = centres.mean(axis=0)  # centring keeps the subtraction below accurate
    X, centres = X - origin, centres - origin
    row_squares = np.sum(X**2, axis=1, keepdims=True)
    centre_squares = np.sum(centres**2, axis=1)
    # ‖x − c‖² = ‖x‖² − 2x·c + ‖c‖², which rounding can make slightly negative.
    squared_distances = np.maximum(row_squares - 2 * X @ centres.T + centre_squares, 0)
    kernel: Array = np.exp(squared_distances / (-2 * width**2))
    return kernel


def inverse_root(kernel: Array) -> Array:
    """Return a symmetric matrix to the power −½, with tiny eigenvalues clipped.

    Examples
    --------
    >>> inverse_root(np.diag([4.0, 100.0])).diagonal()
    array([0.5, 0.1])
    """
    values, vectors = np.linalg.eigh(kernel)
    roots = np.sqrt(np.maximum(values, _MIN_EIGENVALUE * values.max()))
    root: Array = (vectors / roots) @ vectors.T
    return root


def distinct_rows(X: Array) -> Array:
    """Return what ``np.unique(X, axis=0)`` does, several times faster."""
    ordered = X[np.lexsort(X.T[::-1])]
    differs = np.any(ordered[1:] != ordered[:-1], axis=1)
    rows: Array = ordered[np.append(True, differs)]
    return rows


@dataclass(frozen=True, eq=False)
class RadialFeatures:
    """A :class:`RadialBasis` whose centres have been chosen."""

    centres: Array
    width: float
    whitening: Array

    def __call__(self, X: Array) -> Array:
        return gaussian_kernel(X, self.centres, self.width) @ self.whitening

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each feature."""
        return [f"centre {m + 1}" for m in range(len(self.centres))]


class CentredBasis(Basis):
    """A basis with one whitened feature for each of ``n_centres`` examples."""

    n_centres: int

    def size(self, n_features: int) -> int:
        """Return M, the largest number of features."""
        return int(self.n_centres)

    def size_on(self, X: Array) -> int:
        """Return at most one feature for each example."""
        return min(int(self.n_centres), len(X))

    def workspace(self, X: Array) -> int:
        """Return the peak memory of a fit to X, in floats."""
        return max(super().workspace(X), _WHITENING_COPIES * self.size_on(X) ** 2)


@dataclass(frozen=True)
class RadialBasis(CentredBasis):
    """Gaussian radial basis functions (RBFs), centred on random training examples.

    They are whitened by the centres' kernel matrix to the power −½, which is the
    Nyström method (Williams and Seeger, 2001). The L2 penalty then measures how rough
    the scores are, wherever the centres happen to lie.

    Parameters
    ----------
    n_centres : int
        The number of RBFs, M. With fewer distinct examples, each is a centre.
    width : float, optional
        The standard deviation of the Gaussian, after scaling. By default it is half the
        root-mean-square distance between distinct training examples.
    stretch : float
        A factor on the width, so that one grid of widths suits any dataset.

    Examples
    --------
    >>> X = np.array([[0.0], [1.0], [2.0], [3.0]])
    >>> RadialBasis(2).fit(X, np.random.default_rng(0))(X).shape
    (4, 2)
    """

    n_centres: int
    width: float | None = None
    stretch: float = field(default=1.0, kw_only=True)

    def __post_init__(self) -> None:
        require_count("n_centres", self.n_centres)
        require_positive("stretch", self.stretch)
        if self.width is not None:
            require_positive("width", self.width)

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> RadialFeatures:
        """Draw the centres from the rows of X, and return the map."""
        rows = distinct_rows(X)
        centres = rng.permutation(rows)[: self.n_centres]
        # Half the root-mean-square distance between two examples.
        spread = float(np.sqrt(rows.var(axis=0).sum() / 2))
        if self.width is not None:
            width = self.stretch * self.width
        else:
            width = self.stretch * (spread if spread > 0 else 1.0)
        whitening = inverse_root(gaussian_kernel(centres, centres, width))
        return RadialFeatures(centres, width, whitening)
