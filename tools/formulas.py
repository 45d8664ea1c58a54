"""Write the formulas that a notebook cites into it, for a reader without the book."""

import re
from html import unescape

from nbformat import NotebookNode

from softmaxlab.symbolic.printing.typesetting import recalled_forms
from softmaxlab.symbolic.statements import STATEMENTS

_CITATION = re.compile(r"\((\d+\.\d+)\)\]\([\w-]+\.ipynb#cell-id=eq-([\w-]+)\)")


def add_formulas(notebook: NotebookNode) -> None:
    """End each Markdown cell with the equations that it is the first to cite."""
    written = set()
    for cell in (each for each in notebook.cells if each.cell_type == "markdown"):
        for number, label in _CITATION.findall(cell.source):
            if label not in written:
                written.add(label)
                html = recalled_forms(STATEMENTS[label], number)["text/html"]
                cell.source += f"\n\n$$\n{unescape(html.split('$$')[1])}\n$$"
