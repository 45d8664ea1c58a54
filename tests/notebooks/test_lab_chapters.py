"""The code that the chapters write out: the lab's solutions, and that from scratch."""

import ast
import re

import nbformat
import numpy as np
import pytest
from sklearn.metrics import brier_score_loss

from benchmarks.marking import filled_in, solutions
from softmaxlab import lab
from softmaxlab.lab.tasks import ASSIGNMENT_TASKS, LAB_TASKS
from tools.execution import CHAPTERS, execute
from tools.mark import own_tasks


def chapter(name):
    return nbformat.read(CHAPTERS / f"{name}.ipynb", as_version=4)


def functions(cells):
    """The source of each function that the cells define, by its name."""
    return {
        node.name: ast.unparse(node)
        for cell in cells
        if cell.cell_type == "code"
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.FunctionDef)
    }


def without_solutions(notebook):
    """Take the solutions out of a notebook, as --no-solutions does, and return them."""
    cells = notebook.cells
    removed = [cell for cell in cells if "solution" in cell.metadata.get("tags", [])]
    notebook.cells = [cell for cell in cells if cell not in removed]
    return removed


def page(notebook):
    outputs = (out for cell in notebook.cells for out in cell.get("outputs", []))
    return "\n".join(out.get("text") or out.data["text/plain"] for out in outputs)


def test_the_nonlinear_chapter_adds_to_the_linear_chapters_own_code():
    linear = functions(chapter("08-linear-classifier").cells)
    nonlinear = functions(chapter("09-nonlinear-classifier").cells)
    for name in ("add_ones", "predict", "softmax", "loss", "gradient"):
        assert nonlinear[name] == linear[name]


@pytest.mark.parametrize(
    ("name", "tasks"),
    [
        ("08-linear-classifier", ["softmax", "loss", "gradient", "train"]),
        ("09-nonlinear-classifier", ["powers", "penalty_gradient"]),
    ],
)
def test_the_code_from_scratch_needs_only_numpy_and_passes_the_lab(name, tasks):
    written, names = functions(chapter(name).cells), {"np": np}
    for task in tasks:
        exec(written[task], names)
        assert str(lab.check(task, names[task])) == f"{task}: passed"


def test_no_solution_overwrites_a_students_function():
    notebook = chapter("10-lab")
    removed = without_solutions(notebook)
    assert set(LAB_TASKS) <= set(functions(notebook.cells))
    assert set(functions(removed)).isdisjoint(functions(notebook.cells))


def test_no_chapter_prints_an_answer_to_a_task_for_marks():
    for path in CHAPTERS.glob("*.ipynb"):
        for name, source in functions(chapter(path.stem).cells).items():
            if name.removesuffix("_solution") in ASSIGNMENT_TASKS:
                assert source.endswith("raise NotImplementedError"), path.name


def test_the_instructors_task_is_one_that_a_right_answer_passes(tmp_path):
    text = (CHAPTERS / "23-instructors.md").read_text("utf-8")
    (tmp_path / "tasks.py").write_text(re.search(r"(?s)```python\n(.*?)```", text)[1])
    (task,) = own_tasks(tmp_path / "tasks.py")

    def brier(S, labels):
        return brier_score_loss(
            labels, S, labels=range(S.shape[1]), scale_by_half=False
        )

    assert lab.check(task, brier)
    assert not lab.check(task, lambda S, labels: brier(S, labels) / 2)


@pytest.mark.notebook
def test_the_solutions_pasted_into_the_skeletons_classify_the_digits(tmp_path):
    notebook = nbformat.reads(filled_in(solutions()), as_version=4)
    without_solutions(notebook)
    text = page(execute(notebook, tmp_path))
    assert set(re.findall(r"(\w+): passed", text)) == set(LAB_TASKS)
    accuracies = re.findall(r"test accuracy ([\d.]+)%", text)
    assert len(accuracies) == 3 and min(map(float, accuracies)) > 95
