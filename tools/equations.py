"""Give equations and the links to them their numbers, which JupyterLab cannot count."""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

CALL = re.compile(r'(?m)^(show_checked|recall)\("([\w-]+)"(?:, "[\d.]*")?\)$')
# An author writes [words](#eq-label); JupyterLab needs the file and the cell.
LINK = re.compile(
    r"\[(?P<words>[^\]]*?) ?(?:\(\d+\.\d+\))?\]"
    r"\((?:[\w-]+\.ipynb)?#(?:cell-id=)?eq-(?P<label>[\w-]+)\)"
)


class Place(NamedTuple):
    file: str
    number: str


def places_of_equations(chapters: Path) -> dict[str, Place]:
    """Where each statement is shown. A file's name starts with its chapter's number."""
    places = {}
    for path in sorted(chapters.glob("[0-9]*.ipynb")):
        cells = nbformat.read(path, as_version=4).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        labels = [label for call, label in CALL.findall(code) if call == "show_checked"]
        for count, label in enumerate(labels, start=1):
            places[label] = Place(path.name, f"{int(path.name[:2])}.{count}")
    return places


def number_equations(
    notebook: NotebookNode, file: str, places: dict[str, Place]
) -> None:
    """Write the numbers into a notebook's calls and links."""

    def call(found: re.Match) -> str:
        if found[2] not in places:
            return found[0]
        return f'{found[1]}("{found[2]}", "{places[found[2]].number}")'

    def link(found: re.Match) -> str:
        if found["label"] not in places:
            return found[0]  # the build reports it
        place = places[found["label"]]
        words = f"{found['words']} ({place.number})".lstrip()
        elsewhere = place.file if place.file != file else ""
        return f"[{words}]({elsewhere}#cell-id=eq-{found['label']})"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(link, cell.source)
            continue
        cell.source = CALL.sub(call, cell.source)
        if (found := CALL.search(cell.source)) and found[1] == "show_checked":
            cell.id = f"eq-{found[2]}"
        elif cell.id.startswith("eq-"):
            cell.id = f"was-{cell.id}"


def for_sphinx(markdown: str) -> str:
    """Sphinx numbers a link to an equation itself, and shows nothing else in it.

    Chinese takes no space before the number.
    """
    return LINK.sub(
        lambda found: (
            re.sub(r"(?<=[^\u3000-\uffef])$", "\N{NO-BREAK SPACE}", found["words"])
            + f"[](#eq-{found['label']})"
        ),
        markdown,
    )
