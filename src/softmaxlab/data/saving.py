"""Write predictions as a file that a spreadsheet can open safely."""

import csv
import gzip
import os
import re
import shutil
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError
from sklearn.pipeline import Pipeline

from softmaxlab._support.wording import fold
from softmaxlab.data.dataset import Dataset

# Text that a spreadsheet would run. A plain number, such as -12, is harmless.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML forbids these
# An ending such as the .2 of "run.2" names no format.
_FORMAT = re.compile(r"\.xlsx|(\.csv|\.tsv|\.txt|\.dat|\.out)?(\.gz)?|\.\d+")
_OWN_START = re.compile(rb'\xef\xbb\xbf"line"[,\t]"prediction"')


def save_predictions(
    model: Any, table: Any, path: str | os.PathLike[str]
) -> pd.DataFrame:
    """Predict each example of a dataset, save the result, and return it.

    The columns are the row's line in its file, the predicted label, each class's
    probability, the file's identifier columns as they were typed, and any column that
    the model does not use, such as the groups. In the file, text that a spreadsheet
    would run as a formula starts with an apostrophe, and a control character becomes
    U+FFFD. Only an earlier file of predictions is ever overwritten, and it stays whole
    if the writing fails.

    Parameters
    ----------
    model : classifier
        A fitted model, or a :class:`Comparison`, whose ``best_model`` is then used.
    table : Dataset, DataFrame or array
        The examples to predict. Without a file, the lines count them from 1.
    path : str or path
        Where to write. Its ending gives the format: ``.csv`` (or ``.txt``, or none),
        ``.tsv``, one of those and ``.gz``, or ``.xlsx``.

    Examples
    --------
    >>> import tempfile
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> iris = load_dataset("iris")
    >>> model = SoftmaxClassifier().fit(iris.X, iris.y)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     list(save_predictions(model, iris, f"{folder}/iris.csv"))
    ['line', 'prediction', 'P(setosa)', 'P(versicolor)', 'P(virginica)']
    """
    path = Path(path).expanduser()
    model = getattr(model, "best_model", model)
    if not hasattr(model, "predict"):
        raise TypeError(
            f"model is a {type(model).__name__}, which cannot predict. Pass a fitted "
            "classifier first, then the examples, then the path."
        )
    if not isinstance(table, Dataset):
        if np.ndim(table) != 2:
            raise TypeError(
                f"table is a {type(table).__name__}, not a table of examples. Pass a "
                "DataFrame, or what read_table returns."
            )
        table = Dataset(table, None, "")
    _require_writable(path, table)
    result = _predictions(model, table)
    safe = result.assign(prediction=result["prediction"].map(_escaped))
    for name, cells in _identifiers(model, table).items():
        while name in result:
            name = f"{name} (input)"
        result[name] = cells
        safe[name] = cells.where(cells.str.fullmatch(_NUMBER), cells.map(_escaped))
    safe = safe.rename(columns=_escaped)
    target = path.resolve()  # a link stays one
    # Beside the target, so that the last step is one atomic rename.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, path.name.lower())
        _write(safe, draft)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    return result


def _predictions(model: Any, table: Dataset) -> pd.DataFrame:
    X = table.X
    if isinstance(model, Pipeline) and len(model) > 1:
        X, model = model[:-1].transform(X), model[-1]
    lines = table.lines or np.arange(1, table.X.shape[0] + 1)
    result = pd.DataFrame({"line": lines, "prediction": model.predict(X)})
    if hasattr(model, "predict_proba"):
        names = [f"P({label})" for label in model.classes_]
        with warnings.catch_warnings(action="ignore"):  # predict gave the same ones
            probabilities = pd.DataFrame(model.predict_proba(X).round(6), columns=names)
        result = pd.concat([result, probabilities], axis="columns")
    return result


def _identifiers(model: Any, table: Dataset) -> dict[str, "pd.Series[str]"]:
    """Return, as text, the columns that tell the rows apart and are not features."""
    columns = {}
    if isinstance(table.X, pd.DataFrame):
        used = {*map(fold, getattr(model, "feature_names_in_", table.X))}
        columns = {str(n): cells for n, cells in table.X.items() if fold(n) not in used}
        if all(table.X.index.names):
            columns |= {str(n): cells for n, cells in table.X.index.to_frame().items()}
    if table.groups is not None:
        columns[str(table.groups.name or "group")] = table.groups
    as_typed = {} if table.identifiers is None else dict(table.identifiers)
    return {
        name: cells.convert_dtypes().astype("str").reset_index(drop=True)
        for name, cells in (columns | as_typed).items()
    }


def _ending(path: Path) -> str:
    last = path.suffixes[-2:] if path.suffix.lower() == ".gz" else [path.suffix]
    return "".join(last).lower()


def _require_writable(path: Path, table: Dataset) -> None:
    if not _FORMAT.fullmatch(_ending(path)):
        raise ValueError(
            f"Predictions cannot be saved as {_ending(path)}. End the name in .csv, "
            ".tsv, .csv.gz or .xlsx."
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}. Make it first.")
    if path.exists():
        source = table.source
        if (source and source.exists() and path.samefile(source)) or not _is_ours(path):
            raise FileExistsError(
                f"{path} is an input or another file of yours, so it is not "
                "overwritten. Choose another name for the predictions."
            )


def _is_ours(path: Path) -> bool:
    try:
        if _ending(path) == ".xlsx":
            sheets = pd.read_excel(path, None, nrows=0, engine="calamine")
            first = [list(sheet)[:2] for sheet in sheets.values()]
            return [*sheets] == ["predictions"] and first == [["line", "prediction"]]
        with (gzip.open if _ending(path).endswith(".gz") else open)(path, "rb") as file:
            return bool(_OWN_START.match(file.read(100)))
    except (OSError, ValueError, EOFError, KeyError, CalamineError):
        return False


def _write(table: pd.DataFrame, path: Path) -> None:
    if _ending(path) == ".xlsx":
        table.to_excel(path, sheet_name="predictions", index=False)
        return
    table.to_csv(
        path,
        sep="\t" if ".tsv" in _ending(path) else ",",
        index=False,
        encoding="utf-8-sig",  # the mark tells Excel that this is UTF-8
        quoting=csv.QUOTE_NONNUMERIC,  # the quotes hold in any locale
    )


def _escaped(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    text = _CONTROL.sub("\ufffd", text)
    return f"'{text}" if _FORMULA.match(text) else text
