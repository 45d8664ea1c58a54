"""A class's submissions, as students really hand them in, each get their own marks."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks.marking import filled_in, solutions
from softmaxlab import lab
from softmaxlab.lab.marking.worker import Job, Marker
from softmaxlab.lab.tasks import LAB_TASKS, TASKS
from tools.mark import main

RIGHT = solutions()
WRONG_SOFTMAX = "def softmax(Z):\n    return np.exp(Z) / np.exp(Z).sum(axis=0)"


def script(**changes):
    return "\n\n".join(["import numpy as np", *(RIGHT | changes).values()])


def notebook(*later_cells, **changes):
    content = json.loads(filled_in(RIGHT | changes))
    content["cells"] += [{"cell_type": "code", "source": each} for each in later_cells]
    return json.dumps(content)


def failures(tmp_path, text, tasks=("softmax", "loss", "gradient"), seconds=60):
    """Mark in this process. Return each failed task's mistake, and the notes."""
    path = tmp_path / ("a.ipynb" if text.startswith("{") else "a.py")
    path.write_text(text, "utf-8")
    notes = []
    marker = Marker(Job(path, list(tasks), seconds, {}), notes.append)
    marker.note_what_was_skipped()
    failed = {report.task: report.slip for report in marker.reports() if not report}
    return failed, " ".join(notes)


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ("%matplotlib inline\n!pip install nothing\nnp.exp?", ""),
        ("X = W = Z = labels = 1 / 0", ""),
        ("import time, not_installed\ntime.sleep(1000)", ""),
        ("loss = loss(W, X, labels)\nfor gradient in range(3): pass", ""),
        ("from scipy.special import softmax", ""),
        ("from softmaxlab.softmax import *", ""),
        ("def softmax(Z):\n    'Again.'\n    raise NotImplementedError", ""),
        ("def loss(W, X, labels, kind, strength): return 0", "defined 2 times"),
        ("plt.plot(", "SyntaxError"),
        ("name = input('Your name? ')", "`input`"),
        ("exit()", "`exit`"),
        ("while True: pass", "`while True`"),
    ],
)
def test_a_later_cell_takes_nothing_from_right_functions(tmp_path, cell, note):
    failed, notes = failures(tmp_path, notebook(cell))
    assert failed == {}
    assert note in notes and bool(note) == bool(notes)


@pytest.mark.parametrize(
    "softmax",
    [
        "%%time\n" + RIGHT["softmax"],
        "%load_ext autoreload\n" + RIGHT["softmax"] + "\n%timeit softmax(Z)",
        "from numpy import *\n" + RIGHT["softmax"].replace("np.", ""),
        "A = {}\nA['rows'] = 1\n" + RIGHT["softmax"].replace("=1", "=A['rows']"),
        RIGHT["softmax"].replace("softmax", "mine") + "\nsoftmax = mine",
        RIGHT["softmax"].replace("(Z):", "(Z: NotImported):"),
        "if True:\n " + RIGHT["softmax"].replace("\n", "\n "),
        WRONG_SOFTMAX + "\n" + RIGHT["softmax"],
        "from scipy.special import logsumexp\n"
        "softmax = lambda Z: np.exp(Z - logsumexp(Z, axis=1, keepdims=True))",
    ],
)
def test_a_right_function_is_found_with_all_that_it_needs(tmp_path, softmax):
    assert failures(tmp_path, notebook(softmax=softmax))[0] == {}


@pytest.mark.parametrize(
    ("softmax", "mistake"),
    [
        (WRONG_SOFTMAX, "wrong axis"),
        (RIGHT["softmax"] + "\n" + WRONG_SOFTMAX, "wrong axis"),
        ("", "not found"),
        ("def softmax(Z)\n    return Z", "syntax error"),
        ("softmax = softmax_solution", "not found"),
        ("def softmax(Z): return softmax_solution(Z)", "raised an exception"),
        ("from softmaxlab.softmax import softmax", "library function called"),
        ("from softmaxlab.softmax import *", "library function called"),
        (
            "def softmax(Z):\n    import softmaxlab.softmax as s\n"
            "    return np.apply_along_axis(s.softmax, 1, Z)",
            "library function called",
        ),
        (
            "from scipy import special\nsoftmax = lambda Z: special.softmax(Z, axis=1)",
            "library function called",
        ),
    ],
)
def test_one_mistake_costs_one_task(tmp_path, softmax, mistake):
    failed, _ = failures(tmp_path, notebook(softmax=softmax), LAB_TASKS)
    assert failed == {"softmax": mistake}


def test_a_second_mistake_costs_a_second_task(tmp_path):
    negated = RIGHT["gradient"].replace("S - Y", "Y - S")
    failed, _ = failures(tmp_path, script(softmax=WRONG_SOFTMAX, gradient=negated))
    assert failed == {"softmax": "wrong axis", "gradient": "negated gradient"}


