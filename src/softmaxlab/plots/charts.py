"""Line, bar and interval charts, each drawn from one DataFrame per panel."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from softmaxlab.plots.comparisons import SLANTED, draw_intervals
from softmaxlab.plots.panels import label_edges, panel_grid, shared_legend, wrapped
from softmaxlab.plots.style import (
    BLUE,
    GREY,
    PALETTE,
    SEQUENTIAL,
    class_colour,
    class_marker,
    model_colour,
)

Panels = pd.DataFrame | Mapping[str, pd.DataFrame]
_FEW_POINTS = 15  # a curve with more has no markers
_FEW_TICKS = 6
_NAME_LETTERS = 32
_TICK_LETTERS = 72  # across a whole figure; more are slanted
_TRAINING = ", training"


def lines_figure(
    panels: Panels,
    x: str,
    y: str,
    *,
    log: str = "",
    percent: bool = False,
    colours: str = "models",
    share: bool = False,
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Draw each column against the index.

    Titles and column names appear as typed. A column whose name ends in ", training"
    is dashed, in the colour of the rest of its name.

    Parameters
    ----------
    panels : DataFrame, or dict of them by title
        One table for each panel.
    x : str
        The label of the horizontal axis; it may hold ``$maths$``.
    y : str
        The label of the vertical axis, likewise.
    log : {"", "x", "y", "xy"}
        The axes that are logarithmic.
    percent : bool
        Whether to write the values as percentages.
    colours : {"models", "ordered", "classes"}
        By name, from dark to light, or in the order of the classes' colours.
    share : bool
        Whether the panels have one vertical scale.
    limits : (float, float), optional
        The ends of the vertical axis.

    Examples
    --------
    >>> losses = pd.DataFrame({"SGD": [0.9, 0.5, 0.4]}, index=[1, 10, 100])
    >>> len(lines_figure(losses, "step", "loss", log="x").axes)
    1
    """
    figure, drawn = _panels(panels, x, y, sharey=share)
    names = (str(name) for _, frame in drawn for name in frame.columns)
    groups = list(dict.fromkeys(name.removesuffix(_TRAINING) for name in names))
    colour_of = _colours(colours, groups)
    for axes, frame in drawn:
        for name, values in frame.items():
            group, line = str(name).removesuffix(_TRAINING), values.dropna()
            dashed = str(name).endswith("training")
            marked = len(line) < _FEW_POINTS and not dashed
            axes.plot(
                line.index,
                line,
                linestyle="--" if dashed else "-",
                marker=class_marker(groups.index(group)) if marked else None,
                markersize=4.5,
                linewidth=1.4,
                color=colour_of[group],
                label=wrapped(name, _NAME_LETTERS),
            )
        _set_scales(axes, frame, log)
        if percent:
            axes.yaxis.set_major_formatter(lambda v, _: f"{100 * v:.4g}%")
        if limits:
            axes.set_ylim(limits)
        axes.grid(axis="y")
    shared_legend(figure)
    return figure


