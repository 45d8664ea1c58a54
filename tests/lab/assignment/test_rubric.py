"""What a lecturer sets reaches the marker, the page and the handout."""

import zipfile

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from benchmarks.assignment import ASSIGNMENT
from softmaxlab import lab
from softmaxlab.lab.assignment import load, page_files, read_assignment
from softmaxlab.lab.assignment.cells import settings_of
from softmaxlab.lab.tasks import TASKS
from tools import handout

OWN = """
import numpy as np
from softmaxlab import lab
def spread(Z):
    return Z.max() - Z.min()  # the secret
task = lab.Task(spread, [(np.eye(2),)], marking_inputs=[(np.array([123.25, 0]),)])
"""
ROWS = "\n| `spread` | 2.5 | It passes. |\n| Question 8: `train` | 4 | A reason. |"


def own_version(folder, rows=ROWS, tasks=OWN):
    notebook = nbformat.read(ASSIGNMENT, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["rubric"].source = cells["rubric"].source.replace("| 3 |", "| 1 |") + rows
    cells["code-4"].source = "NAME = ''\nDATASET = 'plants.csv'\nTARGET = 'leaf kind'"
    notebook.cells += [
        new_code_cell('lab.check("spread", spread)'),
        new_markdown_cell("**Question 8.** Why?"),
        new_markdown_cell("**Answer.** …", metadata={"tags": ["answer"]}),
    ]
    lines = [f"{'ab'[n % 2]},{n * 1.1 + n % 3}" for n in range(30)]
    (folder / "plants.csv").write_text("\n".join(["leaf kind,size", *lines]))
    (folder / "tasks.py").write_text(tasks)
    nbformat.write(notebook, folder / "mine.ipynb")
    return folder / "mine.ipynb"


def test_the_books_assignment_has_every_task_and_100_marks():
    found = read_assignment()
    assert list(found.tasks) == list(TASKS) and sum(found.tasks.values()) == 42
    assert [question.marks for question in found.questions] == [6, 10, 8, 8, 8, 8, 10]


def test_a_lecturers_marks_tasks_and_questions_are_read(tmp_path):
    found = read_assignment(own_version(tmp_path))
    assert (found.tasks["train"], found.tasks["spread"]) == (1, 2.5)
    assert [task.name for task in found.own_tasks] == ["spread"]
    last = found.questions[-1]
    assert (last.number, last.marks, last.criterion) == (8, 4, "A reason.")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows": ""}, "no marks for question 8 and spread"),
        ({"rows": ROWS + "\n| Question 9 | 1 | |"}, "names question 9"),
        ({"rows": ROWS.replace("2.5", "some")}, "number of marks for '`spread`'"),
        ({"rows": ROWS + "\n| `loss` | 9 | |"}, "marks for loss twice"),
        ({"tasks": ""}, "tasks.py has no lab.Task for spread"),
        ({"tasks": OWN.replace("marking_inputs", ")#")}, "Give marking_inputs"),
    ],
)
def test_a_version_that_does_not_add_up_is_refused(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read_assignment(own_version(tmp_path, **changes)).practice_files()


def test_page_and_handout_have_the_data_and_the_practice_but_no_answer(
    tmp_path, monkeypatch
):
    file, out = own_version(tmp_path), tmp_path / "handout"
    monkeypatch.setattr(handout, "ASSIGNMENT", file)
    handout.main(["--out", str(out)])
    with pytest.raises(SystemExit, match="exists"):
        handout.main(["--out", str(out)])
    for_page = page_files(nbformat.read(file, 4), tmp_path)
    written = [each.read_bytes() for each in out.rglob("*.*")]
    for content in [*for_page.values(), *written]:
        assert b"the secret" not in content and b"123.25" not in content
    assert for_page["practice/spread.json"] in written
    assert any(name.startswith("data/plants.csv") for name in for_page)

    monkeypatch.chdir(out)
    assert lab.check("spread", lambda Z: np.ptp(Z))
    assert not lab.check("spread", lambda Z: Z.sum())
    notebook = nbformat.read("assignment.ipynb", 4)
    settings = settings_of(notebook)
    assert set(load(settings["DATASET"], settings["TARGET"]).y) == {"a", "b"}
    assert "\\tag{5.9}" in next(c.source for c in notebook.cells if c.id == "text-17")
    the_lab = (out / "chapters" / "10-lab.ipynb").read_text("utf-8")
    assert "def softmax(" in the_lab and "def softmax_solution" not in the_lab
    assert "python3 -m venv ~/smlab" in (out / "README.txt").read_text("utf-8")
    with zipfile.ZipFile(*out.glob("*.whl")) as wheel:
        assert "softmaxlab/lab/assignment/page.css" in wheel.namelist()
