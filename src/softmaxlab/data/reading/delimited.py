"""Split text into rows: CSV and its relatives, and ARFF."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from softmaxlab.data.reading.numbers import is_number
from softmaxlab.data.reading.rows import MOST_CELLS, MOST_COLUMNS, Row, require_within

_SEPARATORS = ("\t", ";", "|", ",", "，", " ")
_WRAPPED = re.compile(r'("(?:[^"]|"")*+")\s*')
_ATTRIBUTE = re.compile(
    r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE
)


def split_text(text: str, separator: str | None, notes: list[str]) -> list[Row]:
    """Return the rows that are not blank. A separator of " " means any white space."""
    require_within(text.count("\n"), MOST_CELLS, "lines")
    if not text.strip("".join(_SEPARATORS) + "\n"):
        return []
    lines = text.split("\n")
    if hint := re.fullmatch(r"sep=(.)", lines[0]):  # Excel's own way to name it
        separator, lines[0] = separator or hint[1], ""
    if any(_WRAPPED.fullmatch(line) for line in lines[:5]):
        opened = [_unwrapped(line) for line in lines]
        # A table of one quoted column, or with a quoted title, gains nothing by this.
        if _best_separator(opened)[0] > _best_separator(lines)[0]:
            lines = opened
            notes.append(
                "Lines were quoted as one cell each, and have been split again."
            )
    separator = separator or _best_separator(lines)[1]
    if separator != " ":
        require_within(text.count(separator), MOST_CELLS, "cells")
    return list(_rows(lines, separator))


def is_arff(text: str) -> bool:
    """Whether the first line that is no comment is an ARFF declaration."""
    return bool(re.match(r"(?:\s|%.*)*+@(relation|attribute)\s", text, re.IGNORECASE))


def split_arff(text: str) -> tuple[list[Row], list[str]]:
    """Return a header and the data's rows, and the names of the nominal attributes."""
    lines = [
        "" if line.lstrip().startswith("%") else line.strip()
        for line in text.split("\n")
    ]
    starts = [at for at, line in enumerate(lines) if line.lower() == "@data"]
    if not starts:
        raise ValueError("The ARFF file has no @data line. Add one above the rows.")
    declared = [
        match for line in lines[: starts[0]] if (match := _ATTRIBUTE.match(line))
    ]
    names = [match[1].strip("'\"").strip() for match in declared]
    nominal = [
        n for n, match in zip(names, declared, strict=True) if match[2][:1] == "{"
    ]
    data = [""] * (starts[0] + 1) + lines[starts[0] + 1 :]
    if any(line.startswith("{") for line in data):
        raise ValueError(
            "The ARFF file is sparse. Save it in the dense form, or as CSV."
        )
    quote = '"' if any(re.search(r'(^|,)\s*"', line) for line in data) else "'"
    separator = "," if any("," in line for line in data) else " "
    rows = _rows(data, separator, quote, escape="\\")
    return [Row(starts[0] + 1, names), *rows], nominal


def _unwrapped(line: str) -> str:
    match = _WRAPPED.fullmatch(line)
    return match[1][1:-1].replace('""', '"') if match else line


def _rows(
    lines: list[str], separator: str, quote: str = '"', escape: str | None = None
) -> Iterator[Row]:
    if separator == " ":
        lines = [re.sub(r"[\t\u00a0\u3000]", " ", line).strip() for line in lines]
    reader = csv.reader(
        (line + "\n" for line in [*lines, ""]),
        delimiter=separator,
        quotechar=quote,
        escapechar=escape,
        skipinitialspace=True,
    )
    line, count = 1, 0
    try:
        for cells in reader:
            if reader.line_num > len(lines) and cells:
                raise csv.Error("it runs to the end of the file")
            count += len(cells)
            require_within(len(cells), MOST_COLUMNS, "columns")
            require_within(count, MOST_CELLS, "cells")
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"A cell on line {line} does not end ({error}). Look for a quotation mark "
            "that is never closed."
        ) from None


def _best_separator(lines: list[str]) -> tuple[float, str]:
    """Score each separator by how even its rows are, and by its share of numbers."""
    sample = list(islice(filter(str.strip, lines), 100))
    best = 0.0, ";"  # with one column, a comma can only be part of a number
    for separator in _SEPARATORS:
        rows = []
        with suppress(ValueError):  # the sample may end within a quoted cell
            for row in _rows(sample, separator):
                rows.append(row.cells)
        if (
            any(line.count(separator) > MOST_COLUMNS for line in sample[:2])
            and separator != " "
        ):
            return 3.0, separator  # the limit then speaks for itself
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each], each), default=0)
        if width < 2:
            continue
        cells = [cell for row in rows for cell in row[:50]]
        score = widths[width] / len(rows) + sum(map(is_number, cells)) / len(cells)
        score -= 0.3 * (separator == " ")  # spaces turn up within cells too
        if score > best[0]:
            best = score, separator
    return best
