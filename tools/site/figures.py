"""Give each figure the labels of its edition, and an SVG to download."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from softmaxlab.book.pictures import MEDIA_TYPE
from softmaxlab.i18n import language
from tools.site.words import word

FOLDER = "_figures"
_PNG = re.compile(r"(?<=data:image/png;base64,)[A-Za-z0-9+/=]+")


def figures_of(notebook: NotebookNode) -> Iterator[NotebookNode]:
    for cell in notebook.cells:
        bundles = (output.get("data", {}) for output in cell.get("outputs", []))
        yield from (bundle for bundle in bundles if MEDIA_TYPE in bundle)


def settle_figures(notebook: NotebookNode, page: str = "") -> list[str]:
    """Return the figures as SVG. On a page, each caption links to its own."""
    drawings = []
    for number, bundle in enumerate(figures_of(notebook), start=1):
        forms, html = bundle.pop(MEDIA_TYPE), bundle["text/html"]
        drawings.append(forms["svg"][language()])
        if language() == "zh":
            bundle["image/png"] = forms["zh"][0] or bundle["image/png"]
            html = _PNG.sub(lambda png, new=forms["zh"]: new.pop(0) or png[0], html)
        if page:
            address = "../" * page.count("/") + svg_file(page, number).as_posix()
            link = f'<a class="svg" download href="{address}">{word("svg")}</a>'
            html = html.replace("</figcaption>", f" {link}</figcaption>")
        bundle["text/html"] = html
    return drawings


def svg_file(page: str, number: int) -> Path:
    return Path(FOLDER, f"{Path(page).name}-{number}.svg")
