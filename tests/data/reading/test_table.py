"""One small table, saved in the many ways that people save it."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softmaxlab import read_table
from softmaxlab.data.reading import files

ROWS = [
    ["mass", "price", "colour", "kind"],
    ["1.5", "1200.25", "red", "pear"],
    ["-0.25", "980", "blue", "plum"],
    ["3", "12500.5", "red", "pear"],
    ["2.125", "75.5", "None", "plum"],
]
X = pd.DataFrame(
    {
        "mass": [1.5, -0.25, 3, 2.125],
        "price": [1200.25, 980, 12500.5, 75.5],
        "colour": ["red", "blue", "red", "None"],
    }
)
Y = ["pear", "plum", "pear", "plum"]


def text(separator=",", end="\n", cell=str, rows=ROWS):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def grouped(cell, thousands, decimal):
    if not cell[-1].isdigit():
        return cell
    return f"{float(cell):,}".translate(str.maketrans({",": thousands, ".": decimal}))


def xlsx(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def archive(**members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as writing:
        for name, content in members.items():
            writing.writestr(name, content)
    return saved.getvalue()


def strict(content):
    """Give a workbook the namespaces of Strict Open XML."""
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        parts = {name: old.read(name).decode() for name in old.namelist()}
    for space in ("spreadsheetml/2006/main", "officeDocument/2006/relationships"):
        new = "purl.oclc.org/ooxml/" + space.replace("2006/", "")
        usual = "schemas.openxmlformats.org/" + space
        parts = {name: xml.replace(usual, new) for name, xml in parts.items()}
    return archive(**parts)


def saved_by(write, **options):
    write(file := io.BytesIO(), **options)
    return file.getvalue()


FILES = Path(__file__).parents[1] / "files"
FULL_WIDTH = str.maketrans("0123456789.-", "０１２３４５６７８９．－")
FRAME = X.assign(kind=Y)
CELLS = [ROWS[0], *X.assign(kind=Y).to_numpy().tolist()]
ARFF = "% a comment\n@RELATION r\n@ATTRIBUTE mass\tREAL\n@attribute 'price' numeric\n"
ARFF += "@attribute colour {red, blue, None}\n@attribute kind {pear,plum}\n\n@DATA\n"
FORMS = {
    "clean": text(),
    "semicolons": text(";"),
    "tabs": text("\t"),
    "bars": text("|"),
    "aligned": text(" ", cell="{:>9}".format),
    "stray spaces": text(" , ", " \n"),
    "quoted": text(cell='"{}"'.format),
    "quoted lines": "".join(
        f'"{line}"\n' for line in text(";", cell='""{}""'.format).split()
    ),
    "windows ends": text(end="\r\n"),
    "doubled ends": text(end="\r\r\n"),
    "old mac ends": text(end="\r"),
    "no last end": text().strip(),
    "trailing separator": text(end=",\n"),
    "trailing separator below the header": text(end=",\n").replace("kind,", "kind"),
    "excel's hint": "sep=;\n" + text(";"),
    "decimal commas": text(";").replace(".", ","),
    "decimal commas and spaces": text(" ").replace(".", ","),
    "quoted decimal commas": text(cell=lambda c: f'"{c.replace(".", ",")}"'),
    "thousands": text(cell=lambda c: f'"{grouped(c, ",", ".")}"'),
    "european thousands": text(";", cell=lambda c: grouped(c, ".", ",")),
    "french thousands": text(";", cell=lambda c: grouped(c, "\u202f", ",")),
    "swiss thousands": text(";", cell=lambda c: grouped(c, "'", ".")),
    "true minus": text().replace("-", "−"),
    "currency": text().replace(",980", ",$980"),
    "blank rows": "\n\n" + text(end="\n\n") + ",,,\n",
    "blank columns": text(rows=[["", *row[:2], "", *row[2:], ""] for row in ROWS]),
    "title": "Fruit, spring 2024\n\n" + text(),
    "padded title": "Fruit,,,\nsecond line,,,\n" + text(),
    "title as wide as the table": "Fruit sold this spring\n\n" + text(" "),
    "saved index": X.assign(kind=Y).to_csv(),
    "row names": "mass price colour kind\n"
    + text(" ", rows=[[n, *r] for n, r in enumerate(ROWS)][1:]),
    "identifier": text(
        rows=[[f"p{n}" if n else "Sample ID", *r] for n, r in enumerate(ROWS)]
    ),
    "dates": text(
        rows=[[f"2024-03-0{n}" if n else "when", *r] for n, r in enumerate(ROWS)]
    ),
    "letter case": text().replace("red,pear\n2", "RED, Pear\n2"),
    "utf-8 mark": text().encode("utf-8-sig"),
    "utf-16": text("\t").encode("utf-16"),
    "full-width digits": text().translate(FULL_WIDTH),
    "one full-width cell": text().replace("1.5,", "１。５,"),
    "gzip": gzip.compress(text().encode()),
    "gzip of tabs": gzip.compress(text("\t").encode()),
    "zip": archive(**{"a/t.csv": text(), "__MACOSX/a/._t.csv": "", "README.md": ""}),
    "zip of a gzip": archive(**{"licenses.csv.gz": gzip.compress(text().encode())}),
    "zip of a workbook": archive(book=xlsx(CELLS)),
    "xls": (FILES / "fruit.xls").read_bytes(),
    "ods": (FILES / "fruit.ods").read_bytes(),
    "strict xlsx": strict(xlsx(CELLS)),
    "stata": saved_by(FRAME.to_stata, write_index=False),
    "stata with value labels": saved_by(
        FRAME.astype({"kind": "category", "mass": "float32"}).to_stata, version=118
    ),
    "arff": ARFF + text(rows=ROWS[1:]).replace("red", "'red'"),
    "xlsx": xlsx(CELLS),
    "xlsx of text": xlsx(ROWS),
    "xlsx of lines": xlsx([[line] for line in text(";").split()]),
    "untidy xlsx": xlsx(
        [["Read me"]], [["Fruit"], [], *([None, *row] for row in CELLS)]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    found = read(FORMS[form])
    pd.testing.assert_frame_equal(found.X, X)
    assert (found.y.name, found.y.tolist()) == ("kind", Y)


@pytest.mark.parametrize("separator", [",", " "])
def test_no_header(read, separator):
    found = read(text(separator, rows=ROWS[1:]))
    pd.testing.assert_frame_equal(
        found.X, X.set_axis([f"column {n}" for n in (1, 2, 3)], axis=1)
    )
    assert "no header" in found.notes[0]


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("0,1,2,label\n5,1,7,a\n3,3,1,b\n", ["0", "1", "2"], 2),
        ("1,2,3,a\n5,1,7,a\n3,3,1,b\n", ["column 1", "column 2", "column 3"], 3),
        ("size,kind\nbig,a\nsmall,b\nbig,a\n", ["size"], 3),
        ("big,a\nsmall,b\nbig,a\n", ["column 1"], 3),
        ("?,?,a\n1.5,2.5,a\n3.5,4,b\n", ["column 1", "column 2"], 3),
        ("x,x,kind\n1.5,2,a\n3,4,b\n", ["x", "x (2)"], 2),
    ],
)
def test_telling_a_header_from_a_row(read, content, names, rows):
    found = read(content)
    assert (list(found.X), len(found.X)) == (names, rows)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "café", "thé"]),
        ("cp1252", ["Länge", "grün", "weißes"]),
        ("cp1252", ["µg", "Müller", "señor"]),
        ("gbk", ["长度", "甲", "乙"]),
        ("gbk", ["pH值", "A类", "B类"]),
        ("gbk", ["結果", "李喆", "张玥"]),
        ("utf-8", ["price€ cost£", "Müller", "café"]),
        ("utf-8", ["x", "✓", "✗"]),
    ],
)
def test_encodings(read, encoding, words):
    found = read("{},kind\n1.5,{}\n2.5,{}\n".format(*words).encode(encoding))
    assert [*found.X, *found.y] == words


def test_nothing_happens_silently(read):
    found = read(
        "Results\n,length,colour,Kind\n0,5.1,red,a\n1,?,Red ,a\n"
        "\n2,4.7,None,A\n3,5,red,\n4,6,,b\n"
    )
    assert found.lines == (3, 4, 6, 8)
    assert found.X.isna().sum().tolist() == [1, 1]
    for part in (
        "Skipped line 1",
        "index",
        "line 7: no label",
        "'A' as 'a'",
        "'Red' as 'red'",
        "'?'",
    ):
        assert any(part in note for note in found.notes), part


def test_columns_that_are_not_features_are_named_and_can_be_kept(read):
    frame = pd.DataFrame(
        {"n": range(1, 31), "x": np.cos(range(30)), "kind": ["a", "b"] * 15}
    )
    frame = frame.assign(
        name=[f"q{n}" for n in range(30)],
        remark=[f"seen on day {n}" for n in range(30)],
    )
    content = frame.to_csv(index=False)
    found = read(content, "KIND")
    assert list(found.X) == ["x"]
    assert [note.split("'")[1] for note in found.notes] == ["n", "name", "remark"]
    assert list(read(content, 2, keep=["n", "name"], drop="x").X) == ["n", "name"]
    assert list(read(content, None).X) == list(frame)


@pytest.mark.parametrize(
    ("content", "settings", "values"),
    [
        ("x;k\n1,234;a\n5;b\n", {"decimal": "."}, [1234, 5]),
        ("x;k\n1,234;a\n5;b\n", {"decimal": ","}, [1.234, 5]),
        ("x;y;k\n1,234;0,5;a\n5;1;b\n", {}, [1.234, 5]),
        ("x;y;k\n1,234;0.5;a\n5;1;b\n", {}, [1234, 5]),
        ("x,k\nNA,a\nEU,b\n", {"missing": []}, ["NA", "EU"]),
        ("x,k\n-999,a\n5,b\n", {"missing": [-999]}, [np.nan, 5]),
        ("x,k\n1,a\n3+,b\n", {"categorical": "x"}, ["1", "3+"]),
        ("x,k\nm,a\nM,b\n", {"merge_spellings": False}, ["m", "M"]),
        ("x:k\n1:a\n2:b\n", {"separator": ":"}, [1, 2]),
        ("y,k\nx,k\n1,a\n2,b\n", {"header": 2}, [1, 2]),
        ("x,k\n甲,a\n乙,b\n".encode("big5"), {"encoding": "big5"}, ["甲", "乙"]),
        (xlsx(CELLS, [["x", "k"], [1.234, "a"], [5, "b"]]), {"sheet": 1}, [1.234, 5]),
    ],
    ids=range(12),
)
def test_guesses_and_their_overrides(read, content, settings, values):
    np.testing.assert_equal(read(content, **settings).X["x"].tolist(), values)


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (text().replace("980", "98o"), {}, "line 3, column 'price' holds '98o'"),
        (text().replace("980", "inf"), {}, "line 3, column 'price' holds 'inf'"),
        (text(rows=ROWS[1:]).replace("1.5", "l.5"), {}, "line 1, column 'column 1'"),
        ("x,k\n" + "1.5,3\n2,4\n" * 9 + "2,4x\n", {}, "line 20, column 'k' holds '4x'"),
        ("x;k\n1,234;a\n5;b\n", {}, "ambiguous.*decimal="),
        (text(), {"target": "knid"}, "'mass', 'price'.*Did you mean 'kind'"),
        (text(), {"target": 9}, "4 columns are"),
        (text(), {"target": "mass"}, "4 values: a measurement"),
        ("", {}, "is empty"),
        (" \n,,\n", {}, "is empty"),
        ("mass,kind\n", {}, "header but no rows"),
        ("mass,kind\n1.5,\n", {}, "another target, or target=None"),
        (text() + "1,2\n", {}, "ragged: most have 4 cells, but not line 6"),
        (text().replace("blue", "blue,dark"), {}, "ragged.* line 3"),
        (text().replace("blue", '"blue'), {}, "line 3 does not end"),
        ("kind\na\nb\n", {}, "No feature is left"),
        (b"%PDF-1.7", {}, "is PDF"),
        (bytes(range(99)), {}, "binary"),
        ('[{"mass": 1}]', {}, "JSON"),
        ("<!DOCTYPE html><p>", {}, "is HTML"),
        (archive(a="x", b="y"), {}, "holds 'a' and 'b'"),
        (gzip.compress(text().encode())[:-9], {}, "damaged"),
        (bz2.compress(text().encode()), {}, "Unpack it"),
        (lzma.compress(text().encode()), {}, "Unpack it"),
        (gzip.compress(tarfile.TarInfo("t.csv").tobuf()), {}, "Unpack it"),
        (b"<stata_dta>cut", {}, "Stata"),
        (b"\xd0\xcf\x11\xe0 locked", {}, "password"),
        (text().encode("utf-16-be"), {}, "utf_16.*encoding="),
        ("x,k\n15%,a\n0.2,b\n", {}, "mixes '%' and 'fractions"),
        ("1 1:2\n2 9999999:1\n", {}, "5,000 columns"),
        (("1," * 5000 + "k\n") * 3, {}, "5,000 columns"),
        (xlsx(CELLS)[:900], {}, "damaged"),
        (xlsx(CELLS), {"sheet": "Data"}, "sheets are 'Sheet'"),
        (text(), {"encoding": "utf-9"}, "encoding="),
        ("x," * 6000 + "k\n", {}, "5,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_each_invalid_file_has_its_own_message(read, content, settings, message):
    with pytest.raises(ValueError, match=message):
        read(content, **settings)


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("bytes", text()),
        ("cells", text()),
        ("cells", xlsx(CELLS)),
        ("cells", FORMS["arff"]),
        ("cells", FORMS["stata"]),
        ("workbook_bytes", archive(**{"mimetype": "0" * 1000})),
    ],
    ids=["bytes", "CSV", "sheet", "ARFF", "Stata", "workbook"],
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, content):
    monkeypatch.setitem(files.LIMITS, limit, 10)
    with pytest.raises(ValueError, match="too large: it has over 10 "):
        read(content)


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "beans.csv").touch()
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'beans\.csv'"):
        read_table(tmp_path / "bean.csv")


@pytest.mark.parametrize("pack", [gzip.compress, lambda rows: archive(table=rows)])
def test_the_size_limit_holds_after_decompression(read, monkeypatch, pack):
    monkeypatch.setitem(files.LIMITS, "bytes", 1000)
    packed = pack(b"x,k\n" + b"1.5,a\n" * 1000)
    assert len(packed) < 1000
    with pytest.raises(ValueError, match="over 1,000 bytes"):
        read(packed)


def test_a_folder_is_called_one(tmp_path):
    with pytest.raises(FileNotFoundError, match="is a folder"):
        read_table(tmp_path)


def test_parquet_keeps_its_types_and_a_named_index(read):
    pytest.importorskip("pyarrow")
    frame = FRAME.assign(
        zip=["02134", "90210", None, "02134"],
        single=np.float32([17.8, np.nan, 0.1, 3]),
        when=pd.date_range("2024", periods=4),
    ).set_axis(pd.Index([7, 9, 8, 2**60 + 1], name="id"))
    found = read(saved_by(frame.to_parquet), "kind")
    expected = X.assign(zip=frame["zip"].array, single=[17.8, np.nan, 0.1, 3])
    pd.testing.assert_frame_equal(found.X, expected)
    assert found.identifiers["id"].tolist() == ["7", "9", "8", str(2**60 + 1)]


def test_spss_gives_its_value_labels(tmp_path):
    labels = {"kind": {1: "pear", 2: "plum"}}
    pytest.importorskip("pyreadstat").write_sav(
        X.assign(kind=[1, 2, 1, 2]), tmp_path / "t.sav", variable_value_labels=labels
    )
    found = read_table(tmp_path / "t.sav")
    pd.testing.assert_frame_equal(found.X, X)
    assert found.y.tolist() == Y


@pytest.mark.parametrize(
    ("start", "module", "extra"),
    [(b"PAR1\x15", "pyarrow.parquet", "parquet"), (b"$FL2@", "pyreadstat", "spss")],
)
def test_an_absent_extra_is_named(read, monkeypatch, start, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"softmaxlab\[{extra}\]"):
        read(start)


def test_libsvm_leaves_out_zeros_even_in_the_last_columns(read):
    first = read("+1 1:0.5 3:2\n-1 2:1.5\n+1 3:-1e-1\n")
    assert first.X.to_numpy().tolist() == [[0.5, 0, 2], [0, 1.5, 0], [0, 0, -0.1]]
    assert first.y.tolist() == [1, -1, 1]
    second = read("-1 1:4\n", like=first)
    assert (second.X.to_numpy().tolist(), second.y.tolist()) == ([[4, 0, 0]], [-1])
    assert second.notes == ()


@pytest.mark.parametrize("save", [xlsx, lambda rows: text(rows=rows)])
@pytest.mark.parametrize("error", ["#REF!", "#SPILL!"])
def test_error_cells_are_missing_values(read, save, error):
    rows = [ROWS[0], ["#NULL!", "#DIV/0!", error, "pear"], *ROWS[2:]]
    assert read(save(rows)).X.isna().sum().tolist() == [1, 1, 1]


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_one_labelled_code_leaves_a_column_numeric(tmp_path, kind):
    frame, path = X[["mass"]].assign(age=[30, 99, 41, 52], kind=Y), tmp_path / "table"
    labels = {"age": {99: "refused"}}
    if kind == "dta":
        frame.to_stata(path, write_index=False, value_labels=labels)
    else:
        pytest.importorskip("pyreadstat").write_sav(
            frame, path, variable_value_labels=labels, missing_ranges={"age": [99]}
        )
    table = read_table(path, missing=[99] if kind == "dta" else None)
    np.testing.assert_equal(table.X["age"].tolist(), [30, np.nan, 41, 52])


def test_a_column_that_changes_its_type_far_down_stays_as_typed(read):
    table = read(
        "x,code,kind\n" + "0.5,1.50,a\n" * 300_000 + "0.5,4+,b\n", 2, categorical="code"
    )
    assert table.X["code"].unique().tolist() == ["1.50", "4+"]
