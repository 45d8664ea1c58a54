"""Answer a page's requests, in Pyodide. This file is shipped to the browser as it is.

A request holds the page's ``imports``, the ``earlier`` cells, and the ``cells`` whose
output is shown; or a ``training`` form; or the notebook of a ``report``. A cell has an
``id``, a ``title`` and a ``source``. Each request starts from an empty namespace.
"""

import ast
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from inspect import isfunction

import numpy as np

from softmaxlab import lab
from softmaxlab.i18n import marktr, tr
from softmaxlab.lab import report
from softmaxlab.lab.errors import remedy
from softmaxlab.runtime.cells import Output, Shell, punctuation_hint
from tools.live.training import train

# A loop that prints or displays must not freeze the page, or bury its result.
MOST_LINES, MOST_CHARACTERS, MOST_DISPLAYS = 100, 10_000, 100
NO_MODULE = marktr(
    "Only NumPy, SymPy and the book's mathematics run in the page. For anything else, "
    "download the notebook."
)
# What the lab's remedies do not cover. The first that fits an error is shown.
HINTS = {
    "loop of ufunc does not support argument": marktr(
        "On a SymPy symbol, use sp.exp and sp.log, not NumPy's."
    ),
    "No module named": NO_MODULE,
    "^(IndentationError|TabError)": marktr(
        "Indent the lines under a def, for, while or if by four more spaces, and start "
        "the lines of one block in the same column."
    ),
    "^SyntaxError": marktr(
        "Python cannot read this line. Look for a missing bracket, quote, comma or "
        "colon, here and in the line before."
    ),
}


def imports_used(request: dict) -> dict[str, str]:
    """One statement for each name of the page's imports that the cells mention."""
    cells = request["earlier"] + request["cells"]
    words = set(re.findall(r"\w+", " ".join(cell["source"] for cell in cells)))
    statements = {}
    for node in ast.parse(request["imports"]).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                if (name := alias.asname or alias.name.partition(".")[0]) in words:
                    statements[name] = f"{start}import {ast.unparse(alias)}"
    return statements


def archives_needed(message: str) -> list[str]:
    """What must be downloaded for a request, besides NumPy."""
    if "report" in (request := json.loads(message)):
        return ["report"]
    texts = [cell["source"] for cell in request["earlier"] + request["cells"]]
    text = " ".join([*texts, *imports_used(request).values()])
    return ["sympy"] if re.search(r"\b(sympy|mpmath|symbolic)\b", text) else []


