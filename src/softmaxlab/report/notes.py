"""Text that stays as typed, and notes split into a finding and its advice.

A notebook shows both. A report keeps the finding, and sends the advice to the terminal.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

from softmaxlab._support.wording import listing
from softmaxlab.book.markup import publish

QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)""")
_IMBALANCE = "The classes are imbalanced."
_WARNED = re.compile(r"Model ('.*?') warned: (.*)")
_ADVICE = re.compile(
    r"\w=|[a-z]_[a-z]|^(?:If|To|Pass|See|Try|Use|Check|Lower|Raise|Merge|Drop|Write"
    r"|Recalculate|Scale|Add|Take|Give)\b"
)


def say_as_typed(*paragraphs: str, kind: str = "finding") -> None:
    """Show text in which no character is Markdown, HTML or maths."""
    if kept := [text for text in paragraphs if text]:
        opening = f'<p class="{kind} mathjax_ignore tex2jax_ignore">'
        html = "".join(f"{opening}{escape(text)}</p>" for text in kept)
        publish({"text/html": html, "text/plain": "\n".join(kept)})


def finding_of(note: str) -> str:
    """Return a note without the sentences at its end that say what to do.

    >>> finding_of("Left out column 'No. If': it counts the rows. See keep=.")
    "Left out column 'No. If': it counts the rows."
    """
    masked = QUOTED.sub(lambda found: "·" * len(found[0]), note)
    for sentence in re.finditer(r"(?<=[.?]) (.+?)(?=[.?] |$)", masked):
        if _ADVICE.search(sentence[1]):
            return note[: sentence.start()]
    return note


class Notes:
    """The notes and warnings of a report's runs, each shown only once."""

    def __init__(self) -> None:
        self._shown: set[str] = set()
        self._waiting: list[str] = []

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Keep the warnings of a block for the next :meth:`show`."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield
        self._waiting += [str(each.message) for each in caught]

    def show(self, notes: Iterable[str] = ()) -> None:
        """Show those of these notes, and of the warnings kept, that are new."""
        warned = defaultdict(list)
        for note in [*notes, *self._waiting]:
            # Every experiment would note the same imbalance, each of its own model.
            subject = _IMBALANCE if note.startswith(_IMBALANCE) else note
            if subject in self._shown:
                continue
            self._shown.add(subject)
            if found := _WARNED.fullmatch(note):  # often the same for many models
                warned[finding_of(found[2])].append(found[1])
                continue
            say_as_typed(finding := finding_of(note), kind="note")
            if finding != note:
                advise(note, note.removeprefix(finding).strip())
        for text, models in warned.items():
            names = listing(models, 4)
            say_as_typed(f"Training gave a warning for {names}. {text}", kind="note")
        self._waiting = []


def advise(in_terminal: str, in_notebook: str = "") -> None:
    """Show what the author should do. It never reaches the report."""
    text = escape(in_notebook or in_terminal)
    style = 'style="margin-left:2em;font-size:85%"'
    html = f'<p class="advice mathjax_ignore tex2jax_ignore" {style}>{text}</p>'
    publish({"text/html": html, "text/plain": in_terminal})
