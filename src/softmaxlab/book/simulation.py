"""Comparisons whose truth is known, quick enough to be run by the thousand."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri  # the quantiles of the normal distribution

from softmaxlab._support.arrays import Array
from softmaxlab.tuning.folds import Numbers


def simulate(
    truths: Sequence[float],
    rng: np.random.Generator,
    n_rows: int = 200,
    folds: int = 10,
    repeats: int = 1,
) -> Array:
    """Draw a table, and return the held-out accuracies by model, deal and fold.

    There are two even classes. Each model sees only a normal column of its own, from
    which the best possible accuracy is its entry in ``truths``.

    Examples
    --------
    >>> accuracies = simulate([0.9, 0.5], np.random.default_rng(0), n_rows=2000)
    >>> accuracies.shape, accuracies.mean(axis=(1, 2)).round(1).tolist()
    ((2, 1, 10), [0.9, 0.5])
    """
    signs = np.resize([-1.0, 1.0], n_rows)
    X = rng.normal(size=(n_rows, len(truths))) + np.outer(signs, ndtri(truths))
    deals = np.empty((repeats, n_rows), dtype=np.intp)
    for deal in deals:
        for rows in (signs < 0, signs > 0):
            deal[rows] = rng.permutation(rows.sum()) % folds
    return np.stack([nearest_mean(X, signs, deal) for deal in deals], axis=1)


def nearest_mean(X: Array, signs: Array, fold_of: Numbers) -> Array:
    """Cross-validate, on each column alone, the rule "take the nearer class mean"."""
    held = fold_of[:, None] == np.unique(fold_of)
    means = []
    for sign in (-1, 1):
        training = ~held & (signs == sign)[:, None]
        means.append((training.T @ X / training.sum(axis=0)[:, None])[fold_of])
    guesses = np.where(np.abs(X - means[0]) < np.abs(X - means[1]), -1, 1)
    accuracies: Array = (guesses == signs[:, None]).T @ (held / held.sum(axis=0))
    return accuracies