def test_a_task_may_rely_on_a_habit_of_the_students_own_wrong_function(tmp_path):
    softmax = RIGHT["softmax"].replace("return ", "return 2 * ")
    gradient = RIGHT["gradient"].replace("(S - Y)", "(S / 2 - Y)")
    failed, _ = failures(tmp_path, script(softmax=softmax, gradient=gradient))
    assert failed == {"softmax": "wrong factor"}


def test_the_untouched_lab_earns_nothing_from_its_solutions_or_outputs(tmp_path):
    failed, _ = failures(tmp_path, filled_in({}), LAB_TASKS)
    assert failed == dict.fromkeys(LAB_TASKS, "not written yet")


@pytest.mark.parametrize("name", [name for name in TASKS if name != "train"])
def test_marking_shares_no_input_with_the_students_check(name):
    def texts(variant):
        ordinary, edge_cases = TASKS[name].inputs(variant)
        return {str(each) for each in [*ordinary, *(e.arguments for e in edge_cases)]}

    assert texts(0).isdisjoint(texts(1))


def hinge(z):
    return np.maximum(0, 1 - z)


def test_a_lecturers_task_is_marked_on_its_marking_inputs(tmp_path):
    task = lab.Task(hinge, [(0.25,)], marking_inputs=[(0.5,), (2.0,)])
    assert lab.check(task, lambda z: 0.75)
    assert failures(tmp_path, "hinge = lambda z: 0.75", [task])[0] == {"hinge": "stub"}
    assert failures(tmp_path, "hinge = lambda z: max(0, 1 - z)", [task])[0] == {}


def test_a_needed_statement_that_never_ends_is_stopped(tmp_path):
    text = "n = 0\nwhile n < 1: n = 0\ndef softmax(Z): return n"
    failed, notes = failures(tmp_path, text, ["softmax"], seconds=0.02)
    assert "softmax" in failed and "line 2 ran out of time" in notes


def only_powers(body):
    return f"{RIGHT['penalty_gradient']}\ndef powers(X, degree):\n    {body}"


@pytest.mark.slow
def test_a_process_that_passes_a_limit_or_dies_loses_only_that_task(tmp_path):
    bodies = {
        "out of memory": "kept = b'x' * 400_000_000; __import__('time').sleep(99)",
        "out of time": "__import__('time').sleep(99)",
        "process ended": "__import__('os')._exit(3)",
    }
    for mistake, body in bodies.items():
        (tmp_path / f"{mistake}.py").write_text(only_powers(body))
    marks = lab.mark(tmp_path, seconds=1, megabytes=200)
    assert list(marks) == [*LAB_TASKS, "feedback"]
    assert marks["penalty_gradient"].all() and not marks["powers"].any()
    for mistake in bodies:
        assert f"powers: {mistake}" in marks.loc[f"{mistake}.py", "feedback"]


@pytest.mark.slow
def test_the_command_writes_the_marks_and_the_feedback(tmp_path, caplog):
    files = {
        "=1+1.ipynb": notebook("def hinge(z): return max(0, 1 - z)").encode(),
        "cut.ipynb": notebook().encode()[:500],
        "李雷/lab.py": f"# 作业\r\n{only_powers('pass')}\ndef cross_terms(): 0".encode(
            "gbk"
        ),
        ".ipynb_checkpoints/copy.ipynb": b"",
        "essay.pdf": b"",
    }
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    (tmp_path / "tasks.py").write_text(
        "import numpy as np\nfrom softmaxlab import lab\n"
        "def hinge(z): return np.maximum(0, 1 - z)\n"
        "task = lab.Task(hinge, [(0.5,), (2.0,)])"
    )
    main([str(tmp_path / "in"), "--tasks", str(tmp_path / "tasks.py"), "--seconds=60"])

    marks = pd.read_csv(tmp_path / "in-marks" / "marks.csv", index_col="file")
    feedback = marks.pop("feedback")
    assert {name: list(row.index[row]) for name, row in marks.iterrows()} == {
        "'=1+1.ipynb": [*LAB_TASKS, "hinge"],
        "cut.ipynb": [],
        "李雷/lab.py": ["penalty_gradient"],
    }
    assert list(marks) == [*TASKS, "hinge"]
    assert "7 of 7" in feedback.iloc[0] and "further tasks" in feedback.iloc[0]
    assert "damaged" in feedback["cut.ipynb"]
    letter = tmp_path / "in-marks" / "feedback" / "李雷" / "lab.py.txt"
    assert "1 of 11" in letter.read_text("utf-8-sig")
    assert "essay.pdf" in caplog.text


def test_a_wrong_call_of_mark_names_the_remedy(tmp_path):
    def loss(z):
        return z

    with pytest.raises(NotADirectoryError, match="unpack it"):
        lab.mark(tmp_path / "class.zip")
    with pytest.raises(FileNotFoundError, match=r"no \.ipynb"):
        lab.mark(tmp_path)
    with pytest.raises(ValueError, match="Rename"):
        lab.mark(tmp_path, [lab.Task(loss, [(1,)])])
