"""A second file is read as the first was."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab import (
    load_dataset,
)

FIRST = """id,postcode,mass,region,kind
001,02134,1.5,NA,1
002,90210,-999,EU,2
003,02134,2.5,NA,1
004,90210,7.5,EU,2
"""
NEW = pd.DataFrame(
    {"postcode": ["02134", "90210"], "mass": [np.nan, 1.234], "region": ["NA", "EU"]}
)


@pytest.fixture
def first(read):
    return read(FIRST, categorical="postcode", missing=[-999])


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("id,postcode,mass,region,kind\n7,02134,-999,NA,1\n8,90210,1.234,EU,2", [1, 2]),
        ("id,postcode,mass,region,kind\n7,02134,-999,NA,\n8,90210,1.234,EU,", None),
        ("REGION\tMass\tpostcode\nNA\t\t02134\neu\t1.234\t90210", None),
        ("New rows\n\nmass;postcode;region\n-999;02134;NA\n1,2340;90210;EU", None),
        ("7,02134,-999,NA\n8,90210,1.234,EU", None),
        ("kind,mass,region,postcode\n2.0,,NA,02134\n1.0,1.234,EU,90210", [2, 1]),
    ],
)
def test_a_second_file_gets_the_columns_and_types_of_the_first(
    read, first, content, labels
):
    new = read(content, like=first)
    pd.testing.assert_frame_equal(new.X, NEW)
    assert labels == (None if new.y is None else new.y.tolist())


def test_nothing_is_guessed_from_the_second_file(read, first):
    rows = "".join(f"{n:05},{n},\n" for n in range(30))  # codes, a counter and blanks
    new = read("postcode,mass,region\n" + rows, like=first)
    assert new.X["postcode"][3] == "00003"
    assert new.X.dtypes.equals(first.X.dtypes)
    assert read("postcode,mass,region\n1,2,3", like=first).X.values.tolist() == [
        ["1", 2, "3"]
    ]


def test_a_code_that_a_spreadsheet_has_made_a_number_is_known_again(read, first):
    new = read("postcode,mass,region\n2134,1,EU\n90210.0,2,EU\n777,3,EU", like=first)
    assert new.X["postcode"].tolist() == ["02134", "90210", "777"]
    assert "read '2134' and '90210.0' as '02134' and '90210'" in new.notes[0]


def test_the_decimal_mark_of_another_program_is_not_taken_for_granted(read, first):
    assert read('postcode,mass,region\n1,"1,250",EU', like=first).X["mass"][0] == 1250
    with pytest.raises(ValueError, match="ambiguous"):
        read("postcode;mass;region\n1;1,250;EU", like=first)


def test_extra_columns_are_named_and_missing_ones_refused(read, first):
    new = read("postcode,mass,region,colour,id\n1,2,EU,red,5", like=first)
    assert [note for note in new.notes if "'colour'" in note and "'id'" not in note]
    with pytest.raises(ValueError, match=r"lacks 'mass'.*Did you mean 'mas'"):
        read("postcode,mas,region\n1,2,EU", like=first)
    with pytest.raises(ValueError, match="line 2, column 'mass' holds 'big'"):
        read("postcode,mass,region\n1,big,EU", like=first)
    with pytest.raises(ValueError, match="settles the columns"):
        read(FIRST, like=first, drop="mass")


def test_a_row_without_a_label_is_kept_to_be_predicted(read, first):
    new = read(FIRST.replace("EU,2", "EU,", 1), like=first)
    assert new.y.isna().tolist() == [False, True, False, False]
    assert read(FIRST, None, like=first).y is None


def test_without_headers_the_label_may_be_absent_from_any_place(read):
    first = read("a,1.5,red\nb,2.5,blue\na,0.5,red\n", 0)
    new = read("3.5,blue\n", like=first)
    assert new.X.to_dict("list") == {"column 2": [3.5], "column 3": ["blue"]}
    new = read("a.,3.5,blue\n", like=first)
    assert "'a.'" in new.notes[-1]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-16"])
def test_an_option_of_the_first_file_serves_where_nothing_tells(read, encoding):
    options = {"encoding": "cp1251", "separator": ":", "decimal": ","}
    first = read("вес:рост:сорт\n1,500:2:а\n2,250:3:б\n", encode="cp1251", **options)
    new = read("вес:рост\n3,125:4\n", encode=encoding, like=first)
    assert new.X.to_dict("list") == {"вес": [3.125], "рост": [4]}


def test_a_dataset_of_the_book_can_be_the_first(read):
    iris = load_dataset("iris")
    new = read(iris.X.iloc[:3, ::-1].to_csv(), like=iris)
    pd.testing.assert_frame_equal(new.X, iris.X[:3])


@pytest.mark.parametrize(("last", "n_rows"), [("Total,3,", 3), ("Sum,3,", 2)])
def test_a_known_category_is_no_total(read, last, n_rows):
    first = read("cover,x,kind\n" + "Total,1,a\nPartial,2,b\n" * 3)
    new = read("cover,x,kind\nPartial,1,\nPartial,2,\n" + last, like=first)
    assert len(new.X) == n_rows


@pytest.mark.parametrize(
    ("earlier", "later"), [("15%", "0.07"), ("15%", "7"), ("0.15", "7%"), ("$5", "€5")]
)
def test_another_unit_gets_a_question(read, earlier, later):
    first = read(f"rate,kind\n{earlier},a\n{earlier},b\n")
    with pytest.raises(ValueError, match=r"unit of column 'rate'.*one unit"):
        read(f"rate,kind\n{later},a\n", like=first)


def test_a_known_class_may_be_spelt_with_spaces(read):
    first = read("x,kind\n1.5,very_low\n2.5,high\n")
    assert read("x,kind\n0.5,Very Low\n", like=first).y.tolist() == ["very_low"]
