"""The experiments that the notebooks of 0338a95 call, with the columns they read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from softmaxlab._support.progress import progress
from softmaxlab.bases import Powers
from softmaxlab.book.experiments.shapes import curves
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.data import Dataset, load_dataset
from softmaxlab.evaluation import Comparison, compare
from softmaxlab.penalties import L1, L2
from softmaxlab.solvers import SGD, Newton, Solver
from softmaxlab.tuning.search import TunedSoftmax, class_weight

# Far below the noise of cross-validation, and a few steps quicker than the default.
_NEAR_ENOUGH = Newton(tolerance=1e-4)


def rate_sweep(
    data: Dataset,
    rates: Sequence[float],
    degrees: Sequence[int],
    solver: SGD,
    **protocol: Any,
) -> pd.DataFrame:
    """Train powers of each degree by SGD at each rate: min-max scaling, no penalty."""
    models = {
        (degree, rate): _classifier(
            protocol,
            basis=Powers(degree),
            penalty=None,
            solver=replace(solver, learning_rate=rate),
            scaling="minmax",
        )
        for degree in degrees
        for rate in rates
    }
    return _sweep(data, models, ["degree", "rate"], protocol).drop(columns="weights")


def method_sweep(
    data: Dataset, methods: Mapping[str, Sequence[Solver]], **protocol: Any
) -> pd.DataFrame:
    """Train the default linear model with each solver; one with no rate is given 0."""
    models = {
        (method, getattr(solver, "learning_rate", 0)): _classifier(
            protocol, solver=solver
        )
        for method, solvers in methods.items()
        for solver in solvers
    }
    return _sweep(data, models, ["method", "rate"], protocol).drop(columns="weights")


def strength_sweep(
    data: Dataset, strengths: Sequence[float], **protocol: Any
) -> pd.DataFrame:
    """Solve the linear model under L1 and under L2, at each strength."""
    models = {
        (kind.__name__, strength): _classifier(protocol, penalty=kind(strength))
        for kind in (L1, L2)
        for strength in strengths
    }
    return _sweep(data, models, ["penalty", "strength"], protocol)


def penalty_contest(
    data: Dataset, strengths: Sequence[float], **protocol: Any
) -> Comparison:
    """Compare L2 and L1, each tuned inside the folds, and no penalty."""
    models = {
        "L2": TunedSoftmax([_classifier(protocol, penalty="l2")], strengths),
        "L1": TunedSoftmax([_classifier(protocol, penalty="l1")], strengths),
        "none": _classifier(protocol, penalty=None),
    }
    return compare(data.X, data.y, models, **protocol)


def degree_contest(
    data: Dataset, degrees: Sequence[int], **protocol: Any
) -> Comparison:
    """Compare powers of each degree at their optima, with L2 tuned inside the folds."""
    models = {
        f"degree {degree}": TunedSoftmax(
            [_classifier(protocol, basis=Powers(degree), solver=_NEAR_ENOUGH)]
        )
        for degree in degrees
    }
    return compare(data.X, data.y, models, **protocol)


def on_each(
    names: Iterable[str], experiment: Callable[..., pd.DataFrame], *settings: Any
) -> pd.DataFrame:
    """Run an experiment on each of the book's datasets, and stack the results."""
    parts = [
        experiment(load_dataset(name), *settings).assign(table=name)
        for name in progress(dict.fromkeys(names))
    ]
    return pd.concat(parts, ignore_index=True)


def by_table(
    results: pd.DataFrame, shape: Callable[..., pd.DataFrame], *arguments: str
) -> dict[str, pd.DataFrame]:
    """Return one panel for each dataset, made from its rows by ``shape``."""
    tables = results.groupby("table", sort=False)
    return {str(name): shape(rows, *arguments) for name, rows in tables}


def with_training(
    rows: pd.DataFrame, setting: str, series: str, prefix: str = ""
) -> pd.DataFrame:
    """Return the curves of held-out accuracy, then those of training accuracy."""
    held = curves(rows, setting, series)
    seen = curves(rows, setting, series, "training_accuracy").add_suffix(", training")
    return held.add_prefix(prefix).join(seen.add_prefix(prefix))


def with_levels(rows: pd.DataFrame, values: str = "accuracy") -> pd.DataFrame:
    """Return each method's curve against its rate; one with no rate is level."""
    wide = curves(rows, "rate", "method", values)
    levels = rows[rows["rate"] == 0].set_index("method")[values]
    return wide[wide.index > 0].fillna(levels)


def _classifier(protocol: Mapping[str, Any], **settings: Any) -> SoftmaxClassifier:
    """A model that is scored by balanced accuracy is trained with class weights."""
    weighting = class_weight(protocol.get("scoring"))
    return SoftmaxClassifier(**settings, class_weight=weighting)


def _sweep(
    data: Dataset,
    models: Mapping[tuple[Any, Any], SoftmaxClassifier],
    axes: list[str],
    protocol: Mapping[str, Any],
) -> pd.DataFrame:
    named = {
        f"{axes[0]} {series}, {axes[1]} {setting}": model
        for (series, setting), model in models.items()
    }
    result = compare(data.X, data.y, named, **protocol)
    kept = [protocol.get("scoring", "accuracy"), "training_accuracy", "weights"]
    settings = pd.DataFrame(list(models), columns=axes)
    rows = settings.join(result.table[kept].reset_index(drop=True))
    rows.attrs["folds"] = int(result.folds.max()) + 1  # a small dataset may get fewer
    return rows
