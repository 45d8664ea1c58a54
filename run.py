#!/usr/bin/env python3
"""Run one of the project's tasks, on Windows, macOS or Linux: `python run.py TASK`.

Each task first installs what it needs into `.venv`.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.txt"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]

# A file stays with one worker: its tests share fixtures, and a notebook's a kernel.
WORKERS = ["-n", "auto", "--maxprocesses", "6", "--dist", "loadfile"]
PYTEST = ["pytest", *WORKERS, "--nbval", "--nbval-current-env"]
QUICK = ["-m", "not notebook and not slow"]

# Each task's summary, the extras of pyproject.toml that it needs, and its steps. A step
# is the arguments of `python -m`. The last also gets what follows the task's name.
TASKS = {
    "book": (
        "build the site; --no-solutions leaves those out",
        "book",
        [["tools.book"]],
    ),
    "serve": (
        "serve the site, so that the lab runs in the page",
        "book",
        [["tools.serve"]],
    ),
    "pdf": (
        "print the core as a report, and the whole book",
        "printing",
        [["tools.pdf"]],
    ),
    "lab": (
        "open the notebooks in JupyterLab",
        "jupyter,parquet,spss",
        [["jupyterlab", "--notebook-dir", str(ROOT / "chapters")]],
    ),
    "report": (
        "write the report of an assignment, or one on a data file",
        "report,parquet,spss",
        [["softmaxlab.book.report"]],
    ),
    "handout": ("write the assignment's handout", "book", [["tools.handout"]]),
    "mark": ("mark a class's submissions", "mark", [["tools.mark"]]),
    "test": (
        "run the tests and the notebooks; --all adds the site and the installs",
        "test",
        [PYTEST],
    ),
    "quick": ("run the library's quick tests", "test", [["pytest", *WORKERS, *QUICK]]),
    "floors": (
        "run those on the oldest dependencies allowed, with Python 3.11",
        "test",
        [["tools.floors", str(ROOT / "_build" / "floors"), *WORKERS, *QUICK]],
    ),
    "lint": (
        "run ruff and mypy",
        "lint",
        [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]],
    ),
    "lock": ("write requirements.txt, and check its wheels", "lock", [["tools.lock"]]),
    "refresh": (
        "store the notebooks' outputs, and any result whose experiment changed",
        "book",
        [["tools.refresh", "--study", "fill"], ["tools.refresh"]],
    ),
    "study": (
        "recompute the stored results, and fail where one differs",
        "book,study",
        [["tools.refresh", "--study", "verify"]],
    ),
    "translate": (
        "list the text that needs translating",
        "book",
        [["tools.translate"]],
    ),
    "mutants": (
        "plant faults, and fail if the checks miss too many",
        "test,mutants",
        [["tools.mutants"]],
    ),
    "bench": ("time the library against its peers", "pages,bench", [["benchmarks"]]),
    "install": ("install what all but the last three need", "pages,lint,lock", []),
}
# An option that needs more: its extras, and the steps that come first.
OPTIONS = {
    ("test", "--all"): ("pages", [["tools.book"]]),
    ("report", "--pdf"): ("pdf", []),
}
UNLOCKED = {"bench", "mutants"}  # their extras may have to be compiled
# A person waits for these, and names files from the folder that they are in.
INTERACTIVE = {"lab", "report", "handout", "mark"}


def why_unserved() -> str:
    """Say why there are no wheels for this Python, if there are none."""
    version = "{}.{}".format(*sys.version_info)
    if version not in PYTHONS:
        return (
            f"softmaxlab needs Python {PYTHONS[0]} to {PYTHONS[-1]}, but "
            f"{sys.executable} is {version}.\nName another, as in: "
            "python3.13 run.py book, or make book PYTHON=python3.13"
        )
    if sysconfig.get_platform() in ("win-arm64", "win32"):
        return (
            "Deno and some other packages have no wheels for this build of Python. "
            'Install the one that python.org calls "Windows installer (64-bit)". '
            "It also runs on Windows 11 for ARM."
        )
    return ""


def install(extras: str, wheels_only: bool) -> None:
    """Install these extras at their locked versions, unless `.venv` has them."""
    sources = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    record = VENV / f"installed-{hashlib.sha256(sources).hexdigest()[:12]}"
    if not any(VENV.glob("installed-*")):  # an interrupted first install starts again
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    done = record.read_text().split() if record.exists() else []
    if {*extras.split(",")} <= {*done}:
        return
    print("Installing into .venv. This takes a minute or a few, once.", flush=True)
    versions = VENV / "constraints.txt"
    versions.write_text(LOCK.read_text("utf-8").replace("--editable .", ""), "utf-8")
    pip = ["pip", "install", "--quiet", "--no-compile", "--constraint", str(versions)]
    pip += ["--only-binary", ":all:"] if wheels_only else []
    run([*pip, "--editable", f".[{extras}]"])
    record.write_text(" ".join([*done, *extras.split(",")]))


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
    if reason := why_unserved():
        sys.exit(reason)
    summaries = (f"  {name:10} {summary}" for name, (summary, *_) in TASKS.items())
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
    _, extras, steps = TASKS[given.task]
    for option in given.options:
        if (given.task, option) in OPTIONS:
            more, first = OPTIONS[given.task, option]
            extras, steps = f"{extras},{more}", first + steps
    install(extras, wheels_only=given.task not in UNLOCKED)
    for step in steps:
        options = given.options if step is steps[-1] else []
        run([*step, *options], given.task in INTERACTIVE)


if __name__ == "__main__":
    main()
