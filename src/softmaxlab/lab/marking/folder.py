"""Mark every submission in a folder, and word each student's feedback."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import PathLike
from pathlib import Path

import joblib
import pandas as pd
from tqdm import tqdm

from softmaxlab._support.validation import require_positive
from softmaxlab._support.wording import listing, quotes
from softmaxlab.i18n import localise
from softmaxlab.lab.checking import SECONDS_PER_CALL
from softmaxlab.lab.marking.supervisor import Outcome, supervise
from softmaxlab.lab.marking.worker import Job
from softmaxlab.lab.own_task import Task
from softmaxlab.lab.tasks import ASSIGNMENT_TASKS, TASKS


def mark(
    folder: str | PathLike[str],
    tasks: Iterable[Task] = (),
    seconds: float = SECONDS_PER_CALL,
    megabytes: float = 1000,
) -> pd.DataFrame:
    """Mark the functions in each notebook and ``.py`` file of a folder.

    **This is no sandbox.** Each submission runs in a process of its own, but with your
    rights: it can read and change your files, and use the network.

    Only the tasks' functions and what they use are run, on other inputs than those of
    :func:`check`. Stored outputs, solution cells and calls of this library's answers
    earn nothing. Where a function fails, a right one replaces it in the later tasks,
    so that one mistake costs once.

    Parameters
    ----------
    folder : str or Path
        The submissions, which may lie in subfolders. Other files are named in a
        logged warning.
    tasks : list of Task
        Tasks of your own, to mark as well.
    seconds : float
        The time limit of one call. A whole task may take six times as long.
    megabytes : float
        The memory limit of a submission's process.

    Returns
    -------
    DataFrame
        A row for each submission, indexed by its file's name, with a Boolean column
        for each task, and a column ``feedback``. The assignment's four further tasks
        have columns if any submission has one of them.
    """
    require_positive("seconds", seconds)
    require_positive("megabytes", megabytes)
    own = list(tasks)
    names = _task_names(own)
    root = Path(folder).expanduser().resolve()
    paths = _submissions(root)
    jobs = [Job(path, [*TASKS, *own], seconds, {}) for path in paths]
    with ThreadPoolExecutor(joblib.cpu_count()) as threads:
        marked = threads.map(partial(supervise, megabytes=megabytes), jobs)
        outcomes = list(tqdm(marked, "Marking", len(jobs), leave=False, disable=None))
    if not any(ASSIGNMENT_TASKS.keys() & each.attempted for each in outcomes):
        names = [name for name in names if name not in ASSIGNMENT_TASKS]
    index = pd.Index([path.relative_to(root).as_posix() for path in paths], name="file")
    passed = [[each.passed.get(name, False) for name in names] for each in outcomes]
    marks = pd.DataFrame(passed, index, names, dtype=bool)
    return marks.assign(feedback=[_feedback(each, names) for each in outcomes])


def _task_names(own: Sequence[Task]) -> list[str]:
    names = list(TASKS)
    for task in own:
        if not isinstance(task, Task):
            raise TypeError(
                f"tasks takes only your own, each made with lab.Task, not {task!r}. "
                "The lab's and the assignment's are always marked."
            )
        if task.name in (*names, "file", "feedback"):
            raise ValueError(
                f"The name {task.name!r} is taken. Rename your reference function."
            )
        names.append(task.name)
    return names


def _submissions(root: Path) -> list[Path]:
    if not root.is_dir():
        raise NotADirectoryError(
            f"{root} is not a folder. Give the folder that holds the submissions, and "
            "unpack it first if it is an archive."
        )
    code: list[Path] = []
    others: list[Path] = []
    for path in sorted(root.rglob("*")):
        # Jupyter, Python and macOS leave copies and caches under such names.
        parts = path.relative_to(root).parts
        by_product = any(
            part.startswith((".", "__MACOSX", "__pycache__")) for part in parts
        )
        if path.is_file() and not by_product:
            is_code = path.suffix.lower() in (".ipynb", ".py")
            (code if is_code else others).append(path)
    if others:
        logging.getLogger(__name__).warning(
            "These files are neither .ipynb nor .py, and were not marked: %s.",
            quotes((path.relative_to(root) for path in others), limit=len(others)),
        )
    if not code:
        raise FileNotFoundError(f"{root} holds no .ipynb or .py file to mark.")
    return code


def _feedback(outcome: Outcome, names: Sequence[str]) -> str:
    if outcome.unreadable:
        return "\n\n".join([localise("No task could be marked."), *outcome.notes])
    notes = list(outcome.notes)
    further = [name for name in names if name in ASSIGNMENT_TASKS]
    if further and set(further).isdisjoint(outcome.attempted):
        names = [name for name in names if name not in further]
        absent = listing(f"`{name}`" for name in further)
        notes.append(
            localise(
                f"This file has none of the assignment's further tasks: {absent}. They "
                "are not counted here. If you were set the assignment, and not just "
                "the lab, hand in the assignment's notebook."
            )
        )
    n_passed = sum(outcome.passed[name] for name in names)
    summary = localise(f"You passed {n_passed} of {len(names)} tasks.")
    return "\n\n".join([summary, *notes, *(outcome.reports[name] for name in names)])
