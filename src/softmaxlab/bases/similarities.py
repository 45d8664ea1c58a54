"""Nyström features of a Gaussian kernel, or of a Laplacian kernel on ranks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from softmaxlab._support.arrays import Array, Labels
from softmaxlab._support.kernels import laplacian_kernel, mutual_information, relevances
from softmaxlab._support.validation import require_choice, require_count
from softmaxlab.bases.radial import CentredBasis, distinct_rows, gaussian_kernel
from softmaxlab.loss import one_hot

# These were chosen on the benchmark's development datasets.
_BINS = 8  # of equal frequency, for the mutual information
_SQUASH_LIMIT = 3.0  # standard deviations, which a squashed outlier never exceeds
_LAPLACIAN_WIDTH = 0.7  # of the mean distance between two examples
_PILOT_RIDGE = 1e-4  # the regularisation strength of the least-squares pilot fit
_LEAST_PRIORITY = 0.1  # of the mean residual, so that any example can be a centre
_JITTER = 1e-8  # keeps the kernel matrix positive definite if centres nearly coincide


def mid_ranks(column: Array, weights: Array) -> tuple[Array, Array]:
    """Return the distinct values, and the fraction below each, ties counting half.

    Examples
    --------
    >>> mid_ranks(np.array([5.0, 5.0, 7.0, 900.0]), np.ones(4))[1]
    array([0.25 , 0.625, 0.875])
    """
    values, places = np.unique(column, return_inverse=True)
    fractions = np.bincount(places, weights) / weights.sum()
    return values, np.cumsum(fractions) - fractions / 2


@dataclass(frozen=True, eq=False)
class KernelCoordinates:
    """For each of the two kernels, the coordinates in which its width is 1."""

    origin: Array
    unit: Array
    smooth_scale: Array  # the Gaussian kernel's; released pickles fix these names
    rank_tables: list[tuple[Array, Array]]
    sharp_scale: Array  # the Laplacian kernel's

    def gaussian(self, X: Array) -> Array:
        """Return the standardised features, with their outliers squashed."""
        deviations = (X - self.origin) / self.unit
        squashed: Array = deviations / np.hypot(1, deviations / _SQUASH_LIMIT)
        return squashed * self.smooth_scale

    def laplacian(self, X: Array) -> Array:
        """Return the features' ranks in the training set."""
        pairs = zip(X.T, self.rank_tables, strict=True)
        ranks = [np.interp(column, *table) for column, table in pairs]
        scaled: Array = np.column_stack(ranks) * self.sharp_scale
        return scaled


def fit_coordinates(X: Array, labels: Labels, weights: Array) -> KernelCoordinates:
    """Learn the coordinates, with each feature weighted by its mutual information."""
    tables = [mid_ranks(column, weights) for column in X.T]
    origin = np.average(X, axis=0, weights=weights)
    unit = np.sqrt(_variances(X, weights))
    # Standardising a rare category's 0/1 column would make its examples outliers.
    n_values = np.array([len(values) for values, _ in tables])
    unit = np.where(n_values == 2, np.ptp(X, axis=0), unit)
    unit[(n_values == 1) | (unit == 0)] = np.inf  # so a constant feature becomes 0
    ones = np.ones(X.shape[1])
    unweighted = KernelCoordinates(origin, unit, ones, tables, ones)

    ranks = unweighted.laplacian(X)
    bins = (ranks * _BINS).round(9).astype(np.intp).clip(max=_BINS - 1)
    information = np.array([mutual_information(b, labels, weights) for b in bins.T])
    relevance = relevances(information)

    gaussian_width = np.sqrt(relevance @ _variances(unweighted.gaussian(X), weights))
    # The mean absolute difference of two examples' ranks is 4 times their variance.
    laplacian_width = _LAPLACIAN_WIDTH * relevance @ (4 * _variances(ranks, weights))
    return replace(
        unweighted,
        smooth_scale=np.sqrt(relevance) / (gaussian_width or 1.0),
        sharp_scale=relevance / (laplacian_width or 1.0),
    )


def _variances(X: Array, weights: Array) -> Array:
    deviations = X - np.average(X, axis=0, weights=weights)
    variances: Array = np.average(deviations**2, axis=0, weights=weights)
    return variances


def similarity(
    coordinates: KernelCoordinates, X: Array, centres: Array, sharpness: float
) -> Array:
    """Return the weighted mean of the two kernels, for each example and each centre."""
    gaussian, laplacian = coordinates.gaussian, coordinates.laplacian
    if sharpness == 1:
        return laplacian_kernel(laplacian(X), laplacian(centres))
    kernel = gaussian_kernel(gaussian(X), gaussian(centres), width=1.0)
    if sharpness > 0:
        kernel *= 1 - sharpness
        kernel += sharpness * laplacian_kernel(laplacian(X), laplacian(centres))
    return kernel


