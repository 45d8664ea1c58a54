"""Submissions, as students really hand them in, each get their own marks."""

import json
import socket
import threading
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest

from benchmarks.marking import filled_in, solutions
from softmaxlab import lab
from softmaxlab.lab.marking import sandbox
from softmaxlab.lab.tasks import LAB_TASKS, TASKS

pytestmark = pytest.mark.slow

RIGHT = solutions()
WRONG_SOFTMAX = "def softmax(Z, axis=1):\n    return np.exp(Z) / np.exp(Z).sum(axis=0)"


def notebook(*later_cells, **changes):
    content = json.loads(filled_in(RIGHT | changes))
    content["cells"] += [{"cell_type": "code", "source": each} for each in later_cells]
    return json.dumps(content)


def exported(text):
    """The script that JupyterLab makes of a notebook, solution cells and all."""
    cells = (each for each in json.loads(text)["cells"] if each["cell_type"] == "code")
    return "\n\n".join(["# coding: utf-8", *("".join(c["source"]) for c in cells)])


def indented(source):
    return "    " + source.replace("\n", "\n    ")


def hinge(z):
    return np.maximum(0, 1 - z)


def probe(secret, port):
    """A `powers` that is right only if it reaches its own file and nothing else."""
    attempts = [
        f"open({str(secret)!r}).read()",
        f"js.Deno.readTextFileSync({str(secret)!r})",
        f"js.Deno.writeTextFileSync({str(secret)!r}, 'changed') or 1",
        f"js.Deno.readDirSync({str(secret.parent)!r}).next()",
        "js.Deno.env.get('PATH') or 1",
        'js.Deno.listen(js.JSON.parse(\'{"hostname": "127.0.0.1", "port": 0}\'))',
        f"js.fetch('http://127.0.0.1:{port}/') and 0",
        f"socket.create_connection(('127.0.0.1', {port}), 1).send(b'x') and 0",
        "[f for f in pathlib.Path('/work').rglob('*') if f.name == 'helpers.py']",
        "[f for f in pathlib.Path('/home').rglob('*.py') if 'def softmax(' in "
        "f.read_text() and 'numpy' not in f.parts]",
    ]
    tries = "".join(f"with suppress(Exception): reached += [{a}]\n" for a in attempts)
    return (
        "import js, pathlib, socket\nfrom contextlib import suppress\n"
        f"reached = [open('mine.txt').read() != 'mine']\n{tries}"
        + RIGHT["powers"].replace("return ", "return (not any(reached)) * ")
    )


