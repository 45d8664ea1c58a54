"""Translate what a reader must read in code: comments, docstrings and what it prints.

Names and logic stay as they are, so both editions have one source.
"""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

from nbformat import NotebookNode

from softmaxlab.i18n.documents import Translate

_DIRECTIVE = re.compile(r"# *(noqa|type:|fmt:)")
_VALUE = re.compile(r"<v(\d+)>")  # a catalogue's entry has a placeholder for each tag
_WORDS_OF_A_LINE = re.compile(r"\S(?:.*\S)?")


class Edit(NamedTuple):
    """New text for the source between two (line, byte) places."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def translate_cells(notebook: NotebookNode, translate: Translate) -> None:
    """A stored experiment's key covers the source of its functions, so those stay."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    whole = "\n".join(cell.source for cell in cells)
    for cell in cells:
        if not ("@stored_result" in whole and re.search("(?m)^def ", cell.source)):
            cell.source = in_code(cell.source, translate, whole)


def in_code(source: str, translate: Translate, whole: str = "") -> str:
    """Translate one cell. `whole` is the code of all its notebook's cells."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # IPython's magics
        return source
    edits = [*comments(source, translate), *docstrings(tree, translate)]
    for node in printed_strings(tree, whole):
        if (new := literal(node, translate)) != literal(node, str):
            edits.append(replacing(node, new))
    lines = source.encode().splitlines(keepends=True)
    for (first, start), (last, end), text in sorted(edits, reverse=True):
        changed = lines[first - 1][:start] + text.encode() + lines[last - 1][end:]
        lines[first - 1 : last] = [changed]
    return b"".join(lines).decode()


def comments(source: str, translate: Translate) -> Iterator[Edit]:
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and not _DIRECTIVE.match(token.string):
            start, end = (
                (line, len(token.line[:column].encode()))
                for line, column in (token.start, token.end)
            )
            yield Edit(start, end, f"# {translate(token.string[1:].strip())}")


def docstrings(tree: ast.AST, translate: Translate) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            text = by_line(ast.get_docstring(node, clean=False), translate)
            yield replacing(node.body[0], f'"""{text}"""')


def printed_strings(tree: ast.AST, whole: str) -> Iterator[ast.expr]:
    """The arguments of print or print_…, and keys beside them that no code looks up."""
    prints = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("print")
    ]
    dictionaries = [node for node in ast.walk(tree) if isinstance(node, ast.Dict)]
    for node in (argument for call in prints for argument in call.args):
        if isinstance(node, ast.JoinedStr) or is_text(node):
            yield node
    for key in (key for each in dictionaries if prints for key in each.keys):
        if is_text(key) and whole.replace("'", '"').count(f'"{key.value}"') == 1:
            yield key


def literal(node: ast.expr, translate: Translate) -> str:
    """The source of a string or an f-string, with its words translated."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = "".join(p.value if is_text(p) else f"<v{n}>" for n, p in enumerate(parts))
    pieces = _VALUE.split(by_line(text, translate))
    pieces[::2] = map(ast.Constant, pieces[::2])
    pieces[1::2] = (parts[int(n)] for n in pieces[1::2])
    source = ast.unparse(ast.JoinedStr(pieces) if pieces[1:] else pieces[0])
    return source if '"' in source else source.replace("'", '"')


def by_line(text: str, translate: Translate) -> str:
    return _WORDS_OF_A_LINE.sub(lambda line: translate(line[0]), text)


def is_text(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def replacing(node: ast.AST, text: str) -> Edit:
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return Edit(start, end, text)
