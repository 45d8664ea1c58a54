"""Execute notebooks and store their outputs: `python -m tools.refresh [NOTEBOOK…]`."""

import argparse
import base64
import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

CHAPTERS = Path(__file__).resolve().parent.parent / "chapters"
README_FIGURE = CHAPTERS.parent / "docs" / "findings.png"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def cell_metadata(cell: NotebookNode) -> dict:
    """All that a cell's tags imply, for the book and for JupyterLab."""
    tags = list(cell.metadata.get("tags", []))
    metadata: dict = {"tags": tags} if tags else {}
    if {"hide-input", "remove-input", "solution"} & set(tags):
        metadata["jupyter"] = {"source_hidden": True}
    if "solution" in tags and cell.cell_type == "code":
        metadata["jupyter"]["outputs_hidden"] = True
        metadata["collapsed"] = True
    if "hide-input" in tags:
        what = next((tag for tag in ("check", "imports") if tag in tags), "code")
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


def execute(path: Path) -> NotebookNode:
    """Run a notebook in its own folder, with no limit on a cell's time."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        timeout=None,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    return notebook


def first_figure(notebook: NotebookNode) -> bytes:
    outputs = (out for cell in notebook.cells for out in cell.get("outputs", []))
    shown = (out.get("data", {}).get("image/png") for out in outputs)
    return base64.b64decode(next(filter(None, shown)))


def uses_stored_results(path: Path) -> bool:
    cells = nbformat.read(path, as_version=4).cells
    return any(c.cell_type == "code" and "@stored(" in c.source for c in cells)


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
    os.environ["TQDM_DISABLE"] = "1"
    if arguments.study:
        os.environ["SOFTMAXLAB_STUDY"] = arguments.study
        paths = [path for path in paths if uses_stored_results(path)]

    failed = 0
    for path in paths:
        started = time.perf_counter()
        try:
            notebook = execute(path)
        except CellExecutionError as error:
            print(f"{path.name} failed and is unchanged:\n{error}", file=sys.stderr)
            failed += 1
            continue
        if not arguments.study:
            normalise(notebook)
            nbformat.write(notebook, path)
            if path.stem == "00-abstract":
                README_FIGURE.write_bytes(first_figure(notebook))
        print(f"{path.name}: {time.perf_counter() - started:.0f} s", flush=True)
    print(f"{len(paths) - failed} of {len(paths)} notebooks ran to the end")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
