"""Step 2 of a comparison: its outer folds, and what a reader should know of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from softmaxlab._support.wording import Note, listing, quote, quotes, sentences
from softmaxlab.evaluation.preparing import Prepared
from softmaxlab.i18n import tr, trn
from softmaxlab.tuning.folds import (
    Numbers,
    assign_folds,
    assign_group_folds,
    duplicate_row_ids,
    reshuffle_groups,
)


def split_data(
    data: Prepared, folds: int, repeats: int, seed: int, group_repeats: bool = True
) -> tuple[Numbers, int]:
    """Return each row's fold in each repeat, with groups or duplicates kept whole.

    With that comes the number of rows, not counting duplicates that were kept together.
    """
    groups, codes, n_distinct = data.groups, data.codes, len(data.y)
    later = np.random.SeedSequence(seed).generate_state(repeats - 1).tolist()
    if groups is None:
        ids = duplicate_row_ids(data.X) if group_repeats else np.arange(len(codes))
        splits = [assign_folds(ids, codes, folds, each) for each in [seed, *later]]
        n_distinct = int(ids.max()) + 1
    elif data.grouped_by == "time":
        splits = [groups * min(folds, groups.max() + 1) // (groups.max() + 1)]
    else:
        first = assign_group_folds(groups, codes, folds, seed)
        splits = [first, *(reshuffle_groups(first, groups, codes, s) for s in later)]
    _require_something_to_hold_out(data, splits[0])
    # Drop splits that are equal up to fold numbering: they would narrow the intervals.
    distinct: dict[bytes, Numbers] = {}
    for split in splits:
        distinct.setdefault(pd.factorize(split)[0].tobytes(), split)
    return np.array(list(distinct.values())), n_distinct


def describe(
    by: str, column: str | None, groups: Numbers | None, fold_of: Numbers
) -> Note:
    """Say how the examples were split, and how to undo what was not asked for."""
    values = {"n": len(fold_of), "folds": fold_of.max() + 1, "name": quote(column)}
    if not by or groups is None:
        return Note(
            tr("The {n:,} examples were split at random into {folds} folds.", **values)
        )
    if by == "time" and column is None:
        text = tr(
            "Neighbouring rows are far more alike than others, as in a time series, so "
            "the {n:,} examples were split into {folds} blocks of consecutive rows."
        )
    elif by == "time":
        text = tr(
            "The {n:,} examples were split into {folds} blocks of time, by column "
            "{name}, so the scores are for periods that training did not see."
        )
    elif column is None:
        text = tr(
            "The {n:,} examples were split into {folds} folds that keep each of the "
            "{groups:,} groups together, so the scores are for new groups."
        )
    else:
        text = tr(
            "The {n:,} examples were split into {folds} folds that keep each of the "
            "{groups:,} subjects in column {name} together, so the scores are for new "
            "subjects."
        )
    advice = tr("If the examples are independent, pass split='random'.")
    return Note(
        text.format(groups=groups.max() + 1, **values), advice * (by != "groups")
    )


def split_notes(
    data: Prepared, splits: Numbers, folds: int, repeats: int
) -> Iterator[str]:
    """Say where the data did not allow the folds and repeats that were asked for."""
    made = int(splits.max()) + 1
    if made < folds and data.groups is None:
        yield tr(
            "No class has {folds} distinct rows, so there are {made} folds.",
            folds=folds,
            made=made,
        )
    if made < folds and data.groups is not None:
        yield tr(
            "There are only {n} groups, so there are {made} folds and not {folds}.",
            n=data.groups.max() + 1,
            made=made,
            folds=folds,
        )
    if len(splits) < repeats:
        yield trn(
            "The {repeats} repeats gave only {n} distinct split into folds, and no "
            "split is counted twice.",
            "The {repeats} repeats gave only {n} distinct splits into folds, and no "
            "split is counted twice.",
            len(splits),
            repeats=repeats,
        )
    sizes = zip(data.classes.tolist(), np.bincount(data.codes), strict=True)
    if rare := [f"{label!r} ({size})" for label, size in sizes if size < made]:
        yield tr(
            "Some classes have fewer examples than the {folds} folds: {classes}. They "
            "are missing from some folds, so their scores are rough.",
            folds=made,
            classes=listing(rare),
        )
    if data.groups is not None and any(alone := _groups_by_class(data) == 1):
        finding = tr(
            "Some classes occur in one group each: {classes}. When that group is held "
            "out no model has seen the class, so its examples all count as wrong, and "
            "they inflate every log-loss.",
            classes=quotes(data.classes[alone]),
        )
        yield Note(finding, tr("Merge or drop the class, or find more groups with it."))


def _require_something_to_hold_out(data: Prepared, fold_of: Numbers) -> None:
    advice = tr(
        "The groups should say who or what was measured, not its label. Name them "
        "with groups=, or if there are none, pass split='random' alone."
    )
    if data.groups is not None and not data.groups.any():
        finding = tr("All the rows are in one group, so none can be held out.")
    elif data.groups is not None and _groups_by_class(data).max() == 1:
        finding = tr(
            "Each class occurs in only one group, so no model would ever have seen a "
            "held-out class."
        )
    elif not fold_of.any():
        finding = tr("No class has two distinct rows, so none can be held out.")
        advice = tr(
            "Check the label column; if the duplicates are real examples, pass "
            "group_repeats=False."
        )
    else:
        return
    if data.column is not None:
        named = tr("The groups are those of column {name}.", name=quote(data.column))
        finding = sentences(named, finding)
    raise ValueError(Note(finding, advice))


def _groups_by_class(data: Prepared) -> Numbers:
    return np.asarray(pd.Series(data.groups).groupby(data.codes).nunique())
