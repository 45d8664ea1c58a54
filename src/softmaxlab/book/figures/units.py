"""The features that a hidden layer has learnt, over the plane of a toy dataset."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from softmaxlab.data import Dataset
from softmaxlab.i18n import tr
from softmaxlab.plots.panels import label_edges, panel_grid, shared_legend
from softmaxlab.plots.regions import draw_points
from softmaxlab.plots.style import INK, plain

_GRID, _COLUMNS, _MOST_UNITS, _SHADES = 150, 3, 12, 6


def units_figure(model: Any, data: Dataset) -> Figure:
    """Shade each of the first units by its value, on one scale, under the points."""
    points = data.X.to_numpy(float)
    margin = 0.1 * np.ptp(points, axis=0)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    first, second = np.meshgrid(*np.linspace(low, high, _GRID).T)
    plane = pd.DataFrame(np.c_[first.ravel(), second.ravel()], columns=data.X.columns)
    values = np.asarray(model.features(plane))
    units = values.T[:_MOST_UNITS].reshape(-1, _GRID, _GRID)

    titles = [
        tr("unit {d} of {n}", d=d + 1, n=values.shape[1]) for d in range(len(units))
    ]
    figure, panels = panel_grid(
        titles, _COLUMNS, 1.8, width=5.4, sharex=True, sharey=True
    )
    top = max(units.max(), 1.0)
    levels = np.linspace(top / 1000, top, _SHADES + 1)  # a unit that is off stays white
    greys = [str(grey) for grey in np.linspace(0.9, 0.45, _SHADES)]
    for axes, unit in zip(panels, units, strict=True):
        axes.contourf(first, second, unit, levels, colors=greys)
        if unit.min() < levels[0] < unit.max():
            axes.contour(first, second, unit, levels[:1], colors=INK, linewidths=0.8)
        draw_points(axes, points, data.y, 7)
        axes.grid(visible=False)
        axes.locator_params(nbins=3)
    label_edges(panels, _COLUMNS, *map(plain, data.X.columns))
    shared_legend(figure, "outside lower center", markerscale=1.8)
    return figure
