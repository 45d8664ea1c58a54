"""Find the table in a file's first rows: its title, its header and its types."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from softmaxlab._support.wording import fold, on_lines, quote
from softmaxlab.data.reading.columns import MISSING_AMONG_NUMBERS
from softmaxlab.data.reading.delimited import Row
from softmaxlab.data.reading.numbers import UNITS, is_number

_LONGEST_TITLE = 30  # rows
# What Orange and other programs write under a header, and the kind that it declares.
_TYPES = {
    "d|discrete|nominal|categor(y|ical)|factor": "categories",
    "c|continuous|numeric|number|real|double|(float|int)(eger|32|64)?": "numbers",
    "s|str|string|text|char(acter)?|object|bool(ean)?|t|time|date(time)?": "",
}
_ROLES = {"c|class|target": "label", "m|meta|i|ignore|skip|w|weight": "no feature"}
_UNIT = re.compile(rf"[-–{UNITS}]?|\(.*\)|\[.*\]")
# What SurveyMonkey and Qualtrics write under a header.
_SURVEY = re.compile(r'(Open-Ended )?Response|\{"ImportId".*')
_LABEL = re.compile(r"class|label|target|kind|type|category|y", re.IGNORECASE)


class Layout(NamedTuple):
    """What the first rows show."""

    header: Row
    kinds: list[str]  # what the file declares of each column, or ""
    numeric: list[int]  # the places of the columns that hold mostly numbers
    body: list[Row]  # the first rows of data


def find_layout(
    rows: list[Row], header: int | bool | None, label_first: bool, notes: list[str]
) -> Layout:
    """Tell the rows of data from what stands above them."""
    if not any(cell.strip(",;|") for row in rows for cell in row.cells):
        raise ValueError("The file is empty. Check that the table was saved to it.")
    width = _width(rows[::-1])
    below = [row.cells for row in rows[len(rows) > 1 :] if len(row.cells) == width]
    numeric = [at for at in range(width) if _mostly_numbers([c[at] for c in below])]
    start, has_header = _start(rows, header, width, numeric)
    title, body = rows[:start], rows[start + has_header :]
    if not body:
        raise ValueError("The file has a header but no rows. Add them below it.")
    if title:
        lines, text = on_lines(row.line for row in title), " ".join(title[0].cells)
        notes.append(f"Skipped {lines} as a title: {quote(text.strip())}. See header=.")
    width = _width(body)
    if not has_header:
        if header is None:
            notes.append("Found no header, so the columns are numbered. See header=.")
        return Layout(Row(0, [""] * width), [""] * width, numeric, body)

    (line, names), kinds = rows[start], [""] * width
    for vocabulary in (_TYPES, _ROLES):
        meant = [_meaning(word, vocabulary) for word in padded(body[0], width)]
        unknown = meant.count(None)
        declares = _filled(body[0]) > 2 * unknown
        if vocabulary is _ROLES:
            declares = any(kinds) and not unknown
        declares = declares and not _recurs(body[0], body[1:])
        if len(body) > 1 and (declares or _continues_header(body, numeric)):
            notes.append(f"Took line {body[0].line} for part of the header, not data.")
            second = padded(body.pop(0), len(names))
            if declares:
                kinds = [new or old for new, old in zip(meant, kinds, strict=True)]
            else:
                names = [a or b for a, b in zip(names, second, strict=True)]

    if len(names) == width - 1 and any(row.cells[-1] for row in body):
        firsts = [row.cells[0] for row in body]
        measured = _mostly_numbers(firsts) and not all(map(str.isdecimal, firsts))
        if len(set(firsts)) == len(body) > 1 and not measured:
            names = ["", *names]  # R writes no name above its row names
        elif label_first or not _LABEL.fullmatch(names[-1]):
            last_is_measured = 0 not in numeric and width - 1 in numeric
            at = 0 if label_first or last_is_measured else width - 1
            names = [*names[:at], "", *names[at:]]
            notes.append(f"The header lacks a name: took it to be column {at + 1}'s.")
    return Layout(Row(line, names), kinds, numeric, body)


def padded(row: Row, width: int) -> list[str]:
    """Return a row's cells, cut or filled to the width."""
    return (row.cells + [""] * width)[:width]


