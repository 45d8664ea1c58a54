"""Text that stays as typed, and notes as a finding with its advice.

A notebook shows both. A report keeps the finding, and sends the advice to the terminal.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

from softmaxlab._support.wording import Note
from softmaxlab.book.markup import publish

_PARAGRAPH = '<p class="{} mathjax_ignore tex2jax_ignore"{} translate=no>{}</p>'
_ADVICE_STYLE = ' style="margin-left:2em;font-size:85%"'


def say_as_typed(*paragraphs: str, kind: str = "finding") -> None:
    """Show text in which no character is Markdown, HTML or maths."""
    if kept := [text for text in paragraphs if text]:
        html = "".join(_PARAGRAPH.format(kind, "", escape(text)) for text in kept)
        publish({"text/html": html, "text/plain": "\n".join(kept)})


def show_note(note: Note, kind: str = "note") -> None:
    """Show a finding, and under it the advice, whose plain text is the whole note."""
    say_as_typed(note.finding, kind=kind)
    if note.advice:
        html = _PARAGRAPH.format("advice", _ADVICE_STYLE, escape(note.advice))
        publish({"text/html": html, "text/plain": str(note)})


class Notes:
    """The notes and warnings of a report's runs, each shown only once."""

    def __init__(self) -> None:
        self._shown: set[str] = set()
        self._waiting: list[Warning | str] = []

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Keep the warnings of a block for the next :meth:`show`."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield
        self._waiting += [each.message for each in caught]

    def show(self, notes: Iterable[str] = ()) -> None:
        """Show those of these notes, and of the warnings kept, that are new."""
        for note in map(Note.of, [*notes, *self._waiting]):
            if note not in self._shown:
                self._shown.add(note)
                show_note(note)
        self._waiting = []
