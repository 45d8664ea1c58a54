"""What a check tells the student: a mistake's name, its remedy, and an example."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from softmaxlab.i18n import localise

WIDTH = 72


@dataclass(frozen=True)
class Mistake:
    """A kind of mistake, and what to look for in the code.

    Both texts are whole literals, so that they can be translated. ``advice`` is a
    template for ``str.format``, which :meth:`of` gives its values.
    """

    name: str
    advice: str
    values: Mapping[str, object] = field(default_factory=dict, compare=False)

    def of(self, **values: object) -> Self:
        """Return this mistake with the values that its advice quotes."""
        return replace(self, values=values)

    def paragraph(self) -> str:
        """Return the advice, ready to print."""
        return textwrap.fill(localise(self.advice.format(**self.values)), WIDTH)


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of :func:`check`. It is true if the function passed.

    Attributes
    ----------
    task : str
        The task that was checked.
    slip : str or None
        The name of the mistake, such as ``"wrong axis"``; None after a pass. If the
        result shows several at once, semicolons separate their names.
    details : str
        The error, if one was raised; the remedy; an input with the expected and the
        found result; and any further mistakes.
    """

    task: str
    slip: str | None = None
    details: str = ""

    def __bool__(self) -> bool:
        return self.slip is None

    def __repr__(self) -> str:
        names = map(localise, (self.slip or "passed").split("; "))
        return f"{self.task}: {'; '.join(names)}\n{self.details}".rstrip()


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
            lines += [localise(f"Another mistake: {mistake.name}"), mistake.paragraph()]
        names = "; ".join(mistake.name for mistake in self.mistakes)
        return Report(task, names, "\n".join(lines))


def labelled(label: str, value: object) -> str:
    """Return an indented line, or several, that show a value after its label."""
    prefix = f"  {localise(label)}: "
    if not isinstance(value, np.ndarray):
        return prefix + str(value).replace("\n", "\n" + " " * len(prefix))
    entries = np.array2string(
        value,
        max_line_width=WIDTH,
        threshold=40,
        edgeitems=2,
        prefix=prefix,
        formatter={"float_kind": lambda number: f"{number + 0.0:.6g}"},  # no −0
        separator=", ",
    )
    return prefix + entries
