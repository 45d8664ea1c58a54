"""From a second file, read like the first, to predictions that can be joined to it."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from softmaxlab import (
    SoftmaxClassifier,
    compare,
    load_dataset,
    read_table,
    save_predictions,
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
def read(tmp_path):
    def read(content, *arguments, encode="utf-8", **settings):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_bytes(content.encode(encode))
        return read_table(path, *arguments, **settings)

    return read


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
    assert "'2134' as '02134'" in new.notes[0]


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


@pytest.mark.parametrize(
    ("last", "n_rows"), [("Total,9,", 3), ("Total,3,", 3), ("Sum,9,", 3), ("Sum,3,", 2)]
)
def test_a_row_of_a_second_file_is_a_total_only_if_it_can_be_nothing_else(
    read, last, n_rows
):
    first = read("cover,x,kind\n" + "Total,1,a\nPartial,2,b\n" * 3)
    new = read("cover,x,kind\nPartial,1,\nPartial,2,\n" + last, like=first)
    assert len(new.X) == n_rows


@pytest.mark.parametrize(
    ("earlier", "later", "value"),
    [("15%", "0.07", 7), ("15%", "7", 7), ("0.15", "7%", 0.07), ("15", "7%", 7)],
)
def test_percentages_get_the_scale_of_the_first_file(read, earlier, later, value):
    first = read(f"rate,kind\n{earlier},a\n{earlier},b\n")
    new = read(f"rate,kind\n{later},a\n", like=first)
    assert new.X["rate"].tolist() == [value]
    assert "percent signs" in new.notes[-1]


def test_another_currency_is_refused(read):
    with pytest.raises(ValueError, match=r"is in €, but was in \$"):
        read("price,kind\n€5,a\n", like=read("price,kind\n$5,a\n$6,b\n"))


def test_the_groups_follow_the_predictions(read, tmp_path):
    table = read(
        "site,x,kind\n" + "".join(f"0{n % 4},{n}.5,{n // 6}\n" for n in range(12))
    )
    models = {"linear": SoftmaxClassifier()}
    result = compare(table.X, table.y, models, 2, 1, groups="site")
    saved = save_predictions(result, table, tmp_path / "p.csv")
    assert saved["site"].tolist() == ["0", "1", "2", "3"] * 3
    new = read("site,x\n09,1.5\n", like=replace(table, X=table.X.drop(columns="site")))
    assert save_predictions(result, new, tmp_path / "p.csv")["site"].tolist() == ["09"]


@pytest.fixture
def fitted(read):
    first = read(
        "id,line,x,kind\n1,p,0.5,a\n2,q,0.2,a\n3,r,5.5,b\n4,s,6.5,b\n", drop="line"
    )
    new = read("x,id\n0.1,007\n7.5,=1+1\n0.3,-12\n9.5,NA\n", like=first)
    return SoftmaxClassifier().fit(first.X, first.y), new


@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.csv.gz", "p.XLSX", "p"])
def test_identifiers_follow_the_predictions_as_typed(fitted, tmp_path, name):
    for _ in range(2):  # an earlier file of predictions may be replaced
        returned = save_predictions(*fitted, tmp_path / name)
    assert returned["id"].tolist() == ["007", "=1+1", "-12", "NA"]
    options = {"dtype": str, "keep_default_na": False}
    if name.endswith("XLSX"):
        saved = pd.read_excel(tmp_path / name, engine="openpyxl", **options)
    else:
        saved = pd.read_csv(tmp_path / name, sep=",\t"[".tsv" in name], **options)
    assert list(saved) == ["line", "prediction", "P(a)", "P(b)", "id"]
    assert saved["prediction"].tolist() == ["a", "b", "a", "b"]
    assert saved["id"].tolist() == ["007", "'=1+1", "-12", "NA"]


def test_an_identifier_never_replaces_a_column_of_the_predictions(read, tmp_path):
    table = read(
        "line,x,kind\n" + "".join(f"{n},{n % 2}.5,{n % 2}\n" for n in range(12))
    )
    model = SoftmaxClassifier().fit(table.X, table.y)
    result = save_predictions(model, table, tmp_path / "p.csv")
    assert (result["line"][0], result["line (input)"][0]) == (2, "0")


@pytest.mark.parametrize("name", ["p.json", "p.xls", "p.csv.zip", "p.xlsx.gz"])
def test_another_format_is_refused(fitted, tmp_path, name):
    with pytest.raises(ValueError, match=r"End the name in \.csv"):
        save_predictions(*fitted, tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("name", ["mine.xlsx", "mine.csv.gz"])
def test_a_file_of_the_users_is_kept_in_any_format(fitted, tmp_path, name):
    (NEW.to_excel if "xlsx" in name else NEW.to_csv)(tmp_path / name)
    with pytest.raises(FileExistsError):
        save_predictions(*fitted, tmp_path / name)


@pytest.mark.parametrize("mishap", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_earlier_file(fitted, tmp_path, monkeypatch, mishap):
    path = tmp_path / "p.csv"
    save_predictions(*fitted, path)
    before, files = path.read_bytes(), set(tmp_path.iterdir())

    def stop_short(_, where, **__):
        where.write_text("cut")
        raise mishap

    monkeypatch.setattr(pd.DataFrame, "to_csv", stop_short)
    with pytest.raises(mishap):
        save_predictions(*fitted, path)
    assert (path.read_bytes(), set(tmp_path.iterdir())) == (before, files)


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx"])
def test_a_control_character_is_replaced_in_the_file(tmp_path, name):
    X = pd.DataFrame({"x": [0.0, 9.0]}, pd.Index(["p\x01", "q"], name="who\x02"))
    model = SoftmaxClassifier().fit(X, ["a\x07", "b"])
    assert save_predictions(model, X, tmp_path / name)["prediction"][0] == "a\x07"
    load = pd.read_csv if "csv" in name else partial(pd.read_excel, engine="openpyxl")
    saved = load(tmp_path / name)
    assert list(saved)[2:] == ["P(a\ufffd)", "P(b)", "who\ufffd"]
    assert saved.iloc[0, [0, 1, 4]].tolist() == [1, "a\ufffd", "p\ufffd"]


def test_arguments_of_the_wrong_type_are_named(fitted, tmp_path):
    model, new = fitted
    with pytest.raises(TypeError, match="model is a Dataset"):
        save_predictions(new, model, tmp_path / "p.csv")
    with pytest.raises(TypeError, match="table is a str"):
        save_predictions(model, "new.csv", tmp_path / "p.csv")


def test_the_table_is_encoded_once(fitted, tmp_path):
    (model, new), calls = fitted, []
    encoder = FunctionTransformer(lambda X: calls.append(len(X)) or X)
    save_predictions(make_pipeline(encoder, model), new, tmp_path / "p.csv")
    assert calls == [4]
