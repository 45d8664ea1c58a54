"""A comparison's tables and figures, and words that follow its numbers on any data."""

import numpy as np
import pandas as pd

from softmaxlab import plots
from softmaxlab._support.wording import quote, quotes, sentences
from softmaxlab.book.display import show
from softmaxlab.book.experiments.shapes import with_spread
from softmaxlab.book.table import show_table
from softmaxlab.evaluation import Comparison, verdict
from softmaxlab.i18n import marktr, tr
from softmaxlab.plots.comparisons import AS_TYPED
from softmaxlab.report.notes import say_as_typed, show_note
from softmaxlab.tuning.scoring import METRICS

TIE = 1e-9  # means of equal counts can differ by rounding
_BASES = {
    "linear": marktr("The features as they are."),
    "powers": marktr("The powers of each feature, up to degree 2 or 3."),
    "cross terms": marktr("Powers, and products of different features."),
    "splines": marktr("A piecewise linear function of each feature."),
    "radial": marktr("Gaussian radial basis functions (RBF)."),
    "automatic": marktr("Linear, or a Gaussian or Laplacian kernel."),
}


def show_method(result: Comparison) -> None:
    """Say what each default model is, and how the models were scored."""
    bases = pd.Series(_BASES, name=tr("basis")).map(tr).reindex(result.table.index)
    caption = tr("The models, and the features that each one uses.")
    show_table(bases.rename_axis(tr("model")), caption=caption, as_typed=True)
    show_note(result.splitting, kind="text")
    parts = [tr("Each model was scored on each fold after training on the others.")]
    if (n := result.scores["repeat"].nunique()) > 1:
        parts.append(tr("This was done {n} times, each with a new split.", n=n))
    say_as_typed(sentences(*parts, tr(METRICS[result.scoring].meaning)), kind="text")


def show_scores(result: Comparison) -> None:
    """Show each model's metrics with their spread, and its size."""
    columns = {m.words: with_spread(result.table, name) for name, m in METRICS.items()}
    table = pd.DataFrame(columns | {tr("number of weights"): result.table["weights"]})
    caption = tr(
        "Means over the held-out folds, with their standard deviations. The last "
        "column counts the biases and the nonzero weights."
    )
    if table.isna().any(axis=None):
        caption = sentences(caption, tr("A dash marks a model that failed."))
    show_table(
        table.rename_axis(tr("model")), formats=",.0f", caption=caption, as_typed=True
    )


def show_comparison(result: Comparison) -> None:
    """Show each model's folds and its difference from the best, and say which leads."""
    figure = plots.comparison_figure(result)
    for axes in figure.axes:  # the models keep the names that the sentences give them
        axes.yaxis.set_gid(AS_TYPED)
    show(
        figure,
        caption=tr(
            "The score on each fold, and the difference from the best model with its "
            "joint 95% confidence interval. Where that includes 0, the difference is "
            "not statistically significant."
        ),
        alt=tr("Scores on each fold, and intervals for the differences from the best."),
    )
    metric, beats_guessing = METRICS[result.scoring], result.beats_guessing
    say_as_typed(verdict.finding(result.table, metric, result.leader, beats_guessing))


def show_choice(result: Comparison) -> None:
    """Show the chosen model's confusion matrix, and name its commonest mistake."""
    say_as_typed(_choice(result))
    counts = result.confusion()
    show(
        plots.confusion_figure(counts),
        caption=tr(
            "The confusion matrix of the held-out predictions. Anything off the "
            "diagonal is a mistake."
        ),
        alt=tr("A confusion matrix, with true classes down and predicted ones across."),
    )
    wrong = counts.to_numpy() * ~np.eye(len(counts), dtype=bool)
    true, predicted = np.unravel_index(wrong.argmax(), wrong.shape)
    recall = np.diag(counts) / counts.sum(axis=1)
    mistakes = tr(
        "It is wrong on {wrong:,} of the {n:,} examples. No mistake is commoner than "
        "taking {true} for {predicted} ({most:,} of those). Its lowest recall is "
        "{recall:.0%}, for {least}.",
        wrong=wrong.sum(),
        n=len(result.folds),
        true=quote(counts.index[true]),
        predicted=quote(counts.index[predicted]),
        most=wrong.max(),
        recall=recall.min(),
        least=quotes(recall.index[recall == recall.min()]),
    )
    say_as_typed(mistakes if wrong.any() else tr("It makes no mistake."))


def show_importances(result: Comparison, importances: pd.DataFrame) -> None:
    """Show the permutation importances, and the linear model's weights."""
    show(
        plots.importances_figure(importances),
        caption=tr(
            "The permutation importance of each feature, with its 95% confidence "
            "interval. Grey marks one that is not significantly above 0."
        ),
        alt=tr("An interval for the importance of each feature, the largest first."),
    )
    say_as_typed(_reliance(result, importances))
    if not result.table.loc["linear", "error"]:
        show(
            plots.weights_figure(result.weights("linear")),
            caption=tr(
                "The weights of the linear model, for each standard deviation of a "
                "feature. Red speaks for a class and blue against it."
            ),
            alt=tr("A heat map of the weights, by feature and class."),
        )


def show_conclusion(result: Comparison, importances: pd.DataFrame) -> None:
    """Answer the report's question, after anything that undermines the answer."""
    say_as_typed(
        sentences(*(caution.finding for caution in result.cautions)),
        _nonlinearity(result),
        sentences(_choice(result), _reliance(result, importances)),
        result.splitting.finding,
    )


def _nonlinearity(result: Comparison) -> str:
    """Say whether a basis helps, by the intervals that the verdict uses."""
    metric, linear = METRICS[result.scoring], result.table.T["linear"]
    if linear["error"] or result.table[metric.name].count() == 1:
        text = tr("Too few models finished to compare linear with nonlinear.")
    elif not result.beats_guessing:
        text = tr(
            "No model, linear or not, is significantly better than a guess, so this "
            "dataset does not show that the features predict the label."
        )
    elif abs(linear["difference"]) < TIE:
        text = tr("No basis improves on the linear {metric} of {score}.")
    elif linear["low"] * linear["high"] > 0:
        text = tr(
            "The model {name} improves on the linear {metric} of {score} by {gain}. "
            "That is statistically significant, so a basis helps here."
        )
    else:
        text = tr(
            "The model {name} improves on the linear {metric} of {score} by {gain}. "
            "That is not statistically significant, so this dataset does not show "
            "that a basis helps."
        )
    return text.format(
        name=quote(result.leader),
        metric=metric.words,
        score=metric.level(linear[metric.name]),
        gain=metric.difference(abs(linear["difference"])),
    )


def _choice(result: Comparison) -> str:
    metric, row = METRICS[result.scoring], result.table.loc[result.best_name]
    return tr(
        "The chosen model is {name}. Its held-out {metric} is {score}, and that of a "
        "baseline that ignores the features is {baseline}.",
        name=quote(result.best_name),
        metric=metric.words,
        score=metric.level(row[metric.name]),
        baseline=metric.level(row["baseline"]),
    )


def _reliance(result: Comparison, importances: pd.DataFrame) -> str:
    metric, needed = METRICS[result.scoring], importances[importances["low"] > 0]
    if needed.empty:
        text = tr("No one feature, when shuffled, significantly harms the {metric}.")
        return text.format(metric=metric.words)
    return tr(
        "The chosen model relies significantly on {names}. Shuffling {first} worsens "
        "its {metric} by {loss}.",
        names=quotes(needed.index, 5),
        first=quote(needed.index[0]),
        metric=metric.words,
        loss=metric.difference(needed["importance"].iloc[0]),
    )
