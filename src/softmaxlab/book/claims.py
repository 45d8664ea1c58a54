"""Check a sentence of the book against the numbers that it speaks of."""

import os
from collections.abc import Callable

import numpy as np

from softmaxlab.book.display import say

STRICT = "SOFTMAXLAB_STRICT"  # the build and the tests set this variable


class Verdict(int):
    """True or false in an ``if``, and invisible as the last line of a cell."""

    def _ipython_display_(self) -> None:
        pass


def claim(holds: object | Callable[[], object], words: str) -> Verdict:
    """Check what the text or a caption says, and return whether it is so.

    Call it after the table or figure. In the build and the tests a false claim fails;
    a reader who changed a value gets one line, and the notebook runs on.

    Parameters
    ----------
    holds : bool, array of bool, or a function that returns either
        An array must be true throughout, and not empty. A function may look up a
        dataset or a column that the reader has left out; the claim is then not tested.
    words : str
        What is claimed, as a clause in Markdown.

    Examples
    --------
    >>> bool(claim(np.array([0.9, 0.8]) > 0.5, "both models beat a coin"))
    True
    """
    return report(outcome_of(holds, words), words)


def outcome_of(holds: object | Callable[[], object], words: str) -> bool | None:
    """Return whether a claim is true, or None if what it speaks of is missing."""
    try:
        verdicts = np.asarray(holds() if callable(holds) else holds)
    except LookupError:
        return None
    if not verdicts.size:
        return None
    if verdicts.dtype != bool:
        raise TypeError(f"A claim must be true or false, not {verdicts!r}: {words}")
    return bool(verdicts.all())


def report(outcome: bool | None, words: str) -> Verdict:
    """Fail the build, or tell the reader, unless the claim is true."""
    if outcome:
        return Verdict(True)
    if os.environ.get(STRICT):
        fault = "cannot test" if outcome is None else "its numbers deny"
        raise AssertionError(f"The book claims, but {fault}: {words}")
    state = "was not tested" if outcome is None else "no longer holds"
    clause = " ".join(words.split()).removesuffix(".")
    say(f"*With your settings this {state}:* {clause}.")
    return Verdict(False)
