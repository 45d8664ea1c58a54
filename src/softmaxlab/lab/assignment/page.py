"""Set a notebook that has run as one page, with numbered figures and tables.

Tags decide what is left out. A ``guide`` cell is an instruction to the author, and so
is all of an ``exercise`` but its heading. Of a cell that is folded, a ``check`` or the
``settings``, only the outputs are shown.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path

from softmaxlab._support.wording import quote
from softmaxlab.i18n import language, localise, tr
from softmaxlab.i18n.documents import in_markdown
from softmaxlab.lab.assignment.cells import (
    Json,
    forms_of,
    settings_of,
    source_of,
    tags_of,
)
from softmaxlab.lab.assignment.submission import (
    image_address,
    read_name,
    without_prompt,
)
from softmaxlab.lab.assignment.typesetting import (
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
_FIGURE = re.compile(
    r'(?s)(<figure class="book-(figure|table)"(?:(?!</figure>).)*?<figcaption[^>]*>)'
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def report_html(notebook: Json, folder: Path | None = None) -> str:
    """Return a student's report. Its answers may show images from ``folder``."""
    title = tr("Linear and nonlinear softmax classifiers")
    if dataset := settings_of(notebook).get("DATASET"):
        title = tr(
            "Linear and nonlinear softmax classifiers on {dataset}",
            dataset=quote(Path(str(dataset)).name),
        )
    return page_html(notebook, folder, True, title, read_name(notebook))


def page_html(
    notebook: Json,
    folder: Path | None,
    with_code: bool,
    title: str = "",
    author: str = "",
) -> str:
    """Return a notebook as a page. An output of the kind "title" can give the title."""
    cells = (cell for cell in notebook["cells"] if "guide" not in tags_of(cell))
    body = "\n".join(part for cell in cells for part in _parts(cell, folder, with_code))
    title = found[1] if (found := _TITLE.search(body)) else escape(title)
    head = f'<h1>{title}</h1><p class="author">{escape(author)}</p>'
    return _PAGE.format(
        language=language(),
        title=title,
        style=CODE_STYLE + Path(__file__).with_suffix(".css").read_text("utf-8"),
        body=head + _numbered(_TITLE.sub("", body)),
    )


def kind_of(output: Json) -> str:
    """Return the class of an output that is a paragraph, such as "advice", or ""."""
    found = re.match(r'<p class="(\w+) ', forms_of(output).get("text/html", ""))
    return found[1] if found else ""


def unfinished(notebook: Json) -> Iterator[str]:
    """Say what a student has still to do before handing the report in."""
    cells, settings = notebook["cells"], settings_of(notebook)
    if not (settings.get("NAME", True) and settings.get("NUMBER", True)):
        yield tr("Give your name and your student number in the cell of settings.")
    for output in (output for cell in cells for output in cell.get("outputs", [])):
        if kind_of(output) == "skipped":
            yield forms_of(output)["text/plain"]
    answers = [without_prompt(source_of(c)) for c in cells if "answer" in tags_of(c)]
    if n := answers.count(""):
        yield tr("Questions with no answer yet: {n} of {all}.", n=n, all=len(answers))


def _parts(cell: Json, folder: Path | None, with_code: bool) -> Iterator[str]:
    text, tags = source_of(cell), tags_of(cell)
    if cell["cell_type"] == "markdown":
        if "answer" in tags:
            text = without_prompt(text) or tr("*No answer.*")
        elif "exercise" in tags:
            text = "\n".join(re.findall(r"(?m)^#+ .*", text))
        if language() == "zh" and "answer" not in tags:
            text = in_markdown(text, localise)
        html = markdown_html(text, folder, cell.get("attachments", {}))
        yield f'<div class="answer">{html}</div>' if "answer" in tags else html
    elif cell["cell_type"] == "raw":
        yield f"<pre>{escape(text)}</pre>"
    else:
        if with_code and text.strip() and not tags & _WITHOUT_CODE:
            yield code_html(cell["metadata"].get("as_written", text))
        outputs = [
            out for out in cell.get("outputs", []) if out.get("name") != "stderr"
        ]
        if "experiment" in tags and not outputs:
            skipped = tr("This experiment has not been run.")
            yield f'<p class="skipped">{skipped}</p>'
        yield from (_output_html(o, folder) for o in outputs if kind_of(o) != "advice")


def _output_html(output: Json, folder: Path | None) -> str:
    forms = forms_of(output)
    if "text/html" in forms:
        return with_formulas(forms["text/html"])
    if "text/markdown" in forms:
        return markdown_html(forms["text/markdown"], folder, {})
    if "text/latex" in forms:
        return formula_html(forms["text/latex"].strip().strip("$"), displayed=True)
    if image := image_address(forms):  # a figure of the author's own
        return (
            f'<figure class="book-figure"><img alt="" src="{image}">'
            "<figcaption></figcaption></figure>"
        )
    text = forms.get("text/plain", "")
    if "ename" in output:
        text = f"{output['ename']}: {output['evalue']}"
    return (
        f'<pre class="output">{escape(_TERMINAL_COLOUR.sub("", text).rstrip())}</pre>'
    )


def _numbered(body: str) -> str:
    counts: Counter[str] = Counter()

    def number(found: re.Match[str]) -> str:
        counts[found[2]] += 1
        label = tr("Figure {n}.") if found[2] == "figure" else tr("Table {n}.")
        return f"{found[1]}<b>{label.format(n=counts[found[2]])}</b> "

    return _FIGURE.sub(number, body)
