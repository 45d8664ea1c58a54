"""Turn what a user hands the classifier into clean arrays, or say what is wrong."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import column_or_1d, validate_data

from softmaxlab._support.arrays import Array, Labels, dense
from softmaxlab._support.memory import BASIS_LIMIT, refuse_oversize
from softmaxlab._support.wording import Note, count, listing, warn
from softmaxlab.fitting.examples import as_labels, column_name, refuse_non_finite
from softmaxlab.fitting.examples import number_labels as number_labels
from softmaxlab.i18n import tr, trn


def read_features(model: Any, X: Any, *, reset: bool) -> Array:
    """Return X as finite floats. Its columns are recorded, or checked, on ``model``."""
    rows = read_rows(model, X, reset=reset)
    if issparse(rows):
        n_rows, n_columns = rows.shape
        refuse_oversize(
            n_rows * n_columns,
            BASIS_LIMIT,
            f"The sparse X would become a dense {n_rows:,} × {n_columns:,} array",
            "Keep fewer columns (a vectoriser's max_features, or TruncatedSVD).",
        )
    return dense(rows)


def read_rows(model: Any, X: Any, *, reset: bool) -> Any:
    """Do as :func:`read_features`, but leave a sparse matrix sparse."""
    _refuse_masked("X", X)
    if issparse(X):
        return validate_data(model, X, reset=reset, accept_sparse="csr", dtype=float)
    # scikit-learn's checks take longer than a small fit, so skip those that would pass.
    numeric = isinstance(X, pd.DataFrame) and all(t.kind in "fiub" for t in X.dtypes)
    cells = X.to_numpy(float, na_value=np.nan) if numeric else X
    plain = type(cells) is np.ndarray and cells.dtype.kind in "fiub"
    if plain and cells.ndim == 2 and cells.size:
        values = cells.astype(float, copy=False)
        named = cells is not X or hasattr(model, "feature_names_in_")
        if named or not (reset or X.shape[1] == model.n_features_in_):
            validate_data(model, X, reset=reset, skip_check_array=True)
        elif reset:
            model.n_features_in_ = X.shape[1]
    else:
        _refuse_text(X)
        values = validate_data(
            model, X, reset=reset, dtype=float, ensure_all_finite=False
        )
    _match_columns(model, X, reset=reset)
    refuse_non_finite(X, values)
    return values


def _refuse_masked(name: str, values: Any) -> None:
    if np.ma.is_masked(values):
        raise ValueError(
            f"{name} has {count(values.mask.sum(), 'masked cell')}, whose hidden "
            f"values would be used. Fill them ({name}.filled), or drop their rows."
        )


def _match_columns(model: Any, X: Any, *, reset: bool) -> None:
    """Check a frame's column labels, which scikit-learn does only for strings."""
    columns = X.columns.tolist() if isinstance(X, pd.DataFrame) else None
    if reset:
        model.column_labels_ = columns
        return
    fitted = getattr(model, "column_labels_", None)
    if columns is None or fitted is None or hasattr(model, "feature_names_in_"):
        return
    if columns != fitted and set(columns) & set(fitted):
        raise ValueError(
            f"X has the columns {listing(columns)}, but the model was fitted on "
            f"{listing(fitted)}. Give the same columns in the same order: "
            "X[model.column_labels_]."
        )


def check_alignment(X: Any, other: Any, name: str = "y") -> None:
    """Warn if X and y have the same index in different orders."""
    indexed = pd.Series | pd.DataFrame
    if not (isinstance(X, indexed) and isinstance(other, indexed)):
        return
    if len(X) != len(other) or X.index.equals(other.index):
        return
    if X.index.isin(other.index).all() and other.index.isin(X.index).all():
        finding = tr(
            "X and {name} have the same index in different orders, and rows are paired "
            "by position.",
            name=name,
        )
        advice = tr(
            "To pair them by index, pass {name}.loc[X.index]; if the positions are "
            "right, pass {name}.to_numpy().",
            name=name,
        )
        warn(Note(finding, advice))


def warn_of_unseen_labels(y: Any, classes: NDArray[Any]) -> None:
    """Warn of labels that a model with these classes can never predict."""
    labels = pd.Series(np.asarray(y, dtype=object).ravel(), dtype=object)
    unseen = labels[~labels.isin(classes.tolist())]
    if len(unseen):
        finding = tr(
            "y holds labels that were never seen in training, in {rows}: {labels}. "
            "They count as mistakes. The classes are {classes}.",
            rows=trn("{n:,} row", "{n:,} rows", len(unseen)),
            labels=listing(map(repr, unseen.unique())),
            classes=listing(map(repr, classes.tolist())),
        )
        warn(Note(finding, tr("Check the labels' spelling and type.")))


def _is_missing_time(cell: object) -> bool:
    is_time = isinstance(cell, np.datetime64 | np.timedelta64)
    return cell is pd.NaT or (is_time and bool(np.isnat(cell)))  # type: ignore[call-overload]


