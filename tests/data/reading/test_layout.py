"""Which rows are the table, its header, or neither."""

import numpy as np
import pandas as pd
import pytest

from tests.data.reading.samples import ARFF, BASE, CLEAN, HEADER, ROWS, N, beside, noted


@pytest.mark.parametrize(
    "last", ["Total,1.5,", "TOTAL,1.5,40", ",1.5,Grand total", "Total,1.5", "Mean,0.1,"]
)
def test_a_row_of_totals_is_left_out(read, last):
    table = read(beside("n", range(N)).to_csv(index=False) + last)
    pd.testing.assert_frame_equal(table.X.assign(kind=table.y), BASE)
    assert noted(table, f"Skipped line {N + 2}")


@pytest.mark.parametrize("last", ["0.1,partial,average", "0.1,total,good"])
def test_a_grade_or_a_category_is_no_total(read, last):
    rows = "1.5,none,good\n2.5,partial,poor\n0.5,none,good\n"
    assert len(read("x,cut,kind\n" + rows + last).y) == 4


FORMS = {
    "types": HEADER + "float,string,string\n" + ROWS,
    "units": HEADER + "(kg),,-\n" + ROWS,
    "comments": "# Fruit\n# weighed, sorted, named\n" + HEADER + ROWS,
    "types and roles": (HEADER + "c,d,a b\n,,class\n" + ROWS).replace(",", "\t"),
    "a role picks the label": "kind,mass,size,who\nd,c,d,s\nclass,,,meta\n"
    "a,1.5,s,p\nb,-12,m,q\na,3.25,s,p\nb,1.5,m,q\n",
    "runs of tabs": (HEADER + ROWS).replace(",m", ",,,m").replace(",", "\t"),
    "single quotes": "'mass','size','kind'\n"
    + ROWS.replace(",", "', '")
    .replace("5', ", "5, ")
    .replace("2',", "2,")
    .replace("\n", "'\n"),
    "no name for the label": "mass,size\n" + ROWS,
    "minus before the unit": HEADER + ROWS.replace("-12", "-$12.00"),
    "minus after the unit": HEADER + ROWS.replace("-12", "€ -12"),
    "an accountant's minus": HEADER + ROWS.replace("-12", "($12.00)"),
    "arff with comments": ARFF + ROWS.replace("a\n", "a % it's one, of two\n%\n"),
    "arff with weights": ARFF + ROWS.replace("a\n", "a, {0.5}\n"),
    "arff with tabs": ARFF + ROWS.replace(",", "\t"),
    "arff with both quotes": ARFF + ROWS.replace("s,", '"s",').replace("m,", "'m',"),
    "sparse arff": ARFF + "{0 1.5}\n{0 -12, 1 m, 2 b}\n{0 3.25}, {2}\n{0 1.5,1 m,2 b}",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    table = read(FORMS[form])
    pd.testing.assert_frame_equal(table.X, CLEAN)
    assert table.y.tolist() == ["a", "b", "a", "b"]


def test_a_row_of_types_makes_categories_of_numbers_and_keeps_missing_values(read):
    table = read("n\tx\tkind\nd\tc\td\n1\t0.5\t0\n?\t1.5\t1\n")
    assert (table.X["n"].fillna("missing").tolist(), table.y.tolist()) == (
        ["1", "missing"],
        [0, 1],
    )


def test_the_header_may_lack_the_name_of_a_first_column(read):
    table = read("mass,age\nOAK,1.5,3\nASH,2.5,4\nOAK,0.5,3\n", 0)
    assert table.X.to_dict("list") == {"mass": [1.5, 2.5, 0.5], "age": [3, 4, 3]}
    with pytest.raises(ValueError, match=r"ragged.* line 1"):
        read("mass,kind\n1,5,a\n1,25,b\n")  # unquoted decimal commas


def test_two_tabs_around_an_empty_cell_stay_two(read):
    table = read("x\ty\tkind\n1.5\t\ta\n2.5\t4\tb\n\t5\ta\n")
    np.testing.assert_equal(table.X.to_numpy(), [[1.5, np.nan], [2.5, 4], [np.nan, 5]])


def test_two_tables_in_one_text_get_a_question(read):
    rows = "1.5,2,a\n2.5,4,b\n" * 5
    content = f"x,y,kind\n{rows}\ny,x,kind\n{rows}"
    with pytest.raises(ValueError, match="header=1 or header=13"):
        read(content)
    assert read(content, header=1).lines == tuple(range(2, 12))
    assert list(read(content, header=13).X) == ["y", "x"]


@pytest.mark.parametrize(
    "header",
    [
        "garden,grow,,home\nResponse,Roses,Beans,Response\n",
        "garden,grow,Beans,home\nHave one?,Roses?,Beans?,Where?\n",
        "garden,grow,Beans,home\nHave one?,Roses?,Beans?,Where?\n"
        + ",".join(['"{""ImportId"":""QID1""}"'] * 4)
        + "\n",
    ],
    ids=["SurveyMonkey", "questions", "Qualtrics"],
)
def test_a_surveys_further_header_rows_are_not_data(read, header):
    table = read(header + "No,,Beans,Town\nYes,Roses,,Village\n" * 10)
    assert list(table.X) == ["garden", "grow", "Beans"]
    assert table.y.tolist() == ["Town", "Village"] * 10
    assert noted(table, "Skipped line", "header=")


def test_a_first_row_with_one_rare_value_is_data(read):
    table = read("garden,home\nYes,Farm\n" + "No,Town\nYes,Village\n" * 10)
    assert table.y[0] == "Farm"


def test_a_first_row_with_only_rare_values_is_data(read):
    rows = "".join(
        f"{'pqr'[n % 3]}x,{'tu'[n % 2]}x,{'ab'[n % 5 % 2]}\n" for n in range(60)
    )
    table = read("colour,size,kind\npurple,very small,odd\n" + rows)
    assert (table.y[0], len(table.y), table.notes) == ("odd", 61, ())


LONG = "".join(f"{n % 89 / 4},{n % 7},{'ab'[n % 2]}\n" for n in range(500))


@pytest.mark.parametrize(
    ("late", "values", "lines"),
    [
        ("?,1,a\n", [np.nan], (502,)),
        ("\n,,\n,1,a\n", [np.nan], (504,)),
        ('"1,200.5",1,a\n', [1200.5], (502,)),
        ('3,1,"a\nb"\n4,1,a\n', [3, 4], (502, 504)),
        ("3,1,\n4,1,a,\n", [4], (503,)),
    ],
)
def test_an_oddity_far_down_is_read_as_one_at_the_top(read, late, values, lines):
    table = read("x,y,kind\n" + LONG + late)
    np.testing.assert_equal(table.X["x"][500:].tolist(), values)
    assert table.lines == (*range(2, 502), *lines)


def test_a_missing_value_far_down_is_named_as_it_was_spelt(read):
    table = read("x,y,kind\n" + LONG + "N/A,,a\n1,null,b\n")
    assert noted(table, "'N/A' in column 'x'", "line 502")
    assert noted(table, "'null' in column 'y'", "line 503")


@pytest.mark.parametrize(
    ("late", "message"),
    [
        ("1.o,1,a\n", "line 502, column 'x' holds '1.o'"),
        ("1,inf,a\n", "line 502, column 'y' holds 'inf'"),
        ("1,True,a\n", "line 502, column 'y' holds 'True'"),
        ("1,a\n", "ragged.* line 502"),
        ("1,2,3,a\n", "ragged.* line 502"),
        ('1,2,"a\n', "line 502 does not end"),
    ],
)
def test_an_invalid_cell_far_down_is_named(read, late, message):
    with pytest.raises(ValueError, match=message):
        read("x,y,kind\n" + LONG + late + LONG)


BODY = "".join(f"{'ab'[n % 2]},{n * 0.37:.2f},{n % 7}.5\n" for n in range(15))
TABLE = "kind,x,y\n" + BODY
AROUND = {
    "metadata": "Device,ABC\nSamples,30\n\n" + TABLE + BODY,
    "more comments than rows": "# a comment, and more\n" * 70 + TABLE + BODY,
    "a dictionary": "column,meaning,unit\nx,the mass,kg\n\n" + TABLE + BODY,
    "numbers above the header": ",1,2\n" + TABLE + BODY,
    "a repeated header": TABLE * 2,
    "two blocks": f"North,,\n{TABLE},,\nSouth,,\n{TABLE}",
    "a caption": TABLE + "Second batch,,\n" + BODY,
    "subtotals": f"{TABLE}Subtotal,9,3\n{BODY}Subtotal,9,3\nTotal,18,6\n",
    "statistics": TABLE + BODY + "\nMean,5.1,9\nSD,1.1,1\n",
    "a smaller table": TABLE + BODY + ",,\nkind,count,\na,15,\nb,15,\n",
    "footnotes": TABLE + BODY + "Source: a survey\n\nBy Ash, Elm, and Oak, 2020\n",
    "a legend": (TABLE + BODY).replace("\n", ",,\n").replace(",,\n", ",,Key\n", 3),
}


@pytest.mark.parametrize("form", AROUND)
def test_what_stands_around_the_table_is_skipped_and_named(read, form):
    table, clean = read(AROUND[form], "kind"), read(TABLE + BODY, "kind")
    pd.testing.assert_frame_equal(table.X, clean.X)
    assert table.y.tolist() == clean.y.tolist()
    assert noted(table, "Skipped")


def test_a_header_is_repeated_far_down(read):
    assert len(read(("kind,x,y\n" + BODY * 100) * 3, "kind").y) == 4500


@pytest.mark.parametrize("word", ["Subtotal", "TOTAL", "小计"])
def test_a_subtotal_is_found_far_down(read, word):
    table = read(f"kind,x,y\n{BODY * 100}{word},900,300\n{BODY * 100}", "kind")
    assert len(table.y) == 3000 and noted(table, "Skipped line 1502")


def test_a_subtotal_in_the_last_column_is_no_class_but_may_name_a_column(read):
    assert len(read(f"x,y,kind\n{LONG}900,300,Subtotal\n{LONG}").y) == 1000
    assert list(read("x,Subtotal,kind\n" + LONG).X) == ["x", "Subtotal"]


def test_a_sparse_column_past_an_empty_one_is_no_legend(read):
    rows = "".join(f"{'' if n % 3 else 1.5},,2.{n},{'ab'[n % 2]}\n" for n in range(30))
    assert list(read("a,,c,kind\n" + rows).X) == ["a", "c"]


@pytest.mark.parametrize("header", ["400.5,410.5,420.7,tree", "2020,2019,2022,class"])
def test_numbers_can_be_names(read, header):
    table = read(
        header + "\n" + "".join(f"0.{n},3,1,{'ab'[n % 2]}\n" for n in range(9))
    )
    assert [*table.X, table.y.name] == header.split(",")
