"""Points of two features, and the regions that a classifier gives each class."""

from collections.abc import Callable, Mapping
from itertools import product
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from softmaxlab.arrays import Array
from softmaxlab.data import Dataset
from softmaxlab.plots.style import INK, class_colour, class_marker, new_figure, plain

_GRID = 140


def draw_points(axes: Axes, points: ArrayLike, labels: Any, size: float = 12) -> None:
    """Scatter two columns, with one colour and one marker for each class."""
    codes, classes = pd.factorize(np.asarray(labels), sort=True)
    for code, name in enumerate(classes):
        first, second = np.asarray(points)[codes == code].T
        style: dict[str, Any] = {
            "color": class_colour(code),
            "marker": class_marker(code),
        }
        label = plain(f"class {name}" if str(name).isdigit() else name)
        axes.scatter(
            first,
            second,
            size,
            edgecolors="white",
            linewidths=0.3,
            label=label,
            **style,
        )


def draw_regions(
    axes: Axes, probabilities: Callable[[Array], Array], points: Array
) -> None:
    """Tint the plane around the points by probability, and outline each region."""
    margin = 0.1 * np.ptp(points, axis=0)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    first, second = np.meshgrid(*np.linspace(low, high, _GRID).T)
    S = probabilities(np.column_stack([first.ravel(), second.ravel()]))
    colours = np.array([to_rgb(class_colour(k)) for k in range(S.shape[1])])
    lead = np.diff(np.sort(S, axis=1)[:, -2:], axis=1)
    depth = 0.08 + 0.3 * np.round(4 * lead) / 4  # a few flat tints compress well
    tint = 1 - depth * (1 - colours[S.argmax(axis=1)])
    extent = (low[0], high[0], low[1], high[1])
    axes.imshow(
        tint.reshape(_GRID, _GRID, 3), origin="lower", extent=extent, aspect="auto"
    )
    log_S = np.log(np.maximum(S, 1e-300))
    for k in range(S.shape[1] - 1):
        ahead = log_S[:, k] - np.delete(log_S, k, axis=1).max(axis=1)
        if ahead.min() < 0 < ahead.max():
            axes.contour(
                first,
                second,
                ahead.reshape(first.shape),
                [0],
                colors=INK,
                linewidths=0.8,
            )


def regions_figure(
    panels: Mapping[str, tuple[Any, Dataset]], columns: int = 3
) -> Figure:
    """A panel per title: a fitted model, or a map to probabilities, on its data."""
    columns = min(columns, len(panels))
    rows = ceil(len(panels) / columns)
    size = (
        (5.0, 3.8) if len(panels) == 1 else (7.5, 0.5 + rows * min(3.0, 7.5 / columns))
    )
    figure, grid = new_figure(rows, columns, size=size, squeeze=False)
    for axes, (title, (model, data)) in zip(grid.flat, panels.items(), strict=False):
        draw_regions(axes, _probabilities_of(model, data), data.X.to_numpy())
        draw_points(axes, data.X, data.y, 14 if columns < 3 else 7)
        axes.set_title(plain(title), size=10)
        axes.locator_params(nbins=4)
    for axes in grid[-1]:
        axes.set_xlabel("$x_1$")
    for axes in grid[:, 0]:
        axes.set_ylabel("$x_2$")
    fullest = max(
        (axes.get_legend_handles_labels() for axes in grid.flat),
        key=lambda found: len(found[1]),
    )
    figure.legend(
        *fullest, loc="outside lower center", ncols=5, frameon=False, markerscale=1.8
    )
    return figure


def plane_figure(probabilities: Callable[[Array], Array], star: Array) -> Figure:
    """A classifier's regions around one point, each named by its class from 1."""
    figure, axes = new_figure(size=(5.0, 3.8))
    points = star + np.array(list(product(np.linspace(-4, 4, 9), repeat=2)))
    draw_regions(axes, probabilities, points)
    winners = probabilities(points).argmax(axis=1)
    for k in np.unique(winners):
        axes.text(*points[winners == k].mean(axis=0), f"class {k + 1}", ha="center")
    axes.plot(*star, "*", color=INK, markersize=12)
    axes.set(xlabel="$x_1$", ylabel="$x_2$")
    return figure


def lift_figure(data: Dataset, model: Any) -> Figure:
    """The points as given, and again after squaring, with the same boundary in both."""
    figure, (flat, lifted) = new_figure(1, 2, size=(7.5, 3.6))
    probabilities, points = _probabilities_of(model, data), data.X.to_numpy()
    draw_regions(flat, probabilities, points)
    draw_points(flat, points, data.y)
    flat.set(xlabel="$x_1$", ylabel="$x_2$", title="as given")
    draw_regions(
        lifted, lambda squares: probabilities(np.sqrt(np.abs(squares))), points**2
    )
    draw_points(lifted, points**2, data.y)
    lifted.set(xlabel="$x_1^2$", ylabel="$x_2^2$", title="after squaring")
    lifted.set(xlim=(0, None), ylim=(0, None))
    lifted.legend()
    return figure


def views_figure(views: pd.DataFrame) -> Figure:
    """A panel per ``table``, with its points ``x`` and ``y`` and their ``code``."""
    tables = views.groupby("table", sort=False)
    figure, grid = new_figure(ceil(len(tables) / 4), 4, size=(7.5, 4.2))
    for axes, (name, view) in zip(grid.flat, tables, strict=False):
        draw_points(axes, view[["x", "y"]], view["code"], 9)
        axes.set(xticks=[], yticks=[])
        axes.set_title(plain(name), size=10)
    figure.supxlabel("first principal component", size=10)
    figure.supylabel("second principal component", size=10)
    return figure


def _probabilities_of(model: Any, data: Dataset) -> Callable[[Array], Array]:
    if callable(model):
        return lambda points: np.asarray(model(points))
    return lambda points: np.asarray(
        model.predict_proba(pd.DataFrame(points, columns=data.X.columns))
    )
