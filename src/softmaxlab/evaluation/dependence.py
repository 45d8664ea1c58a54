"""Find examples that are not independent: those of one subject, or of one period.

Random folds would put near copies of a held-out example in the training set.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support import names
from softmaxlab._support.set_aside import attached_to
from softmaxlab.tuning.folds import Numbers, number_values

Columns = dict[str, "pd.Series[Any]"]

_FEWEST_NAMED = 5  # values; with fewer, a column "student" may just say yes or no
_FEWEST_UNNAMED = 10  # values, where no name says that they are subjects
_FEWEST_REPEATS = 20  # rows; fewer can be alike by chance
_FEWEST_DATES = 5
_FEWEST_NEIGHBOURS = 30
# The distance between neighbouring rows, as a fraction of that between distant ones.
_ALIKE_OVERALL = 0.5
_ALIKE_IN_A_COLUMN = 0.25
_LAG_IF_SORTED = 8  # rows
_CODE = r"[^\W\d][\w .#-]*\d\w?"  # such as P01
_BIRTH = re.compile(r"(?i)birth|\bdob\b|born|出生|生日")


def describing_columns(X: Any, table: pd.DataFrame) -> Columns:
    """Return what ``read_table`` set aside, the index's named levels, and the table."""
    columns: Columns = {}
    if (attached := attached_to(X)) is not None:
        columns |= {str(name): column for name, column in attached.items()}
    for place in range(X.index.nlevels if isinstance(X, pd.DataFrame) else 0):
        level = X.index.get_level_values(place)
        if level.name is not None or level.dtype.kind == "M":
            columns[str(level.name or "index")] = pd.Series(level)
    return columns | {name: table[name] for name in table.columns}


def find_subjects(
    columns: Columns, table: pd.DataFrame, codes: Numbers
) -> tuple[str, Numbers] | None:
    """Return the column that names subjects who recur, and each row's subject.

    Of several, it is the finest, or a coarser one that contains it: sessions give way
    to the patients that they belong to.
    """
    found = sorted(_recurring(columns, table, codes), key=lambda each: -each[1].max())
    chosen = next(iter(found), None)
    for name, subjects in found[1:]:
        if chosen and _determines(chosen[1], subjects):
            chosen = name, subjects
    return chosen


def find_dates(columns: Columns) -> tuple[str, "pd.Series[Any]"] | None:
    """Return the dates that could be when each row was recorded, and their column.

    Of several, it is the one that spans most, and so not the time of day.
    """
    found = []
    for name, column in columns.items():
        could_be = column.dtype.kind not in "fiub" or names.names_date(name)
        dates = names.as_dates(column) if could_be and not _BIRTH.search(name) else None
        if dates is None or dates.nunique() < _FEWEST_DATES:
            continue
        if dates.value_counts(dropna=False).max() < len(dates) / 2:
            found.append((name, dates))
    return max(found, key=lambda each: each[1].max() - each[1].min(), default=None)


def neighbours_are_alike(table: pd.DataFrame, codes: Numbers) -> bool:
    """Whether each row is far closer to the next of its class than to other rows."""
    numbers = table.select_dtypes("number", exclude="timedelta").astype(float)
    kept = ~numbers.duplicated().to_numpy()  # duplicates share a fold already
    if numbers.empty or kept.sum() <= _FEWEST_NEIGHBOURS + codes.max():
        return False
    n_values = numbers.nunique()
    is_grid = np.log(n_values.clip(lower=1)).sum() < np.log(2 * kept.sum())
    if is_grid and (n_values > 1).sum() > 1:  # every combination, listed in order
        return False
    ranks, codes = numbers[kept].rank(pct=True).fillna(0.5), codes[kept]
    steps = ranks.groupby(codes).diff().dropna()
    unsorted = (steps > 0).any() & (steps < 0).any()
    gaps = numbers.diff()
    is_clock = gaps.max() - gaps.min() <= 0.01 * gaps.abs().min()
    measured = (n_values > _FEWEST_NEIGHBOURS) & ~is_clock
    if unsorted[measured].all():
        shuffled = np.random.default_rng(0).permutation(len(codes))
        distant = ranks.iloc[shuffled].groupby(codes[shuffled]).diff()
    elif np.median(np.bincount(codes)[codes]) <= _FEWEST_NEIGHBOURS:
        return False  # the classes are too short to tell sorting from time
    else:  # sorting by a measurement makes all the rows nearby alike, and leaks nothing
        distant = ranks.groupby(codes).diff(_LAG_IF_SORTED)
    near, far = (each.dropna().loc[:, unsorted].abs() for each in (steps, distant))
    if near.sum(axis=1).median() < _ALIKE_OVERALL * far.sum(axis=1).median():
        return True
    # Two series that change slowly can hide among noisy columns.
    slow = near.mean() < _ALIKE_IN_A_COLUMN * far.mean()
    return bool((slow & measured[unsorted]).sum() >= 2)


def _recurring(
    columns: Columns, table: pd.DataFrame, codes: Numbers
) -> Iterator[tuple[str, Numbers]]:
    """Yield each column of subjects. A row without one is a subject of its own."""
    for name, column in columns.items():
        if column.dtype.kind in "Mm":
            continue
        if column.dtype.kind == "f" and (column % 1 > 0).any():
            continue
        is_identifier, is_text = names.names_identifier(name), column.dtype.kind == "O"
        fewest = 2 if is_identifier else _FEWEST_NAMED
        if is_text and column.is_unique:  # as in S01_1, S01_2: a subject, then a take
            column = column.astype(str).str.replace(r"[_.-]\d{1,2}$", "", regex=True)
            fewest = _FEWEST_NAMED
        subjects = number_values(column)
        n_subjects, known = subjects.max() + 1, subjects >= 0
        if names.names_subject(name):
            recurs = fewest <= n_subjects < known.sum()
        else:  # only values that each keep to one class are plainly subjects
            recurs = (
                _FEWEST_UNNAMED <= n_subjects <= known.sum() / 1.5
                and _determines(subjects[known], codes[known])
                and (
                    is_identifier
                    or column[known].astype(str).str.fullmatch(_CODE).all()
                    or _are_repeated_measurements(column.rename(name), table, codes)
                )
            )
        if recurs:
            yield name, np.where(known, subjects, n_subjects - 1 + np.cumsum(~known))


def _are_repeated_measurements(
    column: "pd.Series[Any]", table: pd.DataFrame, codes: Numbers
) -> bool:
    """Whether rows with one value are far more alike than those with the next value.

    A measurement's next value is nearly the same, but a subject's is someone else.
    """
    others = table.drop(columns=column.name, errors="ignore")[column.notna()]
    ranks = others.select_dtypes("number").drop_duplicates().rank(pct=True)
    values = pd.factorize(column, sort=True)[0]
    rows = pd.DataFrame({"code": codes, "value": values}).loc[ranks.index]
    rows = rows.sample(frac=1, random_state=0).sort_values(["code", "value"])
    steps = ranks.loc[rows.index].diff().abs().sum(axis=1)
    stays = rows.eq(rows.shift())
    within, between = steps[stays["value"]], steps[stays["code"] & ~stays["value"]]
    is_enough = len(within) >= _FEWEST_REPEATS and ranks.shape[1] > 1
    return is_enough and bool(within.mean() < _ALIKE_OVERALL * between.mean())


def _determines(first: Numbers, second: Numbers) -> bool:
    """Whether rows that agree in the first numbers agree in the second."""
    of_first = np.empty(first.max() + 1, second.dtype)
    of_first[first] = second
    return bool((of_first[first] == second).all())
