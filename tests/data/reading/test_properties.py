"""A table in any dress gives the clean table or a question, never other data."""

import csv
import io
import os
from pathlib import Path
from random import Random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softmaxlab import read_table
from softmaxlab._support.wording import Note

SEEDS = range(150)
FEATURES = {
    "mass": lambda r: round(r.gauss(5, 3), 2),
    "price": lambda r: r.randint(200, 2500),
    "pressure": lambda r: round(r.uniform(98e3, 103e3), 1),
    "response time": lambda r: r.randint(30_000, 36_000),
    "rooms": lambda r: r.randint(1, 4),
    "area": lambda r: r.choice(["01234", "04321", "56789"]),
    "colour": lambda r: r.choice(["red", "dark blue", "None"]),
    "size": lambda r: r.choice(["S", "M", "L"]),
}
CLASSES = [["ash", "elm", "oak"], ["NA", "Asia"], ["甲", "乙"], [0, 1, 2]]


def clean_table(r):
    n, classes = r.choice([12, 30, 150]), r.choice(CLASSES)
    names = r.sample(list(FEATURES), r.randint(2, 5))
    X = pd.DataFrame({name: [FEATURES[name](r) for _ in range(n)] for name in names})
    X = X.astype(dict.fromkeys(X.select_dtypes("number"), float))
    if "area" in X:
        X.loc[1, "area"] = "01234"  # without a leading zero, nothing marks the code
    for name in names[1:]:
        X.loc[r.sample(range(2, n), r.randint(0, 2)), name] = np.nan
    y = pd.Series([classes[row % len(classes)] for row in range(n)], name="kind")
    return X, y


def dressed(X, y, r):
    """Return a file's bytes, and the target to name if the label is not last."""

    def wears(chance=0.3):
        return r.random() < chance

    in_sheet, marker = wears(), r.choice(["", "?", "NA", "#N/A"])
    european = {ord(","): ".", ord("."): ","}
    marks = r.choice([{ord(","): None}, {}, european, european | {ord(","): None}])

    def cell(value):
        if pd.isna(value):
            return marker
        if isinstance(value, float) and not in_sheet:
            return f"{value:,}".removesuffix(".0").translate(marks)
        return value

    table, label_first = X.assign(kind=y), wears()
    if label_first:
        table = table[["kind", *X]]
    if wears():
        table.insert(0, r.choice(["id", "", "序号"]), range(1, len(X) + 1))
    if wears():
        table.insert(1, "seen", pd.date_range("2024", periods=len(X)).astype(str))
    header, rows = [*table], [[*map(cell, row)] for row in table.to_numpy(object)]
    if wears():
        rows[len(rows) // 2 : 0] = r.choice([[header], [[], ["South wood"], header]])
    if wears():
        sums = [
            cell(float(table[n].sum().round())) if table[n].dtype == float else ""
            for n in table
        ]
        rows.append(["Total", *sums[1:]])
    if wears():
        rows += [[]] * wears(0.6) + [["Source: the county survey"], ["* estimated"]]
    rows = [header, *rows]
    padded = in_sheet or wears(0.5)
    if padded and wears():
        for at, text in enumerate(["Key", "mass is in kg", "S is small"]):
            rows[at] = [*rows[at], "", text]
    if wears():
        rows = r.choice([[["Tree survey"]], [["Trees", "spring"], []]]) + rows
    if padded:
        width, margin = max(map(len, rows)), [""] * wears()
        rows = [margin + row + [""] * (width - len(row)) for row in rows]
    content = (
        as_workbook(rows, wears()) if in_sheet else as_text(rows, marks == european, r)
    )
    return content, "kind" if label_first and wears(0.8) else -1


def as_text(rows, is_european, r):
    text, quoting = io.StringIO(), r.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    separator, end = ";" if is_european else r.choice(",;\t"), r.choice(["\n", "\r\n"])
    writer = csv.writer(text, quoting=quoting, delimiter=separator, lineterminator=end)
    writer.writerows(rows)
    return text.getvalue().encode(r.choice(["utf-8", "utf-8-sig", "utf-16"]))


def as_workbook(rows, has_description):
    book = openpyxl.Workbook()
    if has_description:
        for row in [["column", "meaning"], ["mass", "in kg"], ["kind", "the tree"]]:
            book.active.append(row)
    sheet = book.create_sheet() if has_description else book.active
    for row in rows:
        sheet.append([None if cell == "" else cell for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_dressed_table_gives_the_clean_one_or_a_question(read):
    questions = 0
    for seed in SEEDS:
        X, y = clean_table(r := Random(seed))
        try:
            table = read(*dressed(X, y, r))
        except ValueError as error:
            assert "=" in Note.of(error).advice, (seed, error)
            questions += 1
            continue
        pd.testing.assert_frame_equal(table.X, X, obj=f"X of seed {seed}")
        pd.testing.assert_series_equal(table.y, y, obj=f"y of seed {seed}")
    # A quarter of the tables have the class NA, and some an ambiguous number or label.
    assert len(SEEDS) / 5 < questions < len(SEEDS) / 2


@pytest.mark.slow
def test_no_public_dataset_gets_a_question():
    if not (folder := os.environ.get("SOFTMAXLAB_DATA")):
        pytest.skip("SOFTMAXLAB_DATA is not set")
    endings = (".csv", ".xlsx", ".arff", ".gz")
    for path in (p for p in Path(folder).rglob("*") if p.suffix in endings):
        assert read_table(path).y.nunique() > 1, path