@dataclass(frozen=True, eq=False)
class SimilarityFeatures:
    """A :class:`Similarities` basis whose coordinates and centres have been learnt."""

    views: KernelCoordinates  # released pickles fix this name
    centres: Array
    sharpness: float
    root: Array  # the lower Cholesky factor of the centres' kernel matrix

    def __call__(self, X: Array) -> Array:
        kernel = similarity(self.views, X, self.centres, self.sharpness)
        whitened: Array = solve_triangular(
            self.root, kernel.T, lower=True, overwrite_b=True, check_finite=False
        )
        return whitened.T

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each column."""
        return [f"centre {m + 1}" for m in range(len(self.centres))]


@dataclass(frozen=True)
class Similarities(CentredBasis):
    """Nyström features of a kernel whose inputs are weighted by mutual information.

    The kernel is a Gaussian (RBF) kernel on the standardised features, a Laplacian
    kernel on their ranks, or a weighted mean of the two. The Laplacian kernel ignores
    skew, and can follow a threshold. The Nyström method is that of Williams and Seeger
    (2001), "Using the Nyström method to speed up kernel machines".

    Parameters
    ----------
    n_centres : int
        The number of centres, M. With fewer distinct examples, each is a centre.
    sharpness : float
        The Laplacian kernel's weight, from 0 to 1. The Gaussian kernel has the rest.
    sampling : "uniform" or "residual"
        How the centres are drawn from the training set. "residual" favours the examples
        that a least-squares pilot fit, on half as many centres, gets wrong.

    Examples
    --------
    >>> from softmaxlab import L2, SoftmaxClassifier, load_dataset
    >>> rings = load_dataset("rings")
    >>> model = SoftmaxClassifier(Similarities(50), L2(1e-4)).fit(rings.X, rings.y)
    >>> model.score(rings.X, rings.y) > 0.98
    True
    """

    n_centres: int
    sharpness: float = 0.5
    sampling: str = "uniform"

    def __post_init__(self) -> None:
        require_count("n_centres", self.n_centres)
        require_choice("sampling", self.sampling, ("uniform", "residual"))
        if not (isinstance(self.sharpness, Real) and 0 <= float(self.sharpness) <= 1):
            raise ValueError(
                f"sharpness must be a number from 0 to 1, not {self.sharpness!r}."
            )

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> SimilarityFeatures:
        """Learn the coordinates, draw the centres, and return the feature map."""
        if labels is None:
            raise ValueError(
                "Similarities weights the features by the labels: give them."
            )
        weights = np.ones(len(X)) if weights is None else weights
        coordinates = self._coordinates(X, labels, weights)
        shuffled = rng.permutation(distinct_rows(X))
        if self.sampling == "uniform" or len(shuffled) <= self.n_centres:
            return self._nystrom(coordinates, shuffled[: self.n_centres])

        pilot = self._nystrom(coordinates, shuffled[: (self.n_centres + 1) // 2])
        rows, row_of = np.unique(X, axis=0, return_inverse=True)
        residuals = _squared_residuals(pilot(X), labels, weights / weights.sum())
        priority = np.bincount(row_of.ravel(), weights * residuals)
        floored = priority + _LEAST_PRIORITY * (priority.mean() or 1.0)
        chances = floored / floored.sum()
        centres = rng.choice(rows, self.n_centres, replace=False, p=chances)
        return self._nystrom(coordinates, centres)

    def _coordinates(
        self, X: Array, labels: Labels, weights: Array
    ) -> KernelCoordinates:
        """The ablation overrides this, to leave an ingredient out."""
        return fit_coordinates(X, labels, weights)

    def _nystrom(
        self, coordinates: KernelCoordinates, centres: Array
    ) -> SimilarityFeatures:
        kernel = similarity(coordinates, centres, centres, self.sharpness)
        root = cholesky(kernel + _JITTER * np.eye(len(centres)), lower=True)
        return SimilarityFeatures(coordinates, centres, self.sharpness, root)


def _squared_residuals(features: Array, labels: Labels, fractions: Array) -> Array:
    """Return each example's squared error in a ridge regression of one-hot labels."""
    Y = one_hot(labels, int(labels.max()) + 1)
    Y = Y - fractions @ Y
    weighted = features.T * fractions
    gram = weighted @ features + _PILOT_RIDGE * np.eye(features.shape[1])
    residuals = Y - features @ np.linalg.solve(gram, weighted @ Y)
    squares: Array = np.sum(residuals**2, axis=1)
    return squares


Views = KernelCoordinates  # its name in stored pickles
