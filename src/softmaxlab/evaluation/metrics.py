"""The three grades of held-out predictions, any of which can decide a comparison."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Mask
from softmaxlab._support.validation import require_choice


@dataclass(frozen=True)
class Measure:
    """A value of ``scoring``: what it is called, and which way is better."""

    name: str
    words: str
    higher_is_better: bool = True

    @property
    def sign(self) -> int:
        """The factor that turns a difference into a gain."""
        return 1 if self.higher_is_better else -1

    def level(self, value: float) -> str:
        """Write a grade: "97.2%", or for the log-loss "0.084"."""
        return f"{value:.1%}" if self.higher_is_better else f"{value:.3f}"

    def gap(self, value: float) -> str:
        """Write a difference of grades: "1.3 points", or for the log-loss "0.013"."""
        return f"{100 * value:.1f} points" if self.higher_is_better else f"{value:.3f}"


MEASURES = {
    "accuracy": Measure("accuracy", "accuracy"),
    "balanced_accuracy": Measure("balanced_accuracy", "balanced accuracy"),
    "log_loss": Measure("log_loss", "log-loss", higher_is_better=False),
}


def measure_named(scoring: str) -> Measure:
    """Return the measure, or say which there are."""
    require_choice("scoring", scoring, tuple(MEASURES))
    return MEASURES[scoring]


def grades(
    codes: NDArray[np.intp], right: Mask, probabilities: NDArray[Any] | None
) -> dict[str, float]:
    """Return each measure, from the rows' true classes and which were found.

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


def baseline_grades(codes: NDArray[np.intp], held: Mask) -> dict[str, float]:
    """Return the grades of a guess that knows only the training classes' shares."""
    shares = np.bincount(codes[~held], minlength=codes.max() + 1) / (~held).sum()
    truth = codes[held]
    return grades(truth, truth == shares.argmax(), np.tile(shares, (len(truth), 1)))
