"""A student's sample of a dataset, as arrays. The page gets them from the build."""

import io
import sys
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_count
from softmaxlab._support.wording import Note, fold, quote, quotes
from softmaxlab.i18n import language, tr, use_language
from softmaxlab.lab.assignment.cells import Json, settings_of
from softmaxlab.lab.assignment.rubric import assignment_in, default_path

_IN_EVERY_PAGE = ("wine", "iris", "breast-cancer", "digits")


@dataclass(frozen=True, eq=False)
class Examples:
    """Numeric features ``X``, which may have NaN, and the labels ``y`` as text.

    Examples with equal ``groups`` must share a fold. ``total`` is the size of the
    dataset that they were drawn from, and ``seed`` is the student's own.
    """

    X: Array
    y: NDArray[np.str_]
    groups: NDArray[np.int64]
    about: tuple[str, ...]  # the credit, and the notes on how the file was read
    total: int
    seed: int

    def take(self, chosen: NDArray[Any]) -> Self:
        """Return the examples that a mask, or a list of row numbers, chooses."""
        X, y, groups = self.X[chosen], self.y[chosen], self.groups[chosen]
        return replace(self, X=X, y=y, groups=groups)

    def split(self, held_out: NDArray[np.bool_]) -> tuple[Self, Self]:
        """Return the training and the held-out set, imputed with training medians."""
        if held_out.all() or not held_out.any():
            raise ValueError(
                tr("A fold is empty. Use fewer folds (at least 2), or more data.")
            )
        filled = self.imputed(self.X[~held_out])
        return filled.take(~held_out), filled.take(held_out)

    def imputed(self, known: Array) -> Self:
        """Return a copy whose missing values are the medians of ``known``."""
        X = self.X.copy()
        for column in np.flatnonzero(np.isnan(X).any(axis=0)):
            values = known[~np.isnan(known[:, column]), column]
            X[np.isnan(X[:, column]), column] = np.median(values) if len(values) else 0
        return replace(self, X=X)


def load(
    dataset: str, target: str | int = -1, number: object = "", size: int | None = None
) -> Examples:
    """Draw at most ``size`` examples of a dataset or a file, by a student's number.

    Examples
    --------
    >>> load("iris", number="1001", size=60).X.shape
    (60, 4)
    """
    if sys.platform != "emscripten":
        arrays = _read(dataset, target, Path())
    elif (file := Path(_file_in_page(dataset, target))).is_file():
        arrays = dict(np.load(file))
    else:
        names = sorted(each.stem.rpartition("-")[0] for each in Path("data").iterdir())
        message = tr(
            "This page has only the datasets {names}, with TARGET as it was given. For "
            "{dataset}, download your notebook and open it in JupyterLab."
        )
        raise ValueError(message.format(names=quotes(names), dataset=quote(dataset)))
    total, about = len(arrays["y"]), tuple(arrays[language()].tolist())
    require_count("SAMPLE", total if size is None else size, 2)
    seed = zlib.crc32(fold(number).encode())
    whole = Examples(arrays["X"], arrays["y"], arrays["groups"], about, total, seed)
    return whole.take(np.random.default_rng(seed).permutation(total)[:size])


def page_files(notebook: Json, folder: Path | None = None) -> dict[str, bytes]:
    """Return what the page's Python needs in its working folder, by relative path."""
    folder, settings = folder or default_path().parent, settings_of(notebook)
    chosen = settings["DATASET"], settings.get("TARGET", -1)
    files = assignment_in(notebook, folder).practice_files()
    before = language()
    for dataset, target in [chosen, *((name, -1) for name in _IN_EVERY_PAGE)]:
        arrays: dict[str, Any] = {}
        try:
            for edition in ("en", "zh"):  # both share the file, and each has its notes
                use_language(edition)
                arrays |= _read(dataset, target, folder)
        finally:
            use_language(before)
        np.savez_compressed(file := io.BytesIO(), **arrays)
        files[_file_in_page(dataset, target)] = file.getvalue()
    return files


def _file_in_page(dataset: str, target: str | int) -> str:
    column = repr(target) if Path(dataset).suffix else ""
    return f"data/{Path(dataset).name}-{zlib.crc32(column.encode()):x}.npz"


def _read(dataset: str, target: str | int, folder: Path) -> dict[str, Any]:
    """Read a dataset with the whole library. Its notes stand under their language."""
    from softmaxlab.data import load_dataset, read_table
    from softmaxlab.evaluation.encoding import TableEncoder
    from softmaxlab.evaluation.preparing import prepare
    from softmaxlab.tuning.folds import duplicate_row_ids

    is_file = Path(dataset).suffix
    data = read_table(folder / dataset, target) if is_file else load_dataset(dataset)
    prepared = prepare(data.X, data.y)  # it finds subjects, and blocks of time
    table, y, groups = prepared.X, prepared.y, prepared.groups
    groups = duplicate_row_ids(table) if groups is None else groups
    encoder = TableEncoder().fit(table)
    X = encoder.transform(table).to_numpy(float, copy=True)
    numbers = table[encoder.numeric_]  # they come first; each fold imputes its own
    X[:, : numbers.shape[1]][numbers.isna().to_numpy(bool)] = np.nan
    findings = [Note.of(note).finding for note in data.notes]
    about = np.array([*filter(None, [data.credit]), *findings], dtype=str)
    return {"X": X, "y": np.asarray(y, str), "groups": groups, language(): about}
