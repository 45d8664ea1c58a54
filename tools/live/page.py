"""Give each cell tagged `live` an editor, and Python to run it. See docs/browser.md."""

import json
import os
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from softmaxlab.i18n import language, tr
from softmaxlab.plots.style import PALETTE
from tools.live import files
from tools.live.words import WORDS
from tools.site.pages import notebooks_of
from tools.solutions import is_solution

FOLDER = "_live"
ROLES = ("live", "live-check", "live-setup", "live-train")


def live_cells(notebook: NotebookNode) -> dict:
    """What a page needs of its notebook: the imports, and the cells with a role."""
    imports, cells = [], []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if is_solution(cell):
            continue
        imports += [cell.source] if "imports" in tags else []
        for role in (each for each in ROLES if each in tags):
            entry = {"id": cell.id, "role": role, "source": cell.source}
            if role == "live-check":
                cells[-1]["check"] = entry
            else:
                cells.append(entry)
    return {"imports": "\n".join(imports), "cells": cells}


def interface_words() -> dict[str, str]:
    return {key: tr(text) for key, text in WORDS.items()}


def mark_the_panel(app: Sphinx, name: str, source: list[str]) -> None:
    """A Markdown cell's tags do not reach the HTML, so add an element that has one."""
    if '"live-train"' not in source[0] or name not in notebooks_of(app.env):
        return
    notebook = nbformat.reads(source[0], 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "live-train" in cell.metadata.get(
            "tags", []
        ):
            cell.source += '\n\n<div class="cell tag_live-train"></div>'
    source[0] = nbformat.writes(notebook)


def add_to_page(app: Sphinx, name: str, template: str, context: dict, _) -> None:
    path = Path(app.srcdir, f"{name}.ipynb")
    if not path.exists() or not (page := live_cells(nbformat.read(path, 4)))["cells"]:
        return
    page |= {
        "name": name,
        "language": language(),
        "folder": f"../{FOLDER}/" if language() == "zh" else f"{FOLDER}/",
        "words": interface_words(),
        "colours": PALETTE,
    }
    data = json.dumps(page).replace("<", r"\u003c")  # code may contain </script>
    app.add_js_file(None, body=data, type="application/json", id="live-page")
    app.add_js_file("live.js", loading_method="defer")
    app.add_css_file("live.css")


def publish_if_used(app: Sphinx, error: Exception | None) -> None:
    if error or language() == "zh":  # that edition shares the English one's files
        return
    notebooks = (nbformat.read(path, 4) for path in notebooks_of(app.env).values())
    if any(live_cells(each)["cells"] for each in notebooks):
        publish(app)


def publish(app: Sphinx) -> None:
    try:
        files.publish(Path(app.srcdir, "_build", "live"), Path(app.outdir, FOLDER))
    except files.Unavailable as reason:
        message = f"Code will not run in the book's pages: {reason}"
        if os.environ.get("REQUIRE_BROWSER"):
            raise SphinxError(message) from None
        print(message, file=sys.stderr)  # a warning would fail the build


def connect(app: Sphinx) -> None:
    app.connect("source-read", mark_the_panel, priority=600)  # after the page is made
    app.connect("html-page-context", add_to_page)
    app.connect("build-finished", publish_if_used)
