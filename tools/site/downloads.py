"""A page's downloads: its figures, and a notebook that reads well by itself."""

import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from sphinx.application import Sphinx

from softmaxlab.book.links import without_dead_links
from softmaxlab.i18n import language
from tools.formulas import add_formulas
from tools.site.editions import marked, translate_notebook
from tools.site.figures import FOLDER, settle_figures, svg_file
from tools.site.pages import notebooks_of, outputs_of
from tools.solutions import is_solution

IN_CHINESE = 'from softmaxlab.book import use_language\n\nuse_language("zh")'


def stand_alone(notebook: NotebookNode, with_solutions: bool) -> None:
    notebook.cells = [c for c in notebook.cells if with_solutions or not is_solution(c)]
    if language() == "zh":
        translate_notebook(notebook, marked)
        notebook.cells.insert(
            1, new_code_cell(IN_CHINESE, id="language", metadata={"tags": ["guide"]})
        )
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = without_dead_links(cell.source, None)
        for output in cell.get("outputs", []):
            if "text/markdown" in (data := output.get("data", {})):
                data["text/markdown"] = without_dead_links(data["text/markdown"], None)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    shutil.rmtree(Path(app.outdir, FOLDER), ignore_errors=True)
    Path(app.outdir, FOLDER).mkdir()
    for name, path in notebooks_of(app.env).items():
        notebook = outputs_of(app).executed(path, language())
        add_formulas(notebook)
        stand_alone(notebook, app.config.with_solutions)
        for number, svg in enumerate(settle_figures(notebook), start=1):
            Path(app.outdir, svg_file(name, number)).write_text(svg, "utf-8")
        nbformat.write(notebook, Path(app.outdir, "_sources", f"{name}.ipynb"))


def prepare_for_hosting(app: Sphinx, error: Exception | None) -> None:
    """GitHub Pages would drop each folder whose name starts with an underscore."""
    Path(app.outdir, ".nojekyll").touch()
    # MyST-NB writes this beside an edition, which for the Chinese one is in the site.
    if language() == "zh":
        shutil.rmtree(Path(app.outdir).parent / "jupyter_execute", ignore_errors=True)


def connect(app: Sphinx) -> None:
    app.connect("build-finished", prepare_for_hosting)
    app.connect("build-finished", write_downloads)
