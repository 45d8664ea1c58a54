"""General figures in the book's one style, each a matplotlib figure."""

from softmaxlab.plots.charts import bars_figure, intervals_figure, lines_figure
from softmaxlab.plots.comparisons import (
    comparison_figure,
    confusion_figure,
    importances_figure,
    weights_figure,
)
from softmaxlab.plots.curves import loss_figure, sweep_figure
from softmaxlab.plots.regions import regions_figure

__all__ = [
    "bars_figure",
    "comparison_figure",
    "confusion_figure",
    "importances_figure",
    "intervals_figure",
    "lines_figure",
    "loss_figure",
    "regions_figure",
    "sweep_figure",
    "weights_figure",
]
