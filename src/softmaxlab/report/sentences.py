"""What an experiment showed, in words that follow its numbers on any dataset.

Each function returns plain text, which may hold the dataset's own names and labels.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.wording import count, quote, quotes
from softmaxlab.book.experiments.shapes import per_class
from softmaxlab.evaluation import Comparison, Sweep, verdict
from softmaxlab.evaluation.metrics import METRICS

_TIE = 1e-9  # means of equal counts can differ by rounding
_METRIC_MEANINGS = {
    "accuracy": "The metric is accuracy, the proportion of right predictions.",
    "balanced_accuracy": "The metric is balanced accuracy, the mean of the classes' "
    "recalls. To match it, training weights each example inversely to the size of its "
    "class, so that every class counts equally.",
    "log_loss": "The metric is log-loss, the mean cross-entropy of the predicted "
    "probabilities; lower is better.",
}


def protocol(result: Comparison, groups: str | None) -> str:
    """Say how the models were scored, and what a guess would reach."""
    metric, repeats = METRICS[result.scoring], result.scores["repeat"].nunique()
    guess = metric.level(result.table["baseline"].iloc[0])
    lines = [
        f"The {len(result.folds):,} examples were split into {result.folds.max() + 1} "
        "folds, and each model was scored on each fold after training on the others."
    ]
    if groups:
        lines.append(f"The examples of each {quote(groups)} stayed in one fold.")
    if repeats > 1:
        lines.append(f"This was done {repeats} times, each with a new split.")
    lines.append(_METRIC_MEANINGS[result.scoring])
    lines.append(f"A baseline that ignores the features scores {guess}.")
    return " ".join(lines)


def contest(result: Comparison) -> str:
    """Say which model leads, and over which others its lead is significant."""
    metric, leader = METRICS[result.scoring], leader_of(result)
    return verdict.finding(result.table, metric, leader, result.beats_guessing)


def lead(result: Comparison) -> str:
    """Say in short which model leads, and which are significantly behind it."""
    metric, leader = METRICS[result.scoring], leader_of(result)
    rivals = result.table.dropna(subset=metric.name).drop(index=leader)
    behind = rivals.index[rivals["low"] * rivals["high"] > 0]
    level = metric.level(result.table[metric.name].loc[leader])
    text = f"Of {quotes(result.table.index)}, {quote(leader)} leads with {level}."
    if len(behind):
        return f"{text} Its lead over {quotes(behind)} is statistically significant."
    if len(rivals):
        return f"{text} No difference among them is statistically significant."
    return text


def difference(result: Comparison, first: str, second: str) -> str:
    """Give one model's score minus another's, with its confidence interval."""
    if result.table["error"][[first, second]].any():
        return "A model failed, so the two cannot be compared."
    metric = METRICS[result.scoring]
    mean, low, high = map(metric.difference, result.difference(first, second))
    return (
        f"The {metric.words} of {quote(first)} minus that of {quote(second)} is "
        f"{mean}, with a 95% confidence interval from {low} to {high}."
    )


def nonlinearity(result: Comparison) -> str:
    """Say whether a basis helps, by the intervals that the verdict uses."""
    metric, linear = METRICS[result.scoring], result.table.T["linear"]
    if linear["error"]:
        return "The linear model failed, so no basis can be compared with it."
    if result.table[metric.name].count() == 1:
        return "No nonlinear model finished, so none can be compared with the linear."
    gain, level = abs(linear["difference"]), metric.level(linear[metric.name])
    if gain < _TIE:
        return f"No basis improves on the linear {metric.words} of {level}."
    text = (
        f"The model {quote(leader_of(result))} improves on the linear {metric.words} "
        f"of {level} by {metric.difference(gain)}."
    )
    if linear["low"] * linear["high"] > 0:
        return f"{text} That is statistically significant, so a basis helps here."
    return (
        f"{text} That is not statistically significant, so this dataset does not show "
        "that a basis helps."
    )


def choice(result: Comparison) -> str:
    """Give the chosen model's score beside the baseline's."""
    metric, row = METRICS[result.scoring], result.table.loc[result.best_name]
    caveat = " Even the leading model is not significantly better than the baseline."
    return (
        f"The chosen model is {quote(result.best_name)}. Its held-out {metric.words} "
        f"is {metric.level(row[metric.name])}, and that of the baseline is "
        f"{metric.level(row['baseline'])}.{'' if result.beats_guessing else caveat}"
    )


def mistakes(counts: pd.DataFrame) -> str:
    """Name the commonest mistake in a confusion matrix, and the class least found."""
    wrong = counts.to_numpy() * ~np.eye(len(counts), dtype=bool)
    if not wrong.any():
        return "It makes no mistake on the held-out examples."
    true, predicted = np.unravel_index(wrong.argmax(), wrong.shape)
    recall = per_class(counts)["recall"]
    least = recall.index[recall == recall.min()]
    return (
        f"It is wrong on {wrong.sum():,} of the {counts.sum().sum():,} examples. No "
        f"mistake is commoner than taking {quote(counts.index[true])} for "
        f"{quote(counts.index[predicted])} ({count(wrong.max(), 'example')}). Its "
        f"lowest recall is {recall.min():.0%}, for {quotes(least)}."
    )


def importances(table: pd.DataFrame, scoring: str) -> str:
    """Name the features whose permutation importance is significant."""
    metric, needed = METRICS[scoring], table[table["low"] > 0]
    if needed.empty:
        return f"No one feature, when shuffled, significantly harms the {metric.words}."
    return (
        f"The chosen model relies significantly on {len(needed)} of "
        f"{count(len(table), 'feature')}: {quotes(needed.index, 5)}. Shuffling "
        f"{quote(needed.index[0])} worsens its {metric.words} by "
        f"{metric.difference(needed['importance'].iloc[0])}."
    )


def optimisers(by_rate: Sweep, optimum: Comparison, steps: int) -> str:
    """Set the best first-order run beside the optimum of the same objective."""
    metric = METRICS[by_rate.scoring]
    best = metric.sign * (metric.sign * by_rate.table["validation"]).max()
    solved = optimum.table[metric.name].iloc[0]
    text = (
        f"The best of these runs scores {metric.level(best)}, with "
        f"{quote(by_rate.best['optimiser'])} at the learning rate "
        f"{by_rate.best['learning_rate']:g}. Solved to its optimum, the same model "
        f"scores {metric.level(solved)} on the same folds. Each run stops after "
        f"{steps:,} steps, so a worse score than that means unfinished or unstable "
        "training, and says nothing against the model."
    )
    if metric.sign * (best - solved) > _TIE:
        text += " A better one can come from stopping early, or from chance."
    return text


def sparsity(result: Comparison) -> str:
    """Say how many weights each penalty keeps."""
    l1, l2 = result.table["weights"][["L1", "L2"]]
    if np.isnan([l1, l2]).any():
        return ""
    return f"On average L1 keeps {l1:,.0f} weights and biases, and L2 keeps {l2:,.0f}."


def agreement(
    labels: "pd.Series[Any]", predictions: "pd.Series[Any]", classes: Iterable[Any]
) -> str:
    """Compare a second file's predictions with its own labels."""
    known = labels.notna().to_numpy()
    if not known.any():
        return ""
    given = labels[known].astype(object)
    right = sum(given.to_numpy() == predictions.to_numpy(object)[known])
    text = (
        f"That file has labels of its own, and {right:,} of those {len(given):,} "
        f"({right / len(given):.1%}) were predicted rightly."
    )
    if unseen := sorted(set(given) - set(classes), key=str):
        text += f" Training never saw {quotes(unseen)}, so those count as wrong."
    return text


def leader_of(result: Comparison) -> Any:
    """Return the name of the model with the best mean score."""
    return (METRICS[result.scoring].sign * result.table[result.scoring]).idxmax()
