"""Read what a lecturer sets in the assignment: tasks, questions and their marks."""

import json
import re
import runpy
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from softmaxlab._support.wording import listing
from softmaxlab.lab.assignment.cells import Json, source_of, tags_of
from softmaxlab.lab.own_task import PRACTICE, Task
from softmaxlab.lab.tasks import TASKS

OWN_TASKS = "tasks.py"  # beside the notebook; it holds answers, so it is never shipped
_ROOT = Path(__file__).parents[3]
_CHECK = re.compile(r"""(?m)^lab\.check\(\s*["'](\w+)["']""")
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Question:
    """A written question. ``cells`` are the ids of its cell and of its answer's."""

    number: int
    text: str
    marks: float
    criterion: str
    cells: tuple[str, str]


@dataclass(frozen=True)
class Assignment:
    """An assignment. ``tasks`` has the marks of each function, in its order."""

    notebook: Json
    tasks: dict[str, float]
    questions: list[Question]
    own_tasks: list[Task]

    def practice_files(self) -> dict[str, bytes]:
        """Return the own tasks' inputs and results, where ``lab.check`` seeks them."""
        if bare := [task.name for task in self.own_tasks if not task.marking_inputs]:
            raise ValueError(
                f"Give marking_inputs to {listing(bare)} in {OWN_TASKS}. Students get "
                "the results of its inputs, so those cannot earn the marks."
            )
        texts = {task.name: task.to_json() for task in self.own_tasks}
        return {f"{PRACTICE}/{name}.json": texts[name].encode() for name in texts}


def default_path() -> Path:
    """Return the assignment's notebook: a clone's own, or else the installed one."""
    in_a_clone = _ROOT.parent / "chapters" / "13-assignment.ipynb"
    installed = _ROOT / "softmaxlab_notebooks" / in_a_clone.name
    return in_a_clone if in_a_clone.is_file() else installed


def read_assignment(path: str | Path | None = None) -> Assignment:
    """Read a lecturer's notebook, and run the file of own tasks that lies beside it.

    Raises ValueError if the rubric, the checks and the questions do not agree.
    """
    path = Path(path or default_path())
    try:
        notebook = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged, or is no notebook: {error}") from None
    return assignment_in(notebook, path.parent)


def assignment_in(notebook: Json, folder: Path) -> Assignment:
    """Like :func:`read_assignment`, for a notebook that was read from ``folder``."""
    cells = notebook["cells"]
    code = "\n".join(source_of(cell) for cell in cells if cell["cell_type"] == "code")
    names, own = _CHECK.findall(code), own_tasks(folder)
    asked = [pair for pair in pairwise(cells) if "answer" in tags_of(pair[1])]
    parts = [_question_in(source_of(question)) for question, _ in asked]
    rows = _rubric(notebook)
    faults = {
        "The rubric gives no marks for {}.": {*names, *parts} - {*rows},
        "The rubric names {}, but the cells do not.": {*rows} - {*names, *parts},
        "The assignment has {} twice.": {
            part for part in parts if parts.count(part) > 1
        },
        f"{OWN_TASKS} has no lab.Task for {{}}.": {*names} - {*TASKS, *own},
    }
    for message, culprits in faults.items():
        if culprits:
            raise ValueError(message.format(listing(sorted(culprits))))
    questions = [
        Question(int(part.split()[1]), source_of(q), *rows[part], (q["id"], a["id"]))
        for part, (q, a) in zip(parts, asked, strict=True)
    ]
    marks = {name: rows[name][0] for name in names}
    return Assignment(notebook, marks, questions, [own[n] for n in marks if n in own])


def own_tasks(folder: Path) -> dict[str, Task]:
    """Return the tasks that a lecturer's file in this folder defines, by name."""
    file = folder / OWN_TASKS
    values = runpy.run_path(str(file)).values() if file.is_file() else []
    return {value.name: value for value in values if isinstance(value, Task)}


def _question_in(text: str) -> str:
    if not (number := _NUMBER.search(text.partition("\n")[0])):
        raise ValueError(f"No question's number stands in {text[:60]!r}.")
    return f"question {int(number[0])}"


def _rubric(notebook: Json) -> dict[str, tuple[float, str]]:
    """Return each part's marks and criterion. A row names tasks, or one question."""
    text = "\n".join(source_of(c) for c in notebook["cells"] if "rubric" in tags_of(c))
    rows = {}
    for line in re.findall(r"(?m)^ *\|(.*)", text)[2:]:  # after the table's head
        part, marks, criterion, *_ = [*map(str.strip, line.split("|")), "", ""]
        if not re.fullmatch(r"\d+(\.\d+)?", marks):
            raise ValueError(f"The rubric needs a number of marks for {part!r}.")
        tasks = re.findall(r"`(\w+)`", part) if part.startswith("`") else []
        for name in tasks or [_question_in(part)]:
            if name in rows:
                raise ValueError(f"The rubric gives marks for {name} twice.")
            rows[name] = float(marks), criterion
    return rows
