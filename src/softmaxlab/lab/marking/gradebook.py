"""Keep marks.csv and the feedback up to date, without losing what a lecturer typed.

What this module wrote is remembered. Whatever differs from that was typed, and stays.
"""

import csv
import io
import json
import locale
import re
import shutil
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from itertools import chain, count, zip_longest
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

from charset_normalizer import from_bytes

from softmaxlab.i18n import tr

Row: TypeAlias = dict[str, str]

KEY = "key"  # unlike a name, it survives whatever a spreadsheet does to it
_DERIVED = ("total", "flags", "Grade")
_TEXTS = ("student", "NAME", "file", "ID", "flags")
# Where a spreadsheet would start a formula, whichever separator it splits a line at.
_FORMULA = re.compile(r"""(^|[,;])(?=[\s"]*[=+\-@＝＋－＠])""")


class Gradebook:
    """The marks.csv of a folder, as the lecturer left it, and its next version."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / "marks.csv"
        self.memory = read_json(folder / ".written.json")
        self.separator, self.columns, self.rows = ",", list[str](), list[Row]()
        self.text = read_text(self.file) if self.file.exists() else ""
        if self.text.strip():
            self._parse()
        self.new_rows: list[Row] = []

    def _parse(self) -> None:
        for self.separator in ",;\t":
            lines = io.StringIO(self.text, newline="")
            head, *rows = csv.reader(
                lines, delimiter=self.separator, skipinitialspace=True
            )
            head = [name.strip() for name in head]
            if {KEY, "student", "file"} & set(head):
                break
        else:
            raise ValueError(
                tr(
                    "The first row of {path} lacks the columns' own names, so nothing "
                    "was changed. Mend it, or move the file away to start afresh.",
                    path=self.file,
                )
            )
        for at, name in zip_longest(range(max(map(len, [head, *rows]))), head):
            unique = name and name not in self.columns
            self.columns.append(name if unique else f"{name or 'column'} {at + 1}")
        self.rows = [dict(zip(self.columns, r, strict=False)) for r in rows if any(r)]
        if KEY not in head and "feedback" in head:  # the first format: a row a file
            self.columns.remove("feedback")
            for row in self.rows:
                row.pop("feedback", None)

    def typed(self, fresh: Row, files: Iterable[str]) -> Row:
        """Take a student's old rows, and return the cells that were typed there."""
        paths, typed = {as_text(each) for each in files}, dict[str, str]()
        written = self.memory.get(fresh[KEY], {})
        for row in list(self.rows):
            if row.get(KEY):
                is_theirs = row[KEY] == fresh[KEY]
            elif "student" in row:
                is_theirs = row["student"] == fresh["student"]
            else:
                is_theirs = row.get("file") in paths
            if not is_theirs:
                continue
            self.rows.remove(row)
            for column, cell in row.items():
                if column in _DERIVED and row.get(KEY) and not written:
                    continue  # with no memory of it, a total may just be out of date
                ours = written.get(column) or [fresh.get(column, "")]
                if _was_typed(column, cell.strip(), ours, is_verdict=column in fresh):
                    both = dict.fromkeys([typed.get(column, cell), cell])
                    typed[column] = " / ".join(both)
        return typed

    def add(self, fresh: Row, typed: Row, latest_only: Iterable[str]) -> None:
        """Add a row, in which typed cells outrank fresh ones."""
        written = self.memory.setdefault(fresh[KEY], {})
        for column, cell in fresh.items():
            # An open spreadsheet may later save the totals of an earlier run.
            earlier = [] if column in latest_only else written.get(column, [])
            written[column] = [*dict.fromkeys([*earlier, cell])]
        self.new_rows.append(fresh | typed)

    def number(self, value: float) -> str:
        """Write a mark as the lecturer's spreadsheet reads it."""
        return f"{value:g}".replace(".", "," if self.separator == ";" else ".")

    def save(self) -> None:
        """Write marks.csv. One that someone else saved is first copied to earlier/."""
        if self.text and self.text != self.memory.get("marks.csv"):
            self._keep(self.file)
        rows = self.new_rows + self.rows
        columns = dict.fromkeys([*chain(*self.new_rows), *self.columns])
        self.memory["marks.csv"] = text = as_csv(columns, rows, self.separator)
        write_text(self.file, text)
        self.remember()

    def write_letter(self, file: Path, text: str) -> None:
        """Write a student's feedback, and make the lecturer's edits to it again."""
        name = f"feedback/{file.name}"
        lines = text.splitlines()
        if file.exists() and name in self.memory:
            written, edited = self.memory[name], read_text(file)
            lines = _merged(written.splitlines(), edited.splitlines(), lines)
        elif file.exists():
            self._keep(file)
        write_text(file, "\n".join(lines) + "\n")
        self.memory[name] = text

    def _keep(self, file: Path) -> None:
        (earlier := self.folder / "earlier").mkdir(exist_ok=True)
        copies = (earlier / f"{file.stem}-{n}{file.suffix}" for n in count(1))
        shutil.copy(file, next(each for each in copies if not each.exists()))

    def remember(self) -> None:
        """Store what has been written."""
        write_text(self.folder / ".written.json", json.dumps(self.memory))


