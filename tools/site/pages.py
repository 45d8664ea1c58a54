"""From a notebook to a page: fresh outputs, folded solutions, explained checks."""

import os
from functools import cache
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util import logging

from softmaxlab.i18n import language, tr
from softmaxlab.i18n.messages import FOLDER as CATALOGUES
from tools.cache import OutputCache, contents, digest, outputs_in
from tools.equations import CALL, for_sphinx
from tools.site.editions import marked, translate_notebook, translate_page
from tools.site.figures import settle_figures
from tools.site.words import word
from tools.solutions import SOLUTION_HEADING, is_solution

logger = logging.getLogger(__name__)


class NotebookError(SphinxError):
    category = "A notebook failed"


@cache
def outputs_of(app: Sphinx) -> OutputCache:
    return outputs_in(Path(app.srcdir))


def notebooks_of(env: BuildEnvironment) -> dict[str, Path]:
    paths = {name: Path(env.doc2path(name)) for name in sorted(env.found_docs)}
    return {name: path for name, path in paths.items() if path.suffix == ".ipynb"}


def run_notebooks(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """Run what is stale, and have Sphinx read again each page that would differ."""
    outputs, notebooks = outputs_of(app), notebooks_of(app.env)
    stale = outputs.stale(notebooks.values())
    logger.info(f"running {len(stale)} of {len(notebooks)} notebooks")
    if errors := outputs.run(stale):
        raise NotebookError("\n".join(f"{p.name}\n{e}" for p, e in errors.items()))
    sources = [*Path(__file__).parents[1].rglob("*.py")]
    sources += CATALOGUES.glob("*.po") if language() == "zh" else []
    tools = digest(*map(contents, sorted(sources)))
    keys = dict.fromkeys(app.env.found_docs, tools + outputs.shared)
    keys |= {name: tools + outputs.file(path).name for name, path in notebooks.items()}
    earlier, app.env.page_keys = getattr(app.env, "page_keys", {}), keys
    return [name for name, key in keys.items() if earlier.get(name) != key]


def make_page(app: Sphinx, name: str, source: list[str]) -> None:
    chinese = language() == "zh"
    if name not in (notebooks := notebooks_of(app.env)):
        source[0] = translate_page(name, source[0], marked) if chinese else source[0]
        return
    notebook = finished(outputs_of(app), notebooks[name])
    notebook.cells = fold_solutions(notebook.cells, app.config.with_solutions)
    if chinese:
        translate_notebook(notebook, marked)
    settle_figures(notebook, name)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = for_sphinx(cell.source)
        if prompts := cell.metadata.get("mystnb"):
            prompts.update({kind: tr(words) for kind, words in prompts.items()})
        for output in cell.get("outputs", []):
            if "text/markdown" in (data := output.get("data", {})):
                data["text/markdown"] = for_sphinx(data["text/markdown"])
    source[0] = nbformat.writes(notebook)


def finished(outputs: OutputCache, path: Path) -> NotebookNode:
    """The notebook with all that its page shows, its paragraphs still in English."""
    notebook = outputs.executed(path, language())
    for cell in notebook.cells:
        if "check" in cell.metadata.get("tags", []) and CALL.search(cell.source):
            explain_check(cell)
    return notebook


def explain_check(cell: NotebookNode) -> None:
    """In place of the call, offer what the check did."""
    from softmaxlab.symbolic.printing.explanation import explain
    from softmaxlab.symbolic.statements import STATEMENTS

    cell.metadata = nbformat.from_dict({"tags": ["check", "remove-input"]})
    if words := explain(STATEMENTS[CALL.search(cell.source)[2]]):
        fold = f"{opening('check')}\n\n{words}\n\n</details>"
        cell.outputs.append(new_output("display_data", {"text/markdown": fold}))


def fold_solutions(cells: list[NotebookNode], keep: bool) -> list[NotebookNode]:
    folded = []
    for solution, run in groupby(cells, is_solution):
        if not solution:
            folded += run
        elif keep:
            folded.append(new_markdown_cell(opening("solution")))
            folded += [cell for cell in run if cell.source != SOLUTION_HEADING]
            folded.append(new_markdown_cell("</details>"))
    return folded


def opening(kind: str) -> str:
    return (
        f'<details class="{kind}"><summary><span class="when-shut">'
        f'{word(f"show {kind}")}</span><span class="when-open">'
        f"{word(f'hide {kind}')}</span></summary>"
    )


def forget_a_faulty_build(app: Sphinx, error: Exception | None) -> None:
    """Sphinx warns only while it reads a page, so the next build must read it again."""
    if error or app.statuscode or app._warncount:  # noqa: SLF001  (it has no other count)
        Path(app.doctreedir, "environment.pickle").unlink(missing_ok=True)


def connect(app: Sphinx) -> None:
    app.add_config_value("with_solutions", True, "env")
    app.config.with_solutions = os.environ.get("SOLUTIONS") != "0"
    app.connect("env-get-outdated", run_notebooks)
    app.connect("source-read", make_page)
    app.connect("build-finished", forget_a_faulty_build)
