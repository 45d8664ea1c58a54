"""Spot the columns that are not features: identifiers, dates and free text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.wording import fold
from softmaxlab.data.reading.columns import Column, ColumnTypes, mixes_by_design
from softmaxlab.data.reading.grid import UNNAMED, Grid
from softmaxlab.data.reading.numbers import is_number

_LEAK = "an index or identifier, which gives the label away in a sorted file"
NAMED, COUNTER = f"it is {_LEAK}", f"it counts the rows, so it is {_LEAK}"
NAMES = "its text hardly repeats, like names, identifiers or free text"
DATES, DOUBT = "it holds dates or times", "its numbers look like identifiers"
IDENTIFYING = (NAMED, COUNTER, NAMES, DATES, DOUBT)

IDENTIFIER = re.compile(
    r"(?i:(.*[\s_.-])?(id|uuid|guid)|id[\s_.-].*|index|idx|row"
    r"|no\.?|nr\.?|#|unnamed: \d+"
    r"|(row|serial|sample|case|record|student)[\s_.-]?(no\.?|number|id))"
    r"|.*[a-z](Id|ID)|.*(序号|编号|学号)"
)
_CODE = re.compile(r"(?i)(.*[\s_.-])?(code|key|ref|serial|no\.?|nr\.?|number|#)")
_DAY = re.compile(r"(?i)(?<![a-z])(date|day|time|timestamp|datum)(?![a-z])|日期")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    r"(\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}日?|\d{1,2}[-/.]\d{1,2}[-/.](\d{4}|\d\d)"
    rf"|\d{{1,2}}[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d{{1,2}},? \d{{4}})"
    rf"([ t]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_ENOUGH_ROWS = 20  # with fewer, a real feature can rise or never repeat by chance


def screen(grid: Grid, name: str, label: str | None, types: ColumnTypes) -> str:
    """Return what the column is, if it is no feature, and "" otherwise.

    A table without labels is there to be predicted, and may be short and partly empty,
    so it loses a column only on plain evidence.
    """
    cells, kind = grid.cells[name], grid.kinds[name]
    if kind in ("dates", "no feature"):
        return DATES if kind == "dates" else "the file marks it as no feature"
    labels, labelled = grid.cells.get(label), label is not None
    is_first = name == grid.cells.columns[0]
    is_index = name == "column 1" and not all(map(UNNAMED.fullmatch, grid.kinds))
    named = is_index or bool(IDENTIFIER.fullmatch(name))
    if cells.dtype == float:
        return _screen_numbers(cells.dropna(), labels, named, is_first)
    markers = {""} if kind == "declared" else types.markers()
    counts = cells.iloc[:: max(1, len(cells) // 2000)].value_counts()
    counts = counts[[fold(cell) not in markers for cell in counts.index]]
    if counts.empty:
        empty = all(fold(c) in markers and fold(c) != "none" for c in cells.unique())
        return "it is empty" if labelled and empty else ""

    def fraction(test: Any) -> float:
        return float(np.average([*map(bool, map(test, counts.index))], weights=counts))

    if fraction(_DATE.fullmatch) >= 0.8 and kind != "declared":
        return DATES
    numeric = fraction(is_number) >= 0.5
    if numeric and not mixes_by_design(counts) and not named:
        values = pd.to_numeric(cells.str.rstrip("."), errors="coerce").dropna()
        return _screen_numbers(values.astype(float), labels, named, is_first)
    variety = len(counts) / counts.sum()
    if variety > 0.5 and counts.sum() < len(cells) > 4000:  # a sample overstates it
        variety = cells.nunique() / (~cells.isin(markers)).sum()
    measured = fraction(re.compile(r"[-+]?\d*[.,]\d*[1-9]").match) >= 0.5
    if named and not measured and variety > 0.5 and (labelled or variety == 1):
        return NAMED
    if labelled and variety > 0.5 and measured and not numeric:
        return "its numbers have units or words attached"
    if not labelled or variety <= 0.5 or measured:
        return ""
    if fraction(lambda cell: len(cell.split()) >= 4) >= 0.5 and "name" not in fold(
        name
    ):
        return "it holds free text"
    if numeric:
        return NAMES if mixes_by_design(counts) else ""
    enough = counts.sum() >= (_ENOUGH_ROWS / 2 if variety == 1 else _ENOUGH_ROWS)
    return NAMES if enough and variety > 0.9 else ""


def _screen_numbers(cells: Column, labels: Any, named: bool, is_first: bool) -> str:
    name, values, n = str(cells.name), cells.to_numpy(), len(cells)
    if n == 0:
        return ""
    low, high, steps = values.min(), values.max(), np.diff(values)
    ordered = n >= _ENOUGH_ROWS and high > low and steps.min() * steps.max() >= 0
    # Day numbers, seconds since 1970 and 20240131 are large, and close together.
    like_dates = low > 20_000 and high < 1.25 * low and labels is not None
    if like_dates and _DAY.search(name):
        return DATES
    if like_dates and ordered and np.count_nonzero(steps) >= 10:
        return COUNTER
    if not np.array_equal(values, np.round(values)):
        return ""
    variety = len(pd.unique(values)) / n
    if named and variety > 0.5 and (labels is not None or variety == 1):
        return NAMED
    if labels is None or n < _ENOUGH_ROWS / 2:
        return ""
    if low >= 19000101 and high <= 21001231:
        digits = pd.unique(values).astype(int).astype(str)
        days = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
        if days.notna().all():
            return DATES
    if max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.8:
        classes = labels[cells.index].to_numpy()
        restarts = np.array_equal(steps != 1, classes[1:] != classes[:-1])
        if variety > 0.9 or restarts:  # hours and months count up too, but in cycles
            return COUNTER
    if n < _ENOUGH_ROWS or variety < 0.9:
        return ""
    # Measurements this crowded would repeat, as birthdays do.
    crowded = variety == 1 and high - low < max(1.25 * n, n * n / 20)
    unnamed, coded = UNNAMED.fullmatch(name), _CODE.fullmatch(name)
    wide = low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    if crowded or (ordered and (unnamed or coded or np.ptp(steps) == 0)):
        return COUNTER
    if coded and wide:
        return NAMED
    return DOUBT if ordered or (is_first and (wide or (unnamed and low > 999))) else ""
