"""The parts of a page that the released notebook "Your own data" imports."""

import pandas as pd
from matplotlib.figure import Figure

from softmaxlab.book.report.notes import Notes, say_as_typed
from softmaxlab.book.report.results import show_scores as show_grades
from softmaxlab.evaluation.metrics import METRICS
from softmaxlab.plots import lines_figure

__all__ = ["Notes", "say_as_typed", "show_grades", "sweep_figure"]


def sweep_figure(
    scores: pd.DataFrame, setting: str, scoring: str, colours: str = "models"
) -> Figure:
    """Draw curves of a metric against a setting, on a logarithmic axis."""
    metric = METRICS[scoring]
    return lines_figure(
        scores,
        setting,
        metric.words,
        log="x",
        percent=metric.higher_is_better,
        colours=colours,
    )
