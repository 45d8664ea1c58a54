"""Call a student's function, and record what it did as plain data.

This runs in the student's Python, which in marking is the sandbox. So it knows no
answer, and judges nothing.
"""

import copy
import inspect
import linecache
import re
import traceback
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from types import FrameType
from typing import Any, TypeAlias

import numpy as np

from softmaxlab.lab.limits import (
    BEYOND_NUMPY,
    OutOfTime,
    Tail,
    call_within,
    detached,
    in_library,
    package_of,
)
from softmaxlab.lab.substitution import Function, called_like, signature_of, substitute

Arguments: TypeAlias = Mapping[str, Any]
Place: TypeAlias = tuple[str, int, str]  # a line of code, its number and its function
# Right functions by their tasks' names, each with the names of its arguments.
StandIns: TypeAlias = Mapping[str, tuple[Sequence[str], Function]]

SOLUTION = "_solution"  # how the names of the book's printed solutions end
_LONGEST_TEXT, _MOST_SHAPES = 400, 8
_ARITHMETIC = (np.add, np.subtract, np.multiply, np.divide)


@dataclass
class Outcome:
    """What one call did. A field that does not apply to it is empty."""

    found: Any = None  # the result, as an array of floats
    returned: str = ""  # the type of a result that is no such array
    signature: str = ""  # of a function that does not take the arguments
    error: str = ""
    out_of_time: bool = False
    place: Place | None = None  # the student's last line before the error or the limit
    shapes: str = ""  # of the arrays there
    printed: str = ""
    changed: dict[str, Any] = field(default_factory=dict)  # overwritten arguments
    paired_at: Place | None = None  # where it paired every example with every other
    borrowed: list[str] = field(default_factory=list)  # what it called beyond NumPy
    replaced: dict[str, bool] = field(default_factory=dict)  # was each stand-in called?


def call(
    function: Function,
    arguments: Arguments,
    seconds: float,
    stand_ins: StandIns,
    watched: bool = False,
) -> Outcome:
    """Call a function on copies of the arguments, with stand-ins for those it calls."""
    if not _takes(function, list(arguments)):
        return Outcome(signature=str(signature_of(function)))
    outcome, output, copies = Outcome(), Tail(), copy.deepcopy(dict(arguments))
    is_solution = getattr(function, "__name__", "").endswith(SOLUTION)
    given = _watching(copies, outcome) if watched else copies.values()
    borrowed: dict[str, None] = {}  # an ordered set
    standing_in = False

    def observe(frame: FrameType) -> None:
        name = frame.f_code.co_name
        if name.endswith(SOLUTION) and not is_solution and not in_library(frame):
            borrowed[name] = None
        elif package_of(frame) in BEYOND_NUMPY and not standing_in:
            borrowed[f"{frame.f_globals['__name__']}.{name}"] = None

    def stand_in(name: str, *values: Any) -> Any:
        nonlocal standing_in
        outcome.replaced[name] = standing_in = True
        try:
            return stand_ins[name][1](*values)
        finally:
            standing_in = False

    for name, (names, _) in {} if is_solution else stand_ins.items():
        if callable(old := getattr(function, "__globals__", {}).get(name)):
            outcome.replaced[name] = False
        new = called_like(old, names, partial(stand_in, name))
        function = substitute(function, name, old, new)
    try:
        with (
            detached(output),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            result = call_within(seconds, partial(function, *given), observe)
            outcome.found = as_numbers(result)
        outcome.returned = type(result).__name__ if outcome.found is None else ""
    except (Exception, SystemExit, OutOfTime) as error:
        outcome.out_of_time = isinstance(error, OutOfTime)
        outcome.error = f"{type(error).__name__}: {error}"[:_LONGEST_TEXT]
        frames = traceback.walk_tb(error.__traceback__)
        if own := [each for each in frames if not in_library(each[0])]:
            outcome.place = _place(*own[-1])
            outcome.shapes = _shapes(own[-1][0], outcome.place[0])
    outcome.printed, outcome.borrowed = output.last_lines(), list(borrowed)
    outcome.changed = {
        name: copies[name]
        for name, old in arguments.items()
        if isinstance(old, np.ndarray)
        and (old.shape, old.tobytes()) != (copies[name].shape, copies[name].tobytes())
    }
    return outcome


def as_numbers(result: object) -> Any:
    """Return a result as an array of floats, or None if it is anything else."""
    try:
        array = np.array(result)
    except (TypeError, ValueError):  # rows of different lengths
        return None
    real = array.dtype.kind in "biuf" or (
        array.dtype == object and all(isinstance(each, Real) for each in array.flat)
    )
    return array.astype(float) if real else None


def _takes(function: Function, names: list[str]) -> bool:
    """Other names for the arguments will do, but swapped ones will not."""
    signature = signature_of(function)
    try:
        taken = list(signature.bind(*names).arguments) if signature else names
    except TypeError:
        return False
    return taken == names or set(taken) != set(names)


def _watching(arguments: Arguments, outcome: Outcome) -> list[Any]:
    """Return arrays that notice a vector of shape (N,) meeting a column of (N, 1).

    NumPy makes an N × N array of the two, whose mean can be exactly the right result.
    N must differ from the arguments' other sizes.
    """
    square = (len(arguments["X"]),) * 2

    class Watched(np.ndarray[Any, Any]):
        def __array_wrap__(self, result: Any, context: Any = None, *rest: Any) -> Any:
            if context and context[0] in _ARITHMETIC and result.shape == square:
                caller = getattr(inspect.currentframe(), "f_back", None)
                if caller and square not in map(np.shape, context[1][:2]):
                    place = _place(caller, caller.f_lineno)
                    outcome.paired_at = outcome.paired_at or place
            return super().__array_wrap__(result, context, *rest)

    values = arguments.values()
    return [v.view(Watched) if isinstance(v, np.ndarray) else v for v in values]


def _place(frame: FrameType, number: int) -> Place:
    code = linecache.getline(frame.f_code.co_filename, number or 0).strip()
    return code[:_LONGEST_TEXT], number, frame.f_code.co_name


def _shapes(frame: FrameType, line: str) -> str:
    """The shapes of the frame's arrays, starting with those that the line names."""
    arrays = {k: v for k, v in frame.f_locals.items() if isinstance(v, np.ndarray)}
    names = sorted(arrays, key=lambda name: name not in re.findall(r"\w+", line))
    return ", ".join(f"{name} {arrays[name].shape}" for name in names[:_MOST_SHAPES])
