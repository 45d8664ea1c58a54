"""Points of two features, and a classifier's decision regions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from softmaxlab._support.arrays import Array
from softmaxlab.data import Dataset
from softmaxlab.plots.panels import label_edges, panel_grid, shared_legend, wrapped
from softmaxlab.plots.style import INK, class_colour, class_marker, plain
from softmaxlab.tuning.adapter import predicted_labels, require_classifier

_GRID = 140
_NAME_LETTERS = 28


def draw_points(axes: Axes, points: ArrayLike, labels: Any, size: float = 12) -> None:
    """Scatter two columns, with one colour and one marker for each class."""
    codes, classes = pd.factorize(np.asarray(labels), sort=True)
    for code, name in enumerate(classes):
        first, second = np.asarray(points)[codes == code].T
        style: dict[str, Any] = {
            "color": class_colour(code),
            "marker": class_marker(code),
        }
        # Not "class 1": the text counts classes from 1, and labels may start at 0.
        label = wrapped(f"label {name}" if str(name).isdigit() else name, _NAME_LETTERS)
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
    spread = np.ptp(points, axis=0)
    margin = np.where(spread > 0, 0.1 * spread, 1.0)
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
    """Draw each model's decision regions, under the points of its dataset.

    Parameters
    ----------
    panels : dict of (model, Dataset), by title
        Any fitted classifier, or a function from N × 2 points to N × K probabilities;
        and a dataset with two numeric features.
    columns : int
        The most panels in a row.

    Examples
    --------
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> moons = load_dataset("moons")
    >>> model = SoftmaxClassifier().fit(moons.X, moons.y)
    >>> regions_figure({"linear": (model, moons)}).axes[0].get_xlabel()
    'x1'
    """
    if len(panels) == 1:
        figure, grid = panel_grid(panels, 1, 3.2, width=5.0)
    else:
        columns = min(columns, len(panels))
        figure, grid = panel_grid(panels, columns, min(3.0, 7.5 / max(columns, 1)))
    for axes, (model, data) in zip(grid, panels.values(), strict=True):
        draw_regions(axes, probabilities_of(model, data), _plane(data))
        draw_points(axes, data.X, data.y, 14 if columns < 3 or len(grid) == 1 else 7)
        axes.locator_params(nbins=4)
    names = [tuple(map(plain, data.X.columns)) for _, data in panels.values()]
    if len(set(names)) == 1:
        label_edges(grid, columns, *names[0])
    else:
        for axes, (x, y) in zip(grid, names, strict=True):
            axes.set(xlabel=x, ylabel=y)
    shared_legend(figure, "outside lower center", markerscale=1.8)
    return figure


def _plane(data: Dataset) -> Array:
    if data.X.shape[1] != 2:
        raise ValueError(
            f"Regions are drawn in a plane, but {data.name!r} has {data.X.shape[1]} "
            "columns. Fit the model to two of them, and pass a dataset of those two."
        )
    return data.X.to_numpy(float)


def probabilities_of(model: Any, data: Dataset) -> Callable[[Array], Array]:
    """Return a function from points to probabilities: 0 or 1, if the model has none."""
    if callable(model) and not hasattr(model, "predict"):
        return lambda points: np.asarray(model(points))
    require_classifier("The model", model, ("predict",))
    classes = np.unique(data.y) if data.y is not None else model.classes_

    def probabilities(points: Array) -> Array:
        named = hasattr(model, "feature_names_in_")
        X = pd.DataFrame(points, columns=data.X.columns) if named else points
        if hasattr(model, "predict_proba"):
            return np.asarray(model.predict_proba(X))
        return np.asarray(
            predicted_labels(model, X, classes)[:, None] == classes, float
        )

    return probabilities
