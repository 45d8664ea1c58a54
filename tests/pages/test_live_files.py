"""What the build ships to the browser, and the worker's program in plain Python."""

import builtins
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from sphinx.errors import SphinxError

from softmaxlab.i18n.messages import MESSAGES, entries
from softmaxlab.lab import assignment, report
from softmaxlab.runtime import archives
from softmaxlab.runtime.releases import Unavailable
from tools.execution import CHAPTERS
from tools.live import files, page, session
from tools.solutions import is_solution

NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in CHAPTERS.glob("*.ipynb")}
# Runs requests on the shipped files, with the packages that the browser has.
WORKER = """
import json, sys

class OnlyThese:
    def find_spec(self, name, path, target=None):
        allowed = {"numpy", "softmaxlab", "tools", "sympy", "mpmath"}
        allowed |= sys.stdlib_module_names
        if path is None and name not in allowed and not name.startswith("_"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, OnlyThese())
from tools.live import session

sys.platform = "emscripten"
results = {}
for name, request in json.load(sys.stdin).items():
    sent = []
    answer = json.loads(session.run(json.dumps(request), sent.append))
    results[name] = [answer["passed"], [each for each in sent if '"ename"' in each]]
print(json.dumps(results))
"""


def request(source, earlier=(), check=None, imports="import numpy as np", **rest):
    def cell(text, **more):
        return {"id": "a", "title": "Task", "source": text, **more}

    cells = [cell(source), *([cell(check, verdict=True)] if check else [])]
    fields = {"earlier": [*map(cell, earlier)], "cells": cells}
    return fields | {"imports": imports, "columns": 72} | rest


@pytest.fixture
def run(monkeypatch):
    """Gives what a cell prints or displays, and its errors."""
    monkeypatch.setattr(report, "WIDTH", report.WIDTH)
    for name in ("display", "get_ipython"):
        monkeypatch.setattr(builtins, name, None, raising=False)

    def run(source, **options):
        sent = []
        session.run(json.dumps(request(source, **options)), sent.append)
        outputs = [each["output"] for each in map(json.loads, sent) if "output" in each]
        shown = (o.get("text") or o.get("data", {}).get("text/plain") for o in outputs)
        errors = (line for each in outputs for line in each.get("traceback", []))
        return "".join(filter(None, shown)), "\n".join(errors)

    return run


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    page_files = assignment.page_files(NOTEBOOKS["13-assignment"], CHAPTERS)
    files.write_package(folder / "package.zip", page_files)
    with zipfile.ZipFile(folder / "package.zip") as archive:
        archive.extractall(folder)
    return folder


def definitions_in_solution(notebook, cell_id):
    """The functions of the solution that follows a cell."""
    start = [each.id for each in notebook.cells].index(cell_id)
    cells = (c for c in notebook.cells[start:] if is_solution(c))
    source = next(c.source for c in cells if re.search(r"(?m)^def ", c.source))
    return "\n".join(p for p in source.split("\n\n\n") if p.startswith("def "))


@pytest.mark.slow
def test_every_live_cell_runs_and_every_exercise_is_judged_on_the_shipped_files(
    shipped,
):
    requests, should_pass = {}, {}
    for name, notebook in NOTEBOOKS.items():
        cells, earlier = page.live_cells(notebook), []
        imports = "\n".join(c["source"] for c in cells if "imports" in c["tags"])
        for cell in cells:
            check, key = cell.get("check", {}).get("source"), f"{name} {cell['id']}"
            if "live" in cell["tags"]:
                requests[key] = request(cell["source"], [*earlier], check, imports)
                should_pass[key] = not check
            if check and not cell["task"]:
                solution = definitions_in_solution(notebook, cell["id"])
                requests[f"{key} solved"] = request(
                    solution, [*earlier], check, imports
                )
                should_pass[f"{key} solved"] = True
            if cell.get("task") or "live-setup" in cell["tags"]:
                earlier.append(cell["source"])
    assert len(requests) > 40
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", WORKER],
        input=json.dumps(requests),
        cwd=shipped,
        env=os.environ | {"PYTHONPATH": ""},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stderr == ""
    assert json.loads(done.stdout) == {k: [each, []] for k, each in should_pass.items()}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_live_exercise_has_a_check(name):
    exercises = [  # which show no output until the reader has written them
        each
        for each in page.live_cells(NOTEBOOKS[name])
        if "remove-output" in each["tags"] and "check" not in each
    ]
    checks = re.compile(r"check_derivative\(|lab\.check\(")
    assert [each["id"] for each in exercises if not checks.search(each["source"])] == []


