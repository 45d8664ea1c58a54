"""A Deno process that runs Pyodide, and may reach no file, network or environment.

Windows has no resource limits, so the process is watched from outside, with psutil.
"""

import base64
import io
import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import psutil

from softmaxlab.i18n import tr
from softmaxlab.lab import plain
from softmaxlab.lab.report import Mistake

try:
    from deno import find_deno_bin

    from softmaxlab.runtime.archives import prepared
except ImportError as error:
    raise ImportError(
        "Marking needs Deno for its sandbox, and never runs a submission without it. "
        "On Windows for ARM, which PyPI has no Deno for, use the x64 build of Python."
    ) from error

TOO_SLOW = Mistake(
    "out of time",
    "It had to be stopped. Look for a wait, an endless loop or a huge computation.",
)
TOO_LARGE = Mistake(
    "out of memory", "Look for a huge array, or a list that never stops growing."
)
CRASHED = Mistake(
    "process ended",
    "It ended Python itself. Look for `os._exit`, or a recursion without end.",
)

_HERE = Path(__file__).parent
# All of the package that is inside. None of it answers a task.
_GUEST = ["lab/calling", "lab/limits", "lab/plain", "lab/substitution", "runtime/cells"]
_GUEST += ["lab/marking/guest", "lab/marking/placeholders"]
_OPTIONS = ["--quiet", "--no-prompt", "--no-config", "--no-remote", "--no-npm"]
_OPTIONS += ["--deny-import", "--allow-read=."]
_START_SECONDS = 60
_RUNTIME_MEGABYTES = 600  # for Deno and Pyodide themselves, with room to spare
_PAGE_BYTES = 2**16  # WebAssembly's unit of memory
_LONGEST_MESSAGE_BYTES = 20_000_000
_SECONDS_BETWEEN_LOOKS = 0.1
_MOST_IDLE_LOOKS = 300  # looks are counted, so a computer that sleeps does no harm


class EndedError(Exception):
    """The sandbox is gone. The argument is the mistake that ended it."""


class Sandbox:
    """The marker's end of a running sandbox."""

    def __init__(self, process: Any, megabytes: float) -> None:
        self.process, self.megabytes, self.cause = process, megabytes, CRASHED
        self.cpu_seconds, self.deadline = 0.0, float(_START_SECONDS)
        self.closed = threading.Event()

    def allow(self, seconds: float) -> None:
        """End the process if it takes this much more CPU time."""
        self.deadline = self.cpu_seconds + seconds

    def exchange(self, reply: object) -> Any:
        """Answer the last message, and return the next."""
        try:
            return plain.loads(self.exchange_lines(plain.dumps(reply).encode()))
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            raise EndedError(self.cause) from None

    def exchange_lines(self, line: bytes) -> bytes:
        """Write a line, and read one."""
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        return bytes(self.process.stdout.readline(_LONGEST_MESSAGE_BYTES))

    def watch(self) -> None:
        """Kill the process when it passes a limit, or waits for ever."""
        idle = 0
        with suppress(psutil.Error):  # it has ended
            while not self.closed.wait(_SECONDS_BETWEEN_LOOKS):
                before = self.cpu_seconds
                self.cpu_seconds = sum(self.process.cpu_times()[:2])
                paused = self.process.status() == psutil.STATUS_STOPPED
                idle = idle + 1 if self.cpu_seconds == before and not paused else 0
                megabytes = self.process.memory_info().rss / 1e6 - _RUNTIME_MEGABYTES
                large = megabytes > self.megabytes
                if large or self.cpu_seconds > self.deadline or idle > _MOST_IDLE_LOOKS:
                    self.cause = TOO_LARGE if large else TOO_SLOW
                    self.process.kill()


@contextmanager
def started(megabytes: float) -> Iterator[Sandbox]:
    """Yield a new sandbox, which is waiting for its job."""
    folder, pages = runtime_folder(), int(min(megabytes, 4000) * 1e6 / _PAGE_BYTES)
    # Optimising costs more than it saves in the few seconds that a submission runs.
    engine = f"--v8-flags=--wasm-max-mem-pages={pages},--liftoff-only"
    # Deno lets any script keep a web cache in DENO_DIR, so each has a new one.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = {"DENO_DIR": scratch, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        process = psutil.Popen(
            [find_deno_bin(), "run", *_OPTIONS, engine, _HERE / "start.js", folder],
            cwd=folder,
            env=settings | {"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Ctrl+C must not reach it, or the student would be blamed for its end.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        sandbox = Sandbox(process, megabytes)
        threading.Thread(target=sandbox.watch, daemon=True).start()
        try:
            first = b""
            with suppress(OSError):
                first = sandbox.exchange_lines(_guest())
            if first.strip() != plain.dumps(("ready",)).encode():
                failure = tr("The sandbox did not start, which is no student's fault.")
                output = first + process.stdout.read(2000)
                raise OSError(f"{failure}\n{output.decode(errors='replace')}")
            yield sandbox
        finally:
            sandbox.closed.set()
            with suppress(psutil.Error):
                process.kill()
            with suppress(OSError):
                process.communicate()


def runtime_folder() -> Path:
    """Return the folder of Pyodide and NumPy, which are fetched the first time."""
    return prepared("numpy").parent


@cache
def _guest() -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", strict_timestamps=False) as archive:
        for name in _GUEST:
            archive.write(_HERE.parents[1] / f"{name}.py", f"softmaxlab/{name}.py")
        archive.writestr("softmaxlab/i18n.py", "tr = str.format")  # it words nothing
    return base64.b64encode(content.getvalue())
