"""What a check tells the student: a mistake's name, its remedy, and an example."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from unicodedata import east_asian_width

import numpy as np

from softmaxlab.i18n import tr

WIDTH = 72  # columns; a page sets its own
# What no line break may split: code, a short bracket, a formula, a word, or one Chinese
# character, each with the punctuation beside it.
_UNBROKEN = re.compile(
    r"[（“]?(?:(?:`[^`]*`|\([^()]{,24}\)| [=−×+] |\b(?:ln|Σⱼ) |[^\s\u3000-\uffef])+|\S)"
    r"[，。：；、？）”]*\s*"
)


@dataclass(frozen=True)
class Mistake:
    """A kind of mistake, and what to look for in the code.

    Both texts are gettext templates, which are translated when a report shows them.
    """

    name: str
    advice: str
    values: Mapping[str, object] = field(default_factory=dict, compare=False)

    def of(self, **values: object) -> Self:
        """Return this mistake with the values that its advice quotes."""
        return replace(self, values=values)

    def paragraph(self) -> str:
        """Return the advice, ready to print."""
        return wrap(tr(self.advice, **self.values))


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of :func:`check`. It is true if the function passed.

    Attributes
    ----------
    task : str
        The task that was checked.
    slip : str or None
        The name of the mistake, such as ``"wrong axis"``, in English in every language;
        None after a pass. Semicolons separate the names of several at once.
    details : str
        The error, if one was raised; the remedy; an input with the expected and the
        found result; and any further mistakes. After a pass, any remarks.
    """

    task: str
    slip: str | None = None
    details: str = ""

    def __bool__(self) -> bool:
        return self.slip is None

    def __repr__(self) -> str:
        names = map(tr, self.slip.split("; ")) if self.slip else [tr("passed")]
        verdict = tr("; ").join(names)
        return f"{self.task}: {verdict}\n{self.details}".rstrip()


@dataclass(eq=False)
class CheckFailedError(Exception):
    """Ends a check.

    Attributes
    ----------
    mistakes : sequence of Mistake
        Those that explain the evidence.
    evidence : dict
        Values to show, by their labels.
    error : str
        The exception that the function raised, which leads the report.
    further : sequence of Mistake
        Those that only other inputs showed.
    """

    mistakes: Sequence[Mistake]
    evidence: Mapping[str, object] = field(default_factory=dict)
    error: str = ""
    further: Sequence[Mistake] = ()

    def report(self, task: str) -> Report:
        """Return what the student reads."""
        lines = [self.error] if self.error else []
        lines += [mistake.paragraph() for mistake in self.mistakes]
        lines += [labelled(label, value) for label, value in self.evidence.items()]
        for mistake in self.further:
            lines.append(tr("Another mistake: {name}", name=tr(mistake.name)))
            lines.append(mistake.paragraph())
        names = "; ".join(mistake.name for mistake in self.mistakes)
        return Report(task, names, "\n".join(lines))


def comparison(expected: object, found: object) -> dict[str, object]:
    """Return the two values that every example ends with, under their labels."""
    return {tr("expected"): expected, tr("found"): found}


def wrap(text: str) -> str:
    """Break a paragraph into lines, in either language, but never inside its code."""
    lines = [""]
    for piece in _UNBROKEN.findall(text):
        if lines[-1] and _columns(lines[-1] + piece.rstrip()) > WIDTH:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.rstrip, lines))


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text)


def labelled(label: str, value: object) -> str:
    """Return an indented line, or several, that show a value after its label."""
    prefix = f"  {label}: "
    indent = " " * _columns(prefix)
    if not isinstance(value, np.ndarray):
        return prefix + str(value).replace("\n", "\n" + indent)
    entries = np.array2string(
        value,
        max_line_width=WIDTH,
        threshold=40,
        edgeitems=2,
        prefix=indent,
        formatter={"float_kind": lambda number: f"{number + 0.0:.6g}"},  # no −0
        separator=", ",
    )
    return prefix + entries
