"""The parts of a report on a reader's table, whose names must stay text."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import pandas as pd
from matplotlib.figure import Figure

from softmaxlab._support.wording import count, listing
from softmaxlab.book.experiments.shapes import with_spread
from softmaxlab.book.markup import publish
from softmaxlab.book.table import show_table
from softmaxlab.evaluation import Comparison
from softmaxlab.evaluation.metrics import MEASURES
from softmaxlab.plots import lines_figure

_MOST_NOTES = 6  # under one experiment
_WARNED = re.compile(r"Model ('.*?') warned: (.*?)( \(now [^)]*\))?\.?")
_NO_MATHS = "mathjax_ignore tex2jax_ignore"


def say_as_typed(*paragraphs: str, kind: str = "finding") -> None:
    """Show text in which no character is Markdown, HTML or maths."""
    if kept := [text for text in paragraphs if text]:
        html = (f'<p class="{kind} {_NO_MATHS}">{escape(text)}</p>' for text in kept)
        publish({"text/html": "".join(html), "text/plain": "\n".join(kept)})


class Notes:
    """The warnings of a report's runs, shown on its page, and each only once."""

    def __init__(self) -> None:
        self._shown: set[str] = set()
        self._waiting: list[str] = []

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Keep the warnings of a block for the next :meth:`show`."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield
        self._waiting += [str(each.message) for each in caught]

    def show(self, advice: Iterable[str] = ()) -> None:
        """Show the advice in full, and the first few warnings that are new."""
        advice = list(advice)
        new = dict.fromkeys([*advice, *self._waiting])
        unseen = [text for text in new if text not in self._shown]
        lines = [f"Note: {text}" for text in _gathered(unseen)]
        self._shown.update(new)
        self._waiting = []
        most = len(advice) + _MOST_NOTES
        if len(lines) > most:
            lines[most:] = [f"And {count(len(lines) - most, 'more note')}."]
        say_as_typed(*lines, kind="note")


def _gathered(notes: list[str]) -> list[str]:
    """Give a warning once, with all the models that raised it."""
    others, models = [], defaultdict(list)
    for note in notes:
        if found := _WARNED.fullmatch(note):
            models[found[2]].append(found[1])
        else:
            others.append(note)
    return others + [f"For {listing(names)}: {text}." for text, names in models.items()]


def show_grades(result: Comparison) -> None:
    """Show each model's measures with their spread, and its size."""
    columns = {m.words: with_spread(result.table, name) for name, m in MEASURES.items()}
    table = pd.DataFrame(columns).assign(weights=result.table["weights"])
    dash = " A dash marks a model that failed." if table.isna().any(axis=None) else ""
    show_table(
        table,
        formats=",.0f",
        caption="Means over the held-out folds, with their standard deviations. "
        f"The last column counts the biases and the weights that are not 0.{dash}",
    )


def sweep_figure(
    grades: pd.DataFrame, setting: str, scoring: str, colours: str = "models"
) -> Figure:
    """Draw curves of a measure against a setting, on a logarithmic axis."""
    measure = MEASURES[scoring]
    return lines_figure(
        grades,
        setting,
        measure.words,
        log="x",
        percent=measure.higher_is_better,
        colours=colours,
    )
