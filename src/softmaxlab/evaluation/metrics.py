"""Scores of held-out predictions, and those of a guess."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array, Mask
from softmaxlab.tuning.folds import Numbers


def score_predictions(
    codes: Numbers, right: Mask, probabilities: NDArray[Any] | None
) -> dict[str, float]:
    """Return each metric, from the true classes and which of them were predicted.

    They equal scikit-learn's, whose checks of their input take longer than a small fit.
    """
    sizes, found = np.bincount(codes), np.bincount(codes, right)
    recalls = found[sizes > 0] / sizes[sizes > 0]
    log_loss = np.nan
    if probabilities is not None:
        tiny = np.finfo(probabilities.dtype).eps
        of_the_truth = probabilities[np.arange(len(codes)), codes]
        log_loss = -np.log(of_the_truth.clip(tiny, 1 - tiny)).mean()
    return {
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(recalls.mean()),
        "log_loss": float(log_loss),
    }


def class_counts(codes: Numbers, fold_of: Numbers, weights: Any = 1) -> Array:
    """Count the examples, with a row for each fold and a column for each class."""
    counts = np.zeros((fold_of.max() + 1, codes.max() + 1))
    np.add.at(counts, (fold_of, codes), weights)
    return counts


def pooled_balanced_accuracy(
    codes: Numbers, right: Mask, fold_of: Numbers, *, for_intervals: bool = False
) -> Array:
    """Return a score for each fold, whose mean is the balanced accuracy of all folds.

    A fold that lacks a class has no balanced accuracy of its own. So each class's
    recall starts from its value over all folds, and moves towards the fold's own in
    proportion to the examples there. The scores then lie between 0 and 1.

    ``for_intervals`` scales those moves so that their variance is that of the pooled
    recall, a ratio of two sums (the delta method). These values can leave 0 to 1.
    """
    sizes, found = class_counts(codes, fold_of), class_counts(codes, fold_of, right)
    recalls = found.sum(axis=0) / sizes.sum(axis=0)
    scale = sizes.mean(axis=0) if for_intervals else sizes.max(axis=0)
    return np.asarray((recalls + (found - recalls * sizes) / scale).mean(axis=1))


def baseline_scores(codes: Numbers, fold_of: Numbers, scoring: str) -> Array:
    """Return each fold's score for a guess that ignores the features.

    It is one guess for all folds. A guess from each training set would do worse than
    chance, since holding out examples of a class makes the other classes commoner.
    """
    sizes = class_counts(codes, fold_of)
    proportions = sizes / sizes.sum(axis=1, keepdims=True)
    overall = proportions.mean(axis=0)
    if scoring == "balanced_accuracy":
        return np.full(len(sizes), 1 / len(overall))
    if scoring == "log_loss":
        return np.asarray(-proportions @ np.log(overall))
    return np.asarray(proportions[:, overall.argmax()])
