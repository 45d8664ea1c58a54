"""The outer folds of a comparison, and what a reader should know about them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softmaxlab._support.wording import count, listing, quotes
from softmaxlab.tuning.folds import (
    Numbers,
    assign_folds,
    assign_group_folds,
    reshuffle_groups,
)


def split_rows(
    duplicates: Numbers, codes: Numbers, folds: int, repeats: int, seed: int
) -> Numbers:
    """Return each row's fold in each repeat. Duplicate rows share a fold."""
    seeds = [seed, *_later_seeds(seed, repeats)]
    splits = [assign_folds(duplicates, codes, folds, each) for each in seeds]
    if not splits[0].any():
        raise ValueError(
            "No class has two distinct rows, so none can be held out. Check the label "
            "column; if the duplicates are real examples, pass group_repeats=False."
        )
    return _distinct(splits)


def split_groups(
    groups: Numbers, codes: Numbers, folds: int, repeats: int, seed: int
) -> Numbers:
    """Return each row's fold in each repeat, with every group whole."""
    if not groups.any():
        raise ValueError(
            "All the rows are in one group, so none can be held out. groups needs at "
            "least two values, and better ten or more."
        )
    if _groups_by_class(groups, codes).max() == 1:
        raise ValueError(
            "Each class occurs in only one group, so no model would ever have seen a "
            "held-out class. groups should say who or what was measured, not its label."
        )
    first = assign_group_folds(groups, codes, folds, seed)
    seeds = _later_seeds(seed, repeats)
    return _distinct(
        [first, *(reshuffle_groups(first, groups, codes, s) for s in seeds)]
    )


def split_notes(
    splits: Numbers,
    classes: NDArray[Any],
    codes: Numbers,
    groups: Numbers | None,
    wanted: tuple[int, int],
) -> Iterator[str]:
    """Say where the data did not allow the ``wanted`` numbers of repeats and folds."""
    (repeats, folds), made = wanted, int(splits.max()) + 1
    if made < folds and groups is None:
        yield f"No class has {folds} distinct rows, so there are {made} folds."
    if made < folds and groups is not None:
        yield (
            f"There are only {groups.max() + 1} groups, so there are {made} folds and "
            f"not {folds}."
        )
    if len(splits) < repeats:
        yield (
            f"The {repeats} repeats gave only {count(len(splits), 'distinct split')} "
            "into folds, and no split is counted twice."
        )
    sizes = zip(classes.tolist(), np.bincount(codes), strict=True)
    if rare := [f"{label!r} ({size})" for label, size in sizes if size < made]:
        yield (
            f"Some classes have fewer examples than the {made} folds: {listing(rare)}. "
            "They are missing from some folds, so their scores are rough."
        )
    if groups is not None and any(alone := _groups_by_class(groups, codes) == 1):
        yield (
            f"Some classes occur in one group each: {quotes(classes[alone])}. When "
            "that group is held out no model has seen the class, so its examples all "
            "count as wrong, and they inflate every log-loss. Merge or drop the class, "
            "or find more groups with it."
        )


def _groups_by_class(groups: Numbers, codes: Numbers) -> Numbers:
    return np.asarray(pd.Series(groups).groupby(codes).nunique())


def _later_seeds(seed: int, repeats: int) -> list[int]:
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(repeats - 1).tolist()
    return seeds


def _distinct(splits: list[Numbers]) -> Numbers:
    """A split that only renumbers another's folds would shrink intervals falsely."""
    first: dict[bytes, Numbers] = {}
    for split in splits:
        first.setdefault(pd.factorize(split)[0].tobytes(), split)
    return np.array(list(first.values()))
