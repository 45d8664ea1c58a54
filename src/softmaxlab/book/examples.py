"""The verdict on an exercise, from examples. It needs NumPy alone, as the page does."""

import copy
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from softmaxlab.i18n import marktr
from softmaxlab.lab.report import Report, comparison, labelled

TOLERANCE = 1e-4  # an example's result is written with four decimals


def check_examples(
    function: Callable[..., Any],
    examples: Sequence[tuple[tuple[Any, ...], Any]],
    key: Callable[[Any], Any] = lambda result: result,
) -> Report:
    """Call a function on each example's arguments, and compare it with the result.

    A list among the arguments is passed as an array. Where several results are right,
    ``key`` reduces them to one, as ``np.sort`` does if the order is free.

    >>> check_examples(abs, [((-2,), 2), ((3,), 3)])
    abs: passed
    """
    name = function.__name__
    for arguments, expected in examples:
        given = [_as_array(each) for each in arguments]
        found = function(*copy.deepcopy(given))
        if found is None:
            return Report(name, marktr("it returns nothing yet"))
        if not _agree(found, expected, key):
            names = inspect.signature(function).parameters
            shown = dict(zip(names, given, strict=False))
            shown |= comparison(_as_array(expected), found)
            with np.printoptions(precision=4, suppress=True, legacy="1.25"):
                lines = "\n".join(labelled(*each) for each in shown.items())
            return Report(name, marktr("wrong on this example"), lines)
    return Report(name)


def _as_array(value: Any) -> Any:
    return np.array(value) if isinstance(value, list) else value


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
