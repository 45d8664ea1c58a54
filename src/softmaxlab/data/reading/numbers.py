"""Numbers as people write them: with either decimal mark, and with thousands marks."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

_SPACES = " '’\u00a0\u202f\u2009"
UNITS = "%$€£¥￥"
# What a Chinese keyboard types, as in １７．８.
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．。－＋％", "0123456789..-+%")


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d\d)*(?:[{thousands}{_SPACES}]\d{{3}})+"
    fraction = r",\d+" if decimal == "," else r"\.\d*"
    size = rf"(?:(?:\d+|{grouped})(?:{fraction})?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    sign, unit = "[-+−]?", rf"[{_SPACES}]?[{UNITS}][{_SPACES}]?"
    owed = rf"\((?:{unit}{size}|{size}{unit})\)"  # an accountant's minus
    return re.compile(rf"(?:{sign}|{sign}{unit}|{unit}{sign}){size}(?:{unit})?|{owed}")


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−(", "--", ",)" + _SPACES + UNITS),
    ",": str.maketrans("−(,", "--.", ".)" + _SPACES + UNITS),
}


def is_number(cell: str) -> bool:
    """Whether the cell is a number in either style."""
    cell = cell.translate(_FULL_WIDTH)
    return bool(_STYLES["."].fullmatch(cell) or _STYLES[","].fullmatch(cell))


def to_floats(cells: Any, mark: str) -> Any:
    """Convert an index of text, with NaN for whatever is not a number."""
    cells = cells.str.translate(_FULL_WIDTH)
    cells = cells.where(cells.str.fullmatch(_STYLES[mark].pattern), "nan")
    return cells.str.translate(_TO_PYTHON[mark]).astype(float)


def evident_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that the cells show, as 2,5 does and 1,234 does not."""
    fits = ((_STYLES["."].fullmatch(c), _STYLES[","].fullmatch(c)) for c in cells)
    points = [*islice((bool(a) for a, b in fits if bool(a) != bool(b)), 40)]
    return None if not points else "." if 2 * sum(points) >= len(points) else ","


def file_mark(rows: list[list[str]], earlier: Any, notes: list[str]) -> Any:
    """Return the decimal mark on which the columns agree, or else an earlier file's."""
    marks = {*map(evident_mark, zip(*rows, strict=False))} - {None} or {earlier}
    mark = marks.pop() if len(marks) == 1 else None
    pointed = (cell for row in rows for cell in row if "." in cell and is_number(cell))
    if mark == ",":
        notes.append("Read the numbers with decimal commas. Pass decimal= if not.")
    elif mark is None and (example := next(pointed, None)):
        notes.append(
            f"Took the point in numbers such as {example} as a decimal mark. Pass "
            "decimal=',' if it marks thousands."
        )
    return mark
