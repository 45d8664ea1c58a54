#!/usr/bin/env python3
"""Run one of the project's tasks, on Windows, macOS or Linux: `python run.py TASK`.

The first run installs what the tasks need into `.venv`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = VENV / "installed"
OLDEST_PYTHON = (3, 11)

PIP = ["pip", "install", "--quiet"]
WORKERS = ["-n", "auto", "--maxprocesses", "6", "--dist", "loadgroup"]
NBVAL = ["--nbval", "--nbval-current-env"]
QUICK = ["-m", "not notebook and not slow"]

# Each task's summary, and its steps. A step is the arguments of `python -m`, and the
# last step also gets whatever follows the task's name on the command line.
TASKS = {
    "book": ("build the site; --no-solutions leaves those out", [["tools.book"]]),
    "serve": ("serve the site, so that the lab runs in the page", [["tools.serve"]]),
    "pdf": ("print the core as a report, and the whole book", [["tools.pdf"]]),
    "lab": (
        "open the notebooks in JupyterLab",
        [["jupyterlab", "--notebook-dir", str(ROOT / "chapters")]],
    ),
    "report": (
        "write the report of an assignment, or one on a data file",
        [["softmaxlab.book.report"]],
    ),
    "handout": ("write the assignment's handout for a class", [["tools.handout"]]),
    "mark": ("mark a folder of submissions", [["tools.mark"]]),
    "test": ("run the tests and every notebook", [["pytest", *WORKERS, *NBVAL]]),
    "quick": ("run the library's quick tests", [["pytest", *WORKERS, *QUICK]]),
    "floors": (
        "run those on the oldest dependencies allowed, with Python 3.11",
        [["tools.floors", str(ROOT / "_build" / "floors"), *WORKERS, *QUICK]],
    ),
    "lint": (
        "run ruff and mypy",
        [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]],
    ),
    "refresh": (
        "store the notebooks' outputs, and any result whose experiment changed",
        [["tools.refresh", "--study", "fill"], ["tools.refresh"]],
    ),
    "study": (
        "recompute the stored results, and fail where one differs",
        [[*PIP, "--editable", ".[study]"], ["tools.refresh", "--study", "verify"]],
    ),
    "translate": ("list the text that needs translating", [["tools.translate"]]),
    "mutants": (
        "plant faults, and fail if the checks miss too many",
        [[*PIP, "--editable", ".[mutants]"], ["tools.mutants"]],
    ),
    "bench": (
        "time the library against its peers",
        [[*PIP, "--editable", ".[bench]"], ["benchmarks"]],
    ),
    "install": ("only install", []),
}
# A person waits for these, and names files from the folder that they are in.
INTERACTIVE = {"lab", "report", "handout", "mark"}


def install() -> None:
    """Make `.venv`, and bring it up to date whenever the requirements have changed."""
    sources = [ROOT / "requirements.txt", ROOT / "pyproject.toml"]
    if not INSTALLED.exists():  # an interrupted first install starts again
        print("Installing into .venv. This takes a few minutes, once.", flush=True)
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    elif all(each.stat().st_mtime <= INSTALLED.stat().st_mtime for each in sources):
        return
    run([*PIP, "--requirement", "requirements.txt"])
    INSTALLED.touch()


def run(step: list, interactive: bool = False) -> None:
    variables = dict(os.environ, PYTHONUTF8="1")
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # each kernel would compile anew
    for name, first in [("PATH", PYTHON.parent), ("PYTHONPATH", ROOT)]:
        places = filter(None, [str(first), variables.get(name)])
        variables[name] = os.pathsep.join(places)
    if not interactive:
        variables["TQDM_DISABLE"] = "1"
    folder = None if interactive else ROOT
    process = subprocess.Popen([str(PYTHON), "-m", *step], cwd=folder, env=variables)
    while process.returncode is None:
        try:
            process.wait()
        except KeyboardInterrupt:  # the step gets Ctrl-C too, and decides
            continue
    if process.returncode:
        sys.exit(process.returncode)


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "softmaxlab needs Python 3.11 or later (3.11 to 3.14 are tested), but "
            f"{sys.executable} is {sys.version.split()[0]}.\nName a newer one, as in: "
            "python3.13 run.py book, or make book PYTHON=python3.13"
        )
    summaries = (f"  {name:10} {summary}" for name, (summary, _) in TASKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(["tasks:", *summaries, "  clean      remove _build"]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("task", choices=[*TASKS, "clean"], metavar="TASK")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="the task's own")
    given = parser.parse_args(sys.argv[1:] or ["--help"])
    if given.task == "clean":
        shutil.rmtree(ROOT / "_build", ignore_errors=True)
        return
    install()
    steps = TASKS[given.task][1]
    for step in steps:
        options = given.options if step is steps[-1] else []
        run([*step, *options], given.task in INTERACTIVE)


if __name__ == "__main__":
    main()
