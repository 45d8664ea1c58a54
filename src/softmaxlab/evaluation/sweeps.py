"""``sweep``: cross-validate one classifier over a grid of hyperparameters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.wording import Note, quote, warn
from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.engine import compare
from softmaxlab.i18n import tr
from softmaxlab.tuning.adapter import require_classifier
from softmaxlab.tuning.hyperparameters import with_hyperparameters
from softmaxlab.tuning.scoring import METRICS

_RESULTS = ["training", "validation", "validation_sd", "weights", "error"]
_MOST_COMBINATIONS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The result of :func:`sweep`. ``plots.sweep_figure`` draws it.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each combination: its hyperparameters, its mean ``training`` and
        ``validation`` scores, the standard deviation ``validation_sd`` over the folds,
        and its number of nonzero ``weights``. One that failed has NaN for these, and
        says why under ``error``.
    best : dict
        The combination with the best validation score; of equals, the first. That
        score is optimistic, because the same folds chose it.
    comparison : Comparison
        The same models, with names such as "learning_rate=0.1, degree=2".
    """

    table: pd.DataFrame
    best: dict[str, Any]
    comparison: Comparison

    @property
    def scoring(self) -> str:
        """The metric of the training and validation scores."""
        return self.comparison.scoring

    def __repr__(self) -> str:
        table = self._shown().to_string(index=False, float_format="{:.4g}".format)
        return "\n".join([table, *self._notes()])

    def _repr_html_(self) -> str:
        table = self._shown().to_html(index=False, float_format="{:.4g}".format)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f'<div class="mathjax_ignore">{table}{notes}</div>'

    def _notes(self) -> list[str]:
        splitting = self.comparison.splitting  # it has advice if it was not asked for
        return [splitting] * bool(splitting.advice) + [*self.comparison.notes]

    def _shown(self) -> pd.DataFrame:
        return self.table.drop(columns="error")  # the notes give the errors


def sweep(
    X: Any, y: Any, model: Any, grid: Mapping[str, Iterable[Any]], **options: Any
) -> Sweep:
    """Cross-validate every combination of hyperparameters on the same folds.

    This is a grid search that keeps the training and validation score of each point.

    Parameters
    ----------
    X : DataFrame or array-like, N × D
        The features.
    y : array-like of N
        The labels.
    model : classifier or function
        Any object with ``fit`` and ``predict``. Its copies get their values through
        ``set_params``, its constructor or its attributes. Or a function that takes the
        hyperparameters by name, and returns such an object.
    grid : dict of lists
        The values of each hyperparameter. The first is the figure's horizontal axis. A
        short name finds a nested one: ``degree`` sets ``basis__degree``.
    options : keyword arguments
        Passed to :func:`compare`: ``folds``, ``groups``, ``scoring`` and the others.

    Examples
    --------
    >>> from softmaxlab import Powers, SoftmaxClassifier, load_dataset
    >>> rings = load_dataset("rings")
    >>> model = SoftmaxClassifier(Powers(1))
    >>> sweep(rings.X, rings.y, model, {"degree": [1, 2]}, folds=5, n_jobs=1).best
    {'degree': 2}
    """
    points = _combinations(grid)
    models = {name: _model_at(model, point) for name, point in points.items()}
    result = compare(X, y, models, **options)

    scoring, summary = result.scoring, result.table
    training = result.scores.groupby("model")[f"training_{scoring}"].mean()
    table = pd.DataFrame({name: _column(points, name) for name in grid}).assign(
        training=training,
        validation=summary[scoring],
        validation_sd=summary[f"{scoring}_sd"],
        weights=summary["weights"],
        error=summary["error"],
    )
    _warn_of_no_effect(table[list(grid)], summary["log_loss"])
    best = (METRICS[scoring].sign * table["validation"]).idxmax()
    table = table.reset_index(drop=True)
    table.attrs["scoring"] = scoring
    return Sweep(table, points[str(best)], result)


def _combinations(grid: Mapping[str, Iterable[Any]]) -> dict[str, dict[str, Any]]:
    """Return each point of the grid, under a name such as "degree=2"."""
    if not (isinstance(grid, Mapping) and grid and all(type(k) is str for k in grid)):
        raise ValueError(
            "grid must be a dict from names of hyperparameters to lists of values, "
            "such as {'learning_rate': [0.01, 0.1, 1]}."
        )
    axes = [_values(name, values) for name, values in grid.items()]
    if (size := np.prod([float(len(axis)) for axis in axes])) > _MOST_COMBINATIONS:
        raise ValueError(
            f"The grid has {size:,.0f} combinations, and the limit is "
            f"{_MOST_COMBINATIONS:,}. Try fewer values."
        )
    points = [dict(zip(grid, values, strict=True)) for values in product(*axes)]
    named = {", ".join(f"{k}={v}" for k, v in each.items()): each for each in points}
    if len(named) < len(points):
        raise ValueError("The grid lists a value twice. Give each value once.")
    return named


def _values(name: str, values: Iterable[Any]) -> list[Any]:
    if name in _RESULTS:
        raise ValueError(
            f"The results have a column {quote(name)} of their own. Give the model as "
            "a function that takes this hyperparameter under another name."
        )
    if isinstance(values, str) or not np.iterable(values):
        raise ValueError(f"grid[{name!r}] must be a list: write [{values!r}].")
    if not (listed := [v.item() if isinstance(v, np.generic) else v for v in values]):
        raise ValueError(f"grid[{name!r}] is empty. Give at least one value.")
    return listed


def _model_at(model: Any, point: dict[str, Any]) -> Any:
    if isinstance(model, type) or (callable(model) and not hasattr(model, "fit")):
        return model(**point)
    require_classifier("The model", model)
    return with_hyperparameters(model, point)


def _column(points: Mapping[str, dict[str, Any]], name: str) -> "pd.Series[Any]":
    """Return numbers as they are, and other values, such as None, as text."""
    column = pd.Series([point[name] for point in points.values()], list(points), object)
    is_number = all(isinstance(value, int | float) for value in column)
    return column.infer_objects() if is_number else column.map(str)


def _warn_of_no_effect(grid: pd.DataFrame, log_losses: "pd.Series[float]") -> None:
    """Any real change to a model moves its log-loss, if only in the last digits."""
    for name in grid.columns[grid.nunique() > 1]:
        others = [grid[other] for other in grid.columns if other != name]
        distinct = log_losses.groupby([pd.Series(0, grid.index), *others]).nunique()
        if log_losses.notna().all() and (distinct == 1).all():
            finding = tr(
                "Every value of {name} gave exactly the same result.", name=quote(name)
            )
            advice = tr("Check that the model uses it: a strength needs a penalty.")
            warn(Note(finding, advice))
