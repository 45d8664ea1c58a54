"""Try a function on one input, wherever it runs, and turn what it did into mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy import isclose  # under its own name, which a student's code does not patch

from softmaxlab._support.arrays import Array
from softmaxlab.i18n import tr
from softmaxlab.lab.calling import Arguments, Outcome, StandIns
from softmaxlab.lab.errors import describe, source_line
from softmaxlab.lab.report import CheckFailedError, Mistake, comparison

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
_BY_RESULT = {"NoneType": NO_RESULT, "tuple": SEVERAL_RESULTS}


@dataclass
class Attempt(Outcome):
    """One call: its arguments, and what it did."""

    arguments: Arguments = field(default_factory=dict)

    def failed(self, mistakes: Sequence[Mistake], expected: object) -> CheckFailedError:
        """Return the mistakes, with this call as their example."""
        found = self.returned.removesuffix("Type") or tr("an exception")
        found = found if self.found is None else self.found
        evidence = {**self.arguments, **comparison(expected, found)}
        return CheckFailedError(mistakes, evidence | self.output(), describe(self))

    def output(self) -> dict[str, object]:
        """Return the end of what it printed, under its label."""
        return {tr("it printed"): self.printed} if self.printed else {}

    def overwrote(self) -> CheckFailedError:
        """Return the mistake of changing an argument, with this call as its example."""
        evidence = dict(self.arguments)
        for name, value in self.changed.items():
            evidence[tr("expected {name}", name=name)] = self.arguments[name]
            evidence[tr("found {name}", name=name)] = value
        return CheckFailedError([IN_PLACE], evidence)


@dataclass
class Candidate:
    """The function under test, and how it is tested.

    Attributes
    ----------
    call : callable
        ``calling.call`` for the student's function, in this Python or in the sandbox.
    seconds : float
        The time limit of each call.
    variant : int
        Which inputs it gets: 0 in the student's checks, and 1 in marking.
    stand_ins : dict
        The right functions that replace those which it calls.
    history : list of Attempt
        Its calls so far.
    """

    call: Callable[[Arguments, float, StandIns, bool], Outcome]
    seconds: float
    variant: int = 0
    stand_ins: StandIns = field(default_factory=dict)
    history: list[Attempt] = field(default_factory=list)

    def observe(self, arguments: Arguments, watched: bool = False) -> Attempt:
        """Call it, and return what it did."""
        outcome = self.call(arguments, self.seconds, self.stand_ins, watched)
        shown = {name: value for name, value in arguments.items() if name != "rng"}
        call = Attempt(**vars(outcome), arguments=shown)
        call.changed = {  # adding a number and subtracting it again changes nothing
            name: after
            for name, after in call.changed.items()
            if after.dtype.kind not in "biuf" or not agree(after, shown[name], 1e-12)
        }
        self.history.append(call)
        return call

    def attempt(self, arguments: Arguments, expected: object) -> Attempt:
        """Call it, and raise if no other input could help."""
        call = self.observe(arguments)
        if call.signature:
            signatures = comparison(f"({', '.join(arguments)})", call.signature)
            raise CheckFailedError([WRONG_ARGUMENTS], signatures)
        if call.place and call.error.startswith("NotImplementedError"):
            raise CheckFailedError([NOT_WRITTEN.of(name=call.place[2])])
        if call.out_of_time:
            place = {tr("stopped at"): source_line(call.place)} if call.place else {}
            evidence = {**call.arguments, **place, **call.output()}
            raise CheckFailedError([ENDLESS.of(seconds=self.seconds)], evidence)
        if call.returned:
            raise call.failed([_BY_RESULT.get(call.returned, NO_NUMBERS)], expected)
        return call


def agree(found: Array | None, expected: Array | None, within: float = 1e-5) -> bool:
    """Whether two results are equal but for rounding. None stands for an error."""
    if found is None or expected is None:
        return found is None and expected is None
    return found.shape == expected.shape and bool(
        np.all(isclose(found, expected, within, within / 100, equal_nan=True))
    )
