"""The basis of ``AutoSoftmax``, each time with one ingredient left out."""

from dataclasses import replace

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab.bases.similarities import (
    KernelCoordinates,
    Similarities,
    fit_coordinates,
)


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
