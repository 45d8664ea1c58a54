import pytest

from benchmarks.assignment import filled_in
from softmaxlab.runtime.cells import Shell

QUICK = {'"steps": 1000': '"steps": 20', "FOLDS = 5": "FOLDS = 3"}


def run(edits, until=None):
    """Run the filled-in assignment, and return it with its outputs, and its names."""
    notebook, shell = filled_in(QUICK | edits), Shell()
    for cell in (each for each in notebook.cells if each.cell_type == "code"):
        if cell.id == until:
            break
        cell.outputs = []
        shell.emit = cell.outputs.append
        if until is None or "check" not in cell.metadata.tags:
            shell.run(cell.source, cell.id)
    return notebook, shell.names


@pytest.fixture(scope="session", name="run")
def run_fixture():
    return run


@pytest.fixture(scope="session")
def finished():
    return run({'NAME = ""': 'NAME = "A. <Student>"', 'NUMBER = ""': 'NUMBER = "007"'})
