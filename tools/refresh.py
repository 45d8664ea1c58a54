"""Execute notebooks and store their outputs: `python -m tools.refresh [NOTEBOOK…]`."""

import argparse
import base64
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from tools.equations import number_equations, places_of_equations
from tools.execution import CHAPTERS, execute_all
from tools.solutions import SOLUTION_HEADING

README_FIGURE = CHAPTERS.parent / "docs" / "findings.png"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def cell_metadata(cell: NotebookNode) -> dict:
    """All that a cell's tags imply, for the book and for JupyterLab."""
    tags = list(cell.metadata.get("tags", []))
    metadata: dict = {"tags": tags} if tags else {}
    if {"hide-input", "remove-input"} & set(tags):
        metadata["jupyter"] = {"source_hidden": True}
    if cell.source == SOLUTION_HEADING:
        metadata["jp-MarkdownHeadingCollapsed"] = True
    if "hide-input" in tags:
        what = "imports" if "imports" in tags else "code"
        metadata["mystnb"] = {
            "code_prompt_show": f"Show the {what}",
            "code_prompt_hide": f"Hide the {what}",
        }
    return metadata


def normalise(notebook: NotebookNode) -> None:
    """Drop what depends on the machine or the moment, so that diffs stay small."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = nbformat.from_dict(cell_metadata(cell))


def first_figure(notebook: NotebookNode) -> bytes:
    outputs = (out for cell in notebook.cells for out in cell.get("outputs", []))
    shown = (out.get("data", {}).get("image/png") for out in outputs)
    return base64.b64decode(next(filter(None, shown)))


def mentions(path: Path, *words: str) -> bool:
    cells = nbformat.read(path, as_version=4).cells
    return any(w in c.source for c in cells if c.cell_type == "code" for w in words)


def store_outputs(path: Path, notebook: NotebookNode) -> None:
    normalise(notebook)
    nbformat.write(notebook, path)
    if path.stem == "00-abstract":
        README_FIGURE.write_bytes(first_figure(notebook))


def study_stages(paths: list[Path], mode: str) -> list[list[Path]]:
    """The experiments; then, to verify, the pages that draw findings from them."""
    experiments = [path for path in paths if mentions(path, "@stored_result(")]
    readers = [path for path in paths if mentions(path, "stored_table", "findings")]
    return [experiments, readers] if mode == "verify" else [experiments]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all chapters")
    parser.add_argument(
        "--study",
        choices=["verify", "rewrite", "fill"],
        help="work on the stored result tables, and leave the notebooks as they are",
    )
    arguments = parser.parse_args()
    paths = arguments.notebooks or sorted(CHAPTERS.glob("*.ipynb"))
    if missing := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")
    stages = study_stages(paths, arguments.study) if arguments.study else [paths]

    places = places_of_equations(CHAPTERS)
    failed, started = 0, time.perf_counter()
    with TemporaryDirectory() as fresh_tables:
        os.environ["SOFTMAXLAB_STUDY"] = arguments.study or ""
        os.environ["SOFTMAXLAB_FRESH"] = fresh_tables
        for stage in stages:
            notebooks = {path: nbformat.read(path, as_version=4) for path in stage}
            for path, notebook in notebooks.items():
                number_equations(notebook, path.name, places)
            # An experiment uses every core by itself.
            for path, outcome in execute_all(notebooks, not arguments.study):
                if isinstance(outcome, CellExecutionError):
                    print(f"{path.name} failed:\n{outcome}", file=sys.stderr)
                    failed += 1
                    continue
                if not arguments.study:
                    store_outputs(path, outcome)
                elapsed = time.perf_counter() - started
                print(f"{path.name}: done after {elapsed:.0f} s", flush=True)
    total = sum(map(len, stages))
    print(f"{total - failed} of {total} notebooks ran to the end")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
