"""The running example's regions, and what squaring does to a plane."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from softmaxlab._support.arrays import Array
from softmaxlab.book.figures.width import NARROW
from softmaxlab.data import Dataset
from softmaxlab.i18n import tr
from softmaxlab.plots.regions import draw_points, draw_regions, probabilities_of
from softmaxlab.plots.style import INK, new_figure


def plane_figure(probabilities: Callable[[Array], Array], star: Array) -> Figure:
    """A classifier's regions around one point, each named by its class from 1."""
    figure, axes = new_figure(size=(NARROW, 2.9))
    points = star + np.array(list(product(np.linspace(-4, 4, 9), repeat=2)))
    draw_regions(axes, probabilities, points)
    winners = probabilities(points).argmax(axis=1)
    for k in np.unique(winners):
        middle = points[winners == k].mean(axis=0)
        axes.text(*middle, tr("class {k}", k=k + 1), ha="center")
    axes.plot(*star, "*", color=INK, markersize=12)
    axes.set(xlabel="$x_1$", ylabel="$x_2$")
    return figure


def lift_figure(data: Dataset, model: Any) -> Figure:
    """The inputs, and again after squaring, with the same boundary in both."""
    figure, (flat, lifted) = new_figure(1, 2, size=(NARROW, 2.6))
    probabilities, points = probabilities_of(model, data), data.X.to_numpy()
    draw_regions(flat, probabilities, points)
    draw_points(flat, points, data.y, 7)
    flat.set(xlabel=r"$\tilde{x}_1$", ylabel=r"$\tilde{x}_2$", title=tr("inputs"))
    draw_regions(
        lifted, lambda squares: probabilities(np.sqrt(np.abs(squares))), points**2
    )
    draw_points(lifted, points**2, data.y, 7)
    lifted.set(
        xlabel=r"$\tilde{x}_1^2$", ylabel=r"$\tilde{x}_2^2$", title=tr("squared inputs")
    )
    lifted.set(xlim=(0, None), ylim=(0, None))
    lifted.legend(fontsize=9, handletextpad=0, markerscale=1.8)
    return figure
