"""Put columns on one scale, and notice a stray cell that would spoil that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array, Mask, row_blocks
from softmaxlab._support.wording import listing, warn

_EPSILON = float(np.finfo(float).eps)
# Cells stray if they lie this many times further from the median than all the others,
_STRAY_FACTOR = 100
_MOST_STRAYS = 0.3  # are at most this share of the column,
_FEWEST_OTHERS = 10  # and leave this many others that differ from the median.
_SAMPLE_ROWS = 256


@dataclass(frozen=True, eq=False)
class Scaler:
    """Each column's origin and unit, learnt from the training rows."""

    origin: Array
    unit: Array

    def __call__(self, X: Array) -> Array:
        return (X - self.origin) / self.unit


def standard(X: Array, counts: Array) -> Scaler:
    """Give each column mean 0 and deviation 1. A constant column keeps its unit."""
    shares = counts / counts.sum()
    rough_mean = shares @ X
    # A second pass about the rough mean keeps the digits of a column far from 0.
    correction, squares = np.zeros((2, X.shape[1]))
    for rows in row_blocks(len(X), X.shape[1]):
        deviations = X[rows] - rough_mean
        correction += shares[rows] @ deviations
        squares += shares[rows] @ deviations**2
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


def warn_of_strays(X: Array, counts: Array, name_of: Callable[[int], Any]) -> None:
    """Warn of cells so far out that scaling would flatten the rest of their column."""
    rows = np.flatnonzero(counts)
    if len(rows) < len(X):
        X = X[rows]
    found = []
    for column in _suspects(X):
        strays = _strays(X[:, column])
        if strays.any():
            first, others = strays.argmax(), X[~strays, column]
            more = f" and {strays.sum() - 1:,} like it" if strays.sum() > 1 else ""
            found.append(
                f"column {name_of(column)!r} holds {X[first, column]:.10g} at row "
                f"{rows[first]} (from 0){more}, while its other values lie between "
                f"{others.min():.3g} and {others.max():.3g}"
            )
    if found:
        warn(
            f"In X, {listing(found, 3)}. Scaling squeezes those others together, so "
            "the model can hardly use them. If such a value stands for a gap, as "
            "99999999 may, fill it or drop its row; if it is real, take logarithms."
        )


def _suspects(X: Array) -> list[int]:
    """Return the columns worth sorting: most of a sample is tiny beside their span."""
    sample = X[:: max(1, len(X) // _SAMPLE_ROWS)]
    distances = np.abs(sample - np.sort(sample, axis=0)[len(sample) // 2])
    near = distances < 2 * np.ptp(X, axis=0) / _STRAY_FACTOR
    suspect = (near.mean(axis=0) > 0.5) & np.any(near & (distances > 0), axis=0)
    columns: list[int] = np.flatnonzero(suspect).tolist()
    return columns


def _strays(values: Array) -> Mask:
    distances = np.abs(values - np.median(values))
    ordered = np.sort(distances[distances > 0])
    fewest_kept = max(_FEWEST_OTHERS, len(ordered) - int(_MOST_STRAYS * len(values)))
    outer = ordered[fewest_kept - 1 :]
    before_a_leap = outer[:-1][outer[1:] > _STRAY_FACTOR * outer[:-1]]
    strays: Mask = distances > before_a_leap.min(initial=np.inf)
    return strays
