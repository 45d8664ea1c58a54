"""Variants of ``AutoSoftmax``, each with one ingredient left out or added."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from softmaxlab._support.arrays import Array, Labels
from softmaxlab.bases.interface import Basis, Expansion
from softmaxlab.bases.similarities import (
    KernelCoordinates,
    Similarities,
    fit_coordinates,
)
from softmaxlab.bases.splines import Splines


class WithoutRelevance(Similarities):
    """Every feature counts equally in the distance."""

    def _coordinates(
        self, X: Array, labels: Labels, weights: Array
    ) -> KernelCoordinates:
        # With a single class, all features have the same mutual information.
        return fit_coordinates(X, np.zeros_like(labels), weights)


class WithoutRanks(Similarities):
    """The Laplacian kernel takes a feature's values, scaled to its ranks' spread."""

    def _coordinates(
        self, X: Array, labels: Labels, weights: Array
    ) -> KernelCoordinates:
        coordinates, tables = fit_coordinates(X, labels, weights), []
        for column, (values, ranks) in zip(X.T, coordinates.rank_tables, strict=True):
            spread = np.interp(column, values, ranks).std()
            tables.append((values, values * spread / (column.std() or 1.0)))
        return replace(coordinates, rank_tables=tables)


@dataclass(frozen=True)
class _SideBySide:
    kernel: Expansion
    splines: Expansion

    def __call__(self, X: Array) -> Array:
        ramps = self.splines(X)
        # Like the kernel's features, the ramps then have a norm of at most 1.
        return np.hstack([self.kernel(X), ramps / np.sqrt(ramps.shape[1])])

    def names(self, features: Sequence[str]) -> list[str]:
        return [*self.kernel.names(features), *self.splines.names(features)]


@dataclass(frozen=True)
class BesideSplines(Basis):
    """The features of :class:`Similarities`, and then those of ``Splines()``."""

    n_centres: int
    sharpness: float
    sampling: str

    def size(self, n_features: int) -> int:
        """Return M, the largest number of columns."""
        return self.n_centres + Splines().size(n_features)

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> Expansion:
        """Fit both bases."""
        both = Similarities(self.n_centres, self.sharpness, self.sampling), Splines()
        return _SideBySide(*(basis.fit(X, rng, labels, weights) for basis in both))


class Average:
    """The mean of tuned models' probabilities.

    Unlike scikit-learn's ``VotingClassifier``, it hands the groups to their searches.
    """

    def __init__(self, *models: Any) -> None:
        self.models = models

    def fit(self, X: Array, y: Any, groups: Any = None) -> Self:
        """Fit a copy of each model."""
        self.fitted_ = [clone(each).fit(X, y, groups=groups) for each in self.models]
        self.classes_ = self.fitted_[0].classes_
        return self

    def predict_proba(self, X: Array) -> Array:
        """Return the N × K mean probabilities."""
        mean: Array = np.mean([each.predict_proba(X) for each in self.fitted_], axis=0)
        return mean

    def predict(self, X: Array) -> Any:
        """Return the most probable class of each example."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
