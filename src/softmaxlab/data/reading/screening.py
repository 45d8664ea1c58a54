"""Spot the columns that a name or an exact form shows to be no features."""

import pandas as pd

from softmaxlab._support.names import DATE, as_dates, names_identifier, names_subject
from softmaxlab.data.reading.columns import MISSING, Column, Reading
from softmaxlab.data.reading.grid import UNNAMED, Grid, given
from softmaxlab.data.reading.numbers import is_whole
from softmaxlab.i18n import marktr

IDENTIFIER = marktr("Left out column {name}: it is an index or identifier.")
NAMES = marktr("Left out column {name}: its text hardly repeats, like names.")
DATES = marktr("Left out column {name}: it holds dates or times.")
UNUSED = marktr("Left out column {name}: it is empty, or marked as no feature.")
DOUBT = marktr("Kept column {name}, though its numbers look like identifiers.")
_FEWEST_ROWS = 10  # with fewer, a feature can count up, or never repeat, by chance


def screen(grid: Grid, name: str, reading: Reading, labelled: bool) -> str:
    """Return the note on a column that is no feature, and "" for any other.

    A table without labels is there to be predicted, and may be short and partly empty,
    so it loses a column only by its name or its dates.
    """
    cells, kind = grid.cells[name], grid.kinds[name]
    numbers = cells = cells if (filled := given(cells)).all() else cells[filled]
    if kind in ("dates", "unused") or cells.empty:
        return DATES if kind == "dates" else UNUSED if labelled else ""
    is_index = name == "column 1" and not all(map(UNNAMED.fullmatch, grid.kinds))
    named = is_index or names_identifier(name)
    if cells.dtype != float:
        sample = Column(cells.iloc[:: 1 + len(cells) // 300], reading)
        values = sample.values(MISSING)
        total = sum(values.values())
        if sum(n for cell, n in values.items() if DATE.fullmatch(cell)) > 0.8 * total:
            return DATES
        if not values and kind != "declared" and not Column(cells, reading).values():
            return UNUSED if labelled else ""
        if 2 * len(values) <= total and not named:
            return ""
        is_text = kind == "declared" or not sample.holds_numbers()
        numbers = None if is_text else pd.to_numeric(cells, "coerce").astype(float)
    if numbers is not None and as_dates(numbers) is not None:
        return DATES
    if numbers is not None and (not is_whole(numbers) or numbers.isna().mean() > 0.2):
        return ""
    if named and labelled and names_subject(name):
        return IDENTIFIER
    variety = cells.nunique() / len(cells)
    if named and (variety == 1 or (labelled and variety > 0.5)):
        return IDENTIFIER
    if not labelled or len(cells) < _FEWEST_ROWS or variety <= 0.9:
        return ""
    if numbers is None or variety < 1:
        return NAMES if numbers is None else ""
    low, high = numbers.min(), numbers.max()
    if names_subject(name) or (low in (0, 1) and high - low < len(grid.cells)):
        return IDENTIFIER  # it names each subject once, or counts the rows
    rises = numbers.is_monotonic_increasing or name == "column 1"
    return DOUBT if rises and name == grid.cells.columns[0] else ""
