"""The program inside the sandbox: it runs a submission from the top, as a student does.

It tells the marker of each statement and each ``lab.check``, and makes the calls that
the marker asks for. A submission can change all of it, and gains nothing by that.
"""

import ast
import linecache
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from traceback import format_exception_only
from typing import Any

import numpy as np

from softmaxlab.lab import plain
from softmaxlab.lab.calling import SOLUTION, call
from softmaxlab.lab.limits import OutOfTime, Tail, call_within, detached
from softmaxlab.lab.marking.placeholders import PROVIDED, USED, Finder, Placeholder
from softmaxlab.runtime.cells import Shell, parse


class Guest:
    """One run of one submission."""

    def __init__(self, exchange: Callable[[str], str], cpu: Callable[[], float]):
        self.exchange, self.cpu, self.checking_seconds = exchange, cpu, 0.0
        self.job, self.shell = self.tell("ready"), Shell()
        self.functions: dict[str, Any] = {}  # the last that had each task's name
        self.unset: set[str] = set()  # names that a placeholder left without a value

    def tell(self, *message: object) -> Any:
        """Send the marker a message, and return its reply."""
        return plain.loads(self.exchange(plain.dumps(message)))

    def furnish(self) -> None:
        """Give the submission its files, and what it would find in JupyterLab."""
        for name, content in self.job["files"].items():
            (file := Path("/work", name)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.tobytes())
        Path("/work", self.job["folder"]).mkdir(parents=True, exist_ok=True)
        os.chdir(Path("/work", self.job["folder"]))
        sys.path[:] = [os.getcwd(), *filter(None, sys.path), "/work"]
        for name, source in self.job["helpers"].items():
            exec(source, names := {"np": np, "__name__": name})
            PROVIDED[name] = names[name.rpartition(".")[2]]
        PROVIDED["softmaxlab.lab.check"] = self.check
        PROVIDED["IPython.display.display"] = self.shell.display
        for name in ("softmaxlab", "softmaxlab.lab"):
            sys.modules[name] = Placeholder(name)
        sys.meta_path.append(Finder())
        self.shell.names.update(np=np, lab=sys.modules["softmaxlab.lab"])
        self.shell.names["__file__"] = os.path.abspath("submission.py")
        sys.modules["__main__"] = self.shell.module
        # Pyodide has only the wall's clock. A statement does not pay for its checks.
        time.process_time = lambda: self.cpu() - self.checking_seconds
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002

    def run(self) -> None:
        """Run each statement that the marker wants, and then offer every function."""
        statements = list(self._statements())
        checks = [at for at, (*_, text) in enumerate(statements) if "check(" in text]
        for at, (cell, node, _) in enumerate(statements):
            seconds = self.tell("statement", cell, node.lineno, at > max([-1, *checks]))
            if seconds:
                self._execute(cell, node, seconds)
        for task in self.job["tasks"]:
            if task in self.functions and self.tell("unchecked", task):
                self._serve(self.functions[task])
        self.tell("end")

    def check(self, task: object, function: Any, seconds: object = None) -> object:
        """What the submission knows as ``lab.check``. It learns no verdict."""
        is_solution = getattr(function, "__name__", "").endswith(SOLUTION)
        if task in self.job["tasks"] and callable(function) and not is_solution:
            start = self.cpu()
            if self.tell("check", task, function is self.shell.names.get(str(task))):
                self._serve(function)
            self.checking_seconds += self.cpu() - start
        return Placeholder("softmaxlab.lab.Report")

    def _statements(self) -> Iterator[tuple[str, ast.stmt, str]]:
        for cell, source in self.job["cells"].items():
            try:
                nodes = parse(source, cell).body
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                at = getattr(error, "text", "") or "", getattr(error, "offset", 0) or 0
                text = "".join(format_exception_only(error))
                self.tell("unreadable", cell, text, *at)
                continue
            lines = linecache.getlines(cell)
            for node in nodes:
                yield cell, node, "".join(lines[node.lineno - 1 : node.end_lineno])

    def _execute(self, cell: str, node: ast.stmt, seconds: float) -> None:
        USED.clear()
        try:
            code = compile(ast.Module([node], []), cell, "exec")
            with detached(Tail()):
                call_within(seconds, partial(exec, code, self.shell.names))
        except MemoryError:
            self.tell("full")  # it may keep the memory, so the marker starts again
        except OutOfTime:
            self.tell("slow")
        except BaseException as error:
            if USED or (isinstance(error, NameError) and error.name in self.unset):
                names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
                self.unset |= {n.id for n in names if isinstance(n.ctx, ast.Store)}
            else:
                self.tell("failed", f"{type(error).__name__}: {error}"[:200])
        for task in self.job["tasks"]:
            if callable(function := self.shell.names.get(task)):
                self.functions[task] = function

    def _serve(self, function: Any) -> None:
        request = self.tell("listening")
        while request:
            arguments, seconds, parameters, watched = request
            stand_ins = {
                task: (names, partial(self._stand_in, task))
                for task, names in parameters.items()
            }
            USED.clear()
            outcome = call(function, arguments, seconds, stand_ins, watched)
            outcome.borrowed += USED
            request = self.tell("outcome", vars(outcome))

    def _stand_in(self, task: str, *arguments: object) -> object:
        result = self.tell("stand in", task, arguments)
        if isinstance(result, str):
            raise ValueError(result)
        return result


def main(exchange: Callable[[str], str], cpu: Callable[[], float]) -> None:
    """Run the submission that the marker sends."""
    guest = Guest(exchange, cpu)
    guest.furnish()
    guest.run()
