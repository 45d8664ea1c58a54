"""Run one notebook or script in the sandbox, and judge its tasks from outside."""

import inspect
import re
import time
from dataclasses import dataclass, field
from math import comb
from typing import Any

import numpy as np

from softmaxlab.i18n import tr
from softmaxlab.lab.attempt import Candidate
from softmaxlab.lab.calling import Arguments, Outcome, StandIns
from softmaxlab.lab.checking import BORROWED, judge, libraries_of
from softmaxlab.lab.marking import sandbox
from softmaxlab.lab.marking.sandbox import EndedError
from softmaxlab.lab.report import CheckFailedError, Mistake, Report, wrap
from softmaxlab.lab.tasks import ASSIGNMENT_TASKS, Checker
from softmaxlab.loss import one_hot
from softmaxlab.runtime.cells import punctuation_hint
from softmaxlab.softmax import add_bias_column

MISSING = Mistake(
    "not found",
    "The file defines no function `{name}`. Keep the skeleton's name, and write your "
    "code outside the solution cells, which are not marked.",
)
SYNTAX_ERROR = Mistake(
    "syntax error", "Python cannot read the code that defines it, so none of it ran."
)
NEEDS_LIBRARY = Mistake(
    "not marked automatically",
    "It needs `{library}`, which the marker does not have. Your lecturer marks it.",
)

_HELPERS = (one_hot, add_bias_column)  # of the book's functions, these answer no task
_CALLS_PER_SUBMISSION = 60  # it may take this many times the limit of one call
_SPARE_SECONDS = 5  # past a limit, for the sandbox to stop the code itself
_MOST_NOTES = 5
# A stand-in works outside the sandbox, on arguments from inside.
_LONGEST_AXIS, _HIGHEST_DEGREE, _MOST_PRODUCTS = 1000, 20, 20_000


@dataclass
class Marked:
    """The verdicts on one file, and remarks on its other code for the student."""

    reports: dict[str, Report] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def is_assignment(self) -> bool:
        """Whether the file has any of the assignment's further tasks."""
        further = (self.reports[t] for t in ASSIGNMENT_TASKS if t in self.reports)
        return any(r.slip not in (MISSING.name, sandbox.TOO_SLOW.name) for r in further)

    def needing_a_library(self) -> list[str]:
        """Return the tasks that are left to the lecturer."""
        return [
            t for t, each in self.reports.items() if each.slip == NEEDS_LIBRARY.name
        ]


