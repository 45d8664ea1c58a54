"""Each rule by which read_table decides, with the cases on both sides of it."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softmaxlab import read_table

N = 40
RNG = np.random.default_rng(0)
BASE = pd.DataFrame(
    {"x": RNG.normal(size=N).round(2), "kind": np.repeat(["a", "b"], N // 2)}
)
UNEVEN = np.cumsum(RNG.integers(1, 9, N))


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, **settings):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path = tmp_path / "table.data"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, *arguments, **settings)

    return read


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def beside(name, values):
    return pd.concat([pd.Series(list(values), name=name), BASE], axis="columns")


NO_FEATURES = {
    "counter": ("n", range(1, N + 1)),
    "downwards": ("n", range(N, 0, -1)),
    "in tens": ("n", range(10, 10 * N + 1, 10)),
    "as floats": ("n", np.arange(N) + 0.0),
    "some rows deleted": ("n", np.delete(np.arange(N + 3), [4, 9, 30])),
    "with a missing value": ("n", [*range(7), None, *range(8, N)]),
    "shuffled": ("n", RNG.permutation(N + 5)[:N]),
    "anew in each class": ("n", [*range(N // 2)] * 2),
    "sorted codes": ("patient", 700_000 + 37 * UNEVEN),
    "named codes": ("order number", RNG.integers(100_000, 999_999, N)),
    "day numbers": ("when", 45_000 + UNEVEN // 4),
    "day numbers with hours": ("when", 45_000 + UNEVEN / 3),
    "named day numbers": ("visit_date", 45_000 + RNG.integers(0, 900, N)),
    "compact dates": ("when", 20240100 + RNG.integers(1, 29, N)),
    "seconds": ("when", 1_700_000_000 + 613 * UNEVEN),
    "months": ("when", [f"{2000 + n // 12}-{n % 12 + 1:02}" for n in range(N)]),
    "lettered codes": ("n", [f"P{n:03}" for n in range(N)]),
    "codes too long for a float": ("id", [10**19 + 7 * n for n in range(N)]),
    "mixed codes": ("n", [f"{'QX ' * (n % 4 == 0)}{7919 * n}" for n in range(N)]),
}


@pytest.mark.parametrize("form", NO_FEATURES)
def test_a_column_that_names_the_rows_is_left_out(read, form):
    name, values = NO_FEATURES[form]
    table = read(beside(name, values))
    assert (list(table.X), list(table.identifiers)) == (["x"], [name])
    assert noted(table, repr(name), "keep=")
    assert list(read(beside(name, values), keep=name).X) == [name, "x"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", RNG.integers(8_000, 99_000, N)),
        ("hour", np.arange(N) % 24),
        ("age", np.sort(RNG.integers(18, 70, N))),
        ("pressure", np.sort(RNG.integers(98_000, 103_000, N))[RNG.permutation(N)]),
        ("steps per day", RNG.integers(2_000, 30_000, N)),
        ("dose", np.linspace(0.1, 4, N)),
    ],
)
def test_a_measurement_is_kept(read, name, values):
    assert read(beside(name, values)).X[name].tolist() == list(values)


def test_a_doubtful_column_is_kept_and_named(read):
    table = read(beside("size", UNEVEN**2))
    assert "size" in table.X
    assert noted(table, "'size'", "identifiers", "drop=")


@pytest.mark.parametrize(
    "last", ["Total,1.5,", "TOTAL,1.5,40", ",1.5,Grand total", "Total,1.5", "Mean,0.1,"]
)
def test_a_row_of_totals_is_left_out(read, last):
    table = read(beside("n", range(N)).to_csv(index=False) + last)
    pd.testing.assert_frame_equal(table.X.assign(kind=table.y), BASE)
    assert noted(table, f"line {N + 2}", "totals")


@pytest.mark.parametrize(
    ("last", "n_rows"),
    [("0.1,partial,average", 4), ("0.1,total,good", 4), ("4.5,total,good", 3)],
)
def test_a_grade_or_a_category_is_no_total_unless_the_row_adds_up(read, last, n_rows):
    rows = "1.5,none,good\n2.5,partial,poor\n0.5,none,good\n"
    assert len(read("x,cut,kind\n" + rows + last).y) == n_rows


def test_numbers_with_units_never_become_categories_in_silence(read):
    table = read(beside("mass", [f"{n * 1.37:.2f} kg" for n in range(N)]))
    assert list(table.X) == ["x"]
    assert noted(table, "'mass'", "units")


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
        (["NA", "pear", "plum"] * 4, {}, 2),
        (["NA", "1", "2"] * 4, {}, 2),
        (["A", "B"] * 9 + ["NA"], {}, 2),
    ],
)
def test_classes_that_differ_in_case_or_look_like_missing_values(
    read, labels, settings, n_classes
):
    table = read("x,kind\n" + "".join(f"0.5,{each}\n" for each in labels), **settings)
    assert table.y.nunique() == n_classes
    assert table.notes
    if len(table.y) < len(labels):
        assert noted(table, "'NA'", "missing=")


def test_a_passenger_list(read):
    n = np.arange(120)
    prefixes = np.take(["", "", "", "PC ", "A/5 ", "", "", "STON/O2. "], n // 4 * 3 % 8)
    passengers = pd.DataFrame(
        {
            "PassengerId": n + 1,
            "Survived": n % 3 // 2,
            "Name": [f'Surname{i}, Mr. Given "Nick" Middle' for i in n],
            "Age": np.where(n % 5, 0.5 + n * 7 % 60, np.nan),
            "Ticket": prefixes + (17_000 + (n - n // 4) * 4_099 % 90_001).astype(str),
            "Cabin": np.where(n % 4, "", np.take(["C85", "B5", "C23 C25"], n % 3)),
        }
    )
    table = read(passengers, "Survived")
    assert (list(table.X), len(table.X)) == (["Age", "Cabin"], 120)
    assert list(table.identifiers) == ["PassengerId", "Name", "Ticket"]
    assert read(passengers, None).X["Ticket"].tolist() == passengers["Ticket"].tolist()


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
    with pytest.raises(ValueError, match=r"(?s)line 41.*'count'.*line 5.*'x'"):
        read(frame)


CLEAN = pd.DataFrame({"mass": [1.5, -12, 3.25, 1.5], "size": ["s", "m", "s", "m"]})
ROWS = "1.5,s,a\n-12,m,b\n3.25,s,a\n1.5,m,b\n"
HEADER = "mass,size,kind\n"
ARFF = "@relation r\n@attribute mass real % in kg\n@attribute size{s,'m'}\n"
ARFF += '@attribute\t"kind"\t{a,b}\n@data % the rows\n'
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
    with pytest.raises(ValueError, match="ragged: line 1"):
        read("mass,kind\n1,5,a\n1,25,b\n")  # unquoted decimal commas


def test_two_tabs_around_an_empty_cell_stay_two(read):
    table = read("x\ty\tkind\n1.5\t\ta\n2.5\t4\tb\n\t5\ta\n")
    np.testing.assert_equal(table.X.to_numpy(), [[1.5, np.nan], [2.5, 4], [np.nan, 5]])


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
        (ARFF + "1.5,xl,a\n", "line 6, column 'size' holds 'xl'"),
        (ARFF + "1.5,s\n", "Line 6 has 2 values"),
        (ARFF + "heavy,s,a\n", "line 6, column 'mass' holds 'heavy'"),
        (ARFF + "{7 1}\n", "Line 6 has"),
        (ARFF.replace("real", "relational"), "Line 2 declares"),
        (ARFF, "no rows"),
    ],
    ids=range(6),
)
def test_arff_that_contradicts_its_declarations_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def workbook(*sheets, merged=(), hidden=(), edit=lambda xml: xml):
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.remove(book.active)
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet()
        sheet.sheet_state = "hidden" if place in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)))
    return edited.getvalue()


SHEET = [["x", "y", "kind"], [1.5, 2, "a"], [1.5, 3, "a"], [4, 4, "b"], [2, 1, "b"]]
SUMS = [["x", "y", "kind"], [1.5, "=A2*2", "a"], [2.5, "=A3*2", "b"]]


def test_a_hidden_sheet_is_read_only_when_named(read):
    content = workbook(SHEET[:4], SHEET, hidden=[0])
    assert (len(read(content).y), len(read(content, sheet=0).y)) == (4, 3)


def test_merged_cells_all_hold_their_value(read):
    merged = ["A1:C1", "A3:A4", "C3:C4", "C5:C6", "A5:B5"]
    table = read(workbook([["A title"], *SHEET], merged=merged))
    assert table.X.assign(kind=table.y).to_numpy().tolist() == SHEET[1:]
    assert noted(table, "merged", "lines 3")


@pytest.mark.parametrize("result", [b"<v />", b"<v>0</v>"])
def test_formulas_never_calculated_affect_their_own_sheet_only(read, result):
    def edit(xml):
        xml = xml.replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
        return xml.replace(b"<f>1+1</f><v />", b"<f>1+1</f><v>2</v>").replace(
            b"<v />", result
        )

    content = workbook([SHEET[0], [1.5, "=1+1", "a"], *SHEET[2:]], SUMS, edit=edit)
    assert read(content).X["y"].tolist() == [2, 3, 4, 1]
    assert not noted(read(content), "calculated")
    assert noted(read(content, sheet=1), "'y'", "never calculated")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "grün", "mäßig"]),
        ("cp1252", ["Temp °C", "café", "thé"]),
        ("utf-8", ["x", "não", "ação"]),
        ("gbk", ["年龄", "男", "女"]),
        ("utf-8", ["BMI", "low", "high"]),  # begins as a bitmap does
        ("utf-16", ["长度", "甲", "乙"]),
        ("utf-32", ["x", "é", "上"]),
    ],
)
def test_a_few_words_among_many_numbers_tell_the_encoding(read, encoding, words):
    figures = np.random.default_rng(0).random((400, 8)).round(2).astype(str)
    rows = "".join(f"{','.join(figures[n])},{words[1 + n % 2]}\n" for n in range(400))
    table = read(f"{words[0]},b,c,d,e,f,g,h,kind\n{rows}".encode(encoding))
    assert [table.X.columns[0], *table.y[:2]] == words
    assert noted(table, "encoding=") == (encoding != "utf-8")


def test_an_error_names_the_encoding_taken(read):
    content = "вес,сорт\n1.5,груша\n2.5,яблоко\n".encode("cp1251")
    with pytest.raises(ValueError, match=r"(cp1252|gb18030).*encoding="):
        read(content, "сорт")
    assert read(content, "сорт", encoding="cp1251").y.tolist() == ["груша", "яблоко"]


def test_a_few_chinese_names_among_english_ones(read):
    rows = "Coastal,Winter_Wheat,6.5,Grade_Two\nInland,Spring_Barley,2.5,Grade_One\n"
    table = read(("region_name,previous_crop,温度,等级\n" + rows * 9).encode("gbk"))
    assert (table.X.columns[-1], table.y.name) == ("温度", "等级")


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
def test_a_likelier_label_than_the_last_column_is_named(read, header, first, likelier):
    content = header + f"{first},0,7,0\n{first},5,3,255\n" * 3
    table = read(content)
    assert table.y.tolist() == [0, 255] * 3
    assert noted(table, f"target={likelier!r}" if likelier else "target=") == bool(
        likelier
    )
    assert not noted(read(content, 3), "target=")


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
    assert noted(table, "line 2", "header")


def test_a_first_row_with_one_rare_value_is_data(read):
    table = read("garden,home\nYes,Farm\n" + "No,Town\nYes,Village\n" * 10)
    assert table.y[0] == "Farm"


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
        ("1,a\n", "ragged: line 502"),
        ("1,2,3,a\n", "ragged: line 502"),
        ('1,2,"a\n', "line 502 does not end"),
    ],
)
def test_an_invalid_cell_far_down_is_named(read, late, message):
    with pytest.raises(ValueError, match=message):
        read("x,y,kind\n" + LONG + late + LONG)


def test_a_label_between_an_identifier_and_the_pixels_is_named(read):
    rows = "".join(f"{n},{n % 2},5,{n % 3},{255 * (n % 5 == 0)}\n" for n in range(N))
    assert noted(read("id,digit,p1,p2,p3\n" + rows), "target='digit'")
