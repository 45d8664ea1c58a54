"""What a column's name, in English or Chinese, or its exact form says that it holds."""

import re
import warnings
from typing import Any

import pandas as pd

from softmaxlab._support.wording import fold

_SUBJECT = (
    "subject|subj|patient|participant|respondent|person|individual|speaker|user"
    "|customer|client|student|employee|writer|author|donor|animal|mouse|household"
    "|session|患者|病人|病患|病例|受试者|被试|参与者|受访者|说话人|用户|客户|顾客|学生|员工|个体"
)
_RECORD = "row|line|serial|sample|case|record|order|invoice|ticket|account|phone"
_NUMBER = "id|no|nr|num|number|code|ref|key|#|号|代码|编码"
_PERSONAL = "(学|工|住院|病案|病历|门诊|身份证)号码?"  # of a student, worker or patient
_IDENTIFIER = re.compile(
    rf"(.* )?(id|[pu]id|[gu]uid)|id .*|index|idx|row|no|nr|#|unnamed \d+|.*[序编]号"
    rf"|({_SUBJECT}|{_RECORD}) ?({_NUMBER})|.*{_PERSONAL}"
)
_SUBJECTS = re.compile(
    rf"({_SUBJECT})( ?({_NUMBER}|name|编号|序号|姓名))?|(.* )?({_SUBJECT}) ?(id|编号)"
    rf"|id ({_SUBJECT})|id|[pu]id|name|编号|姓名|.*{_PERSONAL}"
)
_CODE_NAME = re.compile(r"(.* )?(id|code|zip|zipcode|postcode)|.*(邮编|编号|代码|编码)")
# "time", "day" and 时间 name a duration just as often, so they are left to the form.
_DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp)( .*)?|.*(日期|时间戳)")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]m|z|utc|[-+]\d\d:?\d\d)?"
DATE = re.compile(
    r"(?i)(\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}日?|\d{1,2}[-/.]\d{1,2}[-/.](\d{4}|\d\d)"
    rf"|\d{{1,2}}[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d{{1,2}},? \d{{4}})"
    rf"([ t]{_TIME})?|{_TIME}|(19|20)\d\d[-/年](0[1-9]|1[0-2])月?"
)
# A number under a date's name: (the least, the most, how pandas reads it).
_NUMBERED_DATES: list[tuple[float, float, dict[str, Any]]] = [
    (10_000, 80_000, {"unit": "D", "origin": "1899-12-30"}),  # a spreadsheet's days
    (1e8, 5e9, {"unit": "s"}),
    (1e11, 5e12, {"unit": "ms"}),
]


def names_identifier(name: object) -> bool:
    """Whether a name, such as ``PatientID`` or 序号, is that of an identifier."""
    return bool(_IDENTIFIER.fullmatch(_words(name)))


def names_subject(name: object) -> bool:
    """Whether a name, such as ``speaker`` or 患者编号, says who was measured."""
    return bool(_SUBJECTS.fullmatch(_words(name)))


def names_code(name: object) -> bool:
    """Whether a name, such as ``region_id`` or 邮编, marks numbers as codes."""
    return bool(_CODE_NAME.fullmatch(_words(name)))


def names_date(name: object) -> bool:
    """Whether a name, such as ``visit_date`` or 日期, is that of a date."""
    return bool(_DATE_NAME.fullmatch(_words(name)))


def as_dates(column: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """Return the column as dates, or None unless its type, form or name shows them.

    Of day first and month first, the order that reads more of the cells is taken, and
    then the one that spans less time. A cell that fits neither is NaT.

    >>> as_dates(pd.Series(["01/02/2024", "02/02/2024"])).dt.day.tolist()
    [1, 2]
    >>> as_dates(pd.Series([31159, 33936], name="response time")) is None
    True
    """
    if column.dtype.kind == "M":
        return column
    given = column.dropna()
    if given.dtype.kind in "fiu" and len(given):
        low, high = given.min(), given.max()
        if low >= 19000101 and high <= 21001231:
            digits = column.map("{:.0f}".format)
            dates: Any = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
            return dates if dates.count() == len(given) else None
        for least, most, how in _NUMBERED_DATES if names_date(column.name) else []:
            if least <= low <= high <= most:
                return pd.Series(pd.to_datetime(column, **how))
        return None
    sample = given.iloc[:: max(1, len(given) // 200)].astype(str)
    days = [c for c in sample if DATE.fullmatch(c) and not re.match(_TIME, c)]
    if len(days) <= 0.8 * len(sample):
        return None
    text = column.astype("str").str.replace("[年月]", "-", regex=True)
    text = text.str.replace("日|-$", "", regex=True)
    orders = [False] if re.match(r"\d{4}", sample.iloc[0]) else [False, True]
    readings = [_parse(text, day_first) for day_first in orders]
    return min(readings, key=lambda each: (each.isna().sum(), each.max() - each.min()))


def _parse(text: "pd.Series[str]", day_first: bool) -> "pd.Series[Any]":
    how: Any = {"errors": "coerce", "utc": True, "dayfirst": day_first}
    with warnings.catch_warnings(action="ignore"):  # that the order had to be guessed
        dates: pd.Series[Any] = pd.to_datetime(text, **how)
        if not day_first:  # a workbook's midnight has no time, beside others that do
            dates = dates.fillna(pd.to_datetime(text, format="ISO8601", **how))
    return pd.Series(dates.dt.tz_localize(None))


def _words(name: object) -> str:
    """Return "patient id" for PatientID, patient_id and "Patient-ID."."""
    edges = r"(?<=[a-z])(?=[A-Z])|(?<=[一-鿿])(?=[A-Za-z])|[_.:-]"
    return fold(re.sub(edges, " ", str(name)))
