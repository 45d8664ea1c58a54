"""Write predictions as a CSV file that a spreadsheet can open safely."""

import codecs
import csv
import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from softmaxlab.data.dataset import Dataset

_OWN_START = codecs.BOM_UTF8 + b'"line","prediction"'
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def save_predictions(
    model: Any, table: Dataset, path: str | PathLike[str]
) -> pd.DataFrame:
    """Predict each row of a table, save the result as CSV, and return it.

    The columns are the row's line in its file, the predicted label, and each class's
    probability. In the file, text that a spreadsheet would run as a formula starts with
    an apostrophe. Only an earlier file of predictions is ever overwritten.

    Parameters
    ----------
    model : classifier
        A fitted model, such as a comparison's ``best_model``.
    table : Dataset
        The rows to predict, from :func:`read_table`.
    path : str or path
        Where to write.
    """
    path = Path(path).expanduser()
    if path.exists():
        is_input = (
            table.source and table.source.exists() and path.samefile(table.source)
        )
        with path.open("rb") as existing:
            if is_input or existing.read(len(_OWN_START)) != _OWN_START:
                raise FileExistsError(
                    f"{path} is an input or another file of yours, so it is not "
                    "overwritten. Choose another name for the predictions."
                )
    lines = table.lines or range(1, len(table.X) + 1)
    result = pd.DataFrame({"line": lines, "prediction": model.predict(table.X)})
    if hasattr(model, "predict_proba"):
        names = [f"P({label})" for label in model.classes_]
        with warnings.catch_warnings(action="ignore"):  # predict gave the same ones
            result[names] = model.predict_proba(table.X).round(6)
    safe = result.assign(prediction=result["prediction"].map(_defused))
    # The mark tells Excel that this is UTF-8; the quotes hold in any locale.
    safe.to_csv(path, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)
    return result


def _defused(label: Any) -> Any:
    risky = isinstance(label, str) and label.lstrip().startswith(_FORMULA_STARTS)
    return f"'{label}" if risky else label
