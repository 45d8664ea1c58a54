"""Run cells in one namespace, as a notebook does. Pyodide has no IPython to do it."""

import ast
import builtins
import io
import linecache
import re
import sys
import textwrap
import traceback
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType, SimpleNamespace
from typing import Any

from softmaxlab.i18n import tr

Output = dict[str, Any]  # as in a notebook's file, without the execution count
_RICH = {
    "text/html": "_repr_html_",
    "image/svg+xml": "_repr_svg_",
    "text/markdown": "_repr_markdown_",
}
_MEASURING = "(?:timeit|time|capture|prun)"
_OTHER_LANGUAGE = re.compile(rf"\s*%%(?!{_MEASURING}\b)")
_TIMED_LINE = re.compile(r"%time(?:it)?(?: +-\w *\d*)* +(?=\S)")
_MAGIC_LINE = re.compile(r"(\s*)(?:(?:\w+ *= *)?[%!?].*|[\w.]+\?\??\s*)")
_CHINESE_PUNCTUATION = str.maketrans("。、“”‘’【】《》", ".,\"\"''[]<>")


def parse(source: str, filename: str) -> ast.Module:
    """Parse a cell. Timed code is kept; other magics and shell commands do nothing."""
    if _OTHER_LANGUAGE.match(source):
        return ast.Module([], [])
    lines = textwrap.dedent(re.sub(r"\r\n?", "\n", source.lstrip("\ufeff"))).split("\n")
    linecache.cache[filename] = 0, None, [f"{each}\n" for each in lines], filename
    while True:
        try:
            return ast.parse("\n".join(lines), filename)
        except SyntaxError as error:  # so a % in a string or a formula is left alone
            index = min(error.lineno or 1, len(lines)) - 1
            if _TIMED_LINE.search(lines[index]) and "%%" not in lines[index]:
                lines[index] = _TIMED_LINE.sub("", lines[index])
            elif magic := _MAGIC_LINE.fullmatch(lines[index]):
                lines[index] = f"{magic[1]}pass"
            else:
                raise


def punctuation_hint(error: BaseException) -> str:
    """Name the character, if a Chinese keyboard's punctuation broke the syntax."""
    if not (isinstance(error, SyntaxError) and error.text and error.offset):
        return ""
    typed = error.text[error.offset - 1 : error.offset]
    plain = unicodedata.normalize("NFKC", typed).translate(_CHINESE_PUNCTUATION)
    if plain == typed:
        return ""
    return tr(
        "Python cannot read the full-width '{typed}'. Switch the keyboard to English, "
        "and type {plain!r}.",
        typed=typed,
        plain=plain,
    )


class _Stream(io.TextIOBase):
    def __init__(self, name: str, emit: Callable[[Output], object]) -> None:
        self.name, self._emit = name, emit

    def write(self, text: str) -> int:
        self._emit({"output_type": "stream", "name": self.name, "text": text})
        return len(text)


class Shell:
    """A new ``__main__``. What its cells print or display goes to ``emit`` at once."""

    def __init__(self, emit: Callable[[Output], object] = lambda output: None) -> None:
        self.emit, self.module = emit, ModuleType("__main__")
        self.names = vars(self.module)
        self.filenames: set[str] = set()
        vars(builtins).update(display=self.display, get_ipython=self._ipython)

    def run(self, source: str, filename: str) -> object:
        """Run a cell, and display and return its last expression. Errors are raised."""
        self.filenames.add(filename)
        statements, last = parse(source, filename), None
        if statements.body and isinstance(final := statements.body[-1], ast.Expr):
            statements.body.pop()
            last = compile(ast.Expression(final.value), filename, "eval")
        with self.active():
            exec(compile(statements, filename, "exec"), self.names)
            value = eval(last, self.names) if last else None
            if value is not None and not source.rstrip().endswith(";"):
                self.display(value)
        return value

    @contextmanager
    def active(self) -> Iterator[None]:
        """Be ``__main__``, and take what is printed."""
        outer, sys.modules["__main__"] = sys.modules["__main__"], self.module
        stdout, stderr = _Stream("stdout", self.emit), _Stream("stderr", self.emit)
        try:
            with redirect_stdout(stdout), redirect_stderr(stderr):
                yield
        finally:
            sys.modules["__main__"] = outer

    def display(self, *values: object) -> None:
        """Emit each value as text, and in the rich forms that it has."""
        for value in values:
            data = {"text/plain": repr(value)}
            for kind, method in _RICH.items():
                if hasattr(type(value), method) and (form := getattr(value, method)()):
                    data[kind] = form
            self.emit({"output_type": "display_data", "data": data, "metadata": {}})

    def traceback(self, error: BaseException) -> str:
        """Return an error's traceback, with only the lines of the cells."""
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [f for f in report.stack if f.filename in self.filenames]
        return "".join(report.format(chain=False)) + punctuation_hint(error)

    def _ipython(self) -> SimpleNamespace:
        """A notebook that was exported as a script calls this for its magics."""
        return SimpleNamespace(
            system=lambda command: None,
            run_line_magic=lambda name, line: self.run(f"%{name} {line};", "<magic>"),
            run_cell_magic=lambda name, _, body: self.run(
                f"%%{name}\n{body}", "<magic>"
            ),
        )
