"""Mark every submission of a download, side by side."""

import hashlib
import logging
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from tqdm import tqdm

from softmaxlab._support.validation import require_positive
from softmaxlab._support.wording import listing, quotes
from softmaxlab.i18n import language, tr
from softmaxlab.lab import plain
from softmaxlab.lab.checking import SECONDS_PER_CALL
from softmaxlab.lab.marking import sandbox
from softmaxlab.lab.marking.download import (
    File,
    Student,
    UnreadableError,
    code_of,
    students_in,
)
from softmaxlab.lab.marking.submission import NEEDS_LIBRARY, Marked, Marker
from softmaxlab.lab.own_task import Task, formula_of
from softmaxlab.lab.report import Report, wrap
from softmaxlab.lab.tasks import ASSIGNMENT_TASKS, TASKS

MEGABYTES = 1000
_MOST_SANDBOXES = 8  # each takes a few hundred megabytes
_MOST_BYTES_BESIDE = 20e6  # of the other files that a submission gets
_NEVER_READ = (".ipynb", ".html", ".pdf", ".zip", ".docx")


def mark(
    folder: str | PathLike[str],
    tasks: Iterable[Task] = (),
    seconds: float = SECONDS_PER_CALL,
    megabytes: float = MEGABYTES,
) -> pd.DataFrame:
    """Mark the functions in each notebook and ``.py`` file of a folder or a zip.

    Each runs from the top in a sandbox, which has NumPy and its student's own files,
    and can reach nothing else. A task is judged at its last check, or at the end if it
    has none, as :func:`check` judges it but on other inputs. The first use downloads
    the sandbox's Python. ``python run.py mark`` makes a gradebook of the results.

    Parameters
    ----------
    folder : str or Path
        Moodle's or Canvas's download, or a folder with a file or a folder for each
        student. A logged warning names the students with nothing to mark.
    tasks : list of Task
        Tasks of your own, to mark as well.
    seconds : float
        The CPU time that one call or one statement may take.
    megabytes : float
        The memory that a submission may take.

    Returns
    -------
    DataFrame
        A row for each submission, indexed by its file's name, with a Boolean column
        for each task, and a column ``feedback``. The assignment's four further tasks
        have columns if any submission has one of them. A task that needs another
        library is False, and a logged warning names it.
    """
    marking, log = Marking(list(tasks), seconds, megabytes), logging.getLogger(__name__)
    with ExitStack() as stack:
        students = marking.students_in(Path(folder).expanduser(), stack)
        results = marking.run(students)
    if others := [f.path for s in students if not s.works for f in s.files]:
        log.warning(tr("Nothing could be marked in {files}.", files=quotes(others, 99)))
    names, rows = marking.tasks_set(results.values()), {}
    for path, result in sorted(results.items()):
        if waiting := listing(result.needing_a_library()):
            log.warning("%s: %s: %s", path, waiting, tr(NEEDS_LIBRARY.name))
        rows[path] = {name: bool(result.reports.get(name)) for name in names}
        rows[path]["feedback"] = feedback(result, names)  # type: ignore[assignment]
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("file")


