"""Run a page's cells in Pyodide. This file is shipped to the browser as it is.

A request holds the page's ``imports``, the ``earlier`` cells, the ``cells`` whose
output is shown, the interface's ``words`` and, to train, the ``training`` form. A cell
is a ``title`` and a ``source``. Each request starts from an empty namespace.
"""

import ast
import io
import json
import linecache
import re
import symtable
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "live_datasets"
LONGEST_OUTPUT = 20_000  # characters: a loop that prints must not freeze the page
GRID = 120  # points along each side of the picture of the decision regions
SHOWN_DIGITS, LOSS_POINTS = 40, 200
# Python raises these before any of the library's code can explain them.
HINTS = {
    "loop of ufunc does not support argument": "numpy on symbol",
    r"for \^|ufunc 'bitwise_xor'": "caret",
    "No module named": "no module",
}
_SYMBOLIC = re.compile(r"\b(sympy|mpmath|symbolic)\b")


class Output(io.TextIOBase):
    """Passes text on as it is printed, up to a limit."""

    def __init__(self, send: Callable[[str], None], notice: str) -> None:
        self.send, self.notice, self.room = send, notice, LONGEST_OUTPUT

    def write(self, text: str) -> int:
        if self.room >= 0:
            cut = f"\n{self.notice}\n" if len(text) > self.room else ""
            self.send(text[: self.room] + cut)
            self.room -= len(text)
        return len(text)


def imports_by_name(source: str) -> dict[str, str]:
    """Split a cell of imports into one statement for each name that it binds."""
    statements = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                statements[name] = f"{start}import {ast.unparse(alias)}"
    return statements


def global_symbols(request: dict) -> Iterator[symtable.Symbol]:
    tables = []
    for cell in request["earlier"] + request["cells"]:
        with (
            suppress(SyntaxError, ValueError),
            warnings.catch_warnings(action="ignore"),
        ):
            tables.append(symtable.symtable(cell["source"], "", "exec"))
    while tables:
        table = tables.pop()
        tables += table.get_children()
        yield from (each for each in table.get_symbols() if each.is_global())


def needs_sympy(message: str) -> bool:
    """Whether a cell imports SymPy, or uses one of the page's names that do."""
    request = json.loads(message)
    symbols = [*global_symbols(request)]
    own = {each.get_name() for each in symbols if each.is_assigned()}
    imports = imports_by_name(request["imports"])
    texts = [imports.get(name, "") for name in {s.get_name() for s in symbols} - own]
    texts += [cell["source"] for cell in request["earlier"] + request["cells"]]
    return any(map(_SYMBOLIC.search, texts))


class Session:
    def __init__(self, request: dict) -> None:
        self.words, self.names = request["words"], {"__name__": "__main__"}
        self.files: set[str] = set()
        self.imports = imports_by_name(request["imports"])
        for name in self.imports.keys() & {
            s.get_name() for s in global_symbols(request)
        }:
            with suppress(ImportError):  # it is explained if the name is ever read
                exec(self.imports[name], self.names)

    def execute(self, cell: dict) -> None:
        """Run a cell, and print its last expression as a notebook does."""
        file, source = f"<{cell['title']}>", cell["source"]
        if file in self.files:
            file = f"<{cell['title']} ({len(self.files) + 1})>"
        self.files.add(file)
        linecache.cache[file] = len(source), None, f"{source}\n".splitlines(True), file
        tree = ast.parse(source, file)
        ends_in_value = tree.body and isinstance(tree.body[-1], ast.Expr)
        last = ast.Expression(tree.body.pop().value) if ends_in_value else None
        exec(compile(tree, file, "exec"), self.names)
        value = eval(compile(last, file, "eval"), self.names) if last else None
        if value is not None:
            print(repr(value))

    def explain(self, error: BaseException) -> str:
        """Return a traceback of the reader's own lines, and a hint if there is one."""
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [each for each in report.stack if each.filename in self.files]
        text = "".join(report.format(chain=False))
        hints = [
            key for pattern, key in HINTS.items() if re.search(pattern, str(error))
        ]
        if isinstance(error, NameError) and error.name in self.imports:
            hints.append("no module")
        return text + "".join(f"{self.words[key]}\n" for key in hints)

    def train(self, form: dict) -> dict:
        """Fit the reader's classifier, and return what the page draws."""
        from softmaxlab import lab

        tasks = ["softmax", "loss", "gradient", "train"]
        tasks += ["powers"] if form["degree"] > 1 else []
        tasks += ["penalty_gradient"] if form["penalty"] else []
        own = {task: self.names.get(task) for task in tasks}
        with redirect_stdout(io.StringIO()):
            waiting = [
                t for t, f in own.items() if not (callable(f) and lab.check(t, f))
            ]
        if waiting:
            return {"error": self.words["waiting"].format(tasks=", ".join(waiting))}
        with np.load(DATA / f"{form.pop('dataset')}.npz") as arrays:
            X, X_test, y, y_test = arrays.values()
        model = lab.classifier(own, **form).fit(X, y)
        parts = np.array_split(model.loss_history_, LOSS_POINTS)
        result = {
            "training": model.score(X, y),
            "test": model.score(X_test, y_test),
            "steps": model.steps,
            "losses": np.nan_to_num([part.mean() for part in parts]).tolist(),
        }
        if X.shape[1] == 2:
            return {"trained": result | regions(model, X, y)}
        images, labels = X_test[:SHOWN_DIGITS], y_test[:SHOWN_DIGITS]
        shown = {"images": images, "labels": labels, "predicted": model.predict(images)}
        return {"trained": result | {key: a.tolist() for key, a in shown.items()}}


def regions(model, X: np.ndarray, y: np.ndarray) -> dict:
    """The class at each point of a square grid, top row first, and X in that square."""
    centre, side = (X.min(axis=0) + X.max(axis=0)) / 2, 1.1 * np.ptp(X, axis=0).max()
    ticks = (np.arange(GRID) + 0.5) / GRID - 0.5
    grid = centre + side * np.stack(np.meshgrid(ticks, -ticks), axis=-1).reshape(-1, 2)
    return {
        "regions": model.predict(grid).reshape(GRID, GRID).tolist(),
        "points": (0.5 + (X - centre) / side * [1, -1]).tolist(),
        "labels": y.tolist(),
    }


def run(message: str, send: Callable[[str], None]) -> str:
    """Answer a request. Both are JSON; what is printed goes to ``send`` at once."""
    request = json.loads(message)
    session, answer, notes = Session(request), {}, []
    for cell in request["earlier"]:
        silence = Output(lambda text: None, "")
        try:
            with redirect_stdout(silence), redirect_stderr(silence):
                session.execute(cell)
        except BaseException as error:
            notes += [session.words["earlier failed"], session.explain(error)]
    output = Output(send, session.words["output cut"])
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        warnings.simplefilter("default", RuntimeWarning)  # again on every run
        try:
            for cell in request["cells"]:
                session.execute(cell)
            if "training" in request:
                answer = session.train(request["training"])
        except BaseException as error:  # sys.exit() must not end the worker
            answer = {"error": session.explain(error)}
    if notes:
        answer["error"] = "\n".join([answer.get("error", ""), *notes]).strip()
    return json.dumps(answer)
