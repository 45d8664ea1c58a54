"""Call a student's function so that whatever it does can be reported."""

import copy
import inspect
import traceback
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.lab.errors import Failure, explain, last_own_line, source_line
from softmaxlab.lab.limits import Observer, OutOfTime, Tail, call_within, detached
from softmaxlab.lab.report import CheckFailedError, Mistake
from softmaxlab.lab.substitution import Function

Arguments: TypeAlias = Mapping[str, Any]

NOT_WRITTEN = Mistake(
    "not written yet", "Replace `raise NotImplementedError` in `{name}` with your code."
)
ENDLESS = Mistake(
    "endless loop",
    "One call on a small input was stopped after {seconds:g} s. Look for a loop whose "
    "condition never becomes false, such as a `while` whose counter does not change.",
)
NO_RESULT = Mistake(
    "returned None", "Either the function is not written yet, or it lacks its `return`."
)
SEVERAL_RESULTS = Mistake(
    "more than one result",
    "The function returned a tuple. Return only what the task asks for.",
)
NO_NUMBERS = Mistake(
    "not an array of numbers", "Return real numbers, in rows of equal length."
)
WRONG_ARGUMENTS = Mistake(
    "wrong arguments",
    "Take the task's arguments, in its order. Any others need default values.",
)
IN_PLACE = Mistake(
    "argument changed in place",
    "The caller still needs its array. `A -= …`, `A[…] = …` and `shuffle(A)` all "
    "overwrite A: write `A = A - …`, or work on `A.copy()`.",
)


@dataclass(frozen=True)
class Attempt:
    """One call: its arguments, and either its result or the error that it raised."""

    arguments: Arguments
    found: Array | None
    failure: Failure | None = None
    printed: str = ""
    changed: Arguments = field(default_factory=dict)  # the arguments it overwrote

    def failed(self, mistakes: Sequence[Mistake], expected: object) -> CheckFailedError:
        """Return the mistakes, with this call as their example."""
        found = "an exception" if self.found is None else self.found
        evidence = {**self.arguments, "expected": expected, "found": found}
        if self.printed:
            evidence["it printed"] = self.printed
        error = self.failure.text if self.failure else ""
        return CheckFailedError(mistakes, evidence, error)

    def overwrote(self) -> CheckFailedError:
        """Return the mistake of changing an argument, with this call as its example."""
        evidence = dict(self.arguments)
        for name, value in self.changed.items():
            evidence[f"expected {name}"] = self.arguments[name]
            evidence[f"found {name}"] = value
        return CheckFailedError([IN_PLACE], evidence)


@dataclass(frozen=True)
class Candidate:
    """The function under test, and how it is tested.

    Attributes
    ----------
    function : callable
        The student's function.
    seconds : float
        The time limit of each call.
    variant : int
        Which inputs it gets: 0 in the student's checks, and 1 in marking.
    observer : callable, optional
        Is shown each function that the student's calls.
    """

    function: Function
    seconds: float
    variant: int = 0
    observer: Observer | None = None

    def attempt(self, arguments: Arguments, expected: object) -> Attempt:
        """Call it on copies of the arguments. Raise if no other input could help."""
        if not takes(self.function, list(arguments)):
            wanted, taken = f"({', '.join(arguments)})", _signature(self.function)
            signatures = {"expected": wanted, "found": taken}
            raise CheckFailedError([WRONG_ARGUMENTS], signatures)
        copies, output = copy.deepcopy(dict(arguments)), Tail()
        shown = {name: value for name, value in arguments.items() if name != "rng"}
        call = partial(self.function, *copies.values())
        try:
            with (
                detached(output),
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
            ):
                result = call_within(self.seconds, call, self.observer)
        except NotImplementedError as error:
            name = traceback.extract_tb(error.__traceback__)[-1].name
            raise CheckFailedError([NOT_WRITTEN.of(name=name)]) from None
        except OutOfTime as error:
            if place := last_own_line(error):
                shown["stopped at"] = source_line(*place)
            if output.text:
                shown["it printed"] = output.last_lines()
            raise CheckFailedError([ENDLESS.of(seconds=self.seconds)], shown) from None
        except (Exception, SystemExit) as error:
            return Attempt(shown, None, explain(error), output.last_lines())

        found = as_numbers(result)
        if found is None:
            mistake = SEVERAL_RESULTS if isinstance(result, tuple) else NO_NUMBERS
            mistake = NO_RESULT if result is None else mistake
            failed = Attempt(shown, None, None, output.last_lines())
            evidence = {**failed.failed([], expected).evidence}
            evidence["found"] = "None" if result is None else type(result).__name__
            raise CheckFailedError([mistake], evidence)
        changed = {
            name: copies[name]
            for name, before in arguments.items()
            if isinstance(before, np.ndarray)
            and before.dtype.kind in "biuf"
            and not agree(copies[name], before, within=1e-12)
        }
        return Attempt(shown, found, None, output.last_lines(), changed)


def agree(found: Array | None, expected: Array | None, within: float = 1e-5) -> bool:
    """Whether two results are equal but for rounding. None stands for an error."""
    if found is None or expected is None:
        return found is None and expected is None
    return found.shape == expected.shape and np.allclose(
        found, expected, rtol=within, atol=within / 100, equal_nan=True
    )


def takes(function: Function, names: list[str]) -> bool:
    """Whether it takes these arguments. Other names will do, but swapped ones not."""
    signature = _signature(function)
    if signature is None:
        return True
    try:
        taken = list(signature.bind(*names).arguments)
    except TypeError:
        return False
    return taken == names or set(taken) != set(names)


def as_numbers(result: object) -> Array | None:
    """Return a result as an array of floats, or None if it is anything else."""
    try:
        array = np.array(result)
    except (TypeError, ValueError):  # rows of different lengths
        return None
    real = array.dtype.kind in "biuf" or (
        array.dtype == object and all(isinstance(each, Real) for each in array.flat)
    )
    return array.astype(float) if real else None


def _signature(function: Function) -> inspect.Signature | None:
    try:
        return inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # some built-in functions show none
        return None
