"""Keep a student's code from running for ever, flooding the output or awaiting input.

Windows has no alarm signal, and the browser has neither threads nor processes. So the
clock is read by a trace function, which Python calls before each line. It cannot
interrupt a single long call into compiled code. The limit is on CPU time, so that a
busy or paused machine changes no verdict.
"""

import builtins
import dis
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NoReturn, TypeAlias

Observer: TypeAlias = Callable[[FrameType], None]

BEYOND_NUMPY = {"softmaxlab", "scipy", "pandas", "sklearn", "sympy", "torch", "tqdm"}
_LIBRARIES = {"numpy", "matplotlib", *BEYOND_NUMPY, *sys.stdlib_module_names}
_KEPT_LINES, _KEPT_CHARACTERS = 6, 500


class OutOfTime(BaseException):
    """Raised in code that ran too long. ``except Exception`` does not catch it."""

    on_discard: Callable[[], None]

    def __del__(self) -> None:
        self.on_discard()


class InputRefusedError(Exception):
    """Raised by ``input()``, since nobody types during a check."""


class Tail(io.TextIOBase):
    """A stream that keeps only the end of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text[-_KEPT_CHARACTERS:])[-_KEPT_CHARACTERS:]
        return len(text)

    def last_lines(self) -> str:
        """Return the last few lines."""
        return "\n".join(self.text.splitlines()[-_KEPT_LINES:])


@contextmanager
def detached(output: Any) -> Iterator[None]:
    """Send all printing to ``output``, refuse ``input()``, and skip any sleep."""

    def refuse(prompt: object = "") -> NoReturn:
        raise InputRefusedError("input() was called")

    originals = builtins.input, time.sleep
    builtins.input, time.sleep = refuse, lambda seconds: None
    try:
        with redirect_stdout(output), redirect_stderr(output):
            yield
    finally:
        builtins.input, time.sleep = originals


def package_of(frame: FrameType) -> str:
    """Return the top-level package whose code a frame runs."""
    if frame.f_code.co_filename.startswith("<doctest"):  # it has its module's name
        return "__main__"
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def in_library(frame: FrameType) -> bool:
    """Whether a frame runs a library's code, and not the student's."""
    return package_of(frame) in _LIBRARIES


@lru_cache
def _jumps_to_itself(code: CodeType) -> bool:
    """`while True: pass` never starts a new line, so it must be traced by opcode."""
    jumps = (each for each in dis.get_instructions(code) if "JUMP" in each.opname)
    return any(jump.argval == jump.offset for jump in jumps)


def call_within(
    seconds: float, call: Callable[[], Any], observer: Observer | None = None
) -> Any:
    """Return ``call()``, or raise OutOfTime. ``observer`` sees every call."""
    start, deadline, running = time.process_time(), time.monotonic() + seconds, True

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        if observer:
            observer(frame)
        if in_library(frame):
            return None
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return on_line

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal deadline
        # The CPU's clock is slow to read, so it is asked only when the wall's says so.
        if event in ("line", "opcode") and time.monotonic() > deadline:
            if (left := seconds - (time.process_time() - start)) <= 0:
                raise out_of_time()
            deadline = time.monotonic() + left
        return on_line

    def out_of_time() -> OutOfTime:
        error = OutOfTime()
        error.on_discard = resume
        return error

    def resume() -> None:
        # Python stops tracing once a trace function raises. If a bare `except:` then
        # discards the error, the loop would run on unwatched.
        frame = sys._getframe(2) if running else None  # noqa: SLF001
        while frame and frame.f_code is not call_within.__code__:
            frame.f_trace, frame = on_line, frame.f_back
        if running:
            sys.settrace(on_call)

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        return call()
    finally:
        running = False
        sys.settrace(previous)
