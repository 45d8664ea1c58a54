"""Read a submission, and find the statements that one of its functions needs.

Experiments, plots and checks are never among them, so they may be slow or broken.
"""

import __future__

import ast
import dis
import json
import linecache
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType

LARGEST_MEGABYTES = 50
_CELL_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
_WOULD_HALT = re.compile(r"\b(input|exit|quit)\(|\bwhile (True|1):")


class UnreadableError(Exception):
    """The file holds no code that could be marked. The message is for the student."""


@dataclass(frozen=True)
class Statement:
    """One top-level statement, compiled, with the global names that it touches."""

    node: ast.stmt
    code: CodeType
    reads: frozenset[str]
    binds: frozenset[str]
    changes: frozenset[str]  # as in `table[0] = 1` or `table.append(1)`

    @property
    def place(self) -> str:
        """Where it stands, such as "cell 3, line 2"."""
        return _place(self.code.co_filename, self.node.lineno)

    @property
    def is_import(self) -> bool:
        """Whether it is an import."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it defines a function or a class, and is not just a skeleton."""
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return not all(map(_is_filler, self.node.body))
        return isinstance(self.node, ast.Assign) and isinstance(
            self.node.value, ast.Lambda
        )


@dataclass
class Submission:
    """A student's code.

    Attributes
    ----------
    statements : list of Statement
        In the order of the file.
    syntax_errors : list of (str, str)
        The source of each cell that does not compile, and the error.
    """

    statements: list[Statement] = field(default_factory=list)
    syntax_errors: list[tuple[str, str]] = field(default_factory=list)

    def sources_of(self, name: str) -> list[Statement]:
        """Return the statements that give a name its value.

        A written definition outranks an import, and both outrank the rest. So neither
        ``loss = 0.3`` nor a forgotten skeleton hides the function ``loss``.
        """
        binding = [each for each in self.statements if name in each.binds]
        return (
            [each for each in binding if each.is_definition]
            or [each for each in binding if each.is_import]
            or [each for each in self.statements if name in each.binds | each.changes]
        )

    def needed_for(self, name: str, given: Collection[str]) -> list[Statement]:
        """Return all that must run to define a name, if the given ones exist."""
        needed: set[Statement] = set()
        seen, waiting = {name, *given}, [name]
        while waiting:
            for statement in self.sources_of(waiting.pop()):
                needed.add(statement)
                waiting += statement.reads - seen
                seen |= statement.reads
        # What `import *` binds is unknown. It goes first, so that it hides nothing.
        stars = [each for each in self.statements if "*" in each.binds]
        return stars + [each for each in self.statements if each in needed]

    def syntax_error_in(self, name: str) -> str | None:
        """Return the error of the last cell that tried to define this function."""
        definition = re.compile(rf"\bdef\s+{name}\b")
        errors = [text for cell, text in self.syntax_errors if definition.search(cell)]
        return errors[-1] if errors else None

    def halting(self) -> Iterator[tuple[Statement, str]]:
        """Yield the statements that might halt the file, and the words that would."""
        for each in self.statements:
            found = not each.is_definition and _WOULD_HALT.search(
                ast.unparse(each.node)
            )
            if found:
                yield each, found[0].rstrip("(:")


def read(path: Path) -> Submission:
    """Return the code of a notebook, without its solution cells, or of a script."""
    submission = Submission()
    for filename, source in _cells(path):
        lines = source.splitlines(keepends=True)
        linecache.cache[filename] = (len(source), None, lines, filename)
        try:
            nodes = _parse(source, filename).body
            submission.statements += [
                _compile(part, filename) for node in nodes for part in _split(node)
            ]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = _place(filename, getattr(error, "lineno", None) or 1)
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            submission.syntax_errors.append((source, f"{message} ({place})"))
    return submission


def _cells(path: Path) -> list[tuple[str, str]]:
    try:
        if path.stat().st_size > LARGEST_MEGABYTES * 1e6:
            raise UnreadableError(
                f"The file is larger than {LARGEST_MEGABYTES} MB. Clear its outputs, "
                "and hand it in again."
            )
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from None
    if path.suffix.lower() == ".py":
        # In another encoding only comments and messages would be garbled.
        return [("<file>", content.decode("utf-8-sig", errors="replace"))]
    try:
        return [
            (f"<cell {number}>", "".join(cell["source"]))
            for number, cell in enumerate(json.loads(content)["cells"], start=1)
            if cell["cell_type"] == "code"
            and "solution" not in cell.get("metadata", {}).get("tags", [])
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UnreadableError(
            "The file is damaged, or is not a Jupyter notebook. Open it in JupyterLab, "
            "save it, and hand it in again."
        ) from None


def _parse(source: str, filename: str) -> ast.Module:
    try:
        return ast.parse(source, filename)
    except SyntaxError:
        # Imported late, since it takes longer than marking most submissions does.
        from IPython.core.inputtransformer2 import TransformerManager

        body = _CELL_MAGIC.sub("pass", source)
        python = TransformerManager().transform_cell(body)  # type: ignore[no-untyped-call]
        blank_lines = re.match(r"(?:[ \t]*\r?\n)*", body)  # which IPython drops
        return ast.parse((blank_lines[0] if blank_lines else "") + python, filename)


def _split(node: ast.stmt) -> Iterator[ast.stmt]:
    """Yield an import of several names as one import for each."""
    if isinstance(node, ast.Import):
        yield from (ast.copy_location(ast.Import([each]), node) for each in node.names)
    elif isinstance(node, ast.ImportFrom):
        for each in node.names:
            single = ast.ImportFrom(node.module, [each], node.level)
            yield ast.copy_location(single, node)
    else:
        yield node


def _compile(node: ast.stmt, filename: str) -> Statement:
    # Annotations stay unevaluated, so that they need no import of their own.
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code = compile(ast.Module([node], []), filename, "exec", flags)
    binds = {i.argval for i in dis.get_instructions(code) if i.opname == "STORE_NAME"}
    if isinstance(node, ast.ImportFrom):
        binds |= {each.name for each in node.names if each.name == "*"}
    return Statement(
        node, code, frozenset(_reads(code)), frozenset(binds), frozenset(_changes(node))
    )


def _reads(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _reads(instruction.argval)


def _changes(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case (
            ast.Subscript(value=ast.Name(name), ctx=ast.Store())
            | ast.Attribute(value=ast.Name(name), ctx=ast.Store())
            | ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name))))
        ):
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _changes(child)


def _is_filler(node: ast.stmt) -> bool:
    """A docstring, ``...``, ``pass`` or ``raise NotImplementedError``."""
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return ast.unparse(node).startswith("raise NotImplementedError")


def _place(filename: str, line: int) -> str:
    if filename == "<file>":
        return f"line {line}"
    return f"{filename.strip('<>')}, line {line}"