@dataclass
class Marking:
    """The tasks and limits of a run, and the results that it need not work out again.

    ``known`` has each result as plain data, under a digest of all that it depends on.
    """

    own_tasks: list[Task]
    seconds: float
    megabytes: float
    known: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_positive("seconds", self.seconds)
        require_positive("megabytes", self.megabytes)
        self.checkers = dict(TASKS)
        settings: list[object] = [self.seconds, self.megabytes, language()]
        for task in self.own_tasks:
            if not isinstance(task, Task):
                raise TypeError(
                    f"tasks takes only your own, each made with lab.Task, not {task!r}."
                    " The lab's and the assignment's are always marked."
                )
            if task.name in (*self.checkers, "file", "feedback", "student", "total"):
                raise ValueError(
                    f"The name {task.name!r} is taken. Rename your reference function."
                )
            self.checkers[task.name] = formula = formula_of(task)
            cases = formula.inputs(1).ordinary
            settings += [task.name, cases, [*map(formula.expected, cases)]]
        self._digest = hashlib.sha256(plain.dumps(settings).encode())
        for source in sorted(Path(__file__).parents[1].rglob("*.py")):
            self._digest.update(source.read_bytes())

    def students_in(self, root: Path, stack: ExitStack) -> list[Student]:
        """Return the students of a download that has something to mark."""
        students = students_in(root, list(self.checkers), stack)
        if not any(student.works for student in students):
            empty = tr("{path} holds no .ipynb or .py file to mark.", path=root)
            raise FileNotFoundError(empty)
        return students

    def run(self, students: Sequence[Student]) -> dict[str, Marked]:
        """Return the result of each notebook and script, by its path."""
        sandbox.runtime_folder()  # fetched once, before the threads ask for it
        works = [(work, student) for student in students for work in student.works]
        with ThreadPoolExecutor(min(joblib.cpu_count(), _MOST_SANDBOXES)) as threads:
            marked = threads.map(lambda pair: self._mark(*pair), works)
            bar = tqdm(marked, tr("Marking"), len(works), leave=False, disable=None)
            return {w.path: result for (w, _), result in zip(works, bar, strict=True)}

    def tasks_set(self, results: Iterable[Marked]) -> list[str]:
        """Leave out the assignment's further tasks, if the class did only the lab."""
        assigned = any(result.is_assignment() for result in results)
        return [n for n in self.checkers if assigned or n not in ASSIGNMENT_TASKS]

    def _mark(self, work: File, student: Student) -> Marked:
        try:
            job = _job(work, student)
        except UnreadableError as error:
            return Marked(notes=[str(error)])
        digest = self._digest.copy()
        digest.update(plain.dumps(job).encode())
        if (key := digest.hexdigest()) not in self.known:
            result = Marker(job, self.checkers, self.seconds).mark(self.megabytes)
            self.known[key] = [*map(vars, result.reports.values())], result.notes
        reports, notes = self.known[key]
        return Marked({each["task"]: Report(**each) for each in reports}, notes)


def _job(work: File, student: Student) -> dict[str, Any]:
    """Return a file's code, and its student's other files, the scripts first."""
    cells, is_script = {}, work.name.suffix.lower() == ".py"
    for number, code in code_of(work.notebook()).items():
        name = work.name.name if is_script else tr("cell {n}", n=number)
        # %run is IPython's own, and an import does the same for a file of functions.
        cells[f"<{name}>"] = re.sub(r"(?m)^%run +(\w+)\.py", r"from \1 import *", code)
    files, room = {}, _MOST_BYTES_BESIDE
    for file in sorted(student.files, key=lambda f: (f.name.suffix != ".py", f.size)):
        if file.name.suffix.lower() not in _NEVER_READ and file.size <= room:
            with suppress(UnreadableError):
                files[str(file.name)] = np.frombuffer(file.read(), np.uint8)
                room -= file.size
    return {"cells": cells, "files": files, "folder": str(work.name.parent)}


def feedback(result: Marked, names: Sequence[str]) -> str:
    """Return what a student is told about these tasks."""
    if not result.reports:
        return "\n\n".join([tr("No task could be marked."), *result.notes])
    reports = [result.reports[name] for name in names]
    n_passed = sum(map(bool, reports))
    parts = [tr("You passed {n} of {all} tasks.", n=n_passed, all=len(names))]
    if not result.is_assignment() and ASSIGNMENT_TASKS.keys() & names:
        wrong_file = tr(
            "This file has none of the assignment's further tasks. If you were set the "
            "assignment, and not just the lab, hand in the assignment's notebook."
        )
        parts.append(wrap(wrong_file))
    notes = result.notes if n_passed < len(names) else []
    return "\n\n".join([*parts, *notes, *map(str, reports)])
