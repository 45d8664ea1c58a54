"""Time the marking of 120 submissions: python -m benchmarks.marking.

Each is a copy of the lab's notebook. The peer is what a marker that runs notebooks must
do for each: run the solved notebook once in a Jupyter kernel. CPU times include
child processes, except on Windows.
"""

import ast
import json
import os
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from softmaxlab import lab

LAB = Path(__file__).parent.parent / "chapters" / "10-lab.ipynb"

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


def filled_in(functions: Mapping[str, str]) -> str:
    """Return the lab's notebook, with this code in place of the skeletons."""
    notebook = json.loads(LAB.read_text("utf-8"))
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if skeleton := re.fullmatch(
            r"(?s)def (\w+).*raise NotImplementedError", source
        ):
            cell["source"] = functions.get(skeleton[1], source)
    return json.dumps(notebook)


def timed(work: Callable[[], object]) -> tuple[object, float, float]:
    """Return the result, the CPU seconds and the seconds on the clock."""
    cpu, clock = sum(os.times()[:4]), time.perf_counter()
    result = work()
    return result, sum(os.times()[:4]) - cpu, time.perf_counter() - clock


def main() -> None:
    import nbformat
    from nbclient import NotebookClient

    right = solutions()
    with TemporaryDirectory() as folder:
        for kind, (count, _, code) in CLASS.items():
            for number in range(count):
                file = Path(folder, f"{kind}.{number}.ipynb")
                file.write_text(filled_in(right | code), "utf-8")
        marks, cpu, clock = timed(lambda: lab.mark(folder))
    for name, passed in marks.drop(columns="feedback").iterrows():
        if list(passed.index[~passed]) != CLASS[name.partition(".")[0]][1]:
            raise SystemExit(f"{name} was marked wrongly:\n{marks.feedback[name]}")
    solved = nbformat.reads(filled_in(right), as_version=4)
    solved.cells = [
        cell for cell in solved.cells if "solution" not in cell.metadata.get("tags", [])
    ]
    _, peer, _ = timed(NotebookClient(solved).execute)
    each = cpu / len(marks)
    print(f"{len(marks)} submissions: {cpu:.0f} s of CPU, {clock:.0f} s on the clock")
    print(
        f"each: {each:.2f} s; running one notebook: {peer:.1f} s ({each / peer:.2f}×)"
    )


if __name__ == "__main__":
    main()
