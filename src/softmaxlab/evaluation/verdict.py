"""A comparison's table, put into words."""

from collections.abc import Iterator, Mapping
from math import comb
from typing import Any

import pandas as pd

from softmaxlab._support.wording import listing, quote, quotes
from softmaxlab.evaluation.intervals import Interval
from softmaxlab.evaluation.metrics import Metric

_EVERY_NAME = 99
_FEW_DISTINCT = 0.5  # of the rows
_IMBALANCE = 5  # examples of the largest class for each of a rare one
_HIDDEN_RECALL = 0.05  # how far a rare class's recall must fall below the accuracy


def finding(
    table: pd.DataFrame, metric: Metric, leader: Any, beats_guessing: bool
) -> str:
    """Say which model is best, and which of its leads are statistically significant."""
    finished = table.dropna(subset=metric.name)
    least, most = _leads(finished.drop(index=leader), metric)
    sentences = [
        f"{quote(leader)} has the {'highest' if metric.higher_is_better else 'lowest'} "
        f"{metric.words}, {metric.level(table[metric.name].loc[leader])}."
    ]
    if len(worse := least.index[least > 0]):
        sentences.append(
            f"Its lead over {quotes(worse, _EVERY_NAME)} is statistically significant."
        )
    if close := [_bound(name, most[name], metric) for name in most.index[least <= 0]]:
        sentences.append(
            "There is no statistically significant difference from "
            f"{listing(close, _EVERY_NAME, 'or')}."
        )
    if not beats_guessing:
        guess = "majority class" if metric.higher_is_better else "class proportions"
        sentences.append(
            f"It is not significantly better than always predicting the {guess} "
            f"({metric.level(table['baseline'].loc[leader])})."
        )
    if len(failed := table.index.difference(finished.index, sort=False)):
        sentences.append(f"{quotes(failed, _EVERY_NAME)} failed.")
    return " ".join(sentences)


def joint_caveats(
    table: pd.DataFrame, metric: Metric, alone: Mapping[Any, Interval]
) -> Iterator[str]:
    """Say that the intervals are joint, and explain where that could puzzle a reader.

    ``alone`` holds each model's difference from the best, tested as a single pair.
    """
    least = _leads(table.loc[list(alone)], metric)[0]
    close = least.index[least <= 0]
    if (pairs := comb(len(alone), 2)) > 1:
        yield (
            "These tests use joint 95% confidence intervals, which are widened to "
            f"cover all {pairs:,} pairs of models at once."
        )
    if disputed := [name for name in close if alone[name].significant]:
        ranges = [_range(name, alone[name], metric) for name in disputed]
        yield (
            f"Tested as a single pair, the lead over {listing(ranges)} would be "
            "significant. That narrower interval, which difference() gives, holds only "
            "for a pair that was chosen beforehand."
            if pairs > 1
            else f"The lead over {listing(ranges)} is significant by the narrower "
            "interval that difference() gives, which counts the repeats as evidence. "
            "The verdict does not, because repeats add no data."
        )
    gains = metric.sign * table[metric.name]
    nearest = gains[least.index[least > 0]].nlargest(1)
    for name, gain in nearest.items():
        if erratic := [each for each in close if gains[each] < gain]:
            yield (
                f"The lead over {quotes(erratic)} is larger than that over "
                f"{quote(name)}, but it varies more from fold to fold, so its interval "
                "is wider."
            )


def choice(chosen: Any, leader: Any, contenders: pd.DataFrame, n_models: int) -> str:
    """Say why ``best_model`` is the one that it is. A choice claims no difference."""
    if n_models == 1:
        return f"best_model is {quote(chosen)}, because there is no other to choose."
    if chosen == leader:
        return (
            f"best_model is {quote(chosen)}, because it leads, and no model close to "
            "it has fewer weights."
        )
    return (
        f"best_model is {quote(chosen)}, because it has the fewest weights "
        f"({contenders['weights'].loc[chosen]:,.0f}) of the models close to "
        f"{quote(leader)}."
    )


def duplicates_caveat(n_rows: int, n_distinct: int) -> Iterator[str]:
    """Say so where keeping duplicates together changes the question answered."""
    if n_distinct <= _FEW_DISTINCT * n_rows:
        yield (
            f"The {n_rows:,} rows hold only {n_distinct:,} distinct ones, and "
            "duplicates were kept in one fold, so these scores are for examples unlike "
            "any in the training set. If new examples will duplicate these, pass "
            "group_repeats=False."
        )


def imbalance_note(confusion: pd.DataFrame, chosen: Any) -> Iterator[str]:
    """Give the lowest recall of a rare class, if the accuracy hides it."""
    sizes, found = confusion.to_numpy().sum(axis=1), confusion.to_numpy().diagonal()
    recalls = pd.Series(found / sizes)[_IMBALANCE * sizes <= sizes.max()]
    if recalls.min() < found.sum() / sizes.sum() - _HIDDEN_RECALL:
        k = int(recalls.idxmin())
        yield (
            f"The classes are imbalanced. {quote(chosen)} finds {found[k]:,} of the "
            f"{sizes[k]:,} examples of the rare class {quote(confusion.index[k])}: a "
            f"recall of {recalls[k]:.0%}. If the classes matter equally, pass "
            "scoring='balanced_accuracy'."
        )


def _leads(
    table: pd.DataFrame, metric: Metric
) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """Return the least and the most by which the best model could lead each one."""
    ends = -metric.sign * table[["low", "high"]]
    return ends.min(axis=1), ends.max(axis=1)


def _bound(name: Any, lead: float, metric: Metric) -> str:
    if lead == 0:
        return f"{quote(name)} (they tie on every fold)"
    if metric.higher_is_better:  # few folds can give an interval beyond 100 points
        lead = min(lead, 1)
    return f"{quote(name)} (the true lead could be up to {metric.difference(lead)})"


def _range(name: Any, interval: Interval, metric: Metric) -> str:
    low, high = map(metric.difference, sorted(map(abs, interval[1:])))
    return f"{quote(name)} ({low.removesuffix(' points')} to {high})"
