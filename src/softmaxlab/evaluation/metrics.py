"""The three metrics of held-out predictions, any of which can decide a comparison."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array, Mask
from softmaxlab._support.validation import require_choice
from softmaxlab.tuning.folds import Numbers


@dataclass(frozen=True)
class Metric:
    """A value of ``scoring``: what it is called, and which way is better."""

    name: str
    words: str
    higher_is_better: bool = True

    @property
    def sign(self) -> int:
        """The factor that turns a difference into a gain."""
        return 1 if self.higher_is_better else -1

    def level(self, value: float) -> str:
        """Write a score: "97.2%", or for the log-loss "0.084"."""
        return f"{value:.1%}" if self.higher_is_better else f"{value:.3f}"

    def difference(self, value: float) -> str:
        """Write a difference of scores: "1.3 points", or for the log-loss "0.013"."""
        return f"{100 * value:.1f} points" if self.higher_is_better else f"{value:.3f}"


METRICS = {
    "accuracy": Metric("accuracy", "accuracy"),
    "balanced_accuracy": Metric("balanced_accuracy", "balanced accuracy"),
    "log_loss": Metric("log_loss", "log-loss", higher_is_better=False),
}


def metric_named(scoring: str) -> Metric:
    """Return the metric, or say which there are."""
    require_choice("scoring", scoring, tuple(METRICS))
    return METRICS[scoring]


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
    """Return each fold's score for a guess that knows only the class proportions."""
    sizes = class_counts(codes, fold_of)
    if scoring == "balanced_accuracy":
        return np.full(len(sizes), 1 / sizes.shape[1])
    training = sizes.sum(axis=0) - sizes
    if scoring == "accuracy" and not sizes.all():
        # Holding out one class makes another the majority, and the guess always wrong.
        training[:] = sizes.sum(axis=0)
    scores = []
    for fold, counts in enumerate(training):
        truth = codes[fold_of == fold]
        S = np.tile(counts / counts.sum(), (len(truth), 1))
        scores.append(score_predictions(truth, truth == counts.argmax(), S)[scoring])
    return np.array(scores)
