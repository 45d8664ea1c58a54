"""Time the assignment on Dry Bean, with ten folds: python -m benchmarks.assignment.

The notebook is filled in with the lab's plain NumPy solutions, and made into a report.
The peer is the same cross-validation of scikit-learn's logistic regression, once.
CPU times include child processes, except on Windows.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

CHAPTERS = Path(__file__).parent.parent / "chapters"
PEER = """
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from softmaxlab import load_dataset
beans = load_dataset("dry-bean")
model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
cross_val_score(model, beans.X, beans.y, cv=10)
"""


def fill_in(notebook: NotebookNode) -> NotebookNode:
    """Put the lab's six solutions in the places of their skeletons."""
    for solution in nbformat.read(CHAPTERS / "10-lab.ipynb", 4).cells:
        if found := re.match(r"def (\w+)_solution\(", solution.source):
            code = solution.source.split("\n\n\n")[0].replace("_solution", "")
            for cell in notebook.cells:
                if cell.source.startswith(f"def {found[1]}("):
                    cell.source = code
    return notebook


def timed(*arguments: str) -> tuple[float, float]:
    """The wall and CPU seconds of a Python command."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def main() -> None:
    notebook = fill_in(nbformat.read(CHAPTERS / "13-assignment.ipynb", 4))
    for cell in notebook.cells:
        cell.source = cell.source.replace('DATASET = "wine"', 'DATASET = "dry-bean"')
    # Workers that have ended and been waited for are counted in the CPU time.
    stop = "from joblib.externals import loky\nloky.get_reusable_executor().shutdown()"
    notebook.cells.append(nbformat.v4.new_code_cell(stop))
    with TemporaryDirectory() as folder:
        file = Path(folder, "assignment.ipynb")
        nbformat.write(notebook, file)
        wall, cpu = timed("-m", "softmaxlab.book.report", str(file))
        if "was skipped" in file.with_suffix(".html").read_text("utf-8"):
            sys.exit("An experiment was skipped, so the time means nothing.")
    peer = timed("-c", PEER)[1]
    print(f"The four experiments and the report: {wall:.0f} s, {cpu:.0f} s of CPU")
    print(f"That is {cpu / peer:.0f} times the peer's {peer:.1f} s of CPU")


if __name__ == "__main__":
    main()
