"""The build runs what changed and nothing else, and never leaves a stale page."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import run as run_py
from tools.cache import OutputCache
from tools.refresh import METADATA

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.notebook


def write_notebook(path, *cells):
    nbformat.write(new_notebook(cells=list(cells), metadata=METADATA), path)
    return path


class Book:
    """A book of one page, with the real settings and its own copy of the library."""

    def __init__(self, folder, *cells):
        self.folder, self.html = folder, folder / "_build" / "html"
        shutil.copytree(ROOT / "src", folder / "src")
        config = (ROOT / "_config.yml").read_text("utf-8")
        config = config.replace("tools/", f"{ROOT.as_posix()}/tools/")
        config = config.replace("tools.site: .", f"tools.site: {ROOT}")
        config = re.sub(r"(?m)^  url: .*", '  url: "https://github.com/a/b"', config)
        (folder / "_config.yml").write_text(config, "utf-8")
        (folder / "_toc.yml").write_text("format: jb-book\nroot: page\n")
        write_notebook(folder / "page.ipynb", new_markdown_cell("# A page"), *cells)

    def build(self, **variables):
        variables["PYTHONPATH"] = str(self.folder / "src")
        tool = Path(sys.executable).with_name("jupyter-book")
        return subprocess.run(
            [tool, "build", self.folder, "--warningiserror", "--keep-going"],
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )

    def read(self, file="page.html"):
        return (self.html / file).read_text("utf-8")


def test_a_rebuild_follows_the_library_and_leaves_solutions_out_on_request(tmp_path):
    code = "from softmaxlab import L2\nprint('it is', 1000 * L2().strength)"
    solution = new_markdown_cell("The answer.", metadata={"tags": ["solution"]})
    tmp_path /= "我的 book (1)"
    book = Book(tmp_path, new_code_cell(code), solution)
    assert "running 1 of 1" in book.build().stdout
    assert "it is 0.1" in book.read() and "The answer." in book.read()
    assert 'href="https://github.com/a/b"' in book.read()
    assert "mybinder.org/v2/gh/a/b/main" in book.read()

    assert "running 0 of 1" in book.build(SOLUTIONS="0").stdout
    for file in ("page.html", "_sources/page.ipynb"):
        assert "it is 0.1" in book.read(file) and "The answer." not in book.read(file)
    assert "The answer." not in book.read("_static/prose.js")

    source = tmp_path / "src" / "softmaxlab" / "penalties.py"
    source.write_text(source.read_text("utf-8").replace("1e-4", "2e-4"), "utf-8")
    assert book.build(SOLUTIONS="0").returncode == 0
    assert "it is 0.2" in book.read() and "it is 0.2" in book.read(
        "_sources/page.ipynb"
    )


def test_a_warning_fails_every_build_until_it_is_mended(tmp_path):
    book = Book(tmp_path, new_code_cell("import sys\nprint('oh', file=sys.stderr)"))
    for _ in range(2):
        run = book.build()
        assert run.returncode and "stderr was found" in run.stdout + run.stderr


def test_only_a_change_of_code_or_of_an_input_runs_a_notebook_again(tmp_path):
    library, table = tmp_path / "library", tmp_path / "table.csv"
    library.mkdir()
    table.write_text("1")
    code = new_code_cell("print(open('table.csv').read())")
    first = write_notebook(tmp_path / "first.ipynb", code)
    second = write_notebook(tmp_path / "second.ipynb", new_code_cell("2"))

    def stale():
        cache = OutputCache(tmp_path / "outputs", [library])
        found = cache.stale([first, second])
        assert cache.run(found) == {}
        assert (
            cache.executed(first).cells[-1].outputs[0].text == f"{table.read_text()}\n"
        )
        return found

    assert stale() == [first, second]
    write_notebook(first, new_markdown_cell("New words."), code)
    assert stale() == []
    write_notebook(second, new_code_cell("3"))
    assert stale() == [second]
    table.write_text("4")
    assert stale() == [first]
    (library / "result.csv").write_text("5")
    assert stale() == [first, second]


def test_a_false_claim_stops_a_notebook_and_is_not_kept(tmp_path):
    cell = new_code_cell("from softmaxlab.book import claim\nclaim(1 > 2, 'one leads')")
    path, cache = write_notebook(tmp_path / "a.ipynb", cell), OutputCache(tmp_path, [])
    assert "one leads" in str(cache.run([path])[path])
    assert cache.stale([path]) == [path]


def test_too_old_a_python_is_told_what_is_needed():
    pretend = "import sys, run; sys.version_info = (3, 10); run.main()"
    run = subprocess.run(
        [sys.executable, "-c", pretend], cwd=ROOT, capture_output=True, text=True
    )
    assert run.returncode and "3.11" in run.stderr and "PYTHON=" in run.stderr


@pytest.mark.parametrize(
    ("version", "platform", "words"),
    [((3, 16), "win-amd64", "to 3.15"), ((3, 13), "win-arm64", "64-bit")],
)
def test_a_python_without_wheels_is_told_so(version, platform, words, monkeypatch):
    monkeypatch.setattr(
        run_py, "sys", SimpleNamespace(version_info=version, executable="py")
    )
    monkeypatch.setattr("sysconfig.get_platform", lambda: platform)
    assert words in run_py.why_unserved()


def test_each_task_names_extras_that_exist():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = [task[1] for task in run_py.TASKS.values()]
    needed += [extras for extras, _ in run_py.OPTIONS.values()]
    assert {*",".join(needed).split(",")} <= {*project["optional-dependencies"]}
