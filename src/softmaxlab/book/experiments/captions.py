"""Captions that keep only the conclusions which the numbers bear out."""

from collections.abc import Callable, Mapping

from matplotlib.figure import Figure

from softmaxlab.book.claims import outcome_of, report
from softmaxlab.book.display import show


def show_claimed(
    figure: Figure,
    *,
    caption: str,
    claims: Mapping[str, Callable[[], object]],
    alt: str,
) -> None:
    """Show a figure, and end its caption with each conclusion that holds.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The picture.
    caption : str
        How to read it. This must be true whatever the settings.
    claims : dict
        For each conclusion, a function that tests it, as for ``claim``.
    alt : str
        The picture in plain words.
    """
    outcomes = {words: outcome_of(test, words) for words, test in claims.items()}
    true = [words for words, outcome in outcomes.items() if outcome]
    show(figure, caption=" ".join([caption, *true]), alt=alt)
    for words, outcome in outcomes.items():
        report(outcome, words)
