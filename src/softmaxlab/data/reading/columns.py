"""Give a column of text its type: numbers, categories or labels."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from softmaxlab._support.wording import fold
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.data.reading.numbers import SIGNS, evident_mark, is_number, to_float
from softmaxlab.i18n import marktr, tr

MISSING = {"", "?", "na", "n/a", "nan", "null", "<na>", "#n/a", "#null!", "#div/0!"}
MISSING |= {"#value!", "#ref!", "#name?", "#num!", "#spill!", "#calc!"}
DASHES = {"", "-", "--", "–", "—"}
# Among words these are words: a colour can be None.
MISSING_AMONG_NUMBERS = MISSING | DASHES | {"none", "."}
CODES = marktr("Column {name} has codes or words, so its values are categories.")
_CODE = re.compile(r"0\d+")
_OPEN_ENDED = re.compile(r"[<>≤≥]=? ?\d+|\d* ?(\+|plus|(or )?more)|\d+ ?[-–] ?\d+")
_MEASURE = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d\s.,][^\d\s]{0,5})")  # as 5.2 kg
# "Yes", "yes" and "YES" are one word; "Aa", "AaBb" and "hId" are symbols.
_WORD = re.compile(r"(?i)no|(?!((.)\2)+$).{3,}")


@dataclass
class Reading:
    """The settings that apply to every column, and the notes that they add to."""

    decimal: str | None
    mark: str | None  # that, or what the file's columns show
    missing: list[str] | None
    merge_spellings: bool | str
    separator: str = ""  # a semicolon goes with decimal commas
    notes: Notes = field(default_factory=Notes)
    known: dict[str, list[str]] = field(default_factory=dict)  # from an earlier file
    units: dict[str, str] = field(default_factory=dict)  # what was taken off numbers

    def markers(self, usual: set[str] = MISSING_AMONG_NUMBERS) -> set[str]:
        """Return the case-folded spellings of a missing value."""
        return usual if self.missing is None else {"", *map(fold, self.missing)}


class Column:
    """A series of text, indexed by line. Each rule looks at its distinct values."""

    def __init__(self, cells: Any, reading: Reading) -> None:
        self.cells, self.name, self.reading = cells, str(cells.name), reading
        self.counts: dict[str, int] = cells.value_counts().to_dict()
        self.note = partial(reading.notes.add, name=self.name)
        self.question = partial(question, name=self.name)

    def values(self, usual: set[str] = MISSING_AMONG_NUMBERS) -> dict[str, int]:
        """Count the values that are not missing, the commonest first."""
        markers = self.reading.markers(usual)
        return {cell: n for cell, n in self.counts.items() if fold(cell) not in markers}

    def keeping(self, values: Any) -> Any:
        """Return the cells with these values alone, and note the other spellings."""
        markers = [cell for cell in self.counts if cell not in values]
        if cells := [*filter(None, markers)]:
            finding = tr("Took {cells} in column {name} as missing ({lines}).")
            lines = self.cells.index[self.cells.isin(cells)]
            self.note(finding, "missing=[]", cells=cells, lines=lines)
        return self.cells.mask(self.cells.isin(markers)) if markers else self.cells

    def holds_numbers(self) -> bool:
        """Whether the values are measurements, perhaps with a few stray words."""
        values = self.values()
        words = {cell: n for cell, n in values.items() if not is_number(cell)}
        numbers, n_words = values.keys() - words, sum(words.values())
        total, whole = sum(values.values()), all(map(str.isdecimal, numbers))
        if not words or _measures(values):
            return not (whole and any(map(_CODE.fullmatch, numbers)))
        if 2 * n_words > total and len(numbers) < 10 * len(words):
            return False
        if len(values) <= min(30, total / 2):  # as 1, 2, "3+", or 9, 10, "J", "Q"
            repeated = whole and len(words) > 1 and min(words.values()) > 1
            return not repeated and not all(map(_OPEN_ENDED.fullmatch, words))
        lettered = sum(word[0].isalpha() for word in words)  # as "V57", "PC 175"
        return lettered < 10 and not (whole and len(words) >= max(4, total / 10))

    def feature(self) -> Any:
        """Return numbers or categories, whichever the cells are."""
        if self.holds_numbers():
            return self.numbers()
        if any(map(is_number, self.counts)):
            self.note(tr(CODES), "numeric=[{name!r}]")
        return self.categories()

    def declared(self) -> Any:
        """Return text just as the file gives it."""
        return self.keeping(self.values({""}))

    def categories(self, are_labels: bool = False) -> Any:
        """Return text, with variant spellings merged. Known values stay the same."""
        values, known = self.values(MISSING), self.reading.known.get(self.name, [])
        is_open = self.reading.missing is None and not known
        for cell in self._common_markers(values) if is_open else []:
            if _is_alike(cell, values):
                known = [*known, cell]
                finding = tr("Kept {cell} in column {name} as a value.")
                self.note(finding, "missing=[{cell!r}]", cell=cell)
            elif are_labels:
                finding = tr("{n:,} labels are {cell}: a class, or missing labels?")
                advice = tr("Pass missing=[] for a class, or else missing=[{cell!r}].")
                raise question(finding, advice, cell=cell, n=self.counts[cell])
        cells = self.keeping({*values, *known})
        merged = self._merged(values) if self.reading.merge_spellings else {}
        return cells.mask(cells.isin(merged), cells.map(merged)) if merged else cells

    def _common_markers(self, values: dict[str, int]) -> list[str]:
        """Return the markers, such as NA, that are as common as one of the words."""
        least = max(2, min(values.values(), default=0) / 2)
        common = [cell for cell, n in self.counts.items() if n >= least]
        has_words = not all(map(is_number, values))
        return [c for c in common if has_words and fold(c) in ("na", "n/a", "null")]

    def labels(self) -> Any:
        """Return whole numbers or text, or refuse what cannot be classes."""
        values = self.values(MISSING)
        rows, has_codes = sum(values.values()), any(map(_CODE.fullmatch, values))
        n_words = sum(n for cell, n in values.items() if not is_number(cell))
        if has_codes or n_words > min(max(1, rows // 50), rows / 4):
            labels, most = self.categories(are_labels=True), max(20, rows / 2)
        elif ((labels := self.numbers(MISSING)) % 1 + labels.abs() // 2**53).any():
            labels, most = self.cells.where(labels.notna()), min(10, rows / 3)
        else:
            labels, most = labels.astype("Int64"), min(max(20, rows / 2), 100)
        if len(values) > most and (n := labels.nunique()) > most:
            finding = tr("Label {name} has {n:,} values: a measurement, or a name?")
            advice = tr("Pass another target=, bin it, or pass categorical=[{name!r}].")
            raise self.question(finding, advice, n=n)
        return labels

    def numbers(self, usual: set[str] = MISSING_AMONG_NUMBERS) -> Any:
        """Return floats, or name the cells that are not."""
        cells, measures = self.keeping(values := self.values(usual)), _measures(values)
        bare = {cell: cell for cell in values} | {m[0]: m[1] for m in measures}
        mark = self._decimal_mark([*bare.values()])
        floats = {cell: to_float(number, mark) for cell, number in bare.items()}
        if words := [cell for cell, x in floats.items() if not np.isfinite(x)]:
            finding = tr("On {lines}, column {name} holds {words} among numbers.")
            advice = tr("Mend it, or pass missing={all} or categorical=[{name!r}].")
            lines = cells.index[cells.isin(words)]
            markers = [c for c in self.counts if c and c not in values] + words[:3]
            raise self.question(finding, advice, lines=lines, words=words, all=markers)
        units = {*SIGNS} & {*fold("".join(bare.values()))} | {m[2] for m in measures}
        fractions = (c for c, x in floats.items() if 0 < abs(x) < 1)
        if "%" in units and any("%" not in fold(cell) for cell in fractions):
            units.add(tr("fractions of 1"))
        if len(units) > 1:
            finding = tr("Column {name} mixes {units}.")
            raise self.question(finding, tr("Use one unit."), units=sorted(units))
        if units:
            self.note(tr("Took the unit {unit} off column {name}."), unit=units)
            self.reading.units[self.name] = units.pop()
        return cells.map(floats).astype(float)

    def _merged(self, values: dict[str, int]) -> dict[str, str]:
        """Map each variant spelling to the usual one, which a known one always is."""
        groups, known = defaultdict(list), self.reading.known.get(self.name, [])
        for each in dict.fromkeys([*known, *values]):
            groups[_spelling(each, bool(known))].append(each)
        merged: dict[str, str] = {}
        for usual, *others in (group for group in groups.values() if len(group) > 1):
            if usual in known:
                same = not any(each in known for each in others)
            else:
                rare = values[others[0]] <= max(1, values[usual] / 10)
                plain = all(map(_is_plain_word, [usual, *others]))
                same = rare or plain or self.reading.merge_spellings == "always"
            merged |= dict.fromkeys(others if same else [], usual)
        if merged:
            finding, to = tr("In column {name}, read {odd} as {to}."), merged.values()
            self.note(finding, "merge_spellings=False", odd=merged, to=to)
        return merged

    def _decimal_mark(self, cells: list[str]) -> str:
        """Return the mark, or ask whether 1,234, or 1.651 beside 656, is thousands."""
        mark = self.reading.decimal or evident_mark(cells) or self.reading.mark
        cell = next((c for c in cells if re.search("[.,]", c) and is_number(c)), "")
        is_doubtful = self.reading.separator == ";" or any(c.isdecimal() for c in cells)
        if not mark and cell and ("," in cell or is_doubtful):
            finding = tr("In column {name}, {cell} is ambiguous: {a:.10g} or {b:.10g}?")
            advice = tr("Pass decimal='.' for the first, or decimal=',' for the other.")
            a, b = to_float(cell, "."), to_float(cell, ",")
            raise self.question(finding, advice, cell=cell, a=a, b=b)
        return mark or "."


def _measures(values: dict[str, int]) -> list[re.Match[str]]:
    """Split the cells into number and unit, if many different ones are like 5.2 kg."""
    found = [m for m in map(_MEASURE.fullmatch, values) if m and not is_number(m[0])]
    is_varied = 2 * len(found) > max(len(values), min(40, sum(values.values())), 4)
    return found if is_varied and len({m[2] for m in found}) <= 3 else []


def _spelling(text: str, is_second_file: bool) -> str:
    """Fold "Very Low" and very_low alike. A spreadsheet turns 02134 into 2134."""
    if is_second_file and (found := re.fullmatch(r"0*(\d+)(\.0)?", text)):
        return found[1]
    text = re.sub(r"(?<=[^\W\d])[_-](?=[^\W\d])", " ", fold(text))
    text = re.sub(r"(?<=[^\W\d]{2})[*†‡]+$", "", text)  # a footnote's mark; not in A*
    return text if is_second_file else text.rstrip(".")


def _is_plain_word(text: str) -> bool:
    cased = text.lower(), text.upper(), text.title(), text.capitalize()
    return text in cased and bool(_WORD.fullmatch(text))


def _is_alike(marker: str, others: dict[str, int]) -> bool:
    """Whether a marker looks like the other values, as NA does beside EU."""
    cases = {(word.isupper(), word.islower()) for word in [marker, *others]}
    longest = max(map(len, others))
    is_symbol = marker == "Na" and longest <= 2
    return is_symbol or (marker.isalpha() and len(cases) == 1 < longest)
