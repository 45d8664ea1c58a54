"""The verdict on an exercise, from examples. It needs NumPy alone, as the page does."""

import copy
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from softmaxlab.i18n import tr, trn

TOLERANCE = 1e-4  # an example's result is written with four decimals


@dataclass(frozen=True, repr=False)
class Outcome:
    """True if the function passed. Printed, it shows the first example that failed."""

    passed: bool
    text: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text


def check_examples(
    function: Callable[..., Any],
    examples: Sequence[tuple[tuple[Any, ...], Any]],
    key: Callable[[Any], Any] = lambda result: result,
) -> Outcome:
    """Call a function on each example's arguments, and compare it with the result.

    A list among the arguments is passed as an array. Where several results are right,
    ``key`` reduces them to one, as ``np.sort`` does if the order is free.

    >>> check_examples(abs, [((-2,), 2), ((3,), 3)])
    abs: passed on all 2 examples
    """
    name = function.__name__
    for arguments, expected in examples:
        given = [np.array(a) if isinstance(a, list) else a for a in arguments]
        found = function(*copy.deepcopy(given))
        if found is None:
            return Outcome(False, tr("{name}: it returns nothing yet", name=name))
        if not _agree(found, expected, key):
            shown = dict(
                zip(inspect.signature(function).parameters, given, strict=False)
            )
            shown |= {tr("a right result"): expected, tr("your result"): found}
            lines = [f"  {label}: {_text(value)}" for label, value in shown.items()]
            heading = tr("{name}: wrong on this example", name=name)
            return Outcome(False, "\n".join([heading, *lines]))
    text = trn(
        "{name}: passed on {n} example",
        "{name}: passed on all {n} examples",
        len(examples),
        name=name,
    )
    return Outcome(True, text)


def _agree(found: Any, expected: Any, key: Callable[[Any], Any]) -> bool:
    try:
        if isinstance(expected, tuple):
            return all(_agree(*pair, key) for pair in zip(found, expected, strict=True))
        found, expected = np.asarray(found, float), np.asarray(expected, float)
    except (TypeError, ValueError):  # not numbers, or not as many
        return False
    return found.shape == expected.shape and np.allclose(
        key(found), key(expected), atol=TOLERANCE
    )


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_text, value))})"
    if not isinstance(value, list | np.ndarray | np.generic | float):
        return repr(value)
    with np.printoptions(precision=4, suppress=True, threshold=40):
        try:
            text = np.array2string(np.asarray(value), separator=", ")
        except ValueError:  # rows of different lengths
            return repr(value)
    return text if "\n" not in text else f"\n{text}".replace("\n", "\n    ")
