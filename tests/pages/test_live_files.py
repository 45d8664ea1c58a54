"""What the build ships to the browser, and what it does without npm or a network."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from sphinx.errors import SphinxError

from tools.execution import CHAPTERS
from tools.live import files as live_files
from tools.live import page as live
from tools.live import session as live_session
from tools.live.words import WORDS
from tools.solutions import is_solution

NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in CHAPTERS.glob("*.ipynb")}
# Runs requests on the shipped files, with the packages that the browser has.
WORKER = """
import json, sys

class OnlyThese:
    def find_spec(self, name, path, target=None):
        allowed = {"numpy", "softmaxlab", "live_session", *sys.stdlib_module_names}
        allowed |= {"sympy", "mpmath"}
        if path is None and name not in allowed and not name.startswith("_"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, OnlyThese())
import live_session

for name, request in json.load(sys.stdin).items():
    if error := json.loads(live_session.run(json.dumps(request), len)).get("error"):
        print(name, error)
"""


def request(*sources, earlier=(), imports="import numpy as np"):
    def cells(texts):
        return [{"title": "Task", "source": each} for each in texts]

    fields = {"earlier": cells(earlier), "cells": cells(sources)}
    return fields | {"imports": imports, "words": WORDS}


def run(*sources, **options):
    printed = []
    answer = live_session.run(json.dumps(request(*sources, **options)), printed.append)
    return "".join(printed), json.loads(answer).get("error", "")


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    live_files.write_package(folder / "package.zip")
    with zipfile.ZipFile(folder / "package.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.mark.slow
def test_every_live_cell_runs_on_the_shipped_files_alone(shipped):
    requests = {}
    for name, notebook in NOTEBOOKS.items():
        page, earlier = live.live_cells(notebook), []
        for cell in page["cells"]:
            check = [cell["check"]["source"]] if "check" in cell else []
            if cell["role"] == "live":
                requests[f"{name} {cell['id']}"] = request(
                    cell["source"], *check, earlier=earlier, imports=page["imports"]
                )
            if check or cell["role"] == "live-setup":
                earlier.append(cell["source"])
    assert len(requests) > 20
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", WORKER],
        input=json.dumps(requests),
        cwd=shipped,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert (done.stdout, done.stderr) == ("", "")


def test_no_solution_is_in_the_files_or_in_a_pages_data(shipped):
    text = "".join(each.read_text("utf-8") for each in shipped.rglob("*.py"))
    pages = json.dumps([live.live_cells(each) for each in NOTEBOOKS.values()])
    cells = (cell for each in NOTEBOOKS.values() for cell in each.cells)
    solutions = [c.source for c in cells if is_solution(c) and "def " in c.source]
    assert len(solutions) > 6
    for solution in solutions:
        function = solution[solution.index("def ") :].split("\n\n\n")[0]
        assert function not in text
        assert json.dumps(function)[1:-1] not in pages


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = 1\ndef f(:", 'File "<Task>", line 2'),
        ("import sys\nsys.exit(3)", "SystemExit: 3"),
        ("def f(): f()\nf()", "RecursionError"),
        ("np.ones(2) ^ 2", WORDS["caret"]),
        ("import no_such_package", WORDS["no module"]),
    ],
)
def test_an_error_is_explained_without_the_librarys_frames(source, said):
    _, error = run(source)
    assert said in error
    assert ".py" not in error


def test_a_run_keeps_nothing_from_the_last():
    assert run("x = 5\nx + 1") == ("6\n", "")
    assert "NameError" in run("x")[1]


def test_a_broken_earlier_task_is_reported_and_stops_nothing():
    printed, error = run("x", earlier=["print('hidden')\nx = 2", "def f(:"])
    assert printed == "2\n"
    assert error.startswith(WORDS["earlier failed"])


@pytest.mark.parametrize(
    ("source", "needed"),
    [
        ("np.ones(2)", False),
        ("z = 1\nprint(z)\ndef f(sp): return sp", False),
        ("def f(): return z[1]", True),
        ("import sympy", True),
    ],
)
def test_sympy_is_loaded_only_for_code_that_uses_it(source, needed):
    imports = "import numpy as np, sympy as sp\nfrom softmaxlab.symbolic import z"
    message = json.dumps(request(source, imports=imports))
    assert live_session.needs_sympy(message) == needed


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.delenv("REQUIRE_BROWSER", raising=False)
    return SimpleNamespace(srcdir=tmp_path, outdir=tmp_path / "html")


def test_without_npm_the_build_goes_on_unless_required(app, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    live.publish(app)
    assert "Install Node.js" in capsys.readouterr().err
    assert (app.outdir / "_live" / "manifest.json").read_text() == "null"
    monkeypatch.setenv("REQUIRE_BROWSER", "1")
    with pytest.raises(SphinxError, match="npm was not found"):
        live.publish(app)


@pytest.mark.parametrize(("status", "said"), [(1, "network"), (0, "pinned SHA-256")])
def test_a_failed_or_altered_download_is_not_kept(tmp_path, monkeypatch, status, said):
    def pip(command, cwd, **_):
        Path(cwd, live_files.NUMPY.file).write_bytes(b"something else")
        return subprocess.CompletedProcess(command, status, b"", b"")

    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(live_files.Unavailable, match=said):
        live_files.fetch(live_files.NUMPY, tmp_path)
    assert [*tmp_path.iterdir()] == []
