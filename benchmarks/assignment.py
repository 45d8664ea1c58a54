"""Time the assignment's four experiments: python -m benchmarks.assignment."""

import ast
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).parent.parent
ASSIGNMENT = ROOT / "chapters" / "13-assignment.ipynb"
STUDENTS_CODE = ROOT / "tests" / "stored" / "v3" / "students_code.txt"


def filled_in(edits: dict[str, str], file: Path = ASSIGNMENT) -> NotebookNode:
    """The assignment with its ten functions written, and these texts replaced."""
    code, notebook = STUDENTS_CODE.read_text("utf-8"), nbformat.read(file, 4)
    for node in ast.parse(code).body:
        for cell in notebook.cells:
            if cell.source.startswith(f"def {getattr(node, 'name', '')}("):
                cell.source = ast.get_source_segment(code, node)
    for old, new in edits.items():
        (cell,) = (each for each in notebook.cells if old in each.source)
        cell.source = cell.source.replace(old, new)
    return notebook