def test_an_answer_has_the_number_of_the_question_above_it():
    text = nbformat.writes(NOTEBOOKS["13-assignment"])
    notebook = nbformat.reads(text.replace("**Question 2.", "**Question 12."), 4)
    numbers = [
        c["question"] for c in page.live_cells(notebook) if "answer" in c["tags"]
    ]
    assert numbers == ["1", "12", "3", "4", "5", "6", "7"]


def test_the_catalogue_has_every_sentence_of_the_scripts():
    """Babel does not look inside a template literal."""
    scripts = Path(page.__file__).with_name("static").glob("*.js")
    text = "".join(each.read_text("utf-8") for each in scripts)
    sentences = set(re.findall(r'\btr\(\s*"(.*?)"', text))
    assert len(sentences) > 50
    assert sentences <= entries(MESSAGES / "tools.live.po").keys()


def test_no_solution_is_in_the_files_or_in_a_pages_data(shipped):
    text = "".join(each.read_text("utf-8") for each in shipped.rglob("*.py"))
    pages = json.dumps([page.live_cells(each) for each in NOTEBOOKS.values()])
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
        ("np.ones(2) ^ 2", "X**d"),
        ("def f():\nreturn 1", "by four more spaces"),
        ("print((1)", "a missing bracket"),
        ("exp(1)", "Check its spelling"),
        ("def f():\n\u3000return 1", "full-width '\u3000'"),
        ("import no_such_package", session.NO_MODULE),
    ],
)
def test_an_error_is_explained_without_the_librarys_frames(run, source, said):
    _, error = run(source)
    assert said in error
    assert ".py" not in error


def test_a_report_says_what_is_missing_from_it(run):
    answer = nbformat.v4.new_markdown_cell("![proof](photo.png)")
    cells = [nbformat.v4.new_code_cell('NAME = ""'), answer]
    shown, _ = run("", report={"cells": cells})
    assert "Give your name" in shown and "'photo.png' is not here" in shown


def test_a_run_keeps_nothing_from_the_last(run):
    assert run("x = 5\nx + 1") == ("6", "")
    assert "NameError" in run("x")[1]


def test_a_broken_earlier_task_is_reported_and_stops_nothing(run):
    shown, error = run("x", earlier=["print('hidden')\nx = 2", "def f(:"])
    assert shown == "2"
    assert error.startswith("A cell further up")


@pytest.mark.parametrize(
    "flood",
    [
        "print('x')",
        "print('x', end='')",
        "print('x\\n' * 500)",
        "print('\\rx', end='')",
    ],
)
def test_a_flood_of_prints_is_cut_and_the_result_is_still_shown(run, flood):
    shown, _ = run(f"for _ in range(20_000): {flood}\n42")
    assert shown.endswith("42")
    assert shown.count("\n") < 105
    assert len(shown) < 10_100
    assert shown.count("is not shown") == ("\\r" not in flood)


@pytest.mark.parametrize(
    ("source", "needed"),
    [
        ("np.ones(2)", []),
        ("def f(): return z[1]", ["sympy"]),
        ("import sympy", ["sympy"]),
    ],
)
def test_sympy_is_loaded_only_for_code_that_names_it(source, needed):
    imports = "import numpy as np, sympy as sp\nfrom softmaxlab.symbolic import z"
    message = json.dumps(request(source, imports=imports))
    assert session.archives_needed(message) == needed


def test_without_a_network_the_build_goes_on_unless_required(
    tmp_path, monkeypatch, capsys
):
    def offline(name):
        raise Unavailable("Connect to the network.")

    monkeypatch.setattr(archives, "prepared", offline)
    monkeypatch.delenv("REQUIRE_BROWSER", raising=False)
    page.publish(tmp_path, {})
    assert "Connect to the network" in capsys.readouterr().err
    assert (tmp_path / "manifest.json").read_text() == "null"
    monkeypatch.setenv("REQUIRE_BROWSER", "1")
    with pytest.raises(SphinxError, match="Connect to the network"):
        page.publish(tmp_path, {})
