"""Comparisons whose truth is known, quick enough to be run by the thousand."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri  # the quantiles of the normal distribution

from softmaxlab._support.arrays import Array
from softmaxlab.evaluation.intervals import against_the_best, corrected_interval
from softmaxlab.tuning.folds import Numbers

# The chapter tests these two intervals on the simulated accuracies.
__all__ = ["against_the_best", "corrected_interval", "nearest_mean", "simulate"]


def simulate(
    truths: Sequence[float],
    rng: np.random.Generator,
    n_rows: int = 200,
    folds: int = 10,
    repeats: int = 1,
) -> Array:
    """Draw a dataset, and return the validation accuracies by model, repeat and fold.

    There are two balanced classes. Each model sees only a normal feature of its own,
    from which the best possible accuracy is its entry in ``truths``.

    Examples
    --------
    >>> accuracies = simulate([0.9, 0.5], np.random.default_rng(0), n_rows=2000)
    >>> accuracies.shape, accuracies.mean(axis=(1, 2)).round(1).tolist()
    ((2, 1, 10), [0.9, 0.5])
    """
    signs = np.resize([-1.0, 1.0], n_rows)
    X = rng.normal(size=(n_rows, len(truths))) + np.outer(signs, ndtri(truths))
    splits = np.empty((repeats, n_rows), dtype=np.intp)
    for fold_of in splits:
        for rows in (signs < 0, signs > 0):
            fold_of[rows] = rng.permutation(rows.sum()) % folds
    return np.stack([nearest_mean(X, signs, each) for each in splits], axis=1)


def nearest_mean(X: Array, signs: Array, fold_of: Numbers) -> Array:
    """Cross-validate, on each feature alone, the nearest-centroid classifier."""
    held = fold_of[:, None] == np.unique(fold_of)
    means = []
    for sign in (-1, 1):
        training = ~held & (signs == sign)[:, None]
        means.append((training.T @ X / training.sum(axis=0)[:, None])[fold_of])
    predicted = np.where(np.abs(X - means[0]) < np.abs(X - means[1]), -1, 1)
    accuracies: Array = (predicted == signs[:, None]).T @ (held / held.sum(axis=0))
    return accuracies
