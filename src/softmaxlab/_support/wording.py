"""The phrases that notes and error messages share."""

import inspect
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import normalize

_LONGEST_QUOTE = 60


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], limit: int = 10, joint: str = "and") -> str:
    """Return "a, b and c"; of more than ``limit`` items, say how many are left out."""
    words = [str(item) for item in items]
    if len(words) > limit:
        words[limit:], joint = [f"{len(words) - limit:,} more"], "and"
    *others, last = words or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last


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
    return f"{'line' if len(numbers) == 1 else 'lines'} {listing(numbers, 20)}"


def suggestion(wanted: str, choices: Iterable[str]) -> str:
    """Return " Did you mean …?" if one of the choices is close, and "" otherwise."""
    folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(wanted.casefold(), folded, n=1, cutoff=0.5)
    return f" Did you mean {quote(folded[nearest[0]])}?" if nearest else ""


def fold(text: object) -> str:
    """Return a form in which case, spacing and Unicode's variants do not count."""
    return " ".join(normalize("NFKC", str(text)).split()).casefold()


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, however deep in the library the cause was found."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("softmaxlab."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
