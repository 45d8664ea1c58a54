"""A linear classifier's weights as images."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.figure import Figure

from softmaxlab._support.arrays import Array
from softmaxlab.i18n import tr
from softmaxlab.plots.style import DIVERGING, new_figure


def templates_figure(weights: Array, side: int, titles: Sequence[str]) -> Figure:
    """Draw each class's weights as a square image."""
    figure, grid = new_figure(2, ceil(len(weights) / 2), size=(5.6, 2.7))
    limit = np.abs(weights).max()
    for axes, row, title in zip(grid.flat, weights, titles, strict=False):
        image = axes.imshow(
            row.reshape(side, side), cmap=DIVERGING, vmin=-limit, vmax=limit
        )
        axes.set(xticks=[], yticks=[])
        axes.set_title(title, size=10)
    figure.supxlabel(tr("pixel column"), size=10)
    figure.supylabel(tr("pixel row"), size=10)
    figure.colorbar(image, ax=grid, label=tr("weight"))
    return figure
