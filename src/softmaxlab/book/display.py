"""Figures and source code as outputs that read the same in the book and JupyterLab."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from softmaxlab.book.links import without_dead_links
from softmaxlab.book.markup import encode_png, figure_html, image_html, publish
from softmaxlab.book.pictures import site_forms
from softmaxlab.i18n import language, localise
from softmaxlab.i18n.documents import in_markdown

_DPI = 160


def show(figure: Figure, *, caption: str, alt: str) -> None:
    """Show a figure with its caption.

    The caption says what to conclude, and may hold ``$maths$`` and backquoted code.
    `alt` describes the picture in plain words.
    """
    png = encode_png(figure, _DPI)
    html = figure_html(image_html(figure, png, alt), caption, "figure")
    bundle = {"text/html": html, "image/png": png, "text/plain": caption}
    publish(bundle | site_forms([figure]))


def say(text: str) -> None:
    """Show a passage of Markdown, such as a sentence with a computed number in it."""
    text = textwrap.dedent(text).strip()
    text = re.sub(r"(?<![\w|])(?<=[\s(])-(?=\d)", "\N{MINUS SIGN}", text)
    if language() == "zh":  # while the links stand as they do in the catalogue
        text = in_markdown(text, localise)
    text = without_dead_links(text, Path.cwd())
    publish({"text/markdown": text, "text/plain": text})


def show_source(*objects: Callable[..., Any], docstring: bool = True) -> None:
    """Show the real source of functions, methods or classes, highlighted."""
    sources = [textwrap.dedent(inspect.getsource(each)) for each in objects]
    if not docstring:
        sources = [_without_docstrings(source) for source in sources]
    code = "\n\n".join(sources)
    publish({"text/markdown": f"````python\n{code}````", "text/plain": code})


def _without_docstrings(source: str) -> str:
    lines = source.splitlines(keepends=True)
    dropped: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            continue
        if ast.get_docstring(node) and len(node.body) > 1:
            start, end = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            dropped.update(range(start, end if lines[end].strip() else end + 1))
    return "".join(line for number, line in enumerate(lines) if number not in dropped)
