"""Figures of a comparison: scores, importances, confusion matrices and weights."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from softmaxlab.evaluation import Comparison
from softmaxlab.evaluation.pipeline import weight_table
from softmaxlab.i18n import tr
from softmaxlab.plots.style import DIVERGING, GREY, model_colour, new_figure, plain
from softmaxlab.tuning.scoring import METRICS, Metric

_MOST_IMPORTANCES = 20
_MOST_WEIGHT_ROWS = 30
_MOST_WRITTEN_CLASSES = 14
SLANTED: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
AS_TYPED = "as-typed"  # marks an axis of a user's names, which are never translated


def comparison_figure(comparison: Comparison) -> Figure:
    """Draw each model's score by fold, and its paired difference from the best."""
    scores, scoring = comparison.scores, comparison.scoring
    table, metric = comparison.table.dropna(subset=scoring), METRICS[scoring]
    colours = [model_colour(str(name)) for name in table.index]
    figure, (above, below) = new_figure(2, 1, size=(5.2, 1.7 + 0.62 * len(table)))
    for row, (name, colour) in enumerate(zip(table.index, colours, strict=True)):
        folds = scores.loc[scores["model"] == name, scoring]
        heights = row + np.linspace(-0.15, 0.15, len(folds))
        above.plot(folds, heights, ".", color=colour, alpha=0.5)
        above.plot(folds.mean(), row, "|", color=colour, ms=16, markeredgewidth=3)
    _name_rows(above, table)
    above.set_xlabel(tr("{metric} of each fold, and the mean", metric=metric.words))
    if metric.higher_is_better:
        above.xaxis.set_major_formatter(PercentFormatter(1))
    above.locator_params(axis="x", nbins=5)
    label = tr("difference from the best{unit}\n(joint 95% confidence intervals)")
    _draw_differences(below, table, colours, metric, label)
    return figure


def importances_figure(importances: pd.DataFrame) -> Figure:
    """Draw each column's importance, with its interval; of many, the 20 largest.

    Parameters
    ----------
    importances : pandas.DataFrame
        The result of :meth:`Comparison.importances`.

    Examples
    --------
    >>> found = {"importance": [0.2, 0], "low": [0.1, -0.01], "high": [0.3, 0.01]}
    >>> figure = importances_figure(pd.DataFrame(found, index=["mass", "colour"]))
    """
    metric = METRICS[importances.attrs.get("scoring", "accuracy")]
    shown = importances.nlargest(_MOST_IMPORTANCES, "importance")
    shown = shown.rename(columns={"importance": "difference"})
    figure, axes = new_figure(size=(5.2, 1.2 + 0.26 * len(shown)))
    colours = [model_colour("linear") if low > 0 else GREY for low in shown["low"]]
    label = tr("{metric} added by shuffling\n(95% confidence interval)")
    if metric.higher_is_better:
        label = tr("{metric} lost by shuffling{unit}\n(95% confidence interval)")
    _draw_differences(axes, shown, colours, metric, label)
    axes.yaxis.set_gid(AS_TYPED)
    if len(shown) < len(importances):
        axes.set_ylabel(_largest(len(shown), len(importances)))
    return figure


def draw_intervals(
    axes: Axes, table: pd.DataFrame, colours: list[str], factor: float = 100
) -> None:
    """Draw each row's ``difference``, from ``low`` to ``high``, times ``factor``."""
    rows, ends = np.arange(len(table)), factor * table[["low", "high"]]
    axes.axvline(0, color=GREY, linewidth=1)
    axes.hlines(rows, ends["low"], ends["high"], colours, linewidth=2)
    axes.scatter(factor * table["difference"], rows, c=colours, zorder=3)
    _name_rows(axes, table)


def _name_rows(axes: Axes, table: pd.DataFrame) -> None:
    axes.set_yticks(range(len(table)), [plain(name) for name in table.index])
    axes.set_ylim(len(table) - 0.5, -0.5)


