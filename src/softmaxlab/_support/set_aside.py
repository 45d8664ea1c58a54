"""Columns that say whom and when a row describes: no features, but they decide folds.

``read_table`` leaves them out of X and attaches them to it, and ``compare`` finds them.
"""

from typing import Any, Self

import pandas as pd

_KEY = "set_aside"


class _Attached(dict[str, Any]):
    """An empty dict to pandas, which copies, compares and saves a frame's ``attrs``."""

    columns: pd.DataFrame
    features: pd.DataFrame

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def attach(X: pd.DataFrame, columns: pd.DataFrame) -> None:
    """Let columns, with the rows of X, travel with X and its copies and slices."""
    if len(columns.columns):
        attached = _Attached()
        attached.columns, attached.features = columns, X.copy(deep=False)
        X.attrs[_KEY] = attached


def attached_to(X: Any) -> pd.DataFrame | None:
    """Return the columns that travel with X, for the rows that it has now.

    Rows are found by their index or, if that was reset, by their values.
    """
    attached = X.attrs.get(_KEY) if isinstance(X, pd.DataFrame) else None
    if not isinstance(attached, _Attached):
        return None
    shared = attached.features.columns.intersection(X.columns)
    rows = attached.features.index.get_indexer(X.index)
    if len(shared):
        then = pd.util.hash_pandas_object(attached.features[shared], index=False)
        now = pd.util.hash_pandas_object(X[shared], index=False).to_numpy()
        if (rows < 0).any() or (then.to_numpy()[rows] != now).any():
            distinct = then.reset_index(drop=True).drop_duplicates()
            found = pd.Index(distinct).get_indexer(pd.Index(now))
            rows = distinct.index.to_numpy()[found] if (found >= 0).all() else rows
    if (rows < 0).any():
        return None
    return attached.columns.iloc[rows].reset_index(drop=True)