class Session:
    def __init__(self, request: dict, send: Callable[[str], None]) -> None:
        self.send = lambda **message: send(json.dumps(message))
        self.shell, self.shown_as = Shell(self.show), None
        self.lines = self.characters = self.displays = 0
        self.defined_in: dict[str, tuple[object, str]] = {}
        self.imports = imports_used(request)
        for statement in self.imports.values():
            with suppress(ImportError):  # it is explained if the name is ever read
                exec(statement, self.shell.names)

    def show(self, output: Output) -> None:
        """Pass an output on, up to the limits. A rewritten line is progress."""
        if self.shown_as is None or (text := output.get("text")) == "":
            return
        if text is None:
            self.displays += 1
            data = output["data"]
            data["text/plain"] = data["text/plain"][:MOST_CHARACTERS]
            if self.displays <= MOST_DISPLAYS:
                self.send(id=self.shown_as, output=output)
        elif re.search("\r(?!\n)", text):
            self.send(progress=text.rpartition("\r")[2][:200])
        elif self.lines <= MOST_LINES and self.characters <= MOST_CHARACTERS:
            lines = text[: MOST_CHARACTERS - self.characters].splitlines(keepends=True)
            if (kept := "".join(lines[: MOST_LINES - self.lines])) != text:
                kept += "\n" + tr("The rest of the output is not shown.") + "\n"
            self.lines += kept.count("\n")
            self.characters += len(text)
            self.send(id=self.shown_as, output=output | {"text": kept})

    def execute(self, cell: dict, shown: bool) -> bool:
        """Run a cell. Return False after an error, or a check that did not pass."""
        self.send(running=None if shown else cell["title"])
        self.shown_as, file = cell["id"] if shown else None, f"<{cell['title']}>"
        if file in self.shell.filenames:
            file = f"<{cell['title']} ({len(self.shell.filenames) + 1})>"
        try:
            value = self.shell.run(cell["source"], file)
        except BaseException as error:  # sys.exit() must not end the worker
            start = (
                "" if shown else tr("A cell further up the page also ran, and failed:")
            )
            self.explain(error, start, cell["id"] if shown else None)
            return False
        if cell.get("task"):
            self.warn_of_replaced_functions(cell["title"])
        return not cell.get("verdict") or bool(value)

    def explain(self, error: BaseException, start: str, cell_id: str | None) -> None:
        text = f"{type(error).__name__}: {error}"
        hints = [hint for key, hint in HINTS.items() if re.search(key, text)]
        absent = self.imports.keys() - self.shell.names
        if isinstance(error, NameError) and error.name in absent:
            hints.append(NO_MODULE)
        if remedy(text) != remedy(""):  # its general advice is about a check's input
            hints.append(remedy(text).advice)
        hint = tr(hints[0]) if hints and not punctuation_hint(error) else ""
        lines = [start, self.shell.traceback(error).rstrip(), hint]
        output = {"output_type": "error", "ename": type(error).__name__}
        output |= {"evalue": str(error)[:500], "traceback": [*filter(None, lines)]}
        self.send(id=cell_id, output=output)

    def warn_of_replaced_functions(self, title: str) -> None:
        """A task that passed may be relying on the function that has been replaced."""
        for name, value in self.shell.names.items():
            first, place = self.defined_in.get(name, (value, title))
            if first is not value:
                warning = tr(
                    "“{later}” replaces the function {name} of “{earlier}”. Rename "
                    "one, or the earlier task may break when the whole notebook runs.",
                    later=title,
                    name=name,
                    earlier=place,
                )
                self.send(warning=warning)
                del self.defined_in[name]
            elif isfunction(value) and value.__module__ == "__main__":
                self.defined_in[name] = value, place


def passing_functions(request: dict) -> dict:
    """Each task's function, with the helpers that it had when it passed its check."""
    functions = {}
    for end, cell in enumerate(request["earlier"], start=1):
        session = Session(request, send=len)
        ran = [session.execute(each, False) for each in request["earlier"][:end]][-1]
        function = session.shell.names.get(cell.get("task"))
        if ran and callable(function) and lab.check(cell["task"], function):
            functions[cell["task"]] = function
    return functions


def run(message: str, send: Callable[[str], None]) -> str:
    """Answer a request. Both are JSON, as is what goes to ``send`` meanwhile."""
    request = json.loads(message)
    session, report.WIDTH = Session(request, send), request["columns"]
    if "report" in request:
        from softmaxlab.lab.assignment.page import report_html, unfinished

        session.shown_as = "report"
        with session.shell.active():  # it warns of what it cannot typeset
            for advice in dict.fromkeys(unfinished(request["report"])):
                print(advice)
            return json.dumps({"html": report_html(request["report"])})
    if request.get("warm"):  # do the imports, and read the Chinese messages
        import_module("softmaxlab.lab.checking")
        if archives_needed(message):
            import_module("softmaxlab.symbolic.derivative")
        return json.dumps({"ready": tr(NO_MODULE)})
    with warnings.catch_warnings(), np.printoptions(linewidth=request["columns"]):
        warnings.simplefilter("default", RuntimeWarning)  # again on every run
        for cell in request["earlier"]:
            session.execute(cell, shown=False)
        answer = {"passed": all(session.execute(c, True) for c in request["cells"])}
        if "training" in request:
            session.send(running=None)
            functions, session.shown_as = passing_functions(request), "training"
            try:
                with session.shell.active():
                    answer |= train(functions, **request["training"])
            except BaseException as error:
                session.explain(error, "", None)
    return json.dumps(answer)
