"""Find the blocks of like rows in a file, and the header above each.

A sample shows what the rows have in common. A row that is unlike them is no data: so
go titles, units, totals and footnotes. In a long table only the rows that say "Total",
or stand beside an end, a blank line or a header, are looked at.
"""

import re
from collections import Counter
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from softmaxlab._support.wording import fold
from softmaxlab.data.reading.columns import DASHES, MISSING_AMONG_NUMBERS
from softmaxlab.data.reading.delimited import Rows
from softmaxlab.data.reading.numbers import is_number, to_float

_SAMPLE_CELLS = 4000
_MOST_TOTALS = 5000
_FEWEST_ROWS = 8  # with fewer, a category may well occur only once
# What Orange and other programs write under a header, and the kind that it declares.
KINDS = dict.fromkeys(["d", "discrete", "nominal", "category", "factor"], "categories")
KINDS |= {"class": "label", "target": "label", "meta": "unused", "ignore": "unused"}
_TYPE = re.compile("|".join(KINDS) + r"|[cs]|string|text|numeric|(float|int)\w*")
# A comment, and what SurveyMonkey and Qualtrics write under a header.
_HEADING = re.compile(r'# .*|(open-ended )?response|\{"importid".*')
# The words of the second group are never a category, however often they recur.
_TOTAL = re.compile(r"(totals?|sum|summe|gesamt|((?:grand |sub)total|[合总小]计)):?")
_MEAN = re.compile(r"(mean|average|median|sd|min|max|count|平均值?):?")  # or grades
LABEL = "class|label|target|kind|species|outcome|diagnosis|标签|类别|诊断"
# What a second header has and an example seldom does: a type, a question or a phrase.
_SUBHEADING = re.compile(rf"(?i){_TYPE.pattern}|{LABEL}|.+[?？:：)）]|(\S+ ){{3}}.*")


class Block(NamedTuple):
    """Rows of data under one header."""

    source: Rows
    numeric: dict[int, Any]  # a sample of each column that holds mostly numbers
    header: list[int]  # its first row has the names, and any others types or units
    rows: Any

    def names(self) -> list[str]:
        """Return the cells of the header's first row."""
        return self.source.cells(self.header[0]) if self.header else []


