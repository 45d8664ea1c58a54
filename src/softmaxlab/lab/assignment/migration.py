"""Let a notebook that was filled in under the last release give its report.

It showed its results through ``softmaxlab.book.report``. Only those calls change. The
student's cells and folds stay, and so do the numbers and figures that the answers cite.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from softmaxlab._support.divergence import DivergenceError
from softmaxlab.lab.assignment.examples import Examples
from softmaxlab.lab.assignment.results import Fold, Results
from softmaxlab.lab.estimator import LabClassifier

_OLD_IMPORT = r"(?m)^from softmaxlab\.book import report\b"
_DATA = "assignment.load(DATASET, TARGET)"
_REWRITES = {
    _OLD_IMPORT: "from softmaxlab.lab import assignment\n"
    "from softmaxlab.lab.assignment import migration",
    r"\b(notes = report\.Notes|notes\.show|report\.show_title)\(.*\)": "pass",
    r"report\.say_as_typed\(report\.sentences.*\)": "pass",
    r"report\.show_scores\((\w+)\)": r"display(\1.table[['accuracy', "
    r"'balanced_accuracy', 'log_loss', 'weights']].round(3))",
    r"report\.can_train\(": "assignment.can_train(",
    r"report\.show_data\(.*\)": f"assignment.show_data({_DATA})",
    r"report\.show_losses\((\w+), \w+, (.*)\)": r"assignment.show_losses("
    rf'migration.fits(\1, {_DATA}, "learning_rate", \2), '
    r'"learning_rate")',
    r"report\.show_penalties\((\w+), \w+, (.*)\)": r"assignment.show_weights("
    rf'migration.fits(\1, {_DATA}, "penalty", ["l1", "l2"], '
    r"strength=\2, degree=1))",
    r"report\.show_sweep\((\w+).*\)": r"assignment.show_accuracies("
    r"migration.points(\1), \1.table.columns[0])",
    r"report\.show_comparison\((\w+)\)": r"assignment.show_comparison("
    r'migration.folds(\1, "linear"), migration.folds(\1, "nonlinear"))',
}


def migrate(notebook: Any) -> Any:
    """Rewrite such a notebook's calls in place. Any other notebook stays as it is."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if any(re.search(_OLD_IMPORT, cell["source"]) for cell in cells):
        for cell in cells:
            cell["metadata"]["as_written"] = cell["source"]  # what the report prints
            for old, new in _REWRITES.items():
                cell["source"] = re.sub(old, new, cell["source"])
    return notebook


def fits(
    model: LabClassifier, data: Examples, name: str, values: Iterable[Any], **fixed: Any
) -> Results:
    """Fit the whole dataset at each value of a hyperparameter."""
    data, results = data.imputed(data.X), {}
    for value in values:
        try:
            fitted = replace(model, **fixed | {name: value}).fit(data.X, data.y)
            results[value] = [Fold(0.0, 0.0, fitted)]
        except DivergenceError:
            results[value] = []
    return results


def folds(comparison: Any, name: str) -> list[Fold]:
    """Return one model's folds in a result of ``compare``, from its first repeat."""
    scores = comparison.scores.query("model == @name and repeat == 0")
    return [*map(Fold, scores["training_accuracy"], scores["accuracy"])]


def points(sweep: Any) -> Results:
    """Return the folds of each point in a result of ``sweep``."""
    grid = sweep.table[list(sweep.best)].itertuples(index=False, name=None)
    names = zip(grid, sweep.comparison.table.index, strict=True)
    return {point: folds(sweep.comparison, name) for point, name in names}
