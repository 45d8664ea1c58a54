"""Which column is the label when no target is named."""

import numpy as np
import pandas as pd
import pytest

from tests.data.reading.samples import BASE, N, noted


@pytest.mark.parametrize("dtype", [int, bool])
def test_a_one_hot_label_becomes_one_column(read, dtype):
    kinds = ["ash", "elm", "oak", "elm"] * (N // 4)
    frame = BASE[["x"]].assign(tall=np.arange(N) % 3 // 2)
    frame = frame.join(pd.get_dummies(kinds, dtype=dtype))
    table = read(frame)
    assert (list(table.X), table.y.tolist()) == (["x", "tall"], kinds)
    assert noted(table, "'ash', 'elm' and 'oak'")
    assert read(frame[:2], like=table).y.tolist() == kinds[:2]
    assert read(frame[["x", "tall"]], like=table).y is None
    assert read(frame, "oak").y.nunique() == 2
    assert "elm" in read(frame.drop(columns="ash")).X  # some rows have no 1


@pytest.mark.parametrize(
    ("header", "first", "likelier"),
    [
        ("label,a,b,c\n", "1", "label"),
        ("a,Class,b,c\n", "1", "Class"),
        ("digit,p1,p2,p3\n", "1", "digit"),
        ("", "T", "column 1"),
        ("", "1", None),
        ("class,a,b,label\n", "1", None),
        ("colour,a,b,c\n", "T", None),
    ],
)
def test_a_likelier_label_than_the_last_gets_a_question(read, header, first, likelier):
    content = header + f"{first},0,7,0\n{first},5,3,255\n" * 3
    assert read(content, 3).y.tolist() == [0, 255] * 3
    if likelier:
        with pytest.raises(ValueError, match=f"Pass target={likelier!r} or target="):
            read(content)
    else:
        assert read(content).y.tolist() == [0, 255] * 3


def test_last_columns_of_dummies_or_remarks_get_a_question(read):
    dummies = BASE.rename(columns={"kind": "bought"}).assign(sex_F=np.arange(N) % 2)
    dummies["sex_M"] = 1 - dummies["sex_F"]
    with pytest.raises(ValueError, match="target='bought' or target='sex_F or sex_M'"):
        read(dummies)
    assert read(dummies, "sex_F or sex_M").y[1] == "sex_F"
    with pytest.raises(ValueError, match="target='bought'"):
        read(dummies[["x", "bought"]].assign(remark=["late"] + [""] * (N - 1)))


def test_a_label_between_an_identifier_and_the_pixels_is_named(read):
    rows = "".join(f"{n},{n % 2},5,{n % 3},{255 * (n % 5 == 0)}\n" for n in range(N))
    with pytest.raises(ValueError, match="target='digit'"):
        read("id,digit,p1,p2,p3\n" + rows)