class Likeness:
    """What a sample of the rows has in common. ``known`` holds further usual words."""

    def __init__(self, source: Rows, rows: Any, known: set[str]) -> None:
        comments = [row for row in rows[:500] if source.text(row).startswith("# ")]
        widths = source.widths[rows] * ~np.isin(rows, comments)
        width = np.bincount(widths, weights=widths).argmax()  # that of the most cells
        self.step, rows = 1 + len(rows) * width // _SAMPLE_CELLS, rows[widths == width]
        chosen = sorted({*rows[:20], *rows[:: self.step], *rows[-5:]})
        copies = Counter(tuple(map(fold, source.cells(row))) for row in chosen)
        self.usual = sorted(map(filled, copies.elements()))[len(chosen) * 3 // 4]
        # A header that is repeated now and then counts once.
        common = [row for row, n in copies.items() if n > max(1, len(chosen) / 4)]
        full = [row for row in [*copies, *common * 4] if 2 * filled(row) > self.usual]
        columns = [*zip_longest(*full, fillvalue="")]
        self.source, self.known, self.values = source, known, [*map(Counter, columns)]
        self.numeric = {at: c for at, c in enumerate(columns) if _mostly_numbers(c)}

    def tally(self, row: int) -> Counter[str]:
        """Count a row's cells by how each fits its column."""
        cells = enumerate(map(fold, self.source.cells(row)))
        return Counter(self._fit(at, cell) for at, cell in cells if cell not in DASHES)

    def _fit(self, at: int, cell: str) -> str:
        values = self.values[at] if at < len(self.values) else Counter()
        if at in self.numeric and is_number(cell):
            return "number"
        recurs = values[cell] > (2 if at in self.numeric or values.total() > 25 else 1)
        if recurs or cell in self.known or cell in MISSING_AMONG_NUMBERS:
            return "usual"
        singles = [*values.values()].count(1)
        repeats = values.total() >= max(_FEWEST_ROWS, 2 * singles)
        if _HEADING.fullmatch(cell) and (repeats or cell[0] == "#"):
            return "heading"
        if at in self.numeric:
            return "wrong"
        return "odd" if repeats or _TYPE.fullmatch(cell) else "free"

    def is_unlike(self, row: Any, may_be_header: bool) -> bool:
        """Whether a row is no data. A full row can be so only as a header or total."""
        n, cells = self.tally(row), [*map(fold, self.source.cells(row))]
        is_short = n.total() < self.usual and not n["usual"]
        for at, cell in enumerate(cells):
            if (total := _TOTAL.fullmatch(cell)) or _MEAN.fullmatch(cell):
                if total and total[2]:
                    return True
                fit = self._fit(at, cell)
                leads = total or (may_be_header and fit != "free")
                if fit != "usual" and (is_short or (leads and not any(cells[:at]))):
                    return True
        if n["number"]:
            return may_be_header and is_short and n["wrong"] >= n["number"]
        strange = n["wrong"] + n["odd"] + 2 * n["heading"]
        is_strange = n["heading"] or strange + n["wrong"] > 2 * n["usual"]
        if may_be_header and strange > 1 and is_strange:
            return True
        is_code = n["free"] == n.total() == 1 < len(cells) and " " not in max(cells)
        return 2 * n.total() <= self.usual and not n["usual"] and not is_code

    def is_only_rare(self, row: int, header: int) -> bool:
        """Whether a row has rare words, but nothing that marks a second header."""
        cells, names = (self.source.cells(each) for each in (row, header))
        n, is_marked = self.tally(row), any(map(_SUBHEADING.fullmatch, cells))
        is_plain = n["odd"] + n["free"] + n["usual"] >= self.usual
        return is_plain and not is_marked and not {*cells} & {*names}

    def is_header(self, row: int) -> bool:
        """Whether a row has words where others have numbers, or numbers as names."""
        n = self.tally(row)
        if not n["number"]:
            return n["wrong"] + n["odd"] + n["heading"] >= n["usual"]
        cells = [*map(fold, self.source.cells(row))]
        steps = np.diff([to_float(cell, ".") for cell in cells if is_number(cell)])
        counts = (steps == 1).all() and n.total() > min(n["number"], 3) > 1
        rises = (steps > 0).all() and n["number"] > 2 and n["odd"]  # as wavelengths do
        is_named = counts or rises or any(re.fullmatch(LABEL, cell) for cell in cells)
        return n["wrong"] > n["number"] or bool(is_named and not n["usual"])

    def best_header(self, rows: list[int], below: int, width: int) -> int | None:
        """Return the likeliest header among the rows, for data of that width."""

        def likelihood(row: int) -> Any:
            # A title can be as wide as the header, but a blank line usually follows it.
            n, blanks = self.tally(row), (self.source.widths[row:below] == 0).sum()
            names = n["wrong"] and n["wrong"] + n["odd"] + n["free"]
            return -blanks, not n["heading"], names, not n["number"]

        wide = (row for row in rows if 2 * filled(self.source.cells(row)) > width)
        return max(filter(self.is_header, wide), key=likelihood, default=None)


def find_blocks(source: Rows, header: Any, known: set[str]) -> list[Block]:
    """Return the blocks of rows. Those with the same header are one block."""
    start = header if type(header) is int else 1
    is_data = (source.widths > 0) & (source.lines >= start)
    if not len(rows := np.flatnonzero(is_data)):
        return []
    like = Likeness(source, rows, known)

    def take_out(edges: list[int]) -> None:
        for edge in edges:
            for row in (r for r in (edge - 1, edge + 1) if 0 <= r < len(is_data)):
                may_be_header = row > edge and header is not False
                if is_data[row] and like.is_unlike(row, may_be_header):
                    is_data[row] = False
                    edges.append(row)

    suspects = rows if like.step == 1 else rows[np.isin(rows, _totals(source))]
    is_data[suspects] = [not like.is_unlike(row, False) for row in suspects]
    could_be_data = is_data.copy()
    take_out([-1, *np.flatnonzero(~is_data), len(is_data)])
    first = rows[0] if type(header) is int else None
    if first is None and header is not False:
        top = is_data.argmax()
        # Rows of numbers may stand above the header.
        late = [row for row in rows[1:6] if 2 * like.tally(row)["wrong"] > like.usual]
        first = like.best_header([*rows[rows <= top], *late], top, like.usual)
        first = top if first is None and header else first
    if first is not None:
        half = source.text(first)[: len(source.text(first)) // 2 + 1]
        same = [first, *filter(like.is_header, source.holding("\n" + half))]
        is_data[:first] = is_data[same] = False
        take_out(same)
        if could_be_data[first + 1 :][:1].any() and like.is_only_rare(first + 1, first):
            is_data[first + 1] = True

    runs: dict[str, tuple[list[int], list[Any]]] = {}  # a header, and its runs of rows
    key, gap = "", list[int]()
    for run in np.split(rows, np.flatnonzero(np.diff(is_data[rows])) + 1):
        if not is_data[run[0]]:
            gap = run.tolist()
            continue
        if runs and header is not False:
            first = like.best_header(gap, run[0], filled(source.cells(run[0])))
        if first is not None:  # past an empty name may stand a legend
            key = "\t".join(map(fold, source.cells(first))).strip().split("\t\t")[0]
        below = [row for row in gap if first is not None and row >= first]
        runs.setdefault(key, (below, []))[1].append(run)
    return [Block(source, like.numeric, h, np.hstack(r)) for h, r in runs.values()]


def _totals(source: Rows) -> Any:
    """Return the rows that may say "Total", unless so many do that it is a value."""
    found = map(source.holding, ("otal", "OTAL", "计"))
    few = (rows for rows in found if len(rows) <= _MOST_TOTALS)
    return np.array([row for rows in few for row in rows], int)


def filled(cells: Any) -> int:
    """Count the cells that are not empty."""
    return sum(map(bool, cells))


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    below = cells[len(cells) > 1 :][-50:]
    given = [cell for cell in below if cell not in MISSING_AMONG_NUMBERS]
    return bool(given) and 2 * sum(map(is_number, given)) >= len(given)
