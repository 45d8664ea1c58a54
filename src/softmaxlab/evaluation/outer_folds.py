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
    deal_again,
)


def deal_rows(
    twins: Numbers, codes: Numbers, folds: int, repeats: int, seed: int
) -> Numbers:
    """Return each row's fold in each deal. Rows with one number in ``twins`` agree."""
    seeds = [seed, *_later_seeds(seed, repeats)]
    deals = [assign_folds(twins, codes, folds, each) for each in seeds]
    if not deals[0].any():
        raise ValueError(
            "No class has two distinct rows, so none can be held out. Check the label "
            "column; if the rows are true repeats, pass group_repeats=False."
        )
    return _distinct(deals)


def deal_groups(
    groups: Numbers, codes: Numbers, folds: int, repeats: int, seed: int
) -> Numbers:
    """Return each row's fold in each deal, with every group whole."""
    if not groups.any():
        raise ValueError(
            "All the rows are in one group, so none can be held out. groups needs at "
            "least two values, and better ten or more."
        )
    if _groups_by_class(groups, codes).max() == 1:
        raise ValueError(
            "Each class lives in one group, so no held-out row's class would ever have "
            "been seen. groups should say who or what was measured, not its label."
        )
    first = assign_group_folds(groups, codes, folds, seed)
    seeds = _later_seeds(seed, repeats)
    return _distinct([first, *(deal_again(first, groups, codes, s) for s in seeds)])


def deal_notes(
    deals: Numbers,
    classes: NDArray[Any],
    codes: Numbers,
    groups: Numbers | None,
    wanted: tuple[int, int],
) -> Iterator[str]:
    """Say where the table did not allow the ``wanted`` numbers of deals and folds."""
    (repeats, folds), made = wanted, int(deals.max()) + 1
    if made < folds and groups is None:
        yield f"No class has {folds} distinct rows, so there are {made} folds."
    if made < folds and groups is not None:
        yield (
            f"There are only {groups.max() + 1} groups, so there are {made} folds and "
            f"not {folds}."
        )
    if len(deals) < repeats:
        yield (
            f"The {repeats} repeats gave only {count(len(deals), 'distinct deal')} of "
            "the folds, and no deal is counted twice."
        )
    sizes = zip(classes.tolist(), np.bincount(codes), strict=True)
    if rare := [f"{label!r} ({size})" for label, size in sizes if size < made]:
        yield (
            f"Some classes have fewer rows than the {made} folds: {listing(rare)}. "
            "They are missing from some folds, so their grades are rough."
        )
    if groups is not None and any(alone := _groups_by_class(groups, codes) == 1):
        yield (
            f"Some classes live in one group each: {quotes(classes[alone])}. When that "
            "group is held out no model has seen the class, so all its rows count as "
            "wrong. Merge or drop the class, or find more groups with it."
        )


def _groups_by_class(groups: Numbers, codes: Numbers) -> Numbers:
    return np.asarray(pd.Series(groups).groupby(codes).nunique())


def _later_seeds(seed: int, repeats: int) -> list[int]:
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(repeats - 1).tolist()
    return seeds


def _distinct(deals: list[Numbers]) -> Numbers:
    """A deal that only renumbers another's folds would narrow the intervals falsely."""
    first: dict[bytes, Numbers] = {}
    for deal in deals:
        first.setdefault(pd.factorize(deal)[0].tobytes(), deal)
    return np.array(list(first.values()))
