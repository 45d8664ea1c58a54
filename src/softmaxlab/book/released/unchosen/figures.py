"""The study's two pictures: every table's gain, and what goes with a gain."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from softmaxlab.book.released.unchosen.analysis import (
    gains_over,
    paired,
    rank_correlation,
)
from softmaxlab.book.released.unchosen.halves import suite_halves
from softmaxlab.book.released.unchosen.summaries import with_ends
from softmaxlab.plots.panels import panel_grid, shared_legend
from softmaxlab.plots.style import BLUE, GREY, INK, ORANGE, new_figure, plain

_HALVES = {
    "untouched": ("untouched half", BLUE, "o"),
    "development": ("development half", ORANGE, "s"),
    None: ("not in the suite", GREY, "D"),
}


def gains_figure(results: pd.DataFrame) -> Figure:
    """Draw the automatic model's gain on each table, and the forest's beside it."""
    gains = paired(results, "automatic").sort_values("gain", kind="stable")
    gains["place"] = np.arange(len(gains))
    figure, axes = new_figure(size=(6.0, 1.2 + 0.17 * len(gains)))
    for (label, colour, marker), part in _by_half(gains):
        axes.hlines(part["place"], part["low"], part["high"], colour, linewidth=1.3)
        axes.plot("gain", "place", marker, data=part, color=colour, ms=5, label=label)
    forest = gains_over(results).loc[gains.index, "forest"]
    axes.plot(forest, gains["place"], "x", color=INK, ms=4, label="random forest")
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    axes.set_yticks(gains["place"], [plain(name) for name in gains.index])
    axes.set_ylim(-0.8, len(gains) - 0.2)
    axes.set_xlabel("accuracy less the linear model's, in points")
    axes.grid(axis="x")
    shared_legend(figure)
    return figure


def when_figure(traits: pd.DataFrame, gains: "pd.Series[float]") -> Figure:
    """Draw the gains against each trait. One that counts gets a logarithmic axis."""
    titles = [
        f"rank correlation {with_ends(rank_correlation(trait, gains), digits=2)}"
        for _, trait in traits.items()
    ]
    figure, panels = panel_grid(titles, 2, 2.5, width=7.0, sharey=True)
    for axes, (name, trait) in zip(panels, traits.items(), strict=True):
        points = pd.DataFrame({"trait": trait, "gain": gains})
        for (label, colour, marker), part in _by_half(points):
            x, y = part["trait"], part["gain"]
            axes.plot(x, y, marker, color=colour, ms=4, label=label)
        if pd.api.types.is_integer_dtype(trait):
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.xaxis.set_minor_locator(NullLocator())
        axes.axhline(0, color=GREY, linewidth=0.8, zorder=0)
        axes.set_xlabel(str(name))
    for axes in panels[::2]:
        axes.set_ylabel("gain, in points")
    shared_legend(figure)
    return figure


def _by_half(rows: pd.DataFrame) -> list[tuple[tuple[str, str, str], pd.DataFrame]]:
    half_of = suite_halves()
    parts = {
        style: rows.loc[[name for name in rows.index if half_of.get(name) == half]]
        for half, style in _HALVES.items()
    }
    return [(style, part) for style, part in parts.items() if not part.empty]