def bars_figure(
    panels: Panels,
    x: str,
    y: str,
    *,
    percent: bool = False,
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Draw a group of bars for each row, with one bar for each column.

    Parameters
    ----------
    panels : DataFrame, or dict of them by title
        One table for each panel. Titles and names appear as typed.
    x : str
        The label of the horizontal axis; it may hold ``$maths$``.
    y : str
        The label of the vertical axis, likewise.
    percent : bool
        Whether to write the values as percentages.
    limits : (float, float), optional
        The ends of the vertical axis, which the panels then share.

    Examples
    --------
    >>> recall = pd.DataFrame({"plain": [0.9, 0.2]}, index=["common", "rare"])
    >>> len(bars_figure(recall, "class", "recall", percent=True).axes[0].patches)
    2
    """
    figure, drawn = _panels(panels, x, y, sharey=limits is not None)
    names = list(dict.fromkeys(str(n) for _, frame in drawn for n in frame.columns))
    colour_of = _colours("models", names)
    for axes, frame in drawn:
        width, places = 0.8 / frame.shape[1], np.arange(len(frame))
        for place, (name, values) in enumerate(frame.items()):
            axes.bar(
                places - 0.4 + (place + 0.5) * width,
                values,
                width,
                label=wrapped(name, _NAME_LETTERS),
                color=colour_of[str(name)],
                hatch=["", "//", ".."][names.index(str(name)) % 3],
                edgecolor="white",
                linewidth=0,
            )
        _name_bars(axes, frame.index, _TICK_LETTERS // _columns(len(drawn)))
        axes.axhline(0, color=GREY, linewidth=0.8)
        if percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        if limits:
            axes.set_ylim(limits)
    shared_legend(figure)
    return figure


def intervals_figure(panels: Mapping[str, pd.DataFrame], x: str) -> Figure:
    """Draw each row's ``difference``, with its interval from ``low`` to ``high``.

    Parameters
    ----------
    panels : dict of DataFrame, by title
        One table for each panel. Its values are drawn times 100, as points. A row
        that only some panels have stays empty in the others.
    x : str
        The label of the horizontal axis.

    Examples
    --------
    >>> gain = {"difference": [0.02], "low": [0.01], "high": [0.03]}
    >>> len(intervals_figure({"digits": pd.DataFrame(gain, ["radial"])}, "gain").axes)
    1
    """
    rows = list(dict.fromkeys(row for frame in panels.values() for row in frame.index))
    colours = [model_colour(str(row)) if len(panels) > 1 else BLUE for row in rows]
    height = 0.65 + 0.22 * len(rows)
    figure, grid = panel_grid(panels, _columns(len(panels)), height, sharey=True)
    for axes, frame in zip(grid, panels.values(), strict=True):
        draw_intervals(axes, frame.reindex(rows), colours)
        axes.locator_params(axis="x", nbins=4)
    figure.supxlabel(x, size=10)
    return figure


def _columns(count: int) -> int:
    """Two panels in a row can be read on a phone; three leave no empty panel."""
    return count if count <= 3 else 2


def _panels(
    panels: Panels, x: str, y: str, **subplots: Any
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    named = {"": panels} if isinstance(panels, pd.DataFrame) else panels
    columns = _columns(len(named))
    height = 2.8 if len(named) == columns else 2.3
    figure, grid = panel_grid(named, columns, height, **subplots)
    label_edges(grid, columns, x, y)
    return figure, list(zip(grid, named.values(), strict=True))


def _set_scales(axes: Axes, frame: pd.DataFrame, log: str) -> None:
    if "y" in log and (frame > 0).any(axis=None):
        axes.set_yscale("log")
    if "x" in log:
        if (positive := frame.index[frame.index > 0]).size == len(frame):
            axes.set_xscale("log")
        elif positive.size:  # a logarithmic axis would lose the point at 0
            axes.set_xscale("symlog", linthresh=positive.min())
    if len(frame) < _FEW_TICKS and pd.api.types.is_numeric_dtype(frame.index):
        axes.set_xticks(frame.index, [f"{value:g}" for value in frame.index])
        axes.xaxis.set_minor_locator(NullLocator())


def _name_bars(axes: Axes, names: Iterable[object], room: int) -> None:
    labels = [wrapped(name, _NAME_LETTERS) for name in names]
    longest = max(map(len, "\n".join(labels).split("\n")))
    style = SLANTED if longest * len(labels) > room else {}
    axes.set_xticks(range(len(labels)), labels, **style)


def _colours(scheme: str, names: list[str]) -> dict[str, Any]:
    """Give each name its colour; one whose usual colour is taken gets a free one."""
    if scheme == "ordered":
        return dict(
            zip(names, SEQUENTIAL(np.linspace(0, 0.85, len(names))), strict=True)
        )
    if scheme == "classes":
        return {name: class_colour(place) for place, name in enumerate(names)}
    usual = {name: model_colour(name) for name in names}
    free = [colour for colour in PALETTE if colour not in usual.values()]
    chosen: dict[str, Any] = {}
    for name, colour in usual.items():
        taken = colour in chosen.values()
        chosen[name] = free.pop(0) if taken and free else colour
    return chosen
