"""Give each figure an SVG to download."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from softmaxlab.book.pictures import MEDIA_TYPE
from tools.site.words import word

FOLDER = "_figures"


def figures_of(notebook: NotebookNode) -> Iterator[NotebookNode]:
    for cell in notebook.cells:
        bundles = (output.get("data", {}) for output in cell.get("outputs", []))
        yield from (bundle for bundle in bundles if MEDIA_TYPE in bundle)


def settle_figures(notebook: NotebookNode, page: str = "") -> list[str]:
    """Return the figures as SVG. On a page, each caption links to its own."""
    drawings = []
    for number, bundle in enumerate(figures_of(notebook), start=1):
        drawings.append(bundle.pop(MEDIA_TYPE)["svg"])
        if page:
            address = "../" * page.count("/") + svg_file(page, number).as_posix()
            link = f'<a class="svg" download href="{address}">{word("svg")}</a>'
            end = "</figcaption>"
            bundle["text/html"] = bundle["text/html"].replace(end, f" {link}{end}")
    return drawings


def svg_file(page: str, number: int) -> Path:
    return Path(FOLDER, f"{Path(page).name}-{number}.svg")
