"""Numbers as people write them: with either decimal mark, and with thousands marks."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

_SPACES = " '’\u00a0\u202f\u2009"
SIGNS = "%$€£¥￥"
# What a Chinese keyboard types, as in １７．８.
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．。－＋％", "0123456789..-+%")


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d\d)*(?:[{thousands}{_SPACES}]\d{{3}})+"
    fraction = r",\d+" if decimal == "," else r"\.\d*"
    size = rf"(?:(?:\d+|{grouped})(?:{fraction})?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    sign, unit = "[-+−]?", rf"[{_SPACES}]?[{SIGNS}][{_SPACES}]?"
    owed = rf"\((?:{unit}{size}|{size}{unit})\)"  # an accountant's minus
    return re.compile(rf"(?:{sign}|{sign}{unit}|{unit}{sign}){size}(?:{unit})?|{owed}")


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−(", "--", ",)" + _SPACES + SIGNS),
    ",": str.maketrans("−(,", "--.", ".)" + _SPACES + SIGNS),
}


def is_number(cell: str) -> bool:
    """Whether the cell is a number in either style."""
    cell = cell if cell.isascii() else cell.translate(_FULL_WIDTH)
    return bool(_STYLES["."].fullmatch(cell) or _STYLES[","].fullmatch(cell))


def to_float(cell: str, mark: str) -> float:
    """Convert a cell with this decimal mark, or return NaN if it is no number."""
    cell = cell.translate(_FULL_WIDTH)
    fits = _STYLES[mark].fullmatch(cell)
    return float(cell.translate(_TO_PYTHON[mark]) if fits else "nan")


def evident_mark(cells: Iterable[str]) -> Any:
    """Return the decimal mark that the cells show, as 2,5 does and 1,234 does not."""
    fits = ((_STYLES["."].fullmatch(c), _STYLES[","].fullmatch(c)) for c in cells)
    points = [*islice((bool(a) for a, b in fits if bool(a) != bool(b)), 40)]
    return None if not points else "." if 2 * sum(points) >= len(points) else ","


def is_whole(column: Any) -> bool:
    """Whether a column holds floats, of which none has a fraction."""
    return column.dtype == float and not (column.round() - column).any()