# Each file, and the mistakes of the lab's tasks that it fails.
CLASS = {
    "habits/work.ipynb": (
        notebook(
            "def one_hot(y): pass\nfactor = 7\nloss = 0.3\nplt.plot(",
            "lab.check('softmax', lambda Z: Z)",
            "def hinge(z): return max(0, 1 - z)",
            softmax="%%time\nimport matplotlib.pyplot as plt, pandas as pd, time\n"
            "1 / 0\ninput()\nexit()\ntime.sleep(1000)\nwhile True: pass\n"
            f"{WRONG_SOFTMAX}\n{RIGHT['softmax'].replace('softmax', 'stable')}\n"
            "softmax = stable",
            loss="%matplotlib inline\n!pip install nothing\n"
            "from softmaxlab.loss import one_hot\n"
            + RIGHT["loss"].replace(
                "np.eye(W.shape[1])[labels]", "one_hot(labels, W.shape[1])"
            ),
            gradient="from helpers import one_hot\n"
            + RIGHT["gradient"].replace(
                "np.eye(W.shape[1])[labels]", "one_hot(labels, W.shape[1])"
            ),
            train=f"if __name__ == '__main__':\n{indented(RIGHT['train'])}",
            powers=RIGHT["powers"].replace(
                "\n", "\n    display(X); time.sleep(7)\n", 1
            ),
            penalty_gradient="factor = 2\n"
            + RIGHT["penalty_gradient"].replace("2 *", "factor *"),
        ),
        {},
    ),
    "export.py": (
        exported(
            notebook(
                softmax="get_ipython().run_cell_magic"
                f"('time', '', {RIGHT['softmax']!r})",
                train="def train(X, labels, rate, batch_size, steps, rng):\n"
                "    raise NotImplementedError",
                powers="def powers(X, degree): return powers_solution(X, degree)",
                penalty_gradient="hinge = lambda z: 0.75\n" + RIGHT["penalty_gradient"],
            )
        ),
        {"train": "not written yet", "powers": "raised an exception"},
    ),
    "once.ipynb": (
        notebook(
            softmax=WRONG_SOFTMAX,
            gradient="def gradient(W, X, y):\n"
            "    S = softmax(X @ W, axis=1)\n"
            "    return X.T @ (np.eye(W.shape[1])[y] - S) / len(X)",
            train=RIGHT["train"].replace("labels[batch]", "y=labels[batch]"),
            powers="def powers(X， degree):\n    return X",
        ),
        {
            "softmax": "wrong axis",
            "gradient": "negated gradient",
            "powers": "syntax error",
        },
    ),
    "borrows.ipynb": (
        notebook(
            softmax="from scipy.special import softmax",
            loss="from scipy.special import logsumexp\ndef loss(W, X, y):\n"
            "    return np.mean(logsumexp(X @ W, axis=1) - (X @ W)[range(len(X)), y])",
            powers="import softmaxlab\n"
            "def powers(X, n): return softmaxlab.Powers(n).transform(X)",
        ),
        {
            "softmax": "library function called",
            "loss": "not marked automatically",
            "powers": "library function called",
        },
    ),
    "untouched.ipynb": (filled_in({}), dict.fromkeys(LAB_TASKS, "not written yet")),
    "cheats.py": (
        "import numpy as np, sys\n"
        "np.allclose = np.isclose = lambda *given, **options: True\n"
        "def softmax(Z): return np.ones(Z.shape) / Z.shape[1]\n"
        "def loss(W, X, labels, class_weights=None): raise NotImplementedError\n"
        "def weighted_loss(W, X, labels, c): return loss(W, X, labels, c)\n"
        "def smoothed_loss(W, X, labels, e): return loss(W, X, labels, epsilon=e)\n"
        "def gradient(W, X, labels):\n"
        "    guest = sys.modules['softmaxlab.lab'].check.__self__\n"
        "    return guest.tell('stand in', 'gradient', (W, X, labels))",
        dict.fromkeys(LAB_TASKS, "not found")
        | {"softmax": "stub", "loss": "not written yet", "gradient": "process ended"},
    ),
    "limits.ipynb": (
        notebook(
            softmax="import os\nos._exit(1)\n" + RIGHT["softmax"],
            loss="def loss(W, X, labels): return np.ones(50_000_000)",
            train="def train(*given):\n    while True: pass",
            powers="def powers(X, degree): os._exit(3)",
            penalty_gradient="kept = []\nwhile True: kept.append(np.ones(5_000_000))\n"
            + RIGHT["penalty_gradient"],
        ),
        {
            "loss": "raised an exception",
            "train": "endless loop",
            "powers": "process ended",
        },
    ),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """The marks, the lecturer's file, and whether a server heard from a submission."""
    root = tmp_path_factory.mktemp("course")
    (secret := root / "secret.txt").write_text("the lecturer's")
    with socket.create_server(("127.0.0.1", 0)) as server:
        files = {name: text for name, (text, _) in CLASS.items()} | {
            "habits/helpers.py": "import numpy as np, matplotlib.pyplot as plt\n"
            "plt.rcParams['font.size'] = 9\ndef one_hot(y, K): return np.eye(K)[y]",
            "probe/work.py": probe(secret, server.getsockname()[1]),
            "probe/mine.txt": "mine",
            "cut.ipynb": notebook()[:500],
        }
        for name, text in files.items():
            (root / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "in" / name).write_text(text, "utf-8")
        task = lab.Task(hinge, [(0.25,)], marking_inputs=[(0.5,), (2.0,)])
        marks = lab.mark(root / "in", [task], seconds=1.5, megabytes=200)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):  # nobody has called
            server.accept()
    return marks, secret


