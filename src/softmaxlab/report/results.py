"""The tables and figures of a report's experiments, with their captions."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from softmaxlab import plots
from softmaxlab._support.wording import quote
from softmaxlab.book.display import show
from softmaxlab.book.experiments.shapes import with_spread
from softmaxlab.book.table import show_table
from softmaxlab.data import Dataset
from softmaxlab.evaluation import Comparison, Sweep
from softmaxlab.evaluation.metrics import METRICS
from softmaxlab.report import sentences
from softmaxlab.report.data import show_reading
from softmaxlab.report.notes import say_as_typed

_BASES = {
    "linear": "The features as they are.",
    "powers": "The powers of each feature, up to degree 2 or 3.",
    "cross terms": "Powers, and products of different features.",
    "splines": "A piecewise linear function of each feature.",
    "radial": "Gaussian radial basis functions (RBF).",
    "automatic": "Linear, or a Gaussian or Laplacian kernel, chosen on inner folds.",
}
_PREDICTIONS_SHOWN = 10


def show_models(result: Comparison) -> None:
    """Say what each of ``compare``'s default models is."""
    bases = pd.Series(_BASES, name="basis").reindex(result.table.index)
    show_table(bases, caption="The models, and the features that each one uses.")


def show_scores(result: Comparison) -> None:
    """Show each model's metrics with their spread, and its size."""
    columns = {m.words: with_spread(result.table, name) for name, m in METRICS.items()}
    table = pd.DataFrame(columns).assign(weights=result.table["weights"])
    dash = " A dash marks a model that failed." if table.isna().any(axis=None) else ""
    show_table(
        table,
        formats=",.0f",
        caption="Means over the held-out folds, with their standard deviations. "
        f"The last column counts the biases and the nonzero weights.{dash}",
    )


def show_comparison(result: Comparison) -> None:
    """Show each model's folds, and its difference from the best."""
    show(
        plots.comparison_figure(result),
        caption="The score on each fold, and the difference from the best model with "
        "its joint 95% confidence interval. Where that includes 0, the difference is "
        "not statistically significant.",
        alt="Scores on each fold, and intervals for the differences from the best.",
    )


def show_sweep(result: Sweep, *, table: bool = True, training: bool = True) -> None:
    """Show a sweep's validation curves, and its numbers."""
    metric, folds = METRICS[result.scoring], result.comparison.folds.max() + 1
    caption = f"Validation {metric.words}, as a mean over {folds} folds."
    if training:
        caption += " The dashed lines are for the training set."
    show(
        plots.sweep_figure(result, training=training),
        caption=caption,
        alt="Validation curves against a hyperparameter.",
    )
    if not table:
        return
    rows = result.table.drop(columns=["error", "validation_sd", "weights"])
    rows["training"] = rows["training"].map(metric.level, na_action="ignore")
    rows["validation"] = with_spread(result.comparison.table, metric.name).to_numpy()
    names = {"learning_rate": "learning rate", "strength": "λ"}
    show_table(
        rows.rename(columns=names),
        formats="g",
        index=False,
        caption=f"Mean {metric.words}, with its standard deviation over the folds.",
    )


def show_confusion(result: Comparison) -> None:
    """Show the chosen model's confusion matrix."""
    counts = result.confusion()
    show(
        plots.confusion_figure(counts),
        caption="The confusion matrix of the held-out predictions. Anything off the "
        "diagonal is a mistake.",
        alt="A confusion matrix, with true classes down and predicted classes across.",
    )
    say_as_typed(sentences.mistakes(counts))


def show_importances(importances: pd.DataFrame, scoring: str) -> None:
    """Show the features' permutation importances."""
    show(
        plots.importances_figure(importances),
        caption="The permutation importance of each feature, with its 95% confidence "
        "interval. Grey marks one that is not significantly above 0.",
        alt="An interval for the importance of each feature, the largest first.",
    )
    say_as_typed(sentences.importances(importances, scoring))


def show_weights(result: Comparison) -> None:
    """Show the linear model's weights, unless it failed."""
    if not result.table.loc["linear", "error"]:
        show(
            plots.weights_figure(result.weights("linear")),
            caption="The weights of the linear model, for each standard deviation of a "
            "feature. Red speaks for a class and blue against it.",
            alt="A heat map with a row for each feature and a column for each class.",
        )


def show_predictions(
    new: Dataset, saved: pd.DataFrame, file: str, classes: Iterable[Any]
) -> None:
    """Show the first predictions for a second file, and how many were right."""
    first = saved.head(_PREDICTIONS_SHOWN)
    text = f"The predictions for {quote(new.name)} are saved as {quote(file)}."
    say_as_typed(text, kind="text")
    show_reading(new)
    caption = f"The first {len(first)} of {len(saved):,} predictions."
    show_table(first, formats=".2f", index=False, caption=caption)
    if new.y is not None:
        say_as_typed(sentences.agreement(new.y, saved["prediction"], classes))
