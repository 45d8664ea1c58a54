"""The margin of a cross-validated difference, in NumPy alone."""

import numpy as np

from softmaxlab._support.arrays import Array


def corrected_margin(
    differences: Array, quantile: float, folds: int, repeats: int = 1
) -> float:
    """Return the half-width of the corrected t interval (Nadeau and Bengio, 2003)."""
    factor = 1 / (repeats * folds) + 1 / (folds - 1)
    return float(quantile * np.sqrt(factor * differences.var(ddof=1)))
