"""ARFF files are read as they are declared. Some cases come from fuzzing."""

import pytest

from tests.data.reading.samples import ARFF


def test_what_arff_declares_is_not_guessed_again(read):
    table = read(
        "@relation r\n@attribute zip string\n@attribute v {NA,'?','it\\'s, 5%',A,a}\n"
        "@attribute on date 'yyyy'\n@attribute k {x,X}\n@data\n"
        "'02134',NA,2020,x\n90210,'?',2021,X\n?,\"it's, 5%\",2020,x\n'a\\tb',?,2020,x\n"
    )
    assert table.X.fillna("missing").to_dict("list") == {
        "zip": ["02134", "90210", "missing", "a\tb"],
        "v": ["NA", "?", "it's, 5%", "missing"],
    }
    assert table.y.tolist() == ["x", "X", "x", "x"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + "1.5,xl,a\n", "line 6, column 'size' holds the undeclared 'xl'"),
        (ARFF + "1.5,s\n", "Line 6 does not have the 3"),
        (ARFF + "heavy,s,a\n", "line 6, column 'mass' holds 'heavy'"),
        (ARFF + "{7 1}\n", "Line 6 does not"),
        (ARFF.replace("real", "relational"), "Line 2 declares"),
        (ARFF, "no rows"),
        (ARFF + "{0 1.5, 2 b\n", "Line 6 does not"),
        (ARFF + "{0 1.5, 2}\n", "Line 6 does not"),
        (ARFF + "{0 1.5, 0 2.5}\n", "Line 6 does not"),
        (
            ARFF.replace("@attribute size", "@atribute size") + "{1 b}",
            "Line 3 declares",
        ),
        (ARFF + "1.5" + " " * 200_000 + "s", "Line 6 does not"),
    ],
    ids=range(11),
)
def test_arff_that_contradicts_its_declarations_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("row", "cells"),
    [("big cat,,x", ["big cat", "missing"]), ("a,',,',x", ["a", ",,"])],
)
def test_arff_tells_an_empty_cell_from_commas_in_quotes(read, row, cells):
    header = "@attribute a string\n@attribute b string\n@attribute c {x}\n"
    table = read(f"{header}@data\n{row}\np,q,x\n")
    assert table.X.fillna("missing").iloc[0].tolist() == cells
