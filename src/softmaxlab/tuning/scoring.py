"""The values of ``scoring``: the one table of metrics."""

from dataclasses import dataclass

from softmaxlab._support.validation import require_choice
from softmaxlab.i18n import marktr, tr


@dataclass(frozen=True)
class Metric:
    """What a metric is called, which way is better, and how to train for it."""

    name: str
    label: str
    meaning: str
    higher_is_better: bool = True
    class_weight: str | None = None  # under which the loss serves this metric

    @property
    def words(self) -> str:
        """Its name in a sentence."""
        return tr(self.label)

    @property
    def sign(self) -> int:
        """The factor that turns a difference into a gain."""
        return 1 if self.higher_is_better else -1

    def level(self, value: float) -> str:
        """Write a score: "97.2%", or for the log-loss "0.084"."""
        return f"{value:.1%}" if self.higher_is_better else f"{value:.3f}"

    def difference(self, value: float) -> str:
        """Write a difference of scores: "1.3 points", or for the log-loss "0.013"."""
        if self.higher_is_better:
            return tr("{value:.1f} points", value=100 * value)
        return f"{value:.3f}"


METRICS = {
    "accuracy": Metric(
        "accuracy",
        marktr("accuracy"),
        marktr("The metric is accuracy, the proportion of right predictions."),
    ),
    "balanced_accuracy": Metric(
        "balanced_accuracy",
        marktr("balanced accuracy"),
        marktr(
            "The metric is balanced accuracy, the mean of the classes' recalls. To "
            "match it, training weights each example inversely to the size of its "
            "class, so that every class counts equally."
        ),
        class_weight="balanced",
    ),
    "log_loss": Metric(
        "log_loss",
        marktr("log-loss"),
        marktr(
            "The metric is log-loss, the mean cross-entropy of the predicted "
            "probabilities; lower is better."
        ),
        higher_is_better=False,
    ),
}


def metric_named(scoring: str) -> Metric:
    """Return the metric, or say which there are."""
    require_choice("scoring", scoring, tuple(METRICS))
    return METRICS[scoring]


def class_weight(scoring: str | None) -> str | None:
    """Return the weighting of the classes for a search, whose scoring may be None."""
    return METRICS[scoring].class_weight if scoring in METRICS else None