def _was_typed(column: str, cell: str, ours: list[str], is_verdict: bool) -> bool:
    if not cell or cell.lstrip("'") in (each.lstrip("'") for each in ours):
        return False
    if as_number(cell) is not None and as_number(cell) in map(as_number, ours):
        return False
    if column in _TEXTS:  # Excel shortens long numbers, and writes ? for other scripts
        lossy = (re.sub(r"[^\0-~]", r"[\g<0>?A-z]", re.escape(each)) for each in ours)
        return as_number(cell) is None and not re.fullmatch("|".join(lossy), cell)
    return not (is_verdict and cell.casefold() in ("true", "false"))


def _merged(written: list[str], edited: list[str], new: list[str]) -> list[str]:
    """Return the new lines, with the deletions and additions that were made by hand."""
    blocks = SequenceMatcher(None, written, new, autojunk=False).get_matching_blocks()
    moved = {a + i: b + i for a, b, size in blocks for i in range(size)}
    slots = [[line] for line in new] + [[]]
    changes = SequenceMatcher(None, written, edited, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(changes):
        if kind != "equal":
            for at in moved.keys() & range(start, end):
                slots[moved[at]].pop()
            after = min((moved[at] for at in moved if at >= end), default=len(new))
            slots[after][:0] = edited[first:last]
    return [line for slot in slots for line in slot]


def as_number(cell: str) -> float | None:
    """Return the number in a cell, with a decimal point or a decimal comma."""
    found = re.fullmatch(r"[+-]?\d*[.,]?\d+(E\+\d+)?", normalize("NFKC", cell).strip())
    return float(found[0].replace(",", ".")) if found else None


def as_text(text: str) -> str:
    """Return one line, with an apostrophe wherever a formula could start."""
    return _FORMULA.sub(r"\1'", " ".join(text.split()))


def as_csv(columns: Iterable[str], rows: Iterable[Mapping[str, Any]], sep: str) -> str:
    """Return a table as CSV."""
    writer = csv.DictWriter(text := io.StringIO(), list(columns), delimiter=sep)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def read_text(file: Path) -> str:
    """Return a file's text. Excel's plain "CSV" has the system's own encoding."""
    encodings = ["utf_8", "utf_16", locale.getencoding(), "cp1252", "gb18030"]
    best = from_bytes(file.read_bytes(), threshold=1, cp_isolation=encodings).best()
    return str(best).lstrip("\ufeff")


def read_json(file: Path) -> dict[str, Any]:
    """Return what an earlier run stored, if any did."""
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def write_text(file: Path, text: str) -> None:
    """Replace a file at one stroke. Excel needs the byte order mark to read UTF-8."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(".draft")
    draft.write_bytes(text.encode("utf-8-sig", errors="backslashreplace"))
    try:
        draft.replace(file)
    except PermissionError:
        raise OSError(tr("Close {path}, and run this again.", path=file)) from None
