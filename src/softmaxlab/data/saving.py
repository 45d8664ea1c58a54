"""Write predictions as a file that a spreadsheet can open safely."""

import csv
import gzip
import hashlib
import io
import os
import re
import shutil
import uuid
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError
from sklearn.pipeline import Pipeline

from softmaxlab._support.wording import Note, fold
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.download import cache_folder
from softmaxlab.i18n import tr

# Text that a spreadsheet would run. A plain number, such as -12, is harmless.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML forbids these
# An ending such as the .2 of "run.2" names no format.
_FORMAT = re.compile(r"\.xlsx|(\.csv|\.tsv|\.txt|\.dat|\.out)?(\.gz)?|\.\d+")
_OWN_START = re.compile(rb'^\xef\xbb\xbf"line"([,\t])"prediction"')


def save_predictions(
    model: Any, table: Any, path: str | os.PathLike[str]
) -> pd.DataFrame:
    """Predict each example of a dataset, save the result, and return it.

    The columns are the row's line in its file, the predicted label, each class's
    probability, the file's identifier columns as they were typed, and any column that
    the model does not use, such as the groups. In the file, text that a spreadsheet
    would run as a formula starts with an apostrophe, and a control character becomes
    U+FFFD. Only an earlier file of predictions that nobody has changed is ever
    overwritten, and it stays whole if the writing fails.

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
    if not _FORMAT.fullmatch(ending := _ending(path)):
        raise ValueError(tr("End the name in .csv, .tsv, .csv.gz or .xlsx."))
    if not path.parent.is_dir():
        raise FileNotFoundError(tr("There is no folder {path}.", path=path.parent))
    result = _predictions(model, table)
    safe = result.assign(prediction=result["prediction"].map(_escaped))
    for name, cells in _identifiers(model, table).items():
        while name in result:
            name = f"{name} (input)"
        result[name] = cells
        safe[name] = cells.where(cells.str.fullmatch(_NUMBER), cells.map(_escaped))
    safe = safe.rename(columns=_escaped)
    path = path.resolve()  # a link stays one
    require_own_predictions(path, table.source, safe.columns)
    write_whole(path, content := _content(safe, ending))
    with suppress(OSError):  # without a receipt, the file is judged by its form
        _receipt(path).parent.mkdir(parents=True, exist_ok=True)
        _receipt(path).write_bytes(hashlib.sha256(content).digest())
    return result


def require_own_predictions(
    path: Path, source: Path | None, columns: Any = None
) -> None:
    """Refuse the ``source``, a changed file, and one with other than these columns."""
    if path.exists() and (path == source or not _is_ours(path, columns)):
        finding = tr("{path} is an input, or you have made or changed it.", path=path)
        raise FileExistsError(Note(finding, tr("Move it, or save under another name.")))


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the path, with the folder's usual rights, and rename in one step."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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


def _content(table: pd.DataFrame, ending: str) -> bytes:
    if ending == ".xlsx":
        table.to_excel(file := io.BytesIO(), sheet_name="predictions", index=False)
        return file.getvalue()
    separator = "\t" if ".tsv" in ending else ","
    # The quotes hold in any locale, and the mark tells Excel that this is UTF-8.
    text = table.to_csv(sep=separator, index=False, quoting=csv.QUOTE_NONNUMERIC)
    content = text.encode("utf-8-sig")
    return gzip.compress(content) if ending.endswith(".gz") else content


def _receipt(path: Path) -> Path:
    """Where the checksum of what was saved at a path is kept. A CSV has no room."""
    return cache_folder() / "saved" / hashlib.sha256(bytes(path)).hexdigest()


def _is_ours(path: Path, columns: Any) -> bool:
    """Whether a file is as we saved it: by its receipt, or else by its exact form."""
    with suppress(OSError, ValueError, EOFError, LookupError, CalamineError):
        content, ending = path.read_bytes(), _ending(path)
        if _receipt(path).exists():
            return _receipt(path).read_bytes() == hashlib.sha256(content).digest()
        content = gzip.decompress(content) if ending.endswith(".gz") else content
        text: Any = {"dtype": str, "na_filter": False}
        if ending == ".xlsx":
            [old] = pd.read_excel(path, None, engine="calamine", **text).values()
        else:  # a spreadsheet that saves the file drops the quotes
            separator = _OWN_START.findall(content)[0].decode()
            old = pd.read_csv(io.BytesIO(content), sep=separator, **text)
        chances = old.filter(regex=r"^P\(.*\)$").astype(float)
        # A prediction that was corrected by hand is no longer the likeliest.
        named = "P(" + old["prediction"].str.removeprefix("'") + ")"
        agree = chances.empty or named.equals(chances.idxmax(axis=1))
        allowed = {*(old if columns is None else columns), *chances}
        return bool(agree and {"line"} <= {*old} <= allowed)
    return False


def _escaped(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    text = _CONTROL.sub("\ufffd", text)
    return f"'{text}" if _FORMULA.match(text) else text
