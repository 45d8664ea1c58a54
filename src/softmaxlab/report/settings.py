"""The chapter "Your own data", with the command's arguments as its settings."""

import ast
import inspect
from argparse import Namespace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from softmaxlab._support.wording import suggestion
from softmaxlab.data import read_table
from softmaxlab.evaluation import compare
from softmaxlab.i18n import tr
from softmaxlab.lab.assignment.cells import tags_of
from softmaxlab.report.running import read_notebook
from softmaxlab.tuning.scoring import metric_named

_PACKAGE = Path(__file__).parents[1]
_CHAPTER = "22-own-data.ipynb"
_READING = set(inspect.signature(read_table).parameters) - {"path", "like"}
_COMPARING = set(inspect.signature(compare).parameters) - {"X", "y", "models"}


def own_data_notebook(given: Namespace, file: Path, predictions: Path) -> NotebookNode:
    """Return the chapter, without the sections that were not asked for."""
    options = read_options(given.options)
    settings = {
        "PATH": str(file),
        "TARGET": options.pop("target", given.target or -1),
        "GROUPS": options.pop("groups", given.groups or None),
        "SCORING": metric_named(
            options.pop("scoring", given.scoring or "accuracy")
        ).name,
        "NEW_PATH": given.new or None,
        "OUTPUT": str(predictions.resolve()),
        "READING": {name: options[name] for name in options.keys() & _READING},
        "COMPARING": {name: options[name] for name in options.keys() & _COMPARING},
    }
    in_a_clone = _PACKAGE.parents[1] / "chapters" / _CHAPTER
    installed = _PACKAGE.parent / "softmaxlab_notebooks" / _CHAPTER
    notebook = read_notebook(in_a_clone if in_a_clone.is_file() else installed)
    unwanted = {tag for tag in ("new", "experiments") if not getattr(given, tag)}
    notebook.cells = [cell for cell in notebook.cells if not tags_of(cell) & unwanted]
    cell = next(cell for cell in notebook.cells if "settings" in tags_of(cell))
    cell.source = "\n".join(f"{name} = {value!r}" for name, value in settings.items())
    return notebook


def read_options(text: str) -> dict[str, Any]:
    """Read arguments such as `drop=['a'], folds=5`, whose values are literals."""
    try:
        call: Any = ast.parse(f"options({text})", mode="eval").body
        given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        if call.args or None in given:
            raise ValueError
    except (SyntaxError, ValueError, AttributeError):
        problem = tr("The options must be written as in Python, not as {text}.")
        raise ValueError(problem.format(text=text)) from None
    for name in given.keys() - (known := _READING | _COMPARING):
        problem = tr("There is no option {name}.{guess} The options are {known}.")
        guess, listed = suggestion(name, known), ", ".join(sorted(known))
        raise ValueError(problem.format(name=name, guess=guess, known=listed))
    return given
