"""Validation curves of a sweep, and loss curves of training."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from softmaxlab.evaluation import Sweep
from softmaxlab.evaluation.pipeline import innermost
from softmaxlab.plots.charts import lines_figure
from softmaxlab.plots.style import plain
from softmaxlab.tuning.scoring import metric_named

_LOGARITHMIC = 30  # the ratio of the largest value to the least, from which on it is
_AXIS_NAMES = {
    "learning_rate": "learning rate",
    "strength": "regularisation strength λ",
}


def sweep_figure(
    sweeps: Sweep | pd.DataFrame | Mapping[str, Sweep | pd.DataFrame],
    *,
    training: bool = True,
    scoring: str | None = None,
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Draw validation curves: the scores of a sweep against its first hyperparameter.

    Each combination of the other hyperparameters has a colour. Validation scores are
    solid lines, and training scores are dashed.

    Parameters
    ----------
    sweeps : Sweep or its table, or a dict of them by title
        One for each panel, all with the same first hyperparameter and metric.
    training : bool
        Whether to draw the training scores.
    scoring : str, optional
        The metric of a table that was read from a file. By default, accuracy.
    limits : (float, float), optional
        The ends of the vertical axis.

    Examples
    --------
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> from softmaxlab.evaluation import sweep
    >>> iris, grid = load_dataset("iris"), {"strength": [0.001, 0.1]}
    >>> result = sweep(iris.X, iris.y, SoftmaxClassifier(), grid, folds=3, n_jobs=1)
    >>> sweep_figure(result).axes[0].get_xscale()
    'log'
    """
    named = sweeps if isinstance(sweeps, Mapping) else {"": sweeps}
    tables = {k: v.table if isinstance(v, Sweep) else v for k, v in named.items()}
    axes = {
        (table.columns[0], scoring or table.attrs.get("scoring", "accuracy"))
        for table in tables.values()
    }
    if len(axes) != 1:
        raise ValueError(
            "The panels share their axes, so give one or more sweeps with the same "
            "first hyperparameter and scoring. Draw the others in another figure."
        )
    ((name, scoring),) = axes
    metric = metric_named(scoring)
    values = pd.concat([table[name] for table in tables.values()])
    positive = values[values > 0] if values.dtype.kind in "fi" else pd.Series([1])
    figure = lines_figure(
        {title: _curves(table, training) for title, table in tables.items()},
        _words(name),
        metric.words,
        log="x" if positive.max() >= _LOGARITHMIC * positive.min() else "",
        percent=metric.higher_is_better,
        limits=limits,
    )
    if values.dtype.kind == "i" and values.nunique() > 5:
        for panel in (each for each in figure.axes if each.get_xscale() == "linear"):
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
            panel.xaxis.set_major_formatter("{x:g}")
    return figure


def loss_figure(models: Any, *, log: str = "") -> Figure:
    """Draw the loss at each step of training.

    Parameters
    ----------
    models : classifier, or dict of them by name
        Each is fitted and has ``loss_history_``, or is itself a list of losses.
    log : {"", "x", "y", "xy"}
        The axes that are logarithmic.

    Examples
    --------
    >>> loss_figure({"slow": [1.1, 1.0, 0.9], "fast": [1.1, 0.6]}).axes[0].get_ylabel()
    'loss'
    """
    named = models if isinstance(models, Mapping) else {"loss": models}
    losses = pd.DataFrame({name: _losses(model) for name, model in named.items()})
    return lines_figure(losses, "step", "loss", log=log)


def _curves(table: pd.DataFrame, training: bool) -> pd.DataFrame:
    """Return a column for each line, indexed by the first hyperparameter."""
    first, *others = table.columns[: list(table).index("training")]
    names = [
        ", ".join(_named_value(other, table[other].iloc[row]) for other in others)
        for row in range(len(table))
    ]
    curves = {}
    for name, rows in table.set_index(first).groupby(np.array(names), sort=False):
        curves[name or "validation"] = rows["validation"]
        if training:
            curves[f"{name}, training" if name else "training"] = rows["training"]
    frame = pd.DataFrame(curves)
    return (
        frame.sort_index() if table[first].dtype.kind in "fi" else frame.rename(plain)
    )


def _words(name: str) -> str:
    short = name.rpartition("__")[2]
    return _AXIS_NAMES.get(short, plain(short))


def _named_value(name: str, value: Any) -> str:
    short = name.rpartition("__")[2]
    if short == "penalty" and (pd.isna(value) or value in ("l1", "l2", "None")):
        return value.upper() if value in ("l1", "l2") else "no penalty"
    label = "λ =" if short == "strength" else _AXIS_NAMES.get(short, short)
    return f"{label} {value:g}" if isinstance(value, float) else f"{label} {value}"


def _losses(model: Any) -> "pd.Series[float]":
    history = getattr(innermost(model), "loss_history_", model)
    if hasattr(history, "fit") or np.ndim(history) != 1:
        raise ValueError(
            f"This {type(model).__name__} has no losses to draw. Fit it first, and "
            "have its fit store the loss of each step in a list loss_history_."
        )
    return pd.Series(np.asarray(history, dtype=float))
