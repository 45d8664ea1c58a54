"""Spot a label that is not simply the last column."""

import re
from typing import Any

from softmaxlab._support.wording import listing, quotes
from softmaxlab.data.reading.grid import Grid
from softmaxlab.data.reading.screening import IDENTIFIER

_LABEL = re.compile(r"(?i)class|label|target|kind|species|outcome|diagnosis|标签|类别")
_BITS = {0: 0, 1: 1, "0": 0, "1": 1, "False": 0, "True": 1, "FALSE": 0, "TRUE": 1}
_FEWEST_ROWS = 10  # with fewer, binary features may exclude each other by chance


def likelier_label(grid: Grid) -> str | None:
    """Return a column named like a label, or the odd one before pixel1, pixel2, ..."""
    names = [*grid.cells]
    if named := [*filter(_LABEL.fullmatch, names)]:
        return None if names[-1] in named else str(named[0])
    names = [name for name in names if not IDENTIFIER.fullmatch(name)]
    forms = [(re.sub(r"\d+", "", n), grid.cells[n].dtype == float) for n in names]
    is_odd = len(names) > 3 and {*forms[1:]} == {forms[-1]} != {forms[0]}
    return names[0] if is_odd else None


def find_one_hot(grid: Grid) -> list[str]:
    """Return the last columns if they hold 0 or 1, with exactly one 1 in each row."""
    ones: Any = 0
    for at in range(grid.cells.shape[1] - 1, 0, -1):
        ones = ones + grid.cells.iloc[:, at].map(_BITS)
        if not ones.le(1).all() or len(ones) < _FEWEST_ROWS:
            break
        if ones.all() and len(names := [*grid.cells.columns[at:]]) > 1:
            return names
    return []


def merge_one_hot(grid: Grid, names: list[str], notes: list[str]) -> Grid:
    """Replace one-hot columns by a last column that names the class."""
    if not names or not {*names} <= {*grid.cells}:
        return grid
    bits, name = grid.cells[names].map(_BITS.get).eq(1), listing(names, 3, "or")
    label = bits.idxmax(axis=1).where(bits.sum(axis=1) == 1, "").astype(object)
    notes.append(f"Made one label of the one-hot {quotes(names)}. See target=.")
    kinds = {n: k for n, k in grid.kinds.items() if n not in names} | {name: "declared"}
    return Grid(grid.cells.assign(**{name: label})[[*kinds]], kinds, grid.as_text)
