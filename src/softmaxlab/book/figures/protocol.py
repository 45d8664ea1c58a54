"""The datasets' principal components, and the folds of cross-validation."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from softmaxlab._support.arrays import Array
from softmaxlab.i18n import tr
from softmaxlab.plots.panels import panel_grid, shared_legend
from softmaxlab.plots.regions import draw_points
from softmaxlab.plots.style import class_colour, class_marker, new_figure


def views_figure(views: pd.DataFrame) -> Figure:
    """Draw each ``dataset``'s points ``x`` and ``y``, coloured by class ``code``."""
    datasets = views.groupby("dataset", sort=False)
    figure, panels = panel_grid([name for name, _ in datasets], 3, 1.8, width=5.6)
    for axes, (_, view) in zip(panels, datasets, strict=True):
        draw_points(axes, view[["x", "y"]], view["code"], 9)
        axes.set(xticks=[], yticks=[])
    figure.supxlabel(tr("first principal component"), size=10)
    figure.supylabel(tr("second principal component"), size=10)
    return figure


def folds_figure(fold_of: Array, codes: Array) -> Figure:
    """Show which examples each fold holds out, in the colours of their classes."""
    figure, axes = new_figure(size=(7.5, 1.2 + 0.16 * len(np.unique(fold_of))))
    for code in np.unique(codes):
        rows = np.flatnonzero(codes == code)
        axes.plot(
            rows,
            fold_of[rows] + 1,
            class_marker(code),
            color=class_colour(code),
            markersize=4,
            label=tr("class {k}", k=code + 1),
        )
    axes.set(xlabel=tr("example"), ylabel=tr("fold"), yticks=np.unique(fold_of) + 1)
    axes.grid(axis="y")
    shared_legend(figure)
    return figure
