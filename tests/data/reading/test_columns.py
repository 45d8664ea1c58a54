"""What makes a column numbers, categories or labels, or raises a question."""

import pandas as pd
import pytest

from tests.data.reading.samples import N, beside, noted


def test_one_unit_is_taken_off_the_numbers_and_two_are_refused(read):
    cells = [f"{n * 1.25} kg" for n in range(N)]
    table = read(beside("mass", cells))
    assert table.X["mass"].tolist() == [n * 1.25 for n in range(N)]
    assert noted(table, "'mass'", "'kg'")
    with pytest.raises(ValueError, match="mixes 'g' and 'kg'"):
        read(beside("mass", [*cells[1:], "500 g"]))


@pytest.mark.parametrize("name", ["area", "postcode"])
@pytest.mark.parametrize("at", [0, 333])
def test_a_leading_zero_anywhere_marks_a_code(read, name, at):
    codes = [str(10_000 + n % 7) for n in range(600)]
    codes[at] = "02134"
    frame = pd.DataFrame({"x": 0.5, name: codes, "kind": ["a", "b"] * 300})
    assert read(frame).X[name].tolist() == codes
    assert read(frame, numeric=name).X[name][at] == 2134


@pytest.mark.parametrize("name", ["postcode", "region_id", "邮编"])
def test_a_name_marks_a_code(read, name):
    assert read(beside(name, [7, 12] * (N // 2))).X[name][1] == "12"


@pytest.mark.parametrize("separator", ";,")
def test_a_point_that_may_mark_thousands_gets_a_question(read, separator):
    content = "price,kind\n1.651,a\n656,b\n".replace(",", separator)
    with pytest.raises(ValueError, match=r"1\.651 or 1651\? Pass decimal="):
        read(content)
    assert read(content, decimal=",").X["price"].tolist() == [1651, 656]
    assert read(content.replace("656", "6.5")).X["price"].tolist() == [1.651, 6.5]


def test_a_marker_that_would_remove_a_class_gets_a_question(read):
    content = "x,kind\n" + "0.5,NA\n1.5,pear\n2.5,plum\n" * 4
    with pytest.raises(ValueError, match=r"4 labels are 'NA'.*missing=\[\]"):
        read(content)
    assert read(content, missing=[]).y.nunique() == 3
    assert len(read(content, missing=["NA"]).y) == 8


@pytest.mark.parametrize(
    ("labels", "settings", "n_classes"),
    [
        (["BB", "Bb", "bb"] * 5, {}, 3),
        (["AA"] * 40 + ["Aa"] * 9 + ["aa"], {}, 3),
        (["hid", "hId", "hEd", "hed"] * 3, {}, 4),
        (["a", "A"] * 5, {}, 2),
        (["a", "A", "b"] * 5, {"merge_spellings": "always"}, 2),
        (["a", "b"] * 9 + ["A"], {}, 2),
        (["pear", "plum"] * 5 + ["pear.", "ｐｅａｒ"], {}, 2),
        (["caf\u00e9", "cafe\u0301", "tea"] * 5, {}, 2),
        (["Yes", "yes", "NO", "no"] * 5, {}, 2),
        (["NA", "EU", "SA"] * 4, {}, 3),
        (["Na", "K", "Cl"] * 4, {}, 3),
        (["null", "effect"] * 4, {}, 2),
        (["NA", "EU", "SA"] * 4, {"missing": "NA"}, 2),
        (["pear", "plum"] * 9 + ["NA"] * 2, {}, 2),
        (["very_low", "Very Low", "high"] * 4, {}, 2),
        (["NA", "1", "2"] * 4, {}, 2),
        (["A", "B"] * 9 + ["NA"], {}, 2),
    ],
)
def test_classes_that_differ_in_case_or_look_like_missing_values(
    read, labels, settings, n_classes
):
    table = read("x,kind\n" + "".join(f"0.5,{each}\n" for each in labels), **settings)
    assert table.y.nunique() == n_classes
    if len(table.y) < len(labels):
        assert noted(table, "'NA'", "missing=")


@pytest.mark.parametrize(
    "values", [["2", "4", "more"], ["0", "1", "2", "3+"], ["1", "2", "<1", "5-9"]]
)
def test_words_among_numbers_by_design_make_categories(read, values):
    table = read(beside("n", (values * N)[:N]))
    assert table.X["n"].tolist() == (values * N)[:N]
    assert noted(table, "'n'", "categories")


def test_one_message_names_every_doubtful_column(read):
    frame = beside("count", [1, 2, 3] * 13 + ["2o"]).astype(str)
    frame.loc[[3, 8, 9, 20], "x"] = "unknown"
    with pytest.raises(ValueError, match=r"(?s)line 41.*'count'.*lines 5, .*'x'"):
        read(frame)


def test_a_name_marks_a_code_beside_another_columns_leading_zeros(read):
    table = read("shop,邮编,kind\n01,100080,a\n02,200030,b\n01,NA,b\n")
    assert table.X["邮编"].dropna().tolist() == ["100080", "200030"]


@pytest.mark.parametrize(("usual", "n_classes"), [("oak", 2), ("A", 3)])
def test_a_footnotes_mark_makes_no_class_but_a_grade_keeps_its_star(
    read, usual, n_classes
):
    table = read(f"x,kind\n1.5,{usual}*\n" + f"2.5,{usual}\n0.5,B\n" * 9)
    assert table.y.nunique() == n_classes
