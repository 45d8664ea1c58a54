"""Time the marking of a class: python -m benchmarks.marking [STUDENTS].

Each of 120 students hands in the assignment's notebook, and the command writes all that
a lecturer gets. The peer is what a marker that uses Jupyter must do for each: run the
cells up to the last check in a new kernel. CPU times include child processes, except
on Windows.
"""

import ast
import csv
import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
LAB = ROOT / "chapters" / "10-lab.ipynb"
ASSIGNMENT = ROOT / "chapters" / "13-assignment.ipynb"

# Each kind of student: how many there are, the tasks that they fail, and their code.
CLASS = {
    "right": (60, [], {}),
    "wrong-axis": (
        20,
        ["softmax"],
        {"softmax": "def softmax(Z):\n    return np.exp(Z) / np.exp(Z).sum(axis=0)"},
    ),
    "two-mistakes": (
        20,
        ["penalty_gradient"],
        {
            "penalty_gradient": "def penalty_gradient(W, kind, strength):\n"
            "    return strength * (W if kind == 'l2' else np.sign(W))"
        },
    ),
    "syntax-error": (8, ["loss"], {"loss": "def loss(W, X, labels)\n    return 0"}),
    "endless": (6, ["train"], {"train": "def train(*given):\n    while True: pass"}),
    "input": (3, ["powers"], {"powers": "def powers(X, degree):\n    input()"}),
    "exit": (3, ["gradient"], {"gradient": "def gradient(W, X, labels):\n    exit()"}),
}


def solutions() -> dict[str, str]:
    """Return the source of each of the lab's solutions, under its task's name."""
    cells = json.loads(LAB.read_text("utf-8"))["cells"]
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return {
        node.name.removesuffix("_solution"): ast.unparse(node).replace("_solution", "")
        for node in ast.parse("\n".join(code)).body
        if isinstance(node, ast.FunctionDef) and node.name.endswith("_solution")
    }


def right_answers() -> dict[str, str]:
    """Return the source of a right function for each of the ten tasks."""
    code = (ROOT / "tests" / "stored" / "v3" / "students_code.txt").read_text("utf-8")
    nodes = (node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef))
    return {node.name: ast.unparse(node) for node in nodes}


def filled_in(functions: Mapping[str, str], chapter: Path = LAB) -> str:
    """Return a notebook, with this code in place of the skeletons."""
    notebook = json.loads(chapter.read_text("utf-8"))
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if skeleton := re.fullmatch(
            r"(?s)def (\w+).*raise NotImplementedError", source
        ):
            cell["source"] = functions.get(skeleton[1], source)
    return json.dumps(notebook)


def measured(work: Callable[[], object]) -> tuple[float, float, float]:
    """Return the CPU seconds, the seconds on the clock, and the most megabytes."""
    import psutil

    me, done, peak = psutil.Process(), threading.Event(), 0

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.5):
            with suppress(psutil.Error):
                family = [me, *me.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))

    threading.Thread(target=watch, daemon=True).start()
    cpu, clock = sum(os.times()[:4]), time.perf_counter()
    work()
    done.set()
    return sum(os.times()[:4]) - cpu, time.perf_counter() - clock, peak / 1e6


def main(n_students: int = 120) -> None:
    import nbformat
    from nbclient import NotebookClient

    from tools import mark

    right = right_answers()
    with TemporaryDirectory() as work, open(os.devnull, "w") as silence:
        (folder := Path(work, "class")).mkdir()
        for kind, (count, _, code) in CLASS.items():
            for number in range(count * n_students // 120):
                # No two are alike, or the marker would remember the first's verdicts.
                own = {"cross_terms": f"{right['cross_terms']}  # {number}"}
                notebook = filled_in(right | code | own, ASSIGNMENT)
                (folder / f"{kind}.{number}.ipynb").write_text(notebook, "utf-8")
        with redirect_stdout(silence):
            cpu, clock, megabytes = measured(lambda: mark.main([str(folder)]))
            _, again, _ = measured(lambda: mark.main([str(folder)]))
        table = Path(work, "class-marks", "marks.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(table.splitlines()))
    for row in rows:
        failed = [task for task in right if row[task] in ("0", "")]
        if failed != CLASS[row["student"].partition(".")[0]][1]:
            raise SystemExit(f"{row['student']} was marked wrongly: it failed {failed}")
    solved = nbformat.reads(filled_in(right, ASSIGNMENT), as_version=4)
    last = max(at for at, c in enumerate(solved.cells) if "lab.check(" in c.source)
    del solved.cells[last + 1 :]
    peer, each = measured(NotebookClient(solved).execute)[0], cpu / len(rows)
    print(f"{len(rows)} submissions: {cpu:.0f} s of CPU, {clock:.0f} s on the clock")
    print(f"at most {megabytes:.0f} MB in all; a second run takes {again:.1f} s")
    print(f"each: {each:.2f} s; in a Jupyter kernel: {peer:.1f} s ({each / peer:.2f}×)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
