"""A comparison's table, put into words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from softmaxlab._support.wording import listing, quote, quotes
from softmaxlab.evaluation.metrics import Measure

_EVERY_NAME = 99
_FEW_DISTINCT = 0.5  # of the rows
_VERY_UNEQUAL = 5  # rows of the commonest class for each of the rarest


def finding(
    table: pd.DataFrame, measure: Measure, leader: Any, beats_guessing: bool
) -> str:
    """Say which model leads, and from which others it can be told apart."""
    finished = table.dropna(subset=measure.name)
    rivals = finished.drop(index=leader)
    # The most by which each rival could be behind, and the least.
    ends = -measure.sign * rivals[["low", "high"]]
    most, least = ends.max(axis=1), ends.min(axis=1)
    clauses = [
        f"{leader!r} has the {'highest' if measure.higher_is_better else 'lowest'} "
        f"{measure.words}, {measure.level(table[measure.name].loc[leader])}"
    ]
    if close := [_hidden(name, most[name], measure) for name in most.index[least <= 0]]:
        clauses.append(
            f"there is no detectable difference from {listing(close, _EVERY_NAME)}"
        )
    if len(worse := rivals.index[least > 0]):
        clauses.append(f"it is detectably better than {quotes(worse, _EVERY_NAME)}")
    if not beats_guessing:
        guess = "naming the commonest class"
        if not measure.higher_is_better:
            guess = "giving the classes' shares"
        clauses.append(
            f"it is not detectably better than always {guess} "
            f"({measure.level(table['baseline'].loc[leader])})"
        )
    if len(failed := table.index.difference(finished.index, sort=False)):
        clauses.append(f"{quotes(failed, _EVERY_NAME)} failed")
    return "; ".join(clauses) + "."


def choice(chosen: Any, leader: Any, contenders: pd.DataFrame, n_models: int) -> str:
    """Say why ``best_model`` is the one that it is. A choice claims no difference."""
    weights = contenders["weights"].loc[chosen]
    if n_models == 1:
        reason = "there is no other to choose"
    elif chosen == leader:
        reason = "it leads, and no model close to it has fewer weights"
    else:
        reason = (
            f"it has the fewest weights ({weights:,.0f}) of the models close to "
            f"{leader!r}"
        )
    return f"best_model is {chosen!r}, because {reason}."


def repeats_caveat(n_rows: int, n_distinct: int) -> Iterator[str]:
    """Say so where keeping repeats together changes the question that is answered."""
    if n_distinct <= _FEW_DISTINCT * n_rows:
        yield (
            f"The {n_rows:,} rows hold only {n_distinct:,} distinct ones, and repeats "
            "were kept in one fold, so these grades are for rows unlike any seen in "
            "training. If new rows will repeat these, pass group_repeats=False."
        )


def rarest_class_note(counts: pd.DataFrame, chosen: Any) -> Iterator[str]:
    """Give the rarest class's recall, where accuracy can hide it."""
    sizes = counts.sum(axis=1)
    if sizes.max() >= _VERY_UNEQUAL * sizes.min():
        place = int(sizes.argmin())
        found, size = int(counts.to_numpy()[place, place]), sizes.iloc[place]
        yield (
            f"The classes are very unequal. {chosen!r} finds {found:,} of the {size:,} "
            f"rows of the rarest, {quote(sizes.index[place])}: a recall of "
            f"{found / size:.0%}. If the classes matter equally, pass "
            "scoring='balanced_accuracy'."
        )


def _hidden(name: Any, lead: float, measure: Measure) -> str:
    if lead == 0:
        return f"{quote(name)} (they tie on every fold)"
    if measure.higher_is_better:  # few folds can give an interval beyond 100 points
        lead = min(lead, 1)
    return f"{quote(name)} (a lead of up to {measure.gap(lead)} could have been missed)"
