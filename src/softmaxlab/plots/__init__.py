"""Figures and tables in the book's one style.

A figure function builds on `new_figure` and returns a matplotlib figure; a notebook
hands that to `show` with its caption.
"""

from softmaxlab.plots.display import show, show_source
from softmaxlab.plots.style import (
    DIVERGING,
    SEQUENTIAL,
    class_colour,
    class_marker,
    model_colour,
    new_figure,
    plain,
)
from softmaxlab.plots.table import show_table
from softmaxlab.plots.widget import Slider, show_widget

__all__ = [
    "DIVERGING",
    "SEQUENTIAL",
    "Slider",
    "class_colour",
    "class_marker",
    "model_colour",
    "new_figure",
    "plain",
    "show",
    "show_source",
    "show_table",
    "show_widget",
]
