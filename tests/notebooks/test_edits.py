"""A reader can change every visible setting, and the notebook runs to its last cell.

`edits/<chapter>.toml` lists the runs. Each replaces text in the cells that a reader
sees, and may name words that the page must then show, or must no longer show:

    [[run]]
    shows = ["no longer holds"]
    never = ["worse than knowing nothing"]
    [run.change]
    "np.array([2.0, 1.0, 0.0])" = "np.array([0.0, 3.0, 0.0])"
"""

import ast
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from softmaxlab.book.claims import STRICT
from softmaxlab.book.results import FOLDER
from tools.execution import CHAPTERS, execute

NOTEBOOKS = {path.stem: path for path in sorted(CHAPTERS.glob("*.ipynb"))}
RUNS = {
    path.stem: tomllib.loads(path.read_text("utf-8"))["run"]
    for path in sorted((Path(__file__).parent / "edits").glob("*.toml"))
}
DRAW_ONLY_A_WIDGETS_STILL = """
from softmaxlab.book import widget
widget.encode_png = lambda figure, dpi, encode=widget.encode_png: (
    encode(figure, dpi) if figure.get_layout_engine() else ""
)
del widget
"""
FOLDED = {"hide-input", "remove-cell", "remove-input", "solution"}


def visible_cells(notebook):
    return [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code" and not FOLDED & set(cell.metadata.get("tags", []))
    ]


def edited(name, change):
    notebook = nbformat.read(NOTEBOOKS[name], as_version=4)
    cells = visible_cells(notebook)
    for old, new in change.items():
        assert any(old in cell.source for cell in cells), f"{old!r} is not on the page"
        for cell in cells:
            cell.source = cell.source.replace(old, new)
    return notebook


def holds_a_choice(node):
    """Whether an expression has a number that is no index, or names a table."""
    if isinstance(node, ast.Subscript):
        return holds_a_choice(node.value)
    if isinstance(node, ast.keyword) and node.arg in ("axis", "n_jobs"):
        return False
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "load_dataset":
        return any(isinstance(each, ast.Constant) for each in node.args)
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    return any(map(holds_a_choice, ast.iter_child_nodes(node)))


def settings(notebook):
    """The visible assignments of a name in capitals, or of such a choice."""
    return {
        ast.unparse(node)
        for cell in visible_cells(notebook)
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.Assign)
        and not isinstance(node.targets[0], ast.Subscript)  # as in span[span == 0] = 1
        and (holds_a_choice(node.value) or is_a_constant(node.targets[0]))
    }


def is_a_constant(target):
    name = ast.unparse(target)  # X and W_ are matrices
    return name.isupper() and name.isidentifier() and len(name.rstrip("_")) > 2


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_visible_setting_is_changed_by_some_run(name):
    untouched = settings(edited(name, {}))
    for run in RUNS.get(name, []):
        untouched &= settings(edited(name, run["change"]))
    assert untouched == set()


@pytest.mark.notebook
@pytest.mark.parametrize(
    ("name", "number"), [(name, n) for name in RUNS for n in range(len(RUNS[name]))]
)
def test_an_edited_notebook_runs_to_its_end(name, number, monkeypatch, tmp_path):
    monkeypatch.delenv(STRICT)
    run, before = RUNS[name][number], set(FOLDER.rglob("*.csv"))
    notebook = edited(name, run["change"])
    notebook.cells.insert(0, new_code_cell(DRAW_ONLY_A_WIDGETS_STILL))
    notebook = execute(notebook, tmp_path)
    outputs = (out for cell in notebook.cells for out in cell.get("outputs", []))
    texts = (
        out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs
    )
    page = " ".join(" ".join(texts).split())
    assert [words for words in run.get("shows", []) if words not in page] == []
    assert [words for words in run.get("never", []) if words in page] == []
    assert set(FOLDER.rglob("*.csv")) == before
