"""Give a column its type: numbers, categories or labels."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from softmaxlab._support.wording import fold, listing, on_lines, quote, quotes
from softmaxlab.data.reading.numbers import UNITS, evident_mark, is_number, to_floats

Column: TypeAlias = "pd.Series[Any]"  # named, and indexed by line

MISSING = {"", "?", "na", "n/a", "nan", "null", "<na>"}
MISSING |= {"#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}
MISSING |= {"#spill!", "#calc!"}
# Among words these are words: a colour can be None.
MISSING_AMONG_NUMBERS = MISSING | {"none", "-", "--", "–", "—", "."}
_OPEN_ENDED = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|plus|(or )?more)|\d+ ?[-–] ?\d+")
# "Yes", "yes" and "YES" are one word; "Aa", "AaBb" and "hId" are symbols.
_WORD = re.compile(r"(?i)no|(?!((.)\2)+$).{3,}")


@dataclass(frozen=True)
class ColumnTypes:
    """The settings that apply to every column, and the notes that they add to."""

    decimal: str | None
    mark: str | None  # that, or what the file's columns suggest
    missing: Collection[str] | None
    merge_spellings: bool | str
    notes: list[str]
    known: dict[str, list[str]] = field(default_factory=dict)  # from an earlier file
    units: dict[str, str] = field(default_factory=dict)  # the signs taken off numbers

    def markers(self, usual: Any = MISSING_AMONG_NUMBERS) -> Any:
        """Return the case-folded spellings of a missing value."""
        return usual if self.missing is None else {"", *map(fold, self.missing)}

    def feature(self, cells: Column) -> Column:
        """Return numbers if most cells are numbers, and categories otherwise."""
        counts = cells.value_counts()
        counts = counts.drop(self._found(counts.index, MISSING_AMONG_NUMBERS))
        words = _words(counts)
        if 2 * words.sum() <= counts.sum() and not mixes_by_design(counts):
            return self.numbers(cells)
        if len(words) < len(counts):
            self.notes.append(
                f"Column {quote(cells.name)} mixes numbers with "
                f"{quotes(words.index, 3)}, so all its values are categories. Pass "
                "missing= if those words mark missing values."
            )
        return self.categories(cells)

    def declared(self, cells: Column) -> Column:
        """Return text just as the file gives it."""
        markers = self._found(cells.unique(), {""})
        self.note_missing(cells, markers)
        return cells.mask(cells.isin(markers)).astype("str")

    def categories(self, cells: Column) -> Column:
        """Return text, with variant spellings merged. Known values stay the same."""
        counts, known = cells.value_counts(), self.known.get(str(cells.name), [])
        markers = self._found(counts.index, MISSING)
        values = [marker for marker in markers if marker in known]
        if not known and self.missing is None:
            values = [m for m in markers if _is_value(m, counts.drop(markers), counts)]
        if values and not known:
            self.notes.append(
                f"Kept {quotes(values)} in column {quote(cells.name)} as a value, "
                "like the others. Pass missing= if it marks a missing value."
            )
        self.note_missing(cells, markers := [m for m in markers if m not in values])
        counts = counts.drop(markers)
        merged = self._merged(counts, known, cells.name) if self.merge_spellings else {}
        spellings = {cell: cell for cell in counts.index} | merged
        return cells.map(spellings.get).astype("str")

    def labels(self, cells: Column) -> Column:
        """Return whole numbers or text, or refuse what cannot be classes."""
        counts = cells.value_counts()
        counts = counts.drop(self._found(counts.index, MISSING))
        n_rows = counts.sum()
        most = max(20, n_rows / 2)
        is_text = _words(counts).sum() > min(max(1, n_rows // 50), n_rows / 4)
        values = self.categories(cells) if is_text else self.numbers(cells, MISSING)
        if not is_text:
            whole = (values.dropna() % 1 == 0).all() and values.abs().max() < 2**53
            most = min(most, 100) if whole else min(10, n_rows / 3)
        if values.nunique() > most:
            raise ValueError(
                f"The target {quote(cells.name)} has {values.nunique():,} different "
                f"values in {n_rows:,} rows, like a continuous measurement or a name. "
                "Name the label with target=, bin this one, or pass it as categorical=."
            )
        if is_text:
            return values
        if whole and not any(re.fullmatch(r"0\d+", cell) for cell in counts.index):
            return values.astype("Int64")
        return cells.where(values.notna()).astype("str")

    def numbers(self, cells: Column, usual: Any = MISSING_AMONG_NUMBERS) -> Column:
        """Return floats, or name the first cell that is not one."""
        name = quote(cells.name)
        codes, distinct = pd.factorize(cells)
        markers = self._found(distinct, usual)
        floats = to_floats(distinct, self._decimal_mark(cells, distinct))[codes]
        values = pd.Series(floats, cells.index, name=cells.name)[~cells.isin(markers)]
        if len(invalid := cells[values.index[~np.isfinite(values)]]):
            more = f" (see also {on_lines(invalid.index[1:])})" * (len(invalid) > 1)
            raise ValueError(
                f"On line {invalid.index[0]}, column {name} holds "
                f"{quote(invalid.iloc[0])} among numbers{more}. Correct the cell, or "
                "pass it as missing=, or pass the column as categorical=."
            )
        text = fold("".join(distinct.drop(markers)))
        units = [unit for unit in UNITS if unit in text]
        small = values.index[(values.abs() < 1) & (values != 0)]
        if "%" in units and not cells[small].str.contains("[%％]").all():
            units.append("fractions of 1")
        if len(units) > 1:
            raise ValueError(f"Column {name} mixes {listing(units)}. Use one unit.")
        if units:
            self.units[str(cells.name)] = units[0]
            self.notes.append(f"Took the sign {units[0]} off the numbers in {name}.")
        self.note_missing(cells, markers)
        return values.reindex(cells.index)

    def _found(self, distinct: Any, usual: Collection[str]) -> list[str]:
        markers = self.markers(usual)
        longest = 2 * max(map(len, markers))
        short = (c for c in distinct.tolist() if len(c) <= longest)
        return [cell for cell in short if fold(cell) in markers]

    def note_missing(self, cells: Column, markers: list[str]) -> None:
        """Note how the missing values were spelt, and their lines."""
        if markers := [marker for marker in markers if marker]:
            lines = cells.index[cells.isin(markers)]
            self.notes.append(
                f"Took {quotes(markers)} in column {quote(cells.name)} as missing "
                f"({on_lines(lines)}). Pass missing= to name other markers."
            )

    def _merged(self, counts: Column, known: Collection[str], name: object) -> Any:
        """Map each variant spelling to the usual one, which a known one always is."""
        groups = defaultdict(list)
        for each in dict.fromkeys([*known, *counts.index]):
            groups[_code(each) if known else fold(each).rstrip(".")].append(each)
        merged: dict[str, str] = {}
        apart = []
        for usual, *others in (group for group in groups.values() if len(group) > 1):
            if usual in known:
                same = not any(each in known for each in others)
            else:
                rare = counts[others].max() <= max(1, counts[usual] / 10)
                plain = all(map(_is_plain_word, [usual, *others]))
                same = rare or plain or self.merge_spellings == "always"
            if same:
                merged |= dict.fromkeys(others, usual)
            elif not known:
                apart += [usual, *others]
        if merged:
            changes = listing(f"{quote(a)} as {quote(b)}" for a, b in merged.items())
            self.notes.append(
                f"Merged spellings in column {quote(name)}: {changes}. Pass "
                "merge_spellings=False to keep them apart."
            )
        if apart:
            self.notes.append(
                f"Kept {quotes(apart)} apart in column {quote(name)}: none is rare. "
                'Pass merge_spellings="always" to merge them.'
            )
        return merged

    def _decimal_mark(self, cells: Column, distinct: Any) -> str:
        if mark := self.decimal or evident_mark(distinct) or self.mark:
            return mark
        if doubtful := [cell for cell in distinct if "," in cell and is_number(cell)]:
            raise ValueError(
                f"On line {cells.eq(doubtful[0]).idxmax()}, column {quote(cells.name)} "
                f"holds {quote(doubtful[0])}, which is ambiguous. Pass "
                "decimal='.' if the comma marks thousands, and decimal=',' if not."
            )
        return "."


def mixes_by_design(counts: Column) -> bool:
    """Whether the words among a column's numbers are too regular to be typos."""
    words = _words(counts)
    whole = all(cell.isdecimal() for cell in counts.index.difference(words.index))
    if 0 < len(words) < len(counts) <= min(30, counts.sum() / 2):  # as 1, 2, 3, "4+"
        repeated = words.sum() >= max(3, len(words) + 1, counts.sum() / 50)
        return (whole and repeated) or all(map(_OPEN_ENDED.fullmatch, words.index))
    lettered = sum(word[0].isalpha() for word in words.index)  # as "V57", "PC 175"
    return lettered >= 10 or (whole and len(words) >= max(4, counts.sum() / 10))


def _words(counts: Column) -> Column:
    return counts[[not is_number(cell) for cell in counts.index.tolist()]]


def _code(text: str) -> str:
    """A spreadsheet turns the code 02134 into 2134, and pandas into 2134.0."""
    found = re.fullmatch(r"0*(\d+)(\.0)?", text)
    return found[1] if found else fold(text)


def _is_plain_word(text: str) -> bool:
    cased = text.lower(), text.upper(), text.title(), text.capitalize()
    return text in cased and bool(_WORD.fullmatch(text))


def _is_value(marker: str, others: Column, counts: Column) -> bool:
    """Whether a marker such as NA is as common as the other values, and like them."""
    if fold(marker) not in ("na", "null") or others.empty:
        return False
    cases = {(word.isupper(), word.islower()) for word in [marker, *others.index]}
    alike = len(cases) == 1 or (marker == "Na" and others.index.str.len().max() <= 2)
    return alike and bool(counts[marker] >= max(2, others.median() / 2))
