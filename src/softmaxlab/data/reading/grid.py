"""A file's cells under their column names, indexed by line."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from softmaxlab._support.wording import count, on_lines, quote
from softmaxlab.data.reading.columns import ColumnTypes
from softmaxlab.data.reading.delimited import Delimited
from softmaxlab.data.reading.files import require_within
from softmaxlab.data.reading.layout import Layout, padded

UNNAMED = re.compile(r"column \d+")
_STRIP = np.frompyfunc(str.strip, 1, 1)
_TOTAL = re.compile(
    r"(?i)(grand )?totals?\b.*|(sum|summe|gesamt|合计|总计|(?P<mean>mean|average)):?"
)


class Grid(NamedTuple):
    """Columns of floats where a library found plain numbers, and of text elsewhere."""

    cells: pd.DataFrame
    kinds: dict[str, str]  # what the file declares, or ""
    as_text: Callable[[list[str]], pd.DataFrame]  # any columns, as they were typed


def typed_grid(parts: tuple[pd.DataFrame, list[str]], notes: list[str]) -> Grid:
    """Return the grid of a file that declares its columns' types."""
    names, kinds = distinct([*map(str, parts[0])], notes), parts[1]
    table = parts[0].set_axis(names, axis=1)

    def as_text(wanted: list[str]) -> pd.DataFrame:
        return table[wanted].convert_dtypes().astype("str").fillna("").astype(object)

    return Grid(_cells(table, as_text), dict(zip(names, kinds, strict=True)), as_text)


def make_grid(source: Delimited, layout: Layout, types: ColumnTypes, like: Any) -> Grid:
    """Parse the rows of data, and leave out a row of totals."""
    width, first = len(layout.kinds), layout.body[0].line
    require_within(cells=width * source.text.count("\n"))
    lengths = source.lengths(first)
    cased = [(m, m.upper(), m.replace("nan", "NaN")) for m in types.markers()]
    numbers = source.parse(
        lengths, layout.numeric, types.mark, na_values=sum(cased, ())
    )
    numbers = numbers.reindex(columns=range(lengths.max()), fill_value="")

    def typed(places: list[int]) -> Any:
        text = source.parse(lengths, places, dtype=object)
        return pd.DataFrame(_STRIP(text.to_numpy()), text.index, places, dtype=object)

    cells = _cells(numbers, typed)
    for line in _totals(cells, layout.numeric, like):
        cells = cells.drop(line)
        types.notes.append(f"Left out line {line}: it is a row of totals.")

    # A row may lack, or add, only cells that are empty in every row.
    filled = cells.notna() & cells.ne("")
    needed = max([at + 1 for at in range(width) if filled[at].any()], default=0)
    ragged = (lengths[cells.index] < needed) | filled.iloc[:, width:].any(axis=1)
    found, (line, given) = lengths[ragged.index[ragged]].to_dict(), layout.header
    if len(given) < needed or any(given[width:]):
        found = {line: len(given)} | found
    if found:
        raise ValueError(
            f"The rows are ragged: line {min(found)} has "
            f"{count(found[min(found)], 'cell')}, where most have {width}. Mend "
            f"{on_lines(found)}: put a cell that holds the separator in quotes, or "
            "pass separator= or header=."
        )

    given = padded(layout.header, width)
    used = [at for at in range(width) if given[at] or filled[at].any()]
    names = distinct([given[at] for at in used], types.notes)
    place = dict(zip(names, used, strict=True))

    def as_text(some: list[str]) -> Any:
        text = cells[[place[name] for name in some]]
        if not text.select_dtypes(float).empty:
            text = typed([*text]).loc[cells.index]
        return text.set_axis(some, axis=1)

    kinds = {name: layout.kinds[at] for name, at in place.items()}
    return Grid(cells[used].set_axis([*place], axis=1), kinds, as_text)


def _cells(table: pd.DataFrame, as_text: Callable[[Any], Any]) -> pd.DataFrame:
    """Keep the columns that floats hold exactly, and fetch the others as text."""
    floats = table.select_dtypes(["float64", "integer"], "timedelta").astype(float)
    floats = floats.loc[:, ~floats.abs().ge(2**53).any()]  # long codes, and inf
    return floats.join(as_text([c for c in table if c not in floats]))[table.columns]


def _totals(cells: pd.DataFrame, numeric: list[int], like: Any) -> list[int]:
    """Find the rows at either end with a word such as Total, alone in its column."""
    lines = []
    for line in cells.index[sorted({0, *range(len(cells))[-3:]})]:
        row = cells.loc[line].astype(object).fillna("").tolist()
        for at, cell in enumerate(row):
            found = _TOTAL.fullmatch(str(cell))
            if not found or not cells[at].eq(cell).sum() == 1 < len(cells) - 1:
                continue
            floats = cells.select_dtypes(float)
            sums = floats.drop(line).sum()
            adds_up = (np.isclose(floats.loc[line], sums, 0.01) & (sums != 0)).any()
            if like is not None and (not adds_up or like.X.isin([cell]).any(axis=None)):
                continue  # each row is there to be predicted, and may be incomplete
            # In a full row, "average" or "total" may be a grade.
            if "" in row or (not found["mean"] and (at in (0, *numeric) or adds_up)):
                lines.append(line)
                break
    return lines


def distinct(names: list[str], notes: list[str]) -> list[str]:
    """Number the columns that have no name, and those whose name is taken."""
    taken: dict[str, None] = {}
    for place, given in enumerate(names, 1):
        name = unique = " ".join(given.split()) or f"column {place}"
        copy = 1
        while unique in taken:
            unique = f"{name} ({(copy := copy + 1)})"
        if copy > 1:
            notes.append(f"Renamed a second column {quote(name)} to {quote(unique)}.")
        taken[unique] = None
    return list(taken)
