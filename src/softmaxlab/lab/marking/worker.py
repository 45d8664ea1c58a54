"""The process that marks one submission. It reports a line of JSON at a time."""

import json
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from softmaxlab.i18n import localise
from softmaxlab.lab.attempt import Candidate, takes
from softmaxlab.lab.checking import resolve, run
from softmaxlab.lab.limits import OutOfTime, Tail, call_within, detached
from softmaxlab.lab.marking.borrowing import BORROWED, Watcher
from softmaxlab.lab.marking.submission import Submission, UnreadableError, read
from softmaxlab.lab.own_task import Task
from softmaxlab.lab.report import CheckFailedError, Mistake, Report
from softmaxlab.lab.substitution import Function

MISSING = Mistake(
    "not found",
    "The file defines no function `{name}`. Keep the skeleton's name, and write your "
    "code outside the solution cells, which are not marked.",
)
SYNTAX_ERROR = Mistake(
    "syntax error", "Python cannot read the code that defines it, so none of it ran."
)


class Job(NamedTuple):
    """A submission to mark, and the outcomes that an earlier process reached."""

    path: Path
    tasks: list[str | Task]
    seconds: float
    passed: dict[str, bool]


class Marker:
    """Marks one submission's tasks in order, each in a fresh namespace."""

    def __init__(self, job: Job, note: Callable[[str], None]) -> None:
        self.submission: Submission = read(job.path)
        self.checkers = dict(map(resolve, job.tasks))
        self.seconds, self.passed, self.note = job.seconds, dict(job.passed), note

    def attempted(self) -> list[str]:
        """Return the tasks that the file has, even as skeletons or in broken cells."""
        found, broken = self.submission.sources_of, self.submission.syntax_error_in
        return [name for name in self.checkers if found(name) or broken(name)]

    def reports(self) -> Iterator[Report]:
        """Yield the outcome of each task that is still to be marked."""
        for _, error in self.submission.syntax_errors:
            self.note(f"This code was left out, as Python cannot read it: {error}.")
        for name in self.checkers:
            if name not in self.passed:
                report = self._mark(name)
                self.passed[name] = bool(report)
                yield report

    def note_what_was_skipped(self) -> None:
        """Tell the student of statements that would have stopped a run of the file."""
        needed = {s for n in self.checkers for s in self.submission.needed_for(n, ())}
        for statement, words in self.submission.halting():
            if statement not in needed:
                self.note(
                    f"The code with `{words}` at {statement.place} could stop your "
                    "file. No task needs it, so it was not run."
                )

    def _mark(self, name: str) -> Report:
        """One mistake costs once: a right answer stands in for each earlier failure."""
        watcher = Watcher(name)
        loans = {
            task: watcher.lend(self.checkers[task].answer)
            for task, passed in self.passed.items()
            if not passed
        }
        report = self._check(name, loans, watcher)
        needed = self.submission.needed_for(name, loans)
        if not report and any(each.reads & loans.keys() for each in needed):
            # It may rely on a habit of the student's own function, such as an option.
            return self._check(name, {}, Watcher(name)) or report
        return report

    def _check(
        self, name: str, loans: Mapping[str, Function], watcher: Watcher
    ) -> Report:
        sources = self.submission.sources_of(name)
        written = [each for each in sources if each.is_definition]
        if not written and (error := self.submission.syntax_error_in(name)):
            return CheckFailedError([SYNTAX_ERROR], error=error).report(name)
        if len(written) > 1:
            self.note(
                f"`{name}` is defined {len(written)} times. The last definition that "
                "takes the task's arguments was marked."
            )
        function = self._load(name, loans) if sources or self._has_star() else None
        if not callable(function):
            return CheckFailedError([MISSING.of(name=name)]).report(name)
        candidate = Candidate(function, self.seconds, variant=1, observer=watcher)
        report = run(name, self.checkers[name], candidate)
        if watcher.borrowed:
            return CheckFailedError([BORROWED.of(name=watcher.borrowed)]).report(name)
        return report

    def _has_star(self) -> bool:
        return bool(self.submission.sources_of("*"))

    def _load(self, name: str, loans: Mapping[str, Function]) -> object:
        sys.modules["submission"] = module = ModuleType("submission")
        names = vars(module)
        names.update(
            loans, np=np
        )  # a broken cell of imports should not cost every task
        for statement in self.submission.needed_for(name, loans):
            before = {task: names[task] for task in self.checkers if task in names}
            # An import ends by itself, however long it takes on a busy machine.
            seconds = np.inf if statement.is_import else self.seconds
            try:
                with detached(Tail()):
                    call_within(seconds, partial(exec, statement.code, names))
            except OutOfTime:
                self.note(f"The code at {statement.place} ran out of time.")
            except (Exception, SystemExit) as error:
                reason = f"{type(error).__name__}: {error}"[:200]
                self.note(f"The code at {statement.place} failed with {reason!r}.")
            for task, old in before.items():
                if self._fitness(task, old) > self._fitness(task, names.get(task)):
                    names[task] = old
            names.update(loans)
        return names.get(name)

    def _fitness(self, task: str, value: Any) -> int:
        """Rank what has a task's name: a function that fits, any other, the rest."""
        if not callable(value):
            return 0
        return 2 if takes(value, list(self.checkers[task].parameters)) else 1


def main(job_file: str, results_file: str) -> None:
    """Mark the job, writing each outcome at once, in case the process is then ended."""
    job = pickle.loads(Path(job_file).read_bytes())
    with open(results_file, "a", encoding="ascii") as results:

        def send(**record: object) -> None:
            print(json.dumps(record), file=results, flush=True)

        # From here on the error stream is the student's, and must not fill the disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        warnings.simplefilter("ignore")
        send(started=True)
        try:
            marker = Marker(job, note=lambda text: send(note=localise(text)))
        except UnreadableError as error:
            send(note=localise(str(error)), unreadable=True)
            return
        marker.note_what_was_skipped()
        send(attempted=marker.attempted())
        for report in marker.reports():
            send(task=report.task, passed=bool(report), text=str(report))