class Marker:
    """Marks one file. If its code ends a sandbox, the next one leaves that code out.

    ``job`` has the file's ``cells`` by their names, and the ``files`` beside it.
    """

    def __init__(
        self, job: dict[str, Any], checkers: dict[str, Checker], seconds: float
    ) -> None:
        self.job, self.checkers, self.seconds = job, checkers, seconds
        self.reports: dict[str, Report] = {}
        self.notes: dict[str, None] = {}  # an ordered set
        self.syntax_errors: dict[str, str] = {}
        # The steps that a later sandbox need not repeat: a place, and any task there.
        self.done: set[tuple[str, str]] = set()
        self.seconds_left = _CALLS_PER_SUBMISSION * seconds + 4 * _SPARE_SECONDS

    def mark(self, megabytes: float) -> Marked:
        """Return a verdict on every task."""
        cause: Mistake | None = sandbox.TOO_SLOW
        while cause and self.seconds_left > 0:
            with sandbox.started(megabytes) as self.box:
                cause = self._run()
            self.seconds_left -= max(self.box.cpu_seconds, _SPARE_SECONDS)
        reports = {
            n: self.reports[n] if n in self.reports else self._absent(n, cause)
            for n in self.checkers
        }
        shown = "".join(report.details for report in reports.values())
        notes = [text for text in self.syntax_errors.values() if text not in shown]
        notes += map(wrap, self.notes)
        return Marked(reports, notes[:_MOST_NOTES])

    def _run(self) -> Mistake | None:
        """Follow one sandbox to its end. Return why, if that came too early."""
        helpers = {
            f"{f.__module__}.{f.__name__}": inspect.getsource(f) for f in _HELPERS
        }
        reply: Any = self.job | {"tasks": [*self.checkers], "helpers": helpers}
        skipped, place, n_slow = set(self.done), "", 0
        try:
            self._allow(self.seconds)
            while True:
                message, reply = self.box.exchange(reply), None
                match message:
                    case "statement", str(cell), int(line), past_the_checks:
                        if past_the_checks and len(self.reports) == len(self.checkers):
                            return None
                        place = tr("{cell}, line {n}", cell=cell.strip("<>"), n=line)
                        # Each slow statement leaves the next less, so many end soon.
                        share = self.seconds / (1 + n_slow)
                        reply = (place, "") not in skipped and share
                        self._allow(self.seconds)
                    case "check", str(task), has_its_name if task in self.checkers:
                        if (place, task) not in skipped:
                            self.done.add((place, task))
                            if ended := self._judge(task, has_its_name):
                                return ended
                    case "unchecked", str(task) if task in self.checkers:
                        if task not in self.reports and (ended := self._judge(task)):
                            return ended
                    case "unreadable", str(cell), str(error), str(line), int(offset):
                        hint = punctuation_hint(SyntaxError("", ("", 1, offset, line)))
                        self.syntax_errors[cell] = f"{error[-999:]}{wrap(hint)}".strip()
                    case "failed", str(error):
                        self._note(place, error[:200])
                    case ("slow",):
                        self._note(place, tr(sandbox.TOO_SLOW.name))
                        n_slow += 1
                    case ("end",):
                        return None
                    case other:
                        full = other == ("full",)
                        raise EndedError(sandbox.TOO_LARGE if full else sandbox.CRASHED)
        except EndedError as error:
            cause: Mistake = error.args[0]
            if (place, "") in skipped:  # leaving it out did not help
                self.seconds_left = 0
            self.done.add((place, ""))
            self._note(place, tr(cause.name))
            return cause

    def _judge(self, task: str, has_its_name: bool = True) -> Mistake | None:
        """Record a task's verdict. Return the mistake, if it ended the sandbox."""
        ended = None
        candidate = Candidate(self._call, self.seconds, variant=1)
        try:
            self.box.exchange(True)
            report = judge(task, self.checkers, candidate)
            libraries = libraries_of(candidate)
        except Exception as error:  # a submission can send anything
            ended = error.args[0] if isinstance(error, EndedError) else sandbox.CRASHED
            report, libraries = CheckFailedError([ended]).report(task), []
        if report:
            report = Report(task)
        elif libraries and report.slip != BORROWED.name:
            mistake = NEEDS_LIBRARY.of(library=libraries[0].partition(".")[0])
            report = CheckFailedError([mistake]).report(task)
        # Trying out another function under a task's check takes no pass away.
        if has_its_name or report or task not in self.reports:
            self.reports[task] = report
        self._allow(self.seconds)
        return ended

    def _call(
        self, arguments: Arguments, seconds: float, stand_ins: StandIns, watched: bool
    ) -> Outcome:
        self._allow(seconds)
        names = {task: parameters for task, (parameters, _) in stand_ins.items()}
        message = self.box.exchange((dict(arguments), seconds, names, watched))
        while message[0] == "stand in":
            start = time.thread_time()
            answer = _answer(stand_ins[message[1]][1], message[2])
            self.box.deadline -= time.thread_time() - start
            message = self.box.exchange(answer)
        return Outcome(**message[1])

    def _allow(self, seconds: float) -> None:
        left = self.seconds_left - self.box.cpu_seconds
        self.box.allow(min(seconds + _SPARE_SECONDS, left))

    def _note(self, place: str, problem: str) -> None:
        text = tr(
            "The code at {place} stopped: {problem}", place=place, problem=problem
        )
        self.notes[text] = None

    def _absent(self, task: str, cause: Mistake | None) -> Report:
        for cell, error in self.syntax_errors.items():
            if re.search(rf"\bdef\s+{task}\b", self.job["cells"].get(cell, "")):
                return CheckFailedError([SYNTAX_ERROR], error=error).report(task)
        mistake = sandbox.TOO_SLOW if cause else MISSING.of(name=task)
        return CheckFailedError([mistake]).report(task)


def _answer(stand_in: Any, arguments: tuple[Any, ...]) -> object:
    """Return a stand-in's result, or the text of its error."""
    try:
        values = [
            np.asarray(a) if isinstance(a, list | tuple) else a for a in arguments
        ]
        shapes = [np.shape(each) or (0,) for each in values]
        integers = (v for v in values if np.ndim(v) == 0 and hasattr(v, "__index__"))
        degree = int(max([0, *integers]))
        if degree > _HIGHEST_DEGREE or any(
            len(shape) > 2
            or max(shape) > _LONGEST_AXIS
            or comb(shape[-1] + degree, degree) > _MOST_PRODUCTS
            for shape in shapes
        ):
            raise ValueError("The arguments are too large.")
        return np.asarray(stand_in(*values), dtype=float)
    except Exception as error:
        return str(error)
