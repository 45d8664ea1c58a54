"""Columns that say whom and when a row describes: no features, but they decide folds.

``read_table`` leaves them out of X and attaches them to it, and ``compare`` finds them.
"""

import re
from typing import Any, Self

import pandas as pd

_KEY = "set_aside"
_SUBJECT = (
    "subject|subj|patient|participant|person|individual|respondent|speaker|user"
    "|customer|client|student|pupil|writer|author|donor|animal|mouse|rat|household"
    "|session|pid|uid|患者|病人|病例|受试者|被试|参与者|受访者|说话人|用户|客户|顾客"
    "|学生|作者|个体|动物|小鼠|家庭"
)
_NUMBER = "id|no|nr|num|number|code|name|编号|号码|号|代码|编码|姓名|名称|名"
_NAMES_SUBJECTS = re.compile(
    f"({_SUBJECT})s?({_NUMBER})?|({_NUMBER})({_SUBJECT})"
    "|id|name|姓名|编号|学号|工号|病历号|病案号|住院号|门诊号|身份证号?"
)


def names_subjects(name: object) -> bool:
    """Whether a column's name says that it tells who was measured.

    >>> [names_subjects(name) for name in ("PatientID", "患者编号", "patient age")]
    [True, True, False]
    """
    return bool(_NAMES_SUBJECTS.fullmatch(re.sub(r"[\W_]", "", str(name).casefold())))


class _Attached(dict[str, Any]):
    """An empty dict to pandas, which copies, compares and saves a frame's ``attrs``."""

    columns: pd.DataFrame
    features: pd.DataFrame

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def attach(X: pd.DataFrame, columns: pd.DataFrame) -> None:
    """Let columns, with a row for each of X, travel with X and its copies and slices."""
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
