"""Check a function that has one right result for each input, and name its mistakes."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.i18n import tr
from softmaxlab.lab.attempt import Attempt, Candidate, agree
from softmaxlab.lab.calling import Arguments
from softmaxlab.lab.errors import remedy, source_line
from softmaxlab.lab.report import CheckFailedError, Mistake, comparison
from softmaxlab.lab.substitution import Function

# A mistake, and the keyword arguments with which the right answer makes it.
Fault: TypeAlias = tuple[Mistake, Mapping[str, Any]]

_MOST_COMBINATIONS = 2000  # of a given number of faults, so that a check stays quick

STUB = Mistake(
    "stub",
    "The result is a constant, or just an argument handed back. If that is a "
    "placeholder, replace it with your code. If not, return what you computed.",
)
BROADCAST = Mistake(
    "broadcast to N × N",
    "A vector of shape (N,) met a column of shape (N, 1), so NumPy paired every "
    "example with every other. Give both the same shape, with `.ravel()` or "
    "`[:, None]`. Then take the mean once: dividing by N again would only hide this.",
)
WRONG_SHAPE = Mistake(
    "wrong shape", "The result has shape {found}, and should have {expected}."
)
NOT_FINITE = Mistake(
    "NaN or infinity", "Look for a 0/0, or the logarithm of 0 or less."
)
WRONG_FACTOR = Mistake(
    "wrong factor", "Every entry is {factor:.4g} times the right one."
)
WRONG_VALUES = Mistake(
    "wrong values",
    "This is none of the common mistakes. Work the example on paper, and print each "
    "step of your function until the two differ.",
)


class EdgeCase(NamedTuple):
    """An input with one special feature, and the mistake that the feature exposes."""

    mistake: Mistake
    arguments: Arguments
    unless: Mistake | None = None  # an earlier case's mistake, which fails here too


class Inputs(NamedTuple):
    """A task's ordinary arguments, the smallest first, and its edge cases."""

    ordinary: Sequence[Arguments]
    edge_cases: Sequence[EdgeCase] = ()