def _refuse_text(X: Any) -> None:
    dates_in_array = isinstance(X, np.ndarray) and X.dtype.kind == "M"
    if not isinstance(X, pd.DataFrame):
        cells = np.asarray(X)
        if cells.ndim != 2 or cells.dtype.kind not in "OUSMm":
            return
        X = pd.DataFrame(X if isinstance(X, list) else cells).infer_objects()
    for position, kind in enumerate(X.dtypes):
        if pd.api.types.is_numeric_dtype(kind):
            continue
        name, column = column_name(X, position), X.iloc[:, position].astype(object)
        # As a number, NaT would be −9 × 10¹⁸.
        missing_times = column.map(_is_missing_time).to_numpy(dtype=bool)
        if missing_times.any():
            raise ValueError(
                f"X contains NaT, a missing time, in column {name!r}, first at row "
                f"{missing_times.argmax()} (from 0). Turn the times into numbers, such "
                "as days, and fill or drop the missing values."
            )
        if dates_in_array:
            continue
        words = column[column.map(lambda v: isinstance(v, str | bytes | pd.Timestamp))]
        if len(words):
            raise ValueError(
                f"Column {name!r} holds text, such as "
                f"{str(words.iloc[0])!r}, and the classifier takes numbers. Encode the "
                "column first, or use compare, which does so by itself."
            )


def ranges_as_text(y: Any) -> Any:
    """Return labels from ``pandas.cut`` as text, such as "(0, 5]"; others as given."""
    one_column = isinstance(y, pd.DataFrame) and y.shape[1] == 1
    cells = y.iloc[:, 0] if one_column else y
    first = next(iter(cells), None) if np.iterable(cells) else None
    if not isinstance(first, pd.Interval):
        return y
    return pd.Series(cells).astype(object).map(str, na_action="ignore")


def read_labels(y: Any, n_rows: int) -> NDArray[Any]:
    """Return y as a vector with one class for each example."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    _refuse_masked("y", y)
    y = ranges_as_text(y)
    if np.asarray(y).ndim != 1:
        y = column_or_1d(y, warn=True)
    return as_labels(y, n_rows)


def read_sample_weight(sample_weight: ArrayLike | None, n_rows: int) -> Array:
    """Return one finite, non-negative weight for each example."""
    if sample_weight is None:
        return np.ones(n_rows)
    _refuse_masked("sample_weight", sample_weight)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}. Give one weight for each of the "
            f"{n_rows} rows."
        )
    _check_weights("sample_weight", weights)
    return weights


def weigh_classes(class_weight: Any, labels: NDArray[Any], counts: Array) -> Array:
    """Return each example's sample weight times the factor of its class."""
    if class_weight is None:
        return counts
    classes, codes = number_labels(labels)
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(codes, counts)
        return counts / np.where(totals > 0, totals, 1.0)[codes]
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            "class_weight must be None, 'balanced' or a dict from labels to weights, "
            f"not {class_weight!r}."
        )
    names = classes.tolist()
    class_weight = {
        str(label) if isinstance(label, pd.Interval) else label: factor
        for label, factor in class_weight.items()
    }
    # A fold may lack a rare class, so an unknown key is an error only if some class
    # has no key.
    spare = [label for label in class_weight if label not in names]
    if spare and any(label not in class_weight for label in names):
        raise ValueError(f"class_weight names {spare}, but the classes are {names}.")
    factors = np.array([class_weight.get(label, 1.0) for label in names], dtype=float)
    _check_weights("class_weight", factors)
    weights: Array = counts * factors[codes]
    return weights


def _check_weights(name: str, weights: Array) -> None:
    if not (np.isfinite(weights).all() and (weights >= 0).all()):
        raise ValueError(f"{name} must be finite and not negative.")
    if not weights.any():
        raise ValueError(f"{name} is all zero. Give some examples a weight above zero.")


def accuracy(model: Any, X: Any, y: Any, sample_weight: ArrayLike | None) -> float:
    """Return a model's accuracy, with y read as it was for the fit."""
    predicted = model.predict(X)
    labels = read_labels(y, len(predicted))
    check_alignment(X, y)
    check_alignment(X, sample_weight, "sample_weight")
    warn_of_unseen_labels(labels, model.classes_)
    right = predicted.astype(object) == labels.astype(object)
    weights = read_sample_weight(sample_weight, len(labels))
    return float(np.average(right, weights=weights))


class TrainingSet(NamedTuple):
    """The examples of positive weight, with their classes numbered from 0."""

    X: Array
    classes: NDArray[Any]
    codes: Labels
    sample_weights: Array
    loss_weights: Array | None  # with the class weights; None if all are equal


def training_set(
    X: Array, labels: NDArray[Any], counts: Array | None, class_weight: Any
) -> TrainingSet:
    """Weight the examples, leave out those of weight 0, and number the classes."""
    counts = np.ones(len(X)) if counts is None else counts
    weights = weigh_classes(class_weight, labels, counts)
    if not weights.all():
        kept = weights > 0
        X, labels, counts, weights = X[kept], labels[kept], counts[kept], weights[kept]
    classes, codes = number_labels(labels)
    if (weights == weights[0]).all():
        return TrainingSet(X, classes, codes, counts, None)
    weights = weights * (counts.sum() / weights.sum())  # keep the total weight
    return TrainingSet(X, classes, codes, counts, weights)
