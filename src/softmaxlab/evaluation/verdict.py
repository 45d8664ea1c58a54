"""A comparison's table, put into words."""

from collections.abc import Iterator, Mapping
from math import comb
from typing import Any

import pandas as pd

from softmaxlab._support.wording import Note, listing, quote, quotes, sentences
from softmaxlab.evaluation.intervals import Interval
from softmaxlab.i18n import tr, trn
from softmaxlab.tuning.scoring import Metric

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
    best = tr("{name} has the highest {metric}, {score}.")
    guess = tr(
        "It is not significantly better than always predicting the majority class "
        "({score})."
    )
    if not metric.higher_is_better:
        best = tr("{name} has the lowest {metric}, {score}.")
        guess = tr(
            "It is not significantly better than always predicting the class "
            "proportions ({score})."
        )
    score, baseline = map(metric.level, table.loc[leader][[metric.name, "baseline"]])
    parts = [best.format(name=quote(leader), metric=metric.words, score=score)]
    if names := quotes(least.index[least > 0], _EVERY_NAME):
        parts += [
            tr("Its lead over {names} is statistically significant.", names=names)
        ]
    if close := [_bound(name, most[name], metric) for name in most.index[least <= 0]]:
        text = tr("There is no statistically significant difference from {names}.")
        parts += [text.format(names=listing(close, _EVERY_NAME, "or"))]
    if not beats_guessing:
        parts += [guess.format(score=baseline)]
    if names := quotes(table.index.difference(finished.index, sort=False), _EVERY_NAME):
        parts += [tr("{names} failed.", names=names)]
    return sentences(*parts)


def joint_caveats(
    table: pd.DataFrame, metric: Metric, alone: Mapping[Any, Interval]
) -> Iterator[str]:
    """Say that the intervals are joint, and where a single pair's would disagree.

    ``alone`` holds each model's difference from the best, tested as a single pair.
    """
    least = _leads(table.loc[list(alone)], metric)[0]
    close = least.index[least <= 0]
    if (pairs := comb(len(alone), 2)) > 1:
        yield tr(
            "These tests use joint 95% confidence intervals, which are widened to "
            "cover all {pairs:,} pairs of models at once.",
            pairs=pairs,
        )
    if leads := [_range(n, alone[n], metric) for n in close if alone[n].significant]:
        yield tr(
            "Tested as a single pair, the lead over {leads} would be significant. That "
            "narrower interval, which difference() gives, counts any repeats as "
            "evidence, and holds only for a pair that was chosen beforehand.",
            leads=listing(leads),
        )


def choice(chosen: Any, leader: Any, contenders: pd.DataFrame, n_models: int) -> str:
    """Say why ``best_model`` is the one that it is. A choice claims no difference."""
    if n_models == 1:
        text = tr("best_model is {name}, because there is no other to choose.")
    elif chosen == leader:
        text = tr(
            "best_model is {name}, because it leads, and no model close to it has "
            "fewer weights."
        )
    else:
        text = tr(
            "best_model is {name}, because it has the fewest weights ({weights:,.0f}) "
            "of the models close to {leader}."
        )
    weights = contenders["weights"].loc[chosen]
    return text.format(name=quote(chosen), weights=weights, leader=quote(leader))


def duplicates_caveat(n_rows: int, n_distinct: int) -> Iterator[Note]:
    """Say so where keeping duplicates together changes the question answered."""
    if n_distinct <= _FEW_DISTINCT * n_rows:
        text = tr(
            "The {n:,} rows hold only {distinct:,} distinct ones, and duplicates were "
            "kept in one fold, so these scores are for examples unlike any in the "
            "training set.",
            n=n_rows,
            distinct=n_distinct,
        )
        advice = tr("If new examples will duplicate these, pass group_repeats=False.")
        yield Note(text, advice)


def never_predicted(confusion: pd.DataFrame, chosen: Any) -> Note | None:
    """Name the classes that a model gives to no held-out example."""
    if not len(classes := confusion.columns[confusion.sum() == 0]):
        return None
    text = trn(
        "The chosen model, {name}, never predicts the class {classes}.",
        "The chosen model, {name}, never predicts the classes {classes}.",
        len(classes),
        name=quote(chosen),
        classes=quotes(classes),
    )
    return Note(text)


def imbalance_note(confusion: pd.DataFrame, chosen: Any) -> Iterator[Note]:
    """Give the lowest recall of a rare class, if the accuracy hides it."""
    sizes, found = confusion.to_numpy().sum(axis=1), confusion.to_numpy().diagonal()
    recalls = pd.Series(found / sizes)[_IMBALANCE * sizes <= sizes.max()]
    if recalls.min() < found.sum() / sizes.sum() - _HIDDEN_RECALL:
        k = int(recalls.idxmin())
        text = tr(
            "The classes are imbalanced. {name} finds {found:,} of the {size:,} "
            "examples of the rare class {rare}: a recall of {recall:.0%}.",
            name=quote(chosen),
            found=found[k],
            size=sizes[k],
            rare=quote(confusion.index[k]),
            recall=recalls[k],
        )
        advice = tr("If the classes matter equally, pass scoring='balanced_accuracy'.")
        yield Note(text, advice)


def _leads(
    table: pd.DataFrame, metric: Metric
) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """Return the least and the most by which the best model could lead each one."""
    ends = -metric.sign * table[["low", "high"]]
    return ends.min(axis=1), ends.max(axis=1)


def _bound(name: Any, lead: float, metric: Metric) -> str:
    if lead == 0:
        return tr("{name} (they tie on every fold)", name=quote(name))
    if metric.higher_is_better:  # few folds can give an interval beyond 100 points
        lead = min(lead, 1)
    text = tr("{name} (the true lead could be up to {lead})")
    return text.format(name=quote(name), lead=metric.difference(lead))


def _range(name: Any, interval: Interval, metric: Metric) -> str:
    low, high = map(metric.difference, sorted(map(abs, interval[1:])))
    return tr("{name} ({low} to {high})", name=quote(name), low=low, high=high)
