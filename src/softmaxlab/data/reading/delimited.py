"""Text whose cells have a separator: CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from softmaxlab.data.reading.files import require_within
from softmaxlab.data.reading.numbers import is_number

_SEPARATORS = "\t;|,， "
_PLAIN: Any = {"engine": "c", "low_memory": False, "skipinitialspace": True}
_PLAIN |= {"skip_blank_lines": False, "keep_default_na": False}
_WRAPPED = re.compile(r'^"((?:[^"\n]|"")*+)"[ \t]*$', re.MULTILINE)


class Row(NamedTuple):
    """The line where a row starts, and its cells."""

    line: int
    cells: list[str]


class Delimited(NamedTuple):
    """A text and the character that separates its cells."""

    text: str
    separator: str

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        lines = (s[0] for s in re.finditer(r".*\n", self.text.rstrip("\n") + "\n\0\n"))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = 1
        with suppress(csv.Error):
            for cells in reader:
                if cells == ["\0"]:  # an open quotation would have swallowed it
                    return
                if cells and "\0" in cells[-1]:
                    break
                yield (line, cells if "".join(cells).strip() else [])
                line = reader.line_num + 1
        raise ValueError(f"A cell on line {line} does not end. Close its quotation.")

    def rows(self) -> Iterator[Row]:
        """Split the rows that are not blank, one by one."""
        return (Row(n, [*map(str.strip, c)]) for n, c in self._records() if c)

    def lengths(self, first: int) -> Any:
        """Count each row's cells by its line, both of which pandas does not report."""
        text, separator = self
        if '"' in text or separator == " ":
            found = {n: len(cells) for n, cells in self._records() if n >= first}
        else:  # the same counts, without splitting each row
            lines = enumerate(text.rstrip("\n").split("\n")[first - 1 :], first)
            blank = re.compile(rf"[\s{re.escape(separator)}]*").fullmatch
            found = {n: 0 if blank(s) else s.count(separator) + 1 for n, s in lines}
        lengths = pd.Series(np.fromiter(found.values(), int), np.fromiter(found, int))
        require_within(columns=lengths.max(), cells=lengths.max() * len(lengths))
        return lengths

    def parse(self, lengths: Any, places: Any, mark: Any = None, **more: Any) -> Any:
        """Let pandas read some columns of the rows whose lengths are given."""
        if not places:
            return pd.DataFrame(index=lengths.index[lengths > 0])
        content = io.BytesIO(self.text.rstrip("\n").encode())
        for _ in range(lengths.index[0] - 1):
            content.readline()
        more |= {"sep": self.separator, "decimal": mark or ".", "usecols": places}
        cells = pd.read_csv(content, names=range(lengths.max()), **_PLAIN, **more)
        return cells.set_axis(lengths.index)[lengths > 0][places]


def find_form(text: str, separator: Any, notes: list[str], earlier: Any) -> Delimited:
    """Find the separator, and undo quotes around lines, single quotes and tab runs."""
    if hint := re.match(r"sep=(.)(?=\n)", text):  # Excel's own way to name it
        separator, text = separator or hint[1], text[hint.end() :]
    head = "".join(re.findall(r"(?m)^.*\S.*\n?", text[:200_000])[:100])
    score, best = _best_separator(head, earlier)
    if _WRAPPED.search(head):
        opened, within = _best_separator(_unwrapped(head), earlier)
        if opened > score:  # not so for one quoted column, or a quoted title
            text, head, best = _unwrapped(text), _unwrapped(head), within
            notes.append("Split again the lines that were quoted as one cell each.")
    separator = separator or best
    edge = re.escape(separator) + "\n"
    single = re.compile(rf""""[^"]*"|(?<![^{edge}]) *'([^'"\n]*)' *(?![^{edge}])""")
    if 2 * sum(map(bool, single.findall(head))) >= head.count("\n") > 0:
        text = single.sub(lambda s: s[0] if s[1] is None else f' "{s[1]}"', text)
    joined = re.sub("\t\t+", "\t", text) if separator == "\t" else text
    if joined != text and _n_widths(joined) < _n_widths(text):
        text = joined
        notes.append("Took each run of tabs as one, which makes the rows even.")
    return _delimited(text, separator)


def _delimited(text: str, separator: str) -> Delimited:
    """Let a space as the separator stand for any white space."""
    if separator == " ":
        text = re.sub("[\t\xa0\u3000]", " ", text)
        text = "\n".join(map(str.strip, text.split("\n")))
    return Delimited(text, separator)


def _unwrapped(text: str) -> str:
    return _WRAPPED.sub(lambda found: found[1].replace('""', '"'), text)


def _n_widths(text: str) -> int:
    return len({line.count("\t") for line in text.split("\n") if line.strip()})


def _best_separator(head: str, also: str | None) -> tuple[float, str]:
    """Score each separator by how even its rows are, and by how many hold numbers."""
    best = 0.0, ";"  # with one column, a comma can only be part of a number
    text = min(head, re.sub("\t+", "\t", head), key=_n_widths)
    for separator in _SEPARATORS + (also or ""):
        rows: list[list[str]] = []
        with suppress(ValueError):  # the head may end within a quoted cell
            rows.extend(row.cells for row in _delimited(text, separator).rows())
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each], each), default=0)
        if width > 1:
            cells = [cell for row in rows for cell in row[:50]]
            score = widths[width] / len(rows) + sum(map(is_number, cells)) / len(cells)
            score -= 0.3 * (separator == " ")  # spaces turn up within cells too
            best = max(best, (score, separator), key=lambda pair: pair[0])
    return best
