"""Figures that serve one chapter."""
# ruff: noqa: F401 (the chapters use these names)

from softmaxlab.book.figures.confusions import confusions_figure
from softmaxlab.book.figures.geometry import (
    balls_figure,
    descent_figure,
    growing,
    path_figure,
    simplex_figure,
    surface_of,
)
from softmaxlab.book.figures.planes import lift_figure, plane_figure
from softmaxlab.book.figures.protocol import folds_figure, views_figure
from softmaxlab.book.figures.templates import templates_figure
from softmaxlab.book.figures.units import units_figure
from softmaxlab.book.figures.width import narrowed
