"""Set a notebook that has run as one page, with numbered figures and tables.

Tags decide what is left out. A ``guide`` cell is an instruction to the author. Of a
cell that is folded, a ``check`` or the ``settings``, only the outputs are shown.
"""

import base64
import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from softmaxlab.i18n import language, localise
from softmaxlab.i18n.documents import in_markdown
from softmaxlab.report.running import tags_of
from softmaxlab.report.typesetting import (
    CODE_STYLE,
    code_html,
    formula_html,
    markdown_html,
    with_formulas,
)

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<main>
{body}
</main>
</html>
"""
_WITHOUT_CODE = {"hide-input", "remove-input", "check", "settings"}
_TITLE = re.compile(r'<p class="title [^>]*>(.*?)</p>')
_AUTHOR = re.compile(r'<p class="author [^>]*>.*?</p>')
_FIGURE = re.compile(
    r'(?s)(<figure class="book-(figure|table)"(?:(?!</figure>).)*?<figcaption[^>]*>)'
)
_LEFTOVER_PLACEHOLDER = re.compile(r"\A(\*\*[^*]*\*\*\S?) ?…+(?=\s+\S)")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def kind_of(output: NotebookNode) -> str:
    """Return the kind that ``say_as_typed`` or ``advise`` gave an output, or ""."""
    found = re.match(r'<p class="(\w+) ', output.get("data", {}).get("text/html", ""))
    return found[1] if found else ""


def page_html(notebook: NotebookNode, file: Path, with_code: bool) -> str:
    """Return the report of a notebook, which was read from ``file``."""
    cells = (cell for cell in notebook.cells if "guide" not in tags_of(cell))
    body = "\n".join(
        part for cell in cells for part in _parts(cell, file.parent, with_code)
    )
    title, author = _TITLE.search(body), _AUTHOR.search(body)
    if title:
        rest = _AUTHOR.sub("", _TITLE.sub("", body))
        body = f"<h1>{title[1]}</h1>{author[0] if author else ''}{rest}"
    return _PAGE.format(
        language=language(),
        title=title[1] if title else escape(file.stem),
        style=CODE_STYLE + Path(__file__).with_suffix(".css").read_text("utf-8"),
        body=_numbered(body),
    )


def _parts(cell: NotebookNode, folder: Path, with_code: bool) -> Iterator[str]:
    if cell.cell_type == "markdown":
        is_answer, text = "answer" in tags_of(cell), cell.source
        if is_answer:
            text = _LEFTOVER_PLACEHOLDER.sub(r"\1 ", text)
        elif language() == "zh":
            text = in_markdown(text, localise)
        html = markdown_html(text, folder, cell.get("attachments", {}))
        yield f'<div class="answer">{html}</div>' if is_answer else html
    elif cell.cell_type == "raw":
        yield f"<pre>{escape(cell.source)}</pre>"
    else:
        if with_code and cell.source.strip() and not tags_of(cell) & _WITHOUT_CODE:
            yield code_html(cell.source)
        for output in cell.outputs:
            if kind_of(output) != "advice":
                yield _output_html(output, folder)


def _output_html(output: NotebookNode, folder: Path) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return with_formulas(data["text/html"])
    if "text/markdown" in data:
        return markdown_html(data["text/markdown"], folder, {})
    if "text/latex" in data:
        return formula_html(data["text/latex"].strip().strip("$"), displayed=True)
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if image := data.get(kind):  # a figure of the author's own
            if kind == "image/svg+xml":
                image = base64.b64encode(image.encode()).decode()
            return (
                f'<figure class="book-figure"><img alt="" src="data:{kind};base64,'
                f'{escape(image)}"><figcaption></figcaption></figure>'
            )
    text = _TERMINAL_COLOUR.sub("", output.get("text") or data.get("text/plain", ""))
    return f'<pre class="output">{escape(text.rstrip())}</pre>'


def _numbered(body: str) -> str:
    counts: Counter[str] = Counter()

    def number(found: re.Match[str]) -> str:
        counts[found[2]] += 1
        n = counts[found[2]]
        label = f"Figure {n}." if found[2] == "figure" else f"Table {n}."
        return f"{found[1]}<b>{localise(label)}</b> "

    return _FIGURE.sub(number, body)
