"""Read X and y as arrays, or say what is wrong with them. It needs NumPy alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from softmaxlab._support.arrays import Array, Labels, sum_of_squares
from softmaxlab._support.wording import Note
from softmaxlab.i18n import tr, trn


def column_name(X: Any, column: int) -> Any:
    """Return what the user calls a column: its name in a frame, or else its place."""
    return list(X.columns)[column] if hasattr(X, "columns") else column


def refuse_non_finite(X: Any, values: Array) -> None:
    """Name the first cell of X, given as floats, that is NaN or infinite."""
    if sum_of_squares(values) < np.inf or np.isfinite(values).all():
        return
    row, column = np.argwhere(~np.isfinite(values))[0].tolist()
    finding = tr(
        "X contains {value} in column {name!r}, first at row {row} (from 0).",
        value="NaN" if np.isnan(values[row, column]) else tr("infinity"),
        name=column_name(X, column),
        row=row,
    )
    advice = tr("Fill or drop such values; compare imputes missing values by itself.")
    raise ValueError(Note(finding, advice))


def as_labels(y: Any, n_rows: int) -> NDArray[Any]:
    """Return y as a vector of labels of one kind, with one for each example."""
    # Of a list that mixes numbers with text, NumPy would make text.
    mixed = isinstance(y, list | tuple) and len({isinstance(v, str) for v in y}) > 1
    labels: NDArray[Any] = np.asarray(y, dtype=object if mixed else None)
    if labels.shape != (n_rows,):
        has = f"{len(labels)} labels" if labels.ndim == 1 else f"shape {labels.shape}"
        raise ValueError(f"X has {n_rows} rows but y has {has}. Give one per row.")
    if labels.dtype == object:
        kinds = set(map(type, labels))
        if all(issubclass(kind, str) for kind in kinds):
            return labels
        _refuse_missing(np.array([_is_missing(label) for label in labels]))
        if any(issubclass(kind, str) for kind in kinds):
            raise ValueError(
                "Unknown label type: y mixes text with other values. Give every label "
                "the same type, for instance with y.astype(str)."
            )
        labels = np.array(labels.tolist())
    if labels.dtype.kind in "fMm":
        _refuse_missing(~np.isfinite(labels))
    if labels.dtype.kind == "f" and (labels % 1).any():
        raise ValueError(
            "Unknown label type: y is continuous, and a classifier needs classes. Cut "
            "it into ranges (pandas.cut), or use a regression model."
        )
    return labels


def number_labels(labels: NDArray[Any]) -> tuple[NDArray[Any], Labels]:
    """Return the sorted classes, and each label's place among them."""
    if labels.dtype == object:  # sorting all of these would take ten times as long
        places = {label: k for k, label in enumerate(sorted(set(labels)))}
        classes = np.array(list(places), dtype=object)
        codes = np.fromiter(map(places.get, labels), np.intp, len(labels))
    else:
        classes = np.unique(labels)
        codes = classes.searchsorted(labels)
    if len(classes) < 2:
        finding = tr(
            "y holds only one class, {label!r}, and a classifier needs at least two.",
            label=classes.tolist()[0],
        )
        advice = tr("Check the label column and any weights of 0.")
        raise ValueError(Note(finding, advice))
    return classes, codes


def _is_missing(label: Any) -> bool:
    """None is, and so is whatever does not equal itself: NaN, NaT and pandas' NA."""
    same = label == label
    return label is None or not (isinstance(same, bool | np.bool_) and same)


def _refuse_missing(missing: NDArray[np.bool_]) -> None:
    if missing.any():
        finding = trn(
            "y contains NaN or infinity in {n:,} row, first at row {row} (from 0).",
            "y contains NaN or infinity in {n:,} rows, first at row {row} (from 0).",
            int(missing.sum()),
            row=missing.argmax(),
        )
        raise ValueError(Note(finding, tr("Drop those rows, or label them.")))
