"""Figures that serve one chapter."""

from softmaxlab.book.figures.confusions import confusions_figure
from softmaxlab.book.figures.geometry import (
    balls_figure,
    descent_figure,
    growing,
    path_figure,
    simplex_figure,
    spline_figure,
    surface_of,
)
from softmaxlab.book.figures.planes import lift_figure, plane_figure
from softmaxlab.book.figures.protocol import folds_figure, views_figure
from softmaxlab.book.figures.templates import templates_figure
from softmaxlab.book.figures.units import units_figure
from softmaxlab.book.figures.width import narrowed

__all__ = [
    "balls_figure",
    "confusions_figure",
    "descent_figure",
    "folds_figure",
    "growing",
    "lift_figure",
    "narrowed",
    "path_figure",
    "plane_figure",
    "simplex_figure",
    "spline_figure",
    "surface_of",
    "templates_figure",
    "units_figure",
    "views_figure",
]
