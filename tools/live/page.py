"""Give each cell tagged `live` an editor, and Python to run it. See docs/browser.md."""

import json
import os
import re
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from softmaxlab.i18n import language
from softmaxlab.i18n.messages import MESSAGES, entries
from softmaxlab.lab import assignment
from softmaxlab.plots.style import PALETTE
from softmaxlab.runtime.releases import Unavailable
from tools.live import files
from tools.site.pages import notebooks_of

FOLDER, LAB = "_live", "chapters/10-lab"
ROLES = {"imports", "live", "live-setup", "experiment", "answer"}
ROLES |= {"live-train", "live-report"}
TASK = re.compile(r'lab\.check\("(\w+)", \1\)')


def live_cells(notebook: NotebookNode) -> list[dict]:
    """The cells that have a role, each with its check and the name of its task."""
    cells = []
    for before, cell in pairwise(notebook.cells):  # the first cell is the title
        tags = cell.metadata.get("tags", [])
        entry = {"id": cell.id, "source": cell.source}
        if "answer" in tags and (number := re.search(r"\d+", before.source)):
            entry["question"] = number[0]
        if "live-check" in tags:
            task = TASK.search(cell.source)
            cells[-1] |= {"check": entry, "task": task and task[1]}
        elif ROLES & set(tags) and "solution" not in tags:
            cells.append(entry | {"tags": tags})
    return cells if any("live" in each["tags"] for each in cells) else []


def mark_cells(app: Sphinx, name: str, source: list[str]) -> None:
    """Note the edition's live cells, and give each a class by which it is found."""
    if name not in (paths := notebooks_of(app.env)):
        return
    if not (cells := live_cells(notebook := nbformat.reads(source[0], 4))):
        return
    english = {each.id: each.source for each in nbformat.read(paths[name], 4).cells}
    lab = (
        live_cells(nbformat.read(paths[LAB], 4)) if LAB in paths.keys() - {name} else []
    )
    in_lab = {each["task"]: f"{LAB}/{each['id']}" for each in lab if each.get("task")}
    for cell in cells:
        cell |= {"english": english[cell["id"]], "inLab": in_lab.get(cell.get("task"))}
    app.env.metadata[name]["live"] = json.dumps(cells)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cell.metadata["tags"] = [*tags, f"id-{cell.id}"]
        elif "answer" in tags:  # a Markdown cell's tags do not reach the HTML
            cell.source = f'<div class="tag_id-{cell.id}">\n\n{cell.source}\n\n</div>'
        elif ROLES & set(tags):
            cell.source += f'\n\n<div class="tag_id-{cell.id}"></div>'
    source[0] = nbformat.writes(notebook)


def add_to_page(app: Sphinx, name: str, template: str, context: dict, _) -> None:
    if not (cells := app.env.metadata.get(name, {}).get("live")):
        return
    chinese = language() == "zh"
    page = {
        "name": name,
        "cells": json.loads(cells),
        "language": language(),
        "folder": f"../{FOLDER}/" if chinese else f"{FOLDER}/",
        "words": entries(MESSAGES / "tools.live.po") if chinese else {},
        "colours": PALETTE,
    }
    data = json.dumps(page).replace("<", r"\u003c")  # code may contain </script>
    app.add_js_file(None, body=data, type="application/json", id="live-page")
    app.add_js_file("live.js", loading_method="defer")
    app.add_css_file("live.css")


def publish_if_used(app: Sphinx, error: Exception | None) -> None:
    if error or language() == "zh":  # that edition shares the English one's files
        return
    pages = {
        name: each["live"] for name, each in app.env.metadata.items() if "live" in each
    }
    page_files = {}
    for name in (name for name, cells in pages.items() if '"live-report"' in cells):
        path = notebooks_of(app.env)[name]
        page_files |= assignment.page_files(nbformat.read(path, 4), path.parent)
    if pages:
        publish(Path(app.outdir, FOLDER), page_files)


def publish(folder: Path, page_files: dict[str, bytes]) -> None:
    try:
        files.publish(folder, page_files)
    except Unavailable as reason:
        message = f"Code will not run in the book's pages: {reason}"
        if os.environ.get("REQUIRE_BROWSER"):
            raise SphinxError(message) from None
        print(message, file=sys.stderr)  # a warning would fail the build


def connect(app: Sphinx) -> None:
    app.connect("source-read", mark_cells, priority=900)  # once the page is made
    app.connect("html-page-context", add_to_page)
    app.connect("build-finished", publish_if_used)
