"""A file's cells under their column names, indexed by line."""

import re
from collections.abc import Callable
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from softmaxlab._support.wording import fold
from softmaxlab.data.reading.columns import Reading
from softmaxlab.data.reading.layout import KINDS, LABEL, Block
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.data.reading.numbers import evident_mark, is_whole
from softmaxlab.i18n import tr

UNNAMED = re.compile(r"column \d+")


class Grid(NamedTuple):
    """Columns of floats where a library found plain numbers, and of text elsewhere."""

    cells: Any
    kinds: dict[str, str]  # what the file declares, or ""
    as_text: Callable[[list[str], Any], Any]  # any columns and lines, as typed


def given(cells: Any) -> Any:
    """Return which cells of a grid's column are not empty."""
    return cells.notna() if cells.dtype == float else cells != ""


def typed_grid(parts: tuple[Any, list[str]], notes: Notes) -> Grid:
    """Return the grid of a file that declares its columns' types."""
    table = parts[0].set_axis(_distinct([*map(str, parts[0])], notes), axis=1)

    def as_text(names: list[str], lines: Any) -> Any:
        return table.loc[lines, names].convert_dtypes().astype("str").fillna("")

    floats = _exact_floats(table)
    text = as_text([name for name in table if name not in floats], table.index)
    cells = pd.DataFrame(floats | dict(text), columns=table.columns)
    return Grid(cells, dict(zip(table, parts[1], strict=True)), as_text)


def text_grid(block: Block, reading: Reading, label_first: bool) -> Grid:
    """Parse a block's rows, and name its columns."""
    cells, notes = _parse(block, reading), reading.notes
    filled = cells.apply(given).to_numpy()
    names = _names(block, cells[0], filled, label_first, notes)
    below = map(block.source.cells, block.header[1:])
    heads = [*zip_longest(names, [""] * cells.shape[1], *below, fillvalue="")]
    names = [next((c for c in head if c), "") for head in heads]
    used = _without_legends(names, filled, notes)
    names = _distinct([names[at] for at in used], notes)
    place = dict(zip(names, used, strict=True))

    def as_text(some: list[str], lines: Any) -> Any:
        text = block.source.as_text([place[name] for name in some], lines)
        return text.set_axis(some, axis=1)

    kinds = {n: max(KINDS.get(fold(c), "") for c in heads[place[n]][1:]) for n in names}
    return Grid(cells[used].set_axis(names, axis=1), kinds, as_text)


def _parse(block: Block, reading: Reading) -> Any:
    """Let pandas read the plain numbers. Any other column stays as it was typed."""
    marks = {*map(evident_mark, block.numeric.values())} - {None}
    if marks and not reading.decimal:
        reading.mark = marks.pop() if len(marks) == 1 else None
        if reading.mark == ",":
            reading.notes.add(tr("Read decimal commas."), "decimal='.'")
    spellings = [(m, m.upper(), m.replace("nan", "NaN")) for m in reading.markers()]
    markers = dict.fromkeys(block.numeric, sum(spellings, ()))
    mark = reading.mark or "\x01"  # without one, each column is judged as text
    table = block.source.parse(block.rows, decimal=mark, na_values=markers)
    read = _exact_floats(table)
    whole = [at for at, cells in read.items() if is_whole(cells)]
    zeros = (re.escape(c) + r"0\d++(?![/.:-])" for c in block.source.separator + '\n "')
    if whole and any(re.search(each.encode(), block.source.content) for each in zeros):
        read = {at: cells for at, cells in read.items() if at not in whole}
    words = table.select_dtypes("str").items()
    read |= {at: cells.str.strip() for at, cells in words if at not in block.numeric}
    read |= block.source.as_text([at for at in table if at not in read], table.index)
    return pd.DataFrame(read, columns=table.columns, copy=False)


def _exact_floats(table: Any) -> dict[Any, Any]:
    """Return the columns that floats hold exactly: no long codes, and no inf."""
    floats = table.select_dtypes(["float64", "integer"], "timedelta").astype(float)
    return {name: c for name, c in floats.items() if not (c.abs() >= 2**53).any()}


def _names(
    block: Block, firsts: Any, filled: Any, label_first: bool, notes: Notes
) -> Any:
    """Return the header's names, or refuse rows that are ragged."""
    widths = block.source.widths[block.rows]
    usual = int(np.bincount(widths).argmax())
    # A row may lack, or add, only cells that are empty in every row.
    needed = 1 + max(np.flatnonzero(filled[:, :usual].any(axis=0)), default=-1)
    ragged = [*firsts.index[(widths < needed) | filled[:, usual:].any(axis=1)]]
    names = block.names() or [""] * usual
    if len(names) == needed - 1:
        # R writes no name above its row names, and some write none above the label.
        has_words, last = 0 not in block.numeric, len(names)
        is_index = firsts.is_unique and (has_words or is_whole(firsts))
        is_first = label_first or is_index or (has_words and last in block.numeric)
        if is_first or not re.fullmatch(LABEL, fold(names[-1])):
            names.insert(at := 0 if is_first else last, "")
            notes.add(tr("The header lacks the name of column {n}."), n=at + 1)
    if len(names) < needed or any(names[usual:]):
        ragged.insert(0, block.source.lines[block.header[0]])
    if ragged:
        finding = tr("The rows are ragged: most have {n} cells, but not {lines}.")
        advice = tr("Quote cells that hold a separator, or pass separator= or header=.")
        raise question(finding, advice, n=usual, lines=ragged)
    return names


def _without_legends(names: list[str], filled: Any, notes: Notes) -> list[int]:
    """Return the places of the table's columns. Past an empty one may be a legend."""
    is_used = filled.any(axis=0) | [*map(bool, names[: filled.shape[1]])]
    groups = groupby(range(len(is_used)), is_used.__getitem__)
    used = []
    for places in ([*places] for in_use, places in groups if in_use):
        rows = np.flatnonzero(filled[:, places].any(axis=1))
        if not len(rows) or 2 * (np.ptp(rows) + 1) >= len(filled):
            used += places
        else:
            finding = tr("Skipped {names}, which stands apart from the table.")
            notes.add(finding, names=[names[at] or at + 1 for at in places])
    return used


def _distinct(names: list[str], notes: Notes) -> list[str]:
    """Number the columns that have no name, and those whose name is taken."""
    taken: dict[str, None] = {}
    for place, typed in enumerate(names, 1):
        name = new = " ".join(typed.split()) or f"column {place}"
        copy = 1
        while new in taken:
            new = f"{name} ({(copy := copy + 1)})"
        if copy > 1:
            notes.add(tr("Renamed a second {name} to {new}."), name=name, new=new)
        taken[new] = None
    return list(taken)
