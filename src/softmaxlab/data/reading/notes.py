"""A note tells what was done to a file. A question stops the reading.

Both fill in translated templates. A finding shows text in quotes, shortened, and a
collection as a list. Advice is code to paste, so it takes the values as they are.
"""

from typing import Any

from softmaxlab._support.wording import Note, on_lines, quote, quotes
from softmaxlab.i18n import tr


class Notes(list[str]):
    """The notes on one file."""

    def add(self, finding: str, override: str = "", **values: Any) -> None:
        """Add a finding, and the argument of ``read_table`` that overrides it."""
        advice = override and tr("If that is wrong, pass {code}.", code=override)
        self.append(Note.of(question(finding, advice, **values)))


def question(finding: str, advice: str, **values: Any) -> ValueError:
    """Return the error that names a cause, and what settles it."""
    shown = dict(values)
    for key, value in values.items():
        if isinstance(value, str):
            shown[key] = quote(value)
        elif hasattr(value, "__iter__"):
            shown[key] = on_lines(value) if key == "lines" else quotes(value, 30)
    return ValueError(Note(finding.format(**shown), advice.format(**values)))