def _continues_header(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first row gives units or a survey's answers, or fits no column."""
    if _numbers(row := rows[0], numeric):
        return False
    if _words(row, numeric) > 1 or all(map(_UNIT.fullmatch, row.cells)):
        return True
    columns = zip(*(map(fold, each.cells) for each in rows), strict=False)
    new = [a not in {"", *b} for a, *b in columns if 4 * len({*b}) < len(b)]
    is_survey = any(map(_SURVEY.fullmatch, row.cells)) and not _recurs(row, rows[1:])
    return is_survey or (len(new) > 1 and all(new))


def _meaning(word: str, vocabulary: dict[str, str]) -> str | None:
    meanings = (v for k, v in vocabulary.items() if re.fullmatch(k, word.lower()))
    return next(meanings, None if word else "")


def _width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _numbers(row: Row, among: list[int]) -> int:
    return sum(is_number(row.cells[at]) for at in among if at < len(row.cells))


def _words(row: Row, among: list[int]) -> int:
    cells = [fold(row.cells[at]) for at in among if at < len(row.cells)]
    return sum(cell not in MISSING_AMONG_NUMBERS for cell in cells) - _numbers(
        row, among
    )


def _start(
    rows: list[Row], header: int | bool | None, width: int, numeric: list[int]
) -> tuple[int, bool]:
    """Return the place of the table's first row, and whether that row is a header."""
    if header is not None and not isinstance(header, bool):
        if header not in (lines := [row.line for row in rows]):
            raise ValueError(f"header={header!r} is no line of text. Count from 1.")
        return lines.index(header), True
    usual = sorted(map(_filled, rows))[len(rows) // 2]

    def is_data(row: Row) -> bool:
        numbers, words = _numbers(row, numeric), _words(row, numeric)
        if numbers == words:  # better an error over a typo than a row lost
            return numbers > 0 and _filled(row) >= usual
        return numbers > words and (_filled(row) > 1 or usual == 1)

    def likeness(at: int) -> tuple[bool, bool, int, bool]:
        # A title can be as wide as the header, but a blank line usually follows it.
        line, cells = rows[at]
        adjoins, is_comment = rows[at + 1].line == line + 1, cells[0].startswith("# ")
        return len(cells) == width, adjoins, _filled(rows[at]), not is_comment

    top = list(enumerate(rows[:_LONGEST_TITLE]))
    wide = [at for at, row in top if _filled(row) > usual / 2 or is_data(row)]
    fitting = [at for at, row in top if len(row.cells) == width]
    first_data = next((at for at in wide if is_data(rows[at])), None)
    if first_data is None:
        start = next((at for at in wide if at in fitting), wide[0] if wide else 0)
        guess = not _recurs(rows[start], rows[start + 1 :])
        return start, guess if header is None else header
    above = [at for at in wide if at < first_data]
    named = [at for at in above if header or _words(rows[at], numeric)]
    if named and header is not False:
        return max(named, key=likeness), True
    sparse = (at for at in fitting if not rows[at].cells[0])
    start = min([wide[0], *(at for at in sparse if not _words(rows[at], numeric))])
    guess = _counts_columns(rows[start], numeric, rows[start + 1 :])
    return start, guess if header is None else header


def _mostly_numbers(cells: list[str]) -> bool:
    given = [cell for cell in cells[-50:] if fold(cell) not in MISSING_AMONG_NUMBERS]
    return bool(given) and 2 * sum(map(is_number, given)) >= len(given)


def _recurs(row: Row, below: list[Row]) -> bool:
    """Whether most of a row's words turn up again in their columns, as data do."""
    words = {at: fold(c) for at, c in enumerate(row.cells) if c and not is_number(c)}
    seen = {(i, fold(r.cells[i])) for r in below for i in words if i < len(r.cells)}
    return 2 * len(seen & {*words.items()}) > len(words)


def _counts_columns(row: Row, numeric: list[int], below: list[Row]) -> bool:
    """Whether a row of numbers is a header such as 0, 1, 2 or 2019, 2020, 2021."""
    cells = [c for at, c in enumerate(row.cells) if at in numeric and is_number(c)]
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    counting = all(int(b) - int(a) == 1 for a, b in pairwise(cells))
    has_word = any(cell and not is_number(cell) for cell in row.cells)
    return counting and (has_word or len(cells) > 3) and not _recurs(row, below)