def _draw_differences(
    axes: Axes, table: pd.DataFrame, colours: list[str], metric: Metric, label: str
) -> None:
    factor, unit = (100, tr(", in points")) if metric.higher_is_better else (1, "")
    draw_intervals(axes, table, colours, factor)
    axes.set_xlabel(label.format(metric=metric.words, unit=unit))


def _largest(shown: int, n_features: int) -> str:
    return tr("feature (the {shown} largest of {n:,})", shown=shown, n=n_features)


def confusion_figure(counts: pd.DataFrame) -> Figure:
    """A confusion matrix, shaded by the fraction of each true class."""
    side = min(7.0, 2.8 + 0.35 * len(counts))
    figure, axes = new_figure(size=(side + 0.5, side))
    draw_confusion(axes, counts)
    return figure


def draw_confusion(axes: Axes, counts: pd.DataFrame) -> None:
    """Draw counts with true classes down the side and predicted ones across."""
    values = counts.to_numpy()
    fractions = values / np.maximum(values.sum(axis=1, keepdims=True), 1)
    axes.imshow(fractions, cmap="Blues", vmin=0, vmax=1)
    if len(counts) <= _MOST_WRITTEN_CLASSES:
        for row, column in np.argwhere(values):
            ink = "white" if fractions[row, column] > 0.55 else "black"
            text = f"{values[row, column]:.0f}"
            axes.text(column, row, text, ha="center", va="center", color=ink, size=8)
    _name_ticks(axes, counts)
    axes.set(xlabel=tr("predicted label"), ylabel=tr("true label"))


def weights_figure(*tables: Any, titles: tuple[str, ...] = ()) -> Figure:
    """Heat maps of weights by feature and class, on one scale; a dot marks an exact 0.

    Of many features, only the 30 with the largest weights are drawn.

    Parameters
    ----------
    *tables : fitted classifiers or DataFrames
        One for each panel, all with the same features. A classifier needs ``coef_``,
        with a row for each class. A DataFrame has a row for each feature.
    titles : tuple of str
        The panels' titles.
    """
    tables = tuple(map(_weights_of, tables))
    if len({len(table) for table in tables}) != 1:
        raise ValueError(
            "The panels share their rows, so give one or more models with the same "
            "features. Draw the others in a figure of their own."
        )
    sizes = np.abs(tables[0].to_numpy()).max(axis=1)
    rows = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_WEIGHT_ROWS])
    limit = max(np.abs(table.to_numpy()).max() for table in tables) or 1.0
    size = (7.5 if len(tables) > 1 else 6.0, 1.9 + 0.21 * len(rows))
    figure, panels = new_figure(1, len(tables), size=size, sharey=True, squeeze=False)
    for axes, table in zip(panels[0], tables, strict=True):
        shown = table.iloc[rows]
        image = axes.imshow(
            shown, cmap=DIVERGING, vmin=-limit, vmax=limit, aspect="auto"
        )
        axes.plot(*np.nonzero(shown.to_numpy().T == 0), ".", color=GREY, markersize=4)
        _name_ticks(axes, shown)
        axes.set_xlabel(tr("label"))
    for axes, title in zip(panels[0], titles, strict=False):
        axes.set_title(plain(title))
    is_cut = len(rows) < len(sizes)
    panels[0, 0].set_ylabel(
        _largest(len(rows), len(sizes)) if is_cut else tr("feature")
    )
    figure.colorbar(image, ax=panels, label=tr("weight, after scaling"))
    return figure


def _weights_of(model: Any) -> pd.DataFrame:
    table = model if isinstance(model, pd.DataFrame) else weight_table(model)
    if table is None:
        raise ValueError(
            f"This {type(model).__name__} has no weights to draw. Fit it first, and "
            "have its fit store them as coef_, with a row for each class."
        )
    return table


def _name_ticks(axes: Axes, table: pd.DataFrame) -> None:
    across = [plain(name) for name in table.columns]
    long = sum(map(len, across)) > 24
    axes.set_xticks(range(len(across)), across, **(SLANTED if long else {}))
    axes.set_yticks(range(len(table)), [plain(name) for name in table.index])
    axes.xaxis.set_gid(AS_TYPED)
    axes.yaxis.set_gid(AS_TYPED)