@dataclass(frozen=True)
class Formula:
    """A task, with the inputs that test it and the mistakes that it invites.

    Attributes
    ----------
    answer : callable
        The right answer. Each of its keyword arguments replaces one of its steps.
    inputs : callable
        Returns the inputs of a variant: 0 for the student's checks, 1 for marking.
    faults : sequence of (Mistake, dict)
        Wrong steps. A function that agrees on every ordinary input with the answer
        under some of these has made their mistakes.
    edge_tolerance : float
        The relative error allowed in edge cases, where huge scores cost some digits.
    per_example : bool
        Whether it averages over the rows of X, and so must never pair them.
    canonical : callable
        Puts a result in the one form that is compared, where several are right.
    """

    answer: Function
    inputs: Callable[[int], Inputs]
    faults: Sequence[Fault] = ()
    edge_tolerance: float = 1e-5
    per_example: bool = False
    canonical: Callable[[Array], Array] = np.asarray

    @property
    def parameters(self) -> list[str]:
        """The names of the task's arguments."""
        return list(self.inputs(0).ordinary[0])

    def check(self, candidate: Candidate) -> None:
        """Raise the function's mistakes, if it has any."""
        ordinary, edge_cases = self.inputs(candidate.variant)
        calls = self._attempts(candidate, ordinary)
        if self.per_example and (at := candidate.observe(ordinary[-1], True).paired_at):
            N = len(ordinary[-1]["X"])
            evidence = {tr("at"): source_line(at), **comparison((N,), (N, N))}
            raise CheckFailedError([BROADCAST], evidence)
        failures = [call.overwrote() for call in calls if call.changed]
        steps: Mapping[str, Any] | None = {}
        for call in calls:
            expected = self.expected(call.arguments)
            if not agree(call.found, expected):
                mistakes, steps = self._diagnose(calls)
                mistakes = mistakes or [symptom(call, expected)]
                failures.insert(0, call.failed(mistakes, expected))
                break
        if steps is not None:
            failures += self._edge_failures(candidate, edge_cases, steps)
        if failures:
            further = dict.fromkeys(each.mistakes[0] for each in failures[1:])
            further.pop(failures[0].mistakes[0], None)
            raise replace(failures[0], further=list(further))

    def expected(self, arguments: Arguments) -> Array:
        """Return the right result."""
        result = self.answer(*copy.deepcopy(list(arguments.values())))
        return self.canonical(np.asarray(result, dtype=float))

    def _imitate(self, arguments: Arguments, steps: Mapping[str, Any]) -> Array | None:
        """Return the result with these steps replaced, or None if they raise."""
        if not steps:
            return self.expected(arguments)
        try:
            with np.errstate(all="ignore"):
                result = self.answer(*arguments.values(), **steps)
            return self.canonical(np.asarray(result, dtype=float))
        except (ValueError, IndexError, ZeroDivisionError):
            return None

    def _attempts(
        self, candidate: Candidate, inputs: Sequence[Arguments]
    ) -> list[Attempt]:
        calls: list[Attempt] = []
        try:
            for arguments in inputs:
                calls.append(self._attempt(candidate, arguments))
        except CheckFailedError:
            if not any(call.error for call in calls):  # or that error comes first
                raise
        return calls

    def _attempt(self, candidate: Candidate, arguments: Arguments) -> Attempt:
        expected = self.expected(arguments)
        call = candidate.attempt(arguments, expected)
        if call.found is None:
            return call
        if expected.ndim == 0 and call.found.size == 1:  # still one number
            return replace(call, found=call.found.reshape(()))
        return replace(call, found=self.canonical(call.found))

    def _diagnose(
        self, calls: Sequence[Attempt]
    ) -> tuple[list[Mistake], Mapping[str, Any] | None]:
        """Return the fewest mistakes that explain the calls, and their wrong steps."""
        if all(call.found is None for call in calls):
            return [], None  # any fault that always raises would match
        if _is_stub(calls):
            return [STUB], None
        for mistakes, steps in self._combined_faults():
            imitations = (self._imitate(call.arguments, steps) for call in calls)
            if all(map(agree, (call.found for call in calls), imitations)):
                return mistakes, steps
        return [], None

    def _combined_faults(self) -> Iterator[tuple[list[Mistake], dict[str, Any]]]:
        """Yield each fault, then each pair and triple that replace different steps."""
        for size in (1, 2, 3):
            if comb(len(self.faults), size) > _MOST_COMBINATIONS:
                return
            for faults in combinations(self.faults, size):
                steps = [step for _, each in faults for step in each.items()]
                if len(dict(steps)) == len(steps):
                    yield list(dict.fromkeys(each for each, _ in faults)), dict(steps)

    def _edge_failures(
        self, candidate: Candidate, cases: Sequence[EdgeCase], steps: Mapping[str, Any]
    ) -> Iterator[CheckFailedError]:
        """Yield the failures that the mistakes found so far do not explain."""
        named: set[Mistake] = set()
        for mistake, arguments, unless in cases:
            expected = self._imitate(arguments, steps)
            if expected is None or not np.isfinite(expected).all():
                continue
            if named & {mistake, unless}:
                continue
            call = self._attempt(candidate, arguments)
            if not agree(call.found, expected, self.edge_tolerance):
                named.add(mistake)
                yield call.failed([mistake], expected)
            elif call.changed:
                yield call.overwrote()


def _is_stub(calls: Sequence[Attempt]) -> bool:
    results = [call.found for call in calls if call.found is not None]
    if len(results) < len(calls) or not all(result.size for result in results):
        return False
    values = np.concatenate([result.ravel() for result in results])
    constant = not values.any() or (values.size > 1 and (values == values[0]).all())
    flat = all(each.size > 1 and (each == each.flat[0]).all() for each in results)
    handed_back = any(
        all(np.array_equal(call.found, call.arguments.get(name)) for call in calls)  # type: ignore[arg-type]
        for name in calls[0].arguments
    )
    return bool(constant or flat or handed_back)


def symptom(call: Attempt, expected: Array) -> Mistake:
    """Say what can be seen in a wrong result whose cause is unknown."""
    if call.error:
        return remedy(call.error)
    found = np.asarray(call.found)
    if found.shape != expected.shape:
        return WRONG_SHAPE.of(found=found.shape, expected=expected.shape)
    if not np.isfinite(found).all():
        return NOT_FINITE
    if found.size > 1 and found.any() and expected.any():
        factor = np.vdot(found, expected) / np.vdot(expected, expected)
        if agree(found, factor * expected):
            return WRONG_FACTOR.of(factor=factor)
    return WRONG_VALUES
