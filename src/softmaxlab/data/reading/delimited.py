"""Text whose cells have a separator: CSV and its relatives."""

import csv
import io
import re
import warnings
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab.data.reading.files import require_within
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.data.reading.numbers import is_number
from softmaxlab.i18n import tr

_WRAPPED = re.compile(r'^"((?:[^"\n]|"")*+)"[ \t]*$', re.MULTILINE)


class Rows:
    """A text's rows, with the line and the number of cells that pandas does not give.

    A row is known by its place in the arrays. A blank row has the width 0.
    """

    def __init__(self, text: str, separator: str) -> None:
        text = _spaced(text, separator)
        self.content, self.separator = text.encode() + b"\n", separator
        codes = np.frombuffer(self.content, np.uint8)
        self.starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
        if '"' in text:
            before, self.widths = _quoted_rows(text.split("\n"), separator)
            self.starts, self.lines = self.starts[before], before[:-1] + 1
        else:
            separators = np.flatnonzero(codes == ord(separator))
            self.widths = np.diff(separators.searchsorted(self.starts)) + 1
            self.lines = np.arange(1, len(self.starts))
        require_within(columns=self.widths.max(), cells=self.widths.sum())
        blank = f' \t\n\xa0\u3000"{separator}'
        for row in np.flatnonzero(np.isin(codes[self.starts[:-1]], [*blank.encode()])):
            self.widths[row] *= bool(self.text(row).strip(blank))

    def text(self, row: Any) -> str:
        """Return one row as it stands in the file."""
        return self.content[self.starts[row] : self.starts[row + 1]].decode()

    def cells(self, row: int) -> list[str]:
        """Split one row."""
        return [c.strip() for c in next(_reader([self.text(row)], self.separator))]

    def holding(self, text: str) -> Any:
        """Return the rows in which this text ends, wherever it is found."""
        if not all(byte in self.content for byte in text.encode()):
            return []  # one byte is sought far faster than a word
        found = re.finditer(re.escape(text.encode()), self.content)
        return self.starts.searchsorted([m.end() for m in found]) - 1

    def parse(self, rows: Any, **options: Any) -> Any:
        """Let pandas read these rows, and index them by line."""
        width = max(self.widths[rows].max(), 1 + max(options.get("usecols", [0])))
        require_within(cells=width * len(rows))
        header = self.separator.join("_" * width) + "\n"  # lest a row set the width
        edges = np.setxor1d(self.starts[rows], self.starts[rows + 1], True).tolist()
        runs = (self.content[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        content = io.BytesIO(b"".join([header.encode(), *runs]))
        options |= {"sep": self.separator, "header": 0, "names": range(width)}
        options |= {"skipinitialspace": b'"' in self.content, "keep_default_na": False}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(content, **options).set_axis(self.lines[rows])

    def as_text(self, places: list[int], lines: Any) -> Any:
        """Return some columns of some lines, as they were typed."""
        if not places:
            return pd.DataFrame(index=lines)
        text = self.parse(self.lines.searchsorted(lines), usecols=places, dtype="str")
        return text[places].apply(lambda cells: cells.str.strip())


def _quoted_rows(lines: list[str], separator: str) -> tuple[Any, Any]:
    """Return how many lines stand before each row and the end, and the rows' widths."""
    reader, before, widths = _reader([*lines, ""], separator), [0], []
    with suppress(csv.Error):
        for cells in reader:
            if reader.line_num <= len(lines):  # an open quotation runs past the end
                before.append(reader.line_num)
                widths.append(len(cells))
    if before[-1] < len(lines):
        finding = tr("A cell on line {line} does not end.", line=before[-1] + 1)
        raise question(finding, tr("Close its quotation."))
    return np.array(before), np.array(widths)


def split_rows(text: str, separator: Any, earlier: Any, notes: Notes) -> Rows:
    """Find the separator, and undo quotes around lines, single quotes and tab runs."""
    if hint := re.match(r"sep=(.)(?=\n)", text):  # Excel's own way to name it
        separator, text = separator or hint[1], text[hint.end() :]
    head = "".join(re.findall(r"(?m)^.*\S.*\n?", text[:50_000])[:100])
    score, best = _best_separator(head, earlier)
    if _WRAPPED.search(head):
        opened, within = _best_separator(_unwrapped(head), earlier)
        if opened > score:  # not so for one quoted column, or a quoted title
            text, head, best = _unwrapped(text), _unwrapped(head), within
            notes.add(tr("Split the lines that were quoted as one cell each."))
    separator = separator or best
    edge = re.escape(separator) + "\n"
    single = re.compile(rf""""[^"]*"|(?<![^{edge}]) *'([^'"\n]*)' *(?![^{edge}])""")
    if "'" in head and 2 * sum(map(bool, single.findall(head))) >= head.count("\n"):
        text = single.sub(lambda s: s[0] if s[1] is None else f' "{s[1]}"', text)
    if separator == "\t" and text != (text := _without_runs(text)):
        notes.add(tr("Took each run of tabs as one, to make the rows even."))
    plain = separator if separator.isascii() else "," if separator == "，" else "\t"
    return Rows(text.replace(separator, plain), plain)  # pandas splits at one byte


def _reader(lines: list[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _spaced(text: str, separator: str) -> str:
    """Let a space as the separator stand for any white space."""
    if separator != " ":
        return text
    return "\n".join(" ".join(line.split()) for line in text.split("\n"))


def _unwrapped(text: str) -> str:
    return _WRAPPED.sub(lambda found: found[1].replace('""', '"'), text)


def _without_runs(text: str) -> str:
    """Take each run of tabs as one, if that leaves fewer rows of an odd width."""

    def n_odd(text: str) -> int:
        tabs = Counter(line.count("\t") for line in text.split("\n") if line.strip())
        return tabs.total() - max(tabs.values(), default=0)

    return min(text, re.sub("\t\t+", "\t", text), key=n_odd) if "\t\t" in text else text


def _best_separator(head: str, also: str | None) -> tuple[float, str]:
    """Score each separator by how even its rows are, and by how many hold numbers."""
    best = 0.0, ";"  # with one column, a comma can only be part of a number
    head = _without_runs(head).strip("\n")
    for separator in "\t;|,， " + (also or ""):
        rows = [*_reader(_spaced(head, separator).split("\n"), separator)]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each] * min(each, 2), each))
        if width > 1:
            cells = [cell.strip() for row in rows for cell in row[:50]]
            numbers = sum(map(is_number, cells)) / len(cells)
            # Commas turn up within numbers, and spaces within any cell.
            score = widths[width] / len(rows) + numbers * (1 + (separator in "\t;"))
            score -= 0.3 * (separator == " ")
            best = max(best, (score, separator), key=lambda pair: pair[0])
    return best
