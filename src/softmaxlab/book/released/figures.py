"""Figures that only the released notebooks draw."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from softmaxlab.book.figures.width import NARROW
from softmaxlab.plots.style import GREY, model_colour, new_figure


def sparsity_figure(weights: pd.DataFrame, limits: tuple[float, float]) -> Figure:
    """One panel of bars for each penalty's column of weights, one above another."""
    count = weights.shape[1]
    figure, panels = new_figure(count, 1, size=(NARROW, 1.9 * count), sharex=True)
    places = np.arange(1, len(weights) + 1)
    for axes, (name, column) in zip(panels, weights.items(), strict=True):
        axes.bar(places, column, color=model_colour(str(name)))
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set(ylabel="weight", ylim=limits)
        in_use = np.count_nonzero(column)
        axes.set_title(f"{name}: {in_use} of {len(column)} in use", size=10)
    panels[-1].set(xlabel="feature", xticks=places[:: 1 + len(places) // 16])
    return figure
