"""Feature scaling, and a warning of outliers that would spoil it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array, Mask, row_blocks
from softmaxlab._support.wording import Note, sentences, warn
from softmaxlab.i18n import tr, trn

_EPSILON = float(np.finfo(float).eps)
# Outliers lie this many times further from the median than every other value.
_OUTLIER_FACTOR = 100
_MAX_OUTLIERS = 0.3  # as a fraction of the column
_MIN_INLIERS = 10  # that differ from the median; with fewer, nothing is an outlier
_SAMPLE_ROWS = 256  # for the quick screening of the columns
_MOST_COLUMNS_NAMED = 3


class OutlierWarning(UserWarning):
    """A few values are so extreme that scaling flattens the rest of their column."""


@dataclass(frozen=True, eq=False)
class Scaler:
    """Each column's origin and unit, learnt from the training set."""

    origin: Array
    unit: Array

    def __call__(self, X: Array) -> Array:
        return (X - self.origin) / self.unit


def standard(X: Array, counts: Array) -> Scaler:
    """Give each column mean 0 and standard deviation 1; only centre a constant one."""
    fractions = counts / counts.sum()
    rough_mean = fractions @ X
    # A second pass about the rough mean keeps the digits of a column far from 0.
    correction, squares = np.zeros((2, X.shape[1]))
    for rows in row_blocks(len(X), X.shape[1]):
        deviations = X[rows] - rough_mean
        correction += fractions[rows] @ deviations
        squares += fractions[rows] @ deviations**2
    mean = rough_mean + correction
    deviation = np.sqrt(np.maximum(squares - correction**2, 0))
    constant = deviation <= len(X) * _EPSILON * np.abs(mean)
    return Scaler(mean, np.where(constant, 1.0, deviation))


def minmax(X: Array, counts: Array) -> Scaler:
    """Make each column run from 0 to 1. A constant column keeps its unit."""
    lowest, span = X.min(axis=0), np.ptp(X, axis=0)
    constant = span <= 10 * _EPSILON * np.abs(lowest)
    return Scaler(lowest, np.where(constant, 1.0, span))


SCALINGS = {"standard": standard, "minmax": minmax}


def warn_of_outliers(X: Array, counts: Array, name_of: Callable[[int], Any]) -> None:
    """Warn of values so extreme that scaling would flatten the rest of their column."""
    rows = np.flatnonzero(counts)
    if len(rows) < len(X):
        X = X[rows]
    found = []
    for column in _suspects(X):
        outliers = _outliers(X[:, column])
        if outliers.any():
            first, others = outliers.argmax(), X[~outliers, column]
            found.append(
                trn(
                    "In X, column {name!r} holds {value:.10g} at row {row} (from 0), "
                    "while its other values lie between {low:.3g} and {high:.3g}.",
                    "In X, column {name!r} holds {n:,} values such as {value:.10g} at "
                    "row {row} (from 0), while its other values lie between {low:.3g} "
                    "and {high:.3g}.",
                    int(outliers.sum()),
                    name=name_of(column),
                    value=X[first, column],
                    row=rows[first],
                    low=others.min(),
                    high=others.max(),
                )
            )
    if len(found) > _MOST_COLUMNS_NAMED:
        found[_MOST_COLUMNS_NAMED:] = [tr("{n:,} columns are like this.", n=len(found))]
    if found:
        effect = tr(
            "Scaling squeezes those together, so the model can hardly use them."
        )
        advice = tr(
            "If such a value stands for a missing value, as 99999999 may, fill it or "
            "drop its row; if it is real, take logarithms."
        )
        warn(Note(sentences(*found, effect), advice), OutlierWarning)


def _suspects(X: Array) -> list[int]:
    """Return the columns worth sorting: most of a sample is tiny beside their span."""
    sample = X[:: max(1, len(X) // _SAMPLE_ROWS)]
    distances = np.abs(sample - np.sort(sample, axis=0)[len(sample) // 2])
    near = distances < 2 * np.ptp(X, axis=0) / _OUTLIER_FACTOR
    suspect = (near.mean(axis=0) > 0.5) & np.any(near & (distances > 0), axis=0)
    columns: list[int] = np.flatnonzero(suspect).tolist()
    return columns


def _outliers(values: Array) -> Mask:
    distances = np.abs(values - np.median(values))
    ordered = np.sort(distances[distances > 0])
    min_kept = max(_MIN_INLIERS, len(ordered) - int(_MAX_OUTLIERS * len(values)))
    outer = ordered[min_kept - 1 :]
    before_a_jump = outer[:-1][outer[1:] > _OUTLIER_FACTOR * outer[:-1]]
    outliers: Mask = distances > before_a_jump.min(initial=np.inf)
    return outliers