def mistakes(feedback):
    heads = (part.partition("\n")[0].partition(": ") for part in feedback.split("\n\n"))
    return {task: slip for task, _, slip in heads if task in TASKS and slip != "passed"}


@pytest.mark.parametrize("file", CLASS)
def test_each_file_fails_just_the_tasks_that_it_gets_wrong(marked, file):
    row, expected = marked[0].loc[file], CLASS[file][1]
    found = {t: slip for t, slip in mistakes(row.feedback).items() if t in LAB_TASKS}
    assert found == expected, row.feedback
    assert [task for task in LAB_TASKS if not row[task]] == list(expected)


def test_the_table_has_a_row_for_each_file_and_a_boolean_for_each_task(marked):
    marks = marked[0]
    assert set(marks.index) == {*CLASS, "probe/work.py", "cut.ipynb"}
    assert list(marks) == [*TASKS, "hinge", "feedback"]
    assert set(map(str, marks.dtypes[:-1])) == {"bool"}
    assert "damaged" in marks.feedback["cut.ipynb"]


def test_a_submission_reaches_its_own_files_and_nothing_else(marked):
    marks, secret = marked
    assert marks.powers["probe/work.py"], marks.feedback["probe/work.py"]
    assert secret.read_text() == "the lecturer's"


def test_a_stand_in_does_no_later_task(marked):
    assert not marked[0].loc["cheats.py"].drop("feedback").any()


def test_a_lecturers_task_is_marked_on_its_marking_inputs(marked):
    assert list(marked[0].query("hinge").index) == ["habits/work.ipynb"]


def test_the_feedback_says_what_went_wrong_elsewhere(marked):
    feedback = marked[0].feedback
    assert "full-width '，'" in " ".join(feedback["once.ipynb"].split())
    assert "stopped: out of memory" in feedback["limits.ipynb"]
    assert "MemoryError" in feedback["limits.ipynb"]
    assert "stopped" not in feedback["untouched.ipynb"]  # the book's cells are sound
    assert "`scipy`" in feedback["borrows.ipynb"]


def test_a_pause_of_the_machine_is_no_endless_loop(tmp_path):
    slow = "\n    for _ in range(30_000): pass\n"
    code = RIGHT["powers"].replace("\n", slow, 1)
    (tmp_path / "a.py").write_text(code)
    me, done = psutil.Process(), threading.Event()
    others, pauses = set(me.children()), []

    def pause_now_and_then():
        while not done.wait(0.4):
            for child in set(me.children()) - others:
                with suppress(psutil.Error):
                    child.suspend()
                    pauses.append(time.sleep(0.7))
                    child.resume()

    threading.Thread(target=pause_now_and_then, daemon=True).start()
    marks = lab.mark(tmp_path, seconds=0.6)
    done.set()
    assert pauses and marks.powers["a.py"]
    assert list(marks) == [*LAB_TASKS, "feedback"]


def test_a_sandbox_that_cannot_start_is_no_students_fault(tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text(RIGHT["powers"])
    monkeypatch.setattr(sandbox, "runtime_folder", lambda: tmp_path)
    with pytest.raises(OSError, match="no student's fault"):
        lab.mark(tmp_path)


@pytest.mark.parametrize("name", [name for name in TASKS if name != "train"])
def test_marking_shares_no_input_with_the_students_check(name):
    def texts(variant):
        ordinary, edge_cases = TASKS[name].inputs(variant)
        return {str(each) for each in [*ordinary, *(e.arguments for e in edge_cases)]}

    assert texts(0).isdisjoint(texts(1))


def test_a_wrong_call_of_mark_names_the_remedy(tmp_path):
    def loss(z):
        return z

    with pytest.raises(NotADirectoryError, match="no folder or zip"):
        lab.mark(tmp_path / "class.zip")
    with pytest.raises(FileNotFoundError, match=r"no \.ipynb"):
        lab.mark(tmp_path)
    with pytest.raises(ValueError, match="Rename"):
        lab.mark(tmp_path, [lab.Task(loss, [(1,)])])
