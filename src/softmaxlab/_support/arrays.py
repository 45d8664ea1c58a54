"""The types of the matrices and vectors in the mathematics, and their rows."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_BLOCK_ENTRIES = 200_000  # 1.6 MB of floats

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.intp]  # classes, numbered from 0


def dense(values: Any) -> Array:
    """Return a sparse matrix or a frame as an array, and an array as it is."""
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values)


def row_blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Yield slices of rows, each small enough to expand to ``width`` columns."""
    length = max(1, _BLOCK_ENTRIES // width)
    return (slice(first, first + length) for first in range(0, n_rows, length))


def weighted_squares(X: Array, weights: Array) -> Array:
    """Return Σₙ weightₙ·xₙ² for each column."""
    blocks = row_blocks(
        len(X), 4 * X.shape[1]
    )  # small enough for the processor's cache
    return np.asarray(sum(weights[rows] @ np.square(X[rows]) for rows in blocks))


def sum_of_squares(values: Array) -> float:
    """Return Σx², which in one quick pass shows NaN, infinity or a huge value."""
    flat = values.ravel(order="K")
    return float(np.vdot(flat, flat))
