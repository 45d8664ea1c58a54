"""Run a submission's process, and end it if it passes a limit.

Windows has no resource limits and macOS ignores that on memory, so the process is
watched from outside, with psutil.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle
import psutil

from softmaxlab.i18n import localise
from softmaxlab.lab.checking import resolve
from softmaxlab.lab.marking.worker import Job
from softmaxlab.lab.report import CheckFailedError, Mistake

CALLS_PER_TASK = 6  # a whole task may take this many times the limit of one call
_SECONDS_TO_START = 120
_SECONDS_BETWEEN_LOOKS = 0.05
_PROGRAM = "import sys, softmaxlab.lab.marking.worker as w; w.main(*sys.argv[1:])"

TOO_SLOW = Mistake(
    "out of time",
    "Marking it was stopped after {seconds:g} s. Look for a wait, an endless loop or a "
    "huge computation.",
)
TOO_LARGE = Mistake(
    "out of memory",
    "It used more than {megabytes:g} MB. Look for a huge array, or a list that never "
    "stops growing.",
)
CRASHED = Mistake(
    "process ended",
    "It ended Python itself, with exit code {code}. Look for `os._exit`, or a crash in "
    "compiled code.",
)


@dataclass
class Outcome:
    """What is known of one submission."""

    passed: dict[str, bool] = field(default_factory=dict)
    reports: dict[str, str] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)  # an ordered set
    attempted: list[str] = field(default_factory=list)
    unreadable: bool = False


def supervise(job: Job, megabytes: float) -> Outcome:
    """Mark a submission. If a task ends its process, a new one takes the others."""
    names, outcome = [resolve(task)[0] for task in job.tasks], Outcome()
    while len(outcome.passed) < len(names) and not outcome.unreadable:
        records, cause = _run(job._replace(passed=outcome.passed), megabytes)
        for record in records:
            outcome.attempted = record.get("attempted", outcome.attempted)
            outcome.unreadable |= "unreadable" in record
            if "note" in record:
                outcome.notes[record["note"]] = None
            if "task" in record:
                outcome.passed[record["task"]] = record["passed"]
                outcome.reports[record["task"]] = record["text"]
        left = [name for name in names if name not in outcome.passed]
        if left and any("attempted" in record for record in records):
            outcome.passed[left[0]] = False
            outcome.reports[left[0]] = str(CheckFailedError([cause]).report(left[0]))
        elif left and not outcome.unreadable:
            outcome.notes[localise("The file could not be read.")] = None
            outcome.notes[cause.paragraph()] = None
            outcome.unreadable = True
    return outcome


def _run(job: Job, megabytes: float) -> tuple[list[dict[str, Any]], Mistake]:
    """Return what one process reported, and why it ended, should that be too early."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job_file, results, errors, work = (
            Path(folder, name) for name in ("job", "results", "errors", "work")
        )
        job_file.write_bytes(cloudpickle.dumps(job))
        results.touch()
        work.mkdir()
        with errors.open("wb") as error_stream:
            process = psutil.Popen(
                [sys.executable, "-c", _PROGRAM, job_file, results],
                cwd=work,
                env=_environment(job.path.parent),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=error_stream,
            )
            cause = _watch(process, results, job.seconds * CALLS_PER_TASK, megabytes)
        *lines, _unfinished = results.read_text("ascii").split("\n")
        if not lines:
            raise RuntimeError(
                "The marking process did not start, which is no student's fault. It "
                f"printed:\n{errors.read_text('utf-8', errors='replace')}"
            )
        return [json.loads(line) for line in lines], cause


def _environment(submissions: Path) -> dict[str, str]:
    """The process imports what this one can, but not another student's file."""
    paths = (Path(entry).resolve() for entry in sys.path)
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(str(p) for p in paths if p != submissions),
        "MPLBACKEND": "agg",  # no window opens
        "OMP_NUM_THREADS": "1",  # the cores go to the other submissions
        "OPENBLAS_NUM_THREADS": "1",
    }


def _watch(process: Any, results: Path, seconds: float, megabytes: float) -> Mistake:
    """Wait for the process to end or pass a limit. Each new result resets the clock."""
    family, size = {process}, 0
    deadline = time.monotonic() + _SECONDS_TO_START
    try:
        while process.poll() is None:
            if (new_size := results.stat().st_size) > size:
                size, deadline = new_size, time.monotonic() + seconds
            if time.monotonic() > deadline:
                return TOO_SLOW.of(seconds=seconds)
            with suppress(psutil.Error):  # one of them has just ended
                # On Windows, a virtual environment's Python is itself a child.
                living = [process, *process.children(recursive=True)]
                family.update(living)
                used = sum(each.memory_info().rss for each in living)
                if size and used > megabytes * 1e6:
                    return TOO_LARGE.of(megabytes=megabytes)
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        return CRASHED.of(code=process.returncode)
    finally:
        for each in family:
            with suppress(psutil.Error):
                each.kill()
        process.wait()
