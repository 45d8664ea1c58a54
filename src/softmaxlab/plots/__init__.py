"""Figures and tables in the book's one style.

A figure function returns a matplotlib figure; a notebook hands that to `show` with its
caption.
"""

from softmaxlab.plots.charts import (
    bars_figure,
    confusions_figure,
    folds_figure,
    intervals_figure,
    lines_figure,
    templates_figure,
)
from softmaxlab.plots.comparisons import confusion_figure, weights_figure
from softmaxlab.plots.display import say, show, show_source
from softmaxlab.plots.geometry import (
    balls_figure,
    descent_figure,
    simplex_figure,
    surface_of,
)
from softmaxlab.plots.regions import (
    lift_figure,
    plane_figure,
    regions_figure,
    views_figure,
)
from softmaxlab.plots.table import show_table
from softmaxlab.plots.widget import Slider, show_widget

__all__ = [
    "Slider",
    "balls_figure",
    "bars_figure",
    "confusion_figure",
    "confusions_figure",
    "descent_figure",
    "folds_figure",
    "intervals_figure",
    "lift_figure",
    "lines_figure",
    "plane_figure",
    "regions_figure",
    "say",
    "show",
    "show_source",
    "show_table",
    "show_widget",
    "simplex_figure",
    "surface_of",
    "templates_figure",
    "views_figure",
    "weights_figure",
]
