"""The notebooks' outputs, run again only when their code or their inputs changed."""

import ast
import hashlib
import importlib.util
import json
import os
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from softmaxlab.i18n.messages import FOLDER, LANGUAGE
from softmaxlab.i18n.paragraphs import CODE, FIGURES, FOR_THE_SITE, paragraph
from tools.execution import CHAPTERS, execute_all
from tools.site.code import translate_cells

# Not every installed package, since each task of run.py adds its own.
_LIBRARIES = "matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "sympy"
_LOCK = CHAPTERS.parent / "requirements.txt"
_FOR_THE_BUILD = {FOR_THE_SITE: "1", LANGUAGE: "en", "SOFTMAXLAB_STUDY": ""}
# One kernel runs both editions, because starting takes longer than most chapters do.
_AGAIN_IN_CHINESE = f"%reset -f\n%env {LANGUAGE}=zh"


class OutputCache:
    """One file of outputs for each notebook, named by a key of all that made them."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        """`inputs` are the folders on which every notebook may depend."""
        self.folder = folder
        files = sorted(path for each in inputs for path in each.rglob("*"))
        # The pages' paragraphs are translated afterwards, and the code beforehand.
        files = [f for f in files if f.parent.name != FOLDER.name or f == FIGURES]
        packages = [*map(version, _LIBRARIES), contents(_LOCK)]
        self.shared = digest(sys.version, *packages, *map(contents, files))

    def file(self, path: Path) -> Path:
        code = [cell.source for cell in code_cells(in_both_languages(path))]
        named = map(contents, files_named(code, path.parent))
        return self.folder / f"{path.stem}-{digest(self.shared, *code, *named)}.json"

    def stale(self, paths: Iterable[Path]) -> list[Path]:
        return [path for path in paths if not self.file(path).is_file()]

    def run(self, paths: Iterable[Path]) -> dict[Path, CellExecutionError]:
        """Run these notebooks, and return the errors of those that stopped."""
        self.folder.mkdir(parents=True, exist_ok=True)
        files, errors = {path: self.file(path) for path in paths}, {}
        notebooks = {path: in_both_languages(path) for path in files}
        for path, outcome in execute_all(notebooks, variables=_FOR_THE_BUILD):
            if isinstance(outcome, CellExecutionError):
                errors[path] = outcome
                continue
            for earlier in self.folder.glob(f"{path.stem}-{'?' * 16}.json"):
                earlier.unlink()
            draft = files[path].with_suffix(".part")
            outputs = [cell.outputs for cell in code_cells(outcome)]
            half = len(outputs) // 2
            editions = {"en": outputs[:half], "zh": outputs[half + 1 :]}
            draft.write_text(json.dumps(editions), "utf-8")
            draft.replace(files[path])
            if self.file(path) != files[path]:  # it wrote a file that it names
                files[path].replace(self.file(path))
        return errors

    def executed(self, path: Path, edition: str = "en") -> NotebookNode:
        """Return the notebook with an edition's fresh outputs, and its English code."""
        notebook = read(path)
        outputs = json.loads(self.file(path).read_text("utf-8"))[edition]
        cells = zip(code_cells(notebook), outputs, strict=True)
        for count, (cell, shown) in enumerate(cells, start=1):
            cell.outputs, cell.execution_count = nbformat.from_dict(shown), count
        return notebook


def in_both_languages(path: Path) -> NotebookNode:
    """The notebook, followed by its code as the Chinese edition has it."""
    notebook, chinese = read(path), read(path)
    translate_cells(chinese, code_in_chinese)
    again = [_AGAIN_IN_CHINESE, *(cell.source for cell in code_cells(chinese))]
    notebook.cells += map(new_code_cell, again)
    return notebook


def code_in_chinese(text: str) -> str:
    return paragraph(text, CODE) or text


def outputs_in(root: Path) -> OutputCache:
    """The cache of the book in this folder."""
    inputs = package_folder(), root / "chapters" / "results"
    return OutputCache(root / "_build" / "outputs", inputs)


def package_folder() -> Path:
    """The softmaxlab that the kernels will import."""
    return Path(importlib.util.find_spec("softmaxlab").origin).parent


def read(path: Path) -> NotebookNode:
    return nbformat.v4.reads(path.read_text("utf-8"))  # without the slow validation


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def files_named(code: list[str], folder: Path) -> list[Path]:
    """The files whose names stand in the code, such as a reader's own table."""
    names = set()
    for source in code:
        try:
            nodes = ast.walk(ast.parse(source))
        except SyntaxError:  # IPython's magics, or a mistake that the kernel reports
            continue
        names |= {n.value for n in nodes if isinstance(n, ast.Constant)}
    texts = sorted(name for name in names if isinstance(name, str))
    paths = (folder / os.path.expanduser(text) for text in texts)
    return [path for path in paths if os.path.isfile(path)]


def contents(path: Path) -> str:
    if not path.is_file() or path.suffix == ".pyc":
        return ""
    return path.name + hashlib.sha256(path.read_bytes()).hexdigest()


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(filter(None, texts)).encode()).hexdigest()[:16]
