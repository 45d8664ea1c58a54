"""The package works when installed, away from the checkout."""

import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import nbformat
import pytest
from deno import find_deno_bin
from packaging.requirements import Requirement

from tools.execution import CHAPTERS
from tools.site.downloads import stand_alone

pytestmark = [
    pytest.mark.notebook,
    pytest.mark.skipif(os.name == "nt", reason="it needs symbolic links"),
]
ROOT = Path(__file__).parents[2]
SUBMISSIONS = ROOT / "tests" / "stored" / "v3" / "submissions"
PROGRAM = """
import sys

import softmaxlab
from softmaxlab import lab, plots
from softmaxlab.book.results import FOLDER, stored_table

data = softmaxlab.load_dataset("iris")
assert softmaxlab.SoftmaxClassifier().fit(data.X, data.y).score(data.X, data.y) > 0.95
result = softmaxlab.compare(data.X, data.y, folds=3, n_jobs=1)
assert result.table["accuracy"].min() > 0.9
assert lab.mark(sys.argv[1]).drop(columns="feedback").loc["13-assignment.ipynb"].all()
assert len(stored_table("tuned_models"))
print(softmaxlab.__file__, FOLDER, sep="\\n")
"""


READER = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
"""
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


def install(package, folder):
    subprocess.run([*PIP, "install", *ALONE, "--target", folder, package], check=True)
    lend_dependencies(next(metadata.distributions(path=[str(folder)])), folder)
    (folder / "bin").mkdir(exist_ok=True)  # where pip would have put Deno's program
    (folder / "bin" / "deno").symlink_to(find_deno_bin())
    return folder


def lend_dependencies(package, folder):
    """Link in what a plain install would fetch, and none of the book's other tools."""
    for wanted in map(Requirement, package.requires or []):
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            continue
        found = metadata.distribution(wanted.name)
        tops = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
        if missing := [top for top in tops if not (folder / top).exists()]:
            for top in missing:
                (folder / top).symlink_to(found.locate_file(top))
            lend_dependencies(found, folder)


def run(site, folder, *arguments):
    variables = {**os.environ, "PYTHONPATH": str(site), "PYTHONUTF8": "1"}
    variables.pop("SOFTMAXLAB_DATA", None)
    command = [sys.executable, "-S", "-c", *arguments]
    return subprocess.check_output(command, cwd=folder, env=variables, encoding="utf-8")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", folder, ROOT], check=True)
    return install(next(folder.glob("*.whl")), folder / "site")


@pytest.fixture
def git(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    return install(f"git+{ROOT.as_uri()}", tmp_path / "site")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_compares_models_and_marks(request, tmp_path, source):
    site = request.getfixturevalue(source)
    package, tables = map(Path, run(site, tmp_path, PROGRAM, SUBMISSIONS).splitlines())
    assert package.is_relative_to(site) and tables.is_relative_to(site)
    assert (site / "softmaxlab" / "py.typed").exists()
    assert (site / "softmaxlab" / "book" / "widget.js").exists()


@pytest.mark.parametrize(
    ("name", "shows"),
    [
        ("00-abstract", "points"),
        ("10-lab", "not written yet"),
        ("18-fair-comparisons", "Stored result"),
    ],
)
def test_a_downloaded_notebook_runs_alone_with_no_dead_link(
    wheel, tmp_path, name, shows
):
    notebook = nbformat.read(CHAPTERS / f"{name}.ipynb", as_version=4)
    stand_alone(notebook, with_solutions=True)
    nbformat.write(notebook, tmp_path / "download.ipynb")
    printed = run(wheel, tmp_path, READER, "download.ipynb")
    assert shows in printed and "Fresh run" not in printed
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    assert re.findall(r"\]\((?!https?:|#).*?\)", "".join([*prose, printed])) == []
