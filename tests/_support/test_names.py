"""What a column's name or form shows, with the near misses that must show nothing."""

import pandas as pd
import pytest

from softmaxlab._support.names import (
    as_dates,
    names_date,
    names_identifier,
    names_subject,
)


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        ("id|PatientID|patient_id|Subject No.|患者编号|患者ID|住院号", (1, 1, 0)),
        ("order number|region_id|Unnamed: 0|#|序号|样本编号", (1, 0, 0)),
        ("speaker|Patient Name|受试者|姓名", (0, 1, 0)),
        ("date|visit_date|OrderDate|Date of birth|就诊日期", (0, 0, 1)),
        ("acid|atomic number|patient age|response time|update|反应时间", (0, 0, 0)),
    ],
)
def test_what_a_name_shows(names, shown):
    for name in names.split("|"):
        found = names_identifier(name), names_subject(name), names_date(name)
        assert found == shown, name


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-02-03"],
        ["2024-02-01", "2024-02-03 00:00:00"],
        ["2024年2月1日", "2024年2月3日"],
        ["01/02/2024", "03/02/2024"],
        ["2/1/2024", "2/3/2024"],
        ["1.2.2024", "3.2.2024"],
        ["1 Feb 2024", "3 Feb 2024"],
        [20240201, 20240203],
        [45323, 45325],
        [1706745600, 1706918400],
    ],
    ids=str,
)
def test_each_form_gives_the_same_dates(cells):
    found = as_dates(pd.Series([*cells, None], name="date"))
    assert found.tolist() == [*pd.to_datetime(["2024-02-01", "2024-02-03", None])]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("pressure", [45323, 45325]), ("date", [1, 2]), ("date", ["ripe"]), ("date", [])],
)
def test_a_name_or_a_number_alone_is_no_date(name, cells):
    assert as_dates(pd.Series(cells, name=name)) is None
