"""The phrases that notes and error messages share."""

import inspect
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self
from unicodedata import normalize

from softmaxlab.i18n import language, tr, trn

_LONGEST_QUOTE = 60


class Note(str):
    """What was found, and then what to do about it. A report prints only the first.

    >>> note = Note("Left out column 'id'.", "Pass keep=['id'] to keep it.")
    >>> note.finding, Note.of("A plain string.").advice
    ("Left out column 'id'.", '')
    """

    finding: str
    advice: str

    def __new__(cls, finding: str, advice: str = "") -> Self:
        note = super().__new__(cls, sentences(finding, advice))
        note.finding, note.advice = str(finding), advice
        return note

    @classmethod
    def of(cls, source: object) -> "Note":
        """Return the note that an error, a warning or a plain string holds."""
        if isinstance(source, BaseException) and len(source.args) == 1:
            source = source.args[0]
        return source if isinstance(source, Note) else cls(str(source))


def sentences(*parts: str) -> str:
    """Join the sentences that are not empty. Chinese puts no space between them."""
    return ("" if language() == "zh" else " ").join(filter(None, parts))


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Return "1 row" or "1,200 rows", for an error that is never translated."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing_in_english(items: Iterable[str]) -> str:
    """Return "a, b and c" for a page's paragraph, which is translated as a whole."""
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def listing(items: Iterable[object], limit: int = 10, joint: str = "and") -> str:
    """Return "a, b and c"; of more than ``limit`` items, say how many are left out."""
    words = [str(item) for item in items]
    if len(words) > limit:
        words[limit:], joint = [tr("{n:,} more", n=len(words) - limit)], "and"
    *others, last = words or [""]
    if not others:
        return last
    template = tr("{first} or {last}") if joint == "or" else tr("{first} and {last}")
    comma = "、" if language() == "zh" else ", "
    return template.format(first=comma.join(others), last=last)


def quote(value: object) -> str:
    """Quote a name or a cell, shortened so that it cannot flood a message."""
    text = str(value)
    short = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    return repr(short)


def quotes(texts: Iterable[object], limit: int = 10) -> str:
    """List names or cells, each in quotes."""
    return listing(map(quote, texts), limit)


def on_lines(lines: Iterable[int]) -> str:
    """Return "line 3" or "lines 3, 8"."""
    numbers = list(lines)
    listed = listing(numbers, 20)
    return trn("line {lines}", "lines {lines}", len(numbers), lines=listed)


def suggestion(wanted: str, choices: Iterable[str]) -> str:
    """Return " Did you mean …?" if one of the choices is close, and "" otherwise."""
    folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(wanted.casefold(), folded, n=1, cutoff=0.5)
    return (
        tr(" Did you mean {name}?", name=quote(folded[nearest[0]])) if nearest else ""
    )


def fold(text: object) -> str:
    """Return a form in which case, spacing and Unicode's variants do not count."""
    return " ".join(normalize("NFKC", str(text)).split()).casefold()


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, however deep in the library the cause was found."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("softmaxlab."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
