"""Explain an exception: its message, the student's line, the shapes, and a remedy."""

import linecache
import re
import traceback
from types import FrameType
from typing import NamedTuple

import numpy as np

from softmaxlab.lab.limits import InputRefusedError, in_library
from softmaxlab.lab.report import Mistake, labelled

_LONGEST_MESSAGE, _MOST_SHAPES = 400, 8

# Each pattern is searched for in the error's type and message. The first match counts.
_REMEDIES = {
    r"^ValueError: (matmul|shapes .* not aligned)": Mistake(
        "raised an exception",
        "In `A @ B`, A needs as many columns as B has rows. Compare the shapes above, "
        "and then swap the factors or transpose one of them.",
    ),
    r"broadcast together with shapes \((\d+),\d+\) \(\1,\)"
    r"|broadcast together with shapes \((\d+),\) \(\2,\d+\)": Mistake(
        "raised an exception",
        "A matrix met a vector that has one number for each example. If the vector is "
        "`labels`, it holds class numbers: make the one-hot N × K matrix of it first. "
        "Any other must be a column: use `keepdims=True` or `[:, None]`.",
    ),
    r"broadcast|must match exactly": Mistake(
        "raised an exception",
        "Two arrays have shapes that do not fit. Write down the shape that each should "
        "have, and find the first one above that differs.",
    ),
    r"index (\d+) is out of bounds for axis \d+ with size \1\b": Mistake(
        "raised an exception",
        "An axis is one too short, or an index one too large. Counting starts at 0, so "
        "the number of classes is `labels.max() + 1`. Where you are given W, take it "
        "from `W.shape[1]`.",
    ),
    r"^IndexError": Mistake(
        "raised an exception",
        "An index must be a whole number below the length of its axis. Compare the "
        "indices on this line with the shapes above.",
    ),
    r"^(NameError|UnboundLocalError)": Mistake(
        "raised an exception",
        "That name has no value here. Check its spelling, and run the cell that "
        "defines or imports it.",
    ),
    r"^(ModuleNotFoundError|ImportError)": Mistake(
        "raised an exception", "That import failed. The tasks need only NumPy."
    ),
    r"^RecursionError": Mistake(
        "raised an exception", "The function calls itself without end."
    ),
    r"^\w*MemoryError": Mistake(
        "raised an exception", "An array is too large for memory. Check its shape."
    ),
    r"^SystemExit": Mistake(
        "raised an exception", "Remove `exit()`, and end the function with `return`."
    ),
    f"^{InputRefusedError.__name__}": Mistake(
        "raised an exception",
        "Nobody types during a check. Remove `input()`, and use the arguments.",
    ),
}
_ANY_ERROR = Mistake(
    "raised an exception",
    "Call the function on the input below, and print each value on that line.",
)


class Failure(NamedTuple):
    """An exception as the report shows it, and what probably caused it."""

    text: str
    mistake: Mistake


def explain(error: BaseException) -> Failure:
    """Describe an exception from the last line of the student's that it passed."""
    message = f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE]
    remedies = (each for key, each in _REMEDIES.items() if re.search(key, message))
    lines = [re.sub(r", with gufunc signature \S+", "", message)]
    if place := last_own_line(error):
        lines.append(labelled("at", source_line(*place)))
        if shapes := _shapes(*place):
            lines.append(labelled("shapes", shapes))
    return Failure("\n".join(lines), next(remedies, _ANY_ERROR))


def last_own_line(error: BaseException) -> tuple[FrameType, int] | None:
    """Return the innermost frame outside the libraries, and its line's number."""
    own = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if not in_library(frame)
    ]
    return own[-1] if own else None


def source_line(frame: FrameType, number: int) -> str:
    """Return a line of code with its place."""
    code = linecache.getline(frame.f_code.co_filename, number or 0).strip()
    return f"{code[:_LONGEST_MESSAGE]}  (line {number}, {frame.f_code.co_name})".strip()


def _shapes(frame: FrameType, number: int) -> str:
    """The shapes of the frame's arrays, starting with those that the line names."""
    named = re.findall(r"\w+", source_line(frame, number))
    arrays = {
        name: value
        for name, value in frame.f_locals.items()
        if isinstance(value, np.ndarray)
    }
    names = sorted(arrays, key=lambda name: name not in named)[:_MOST_SHAPES]
    return ", ".join(f"{name} {arrays[name].shape}" for name in names)
