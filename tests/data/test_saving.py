"""Predictions can be joined to their file, and never replace a user's work."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from softmaxlab import (
    SoftmaxClassifier,
    compare,
    save_predictions,
)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("softmaxlab.data.saving.cache_folder", lambda: folder)
    return folder


def test_the_groups_follow_the_predictions(read, tmp_path):
    table = read(
        "site,x,kind\n" + "".join(f"0{n % 4},{n}.5,{n // 6}\n" for n in range(12))
    )
    models = {"linear": SoftmaxClassifier()}
    result = compare(table.X, table.y, models, 2, 1, groups="site")
    saved = save_predictions(result, table, tmp_path / "p.csv")
    assert saved["site"].tolist() == ["00", "01", "02", "03"] * 3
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
    mine = fitted[1].X
    (mine.to_excel if "xlsx" in name else mine.to_csv)(tmp_path / name)
    with pytest.raises(FileExistsError):
        save_predictions(*fitted, tmp_path / name)


@pytest.mark.parametrize("mishap", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_earlier_file(fitted, tmp_path, monkeypatch, mishap):
    path = tmp_path / "p.csv"
    save_predictions(*fitted, path)
    before, files = path.read_bytes(), set(tmp_path.iterdir())

    def stop_short(where, _):
        where.write_text("cut")
        raise mishap

    monkeypatch.setattr(Path, "write_bytes", stop_short)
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


EDITS = {
    "a column": lambda text: text.replace("\n", ',"seen"\n'),
    "a prediction": lambda text: text.replace(',"a",', ',"b",', 1),
    "the quotes": lambda text: text.replace('"', ""),
    "a remark": lambda text: text + "checked on Monday\n",
    "an identifier": lambda text: text.replace("007", "008"),
}


@pytest.mark.parametrize(
    ("edit", "has_receipt"),
    [(edit, True) for edit in EDITS] + [(edit, False) for edit in [*EDITS][:-1]],
)
def test_a_file_that_was_changed_is_kept(fitted, tmp_path, cache, edit, has_receipt):
    save_predictions(*fitted, path := tmp_path / "p.csv")
    path.write_text(changed := EDITS[edit](path.read_text("utf-8")), "utf-8")
    if not has_receipt:
        shutil.rmtree(cache)
    with pytest.raises(FileExistsError, match="changed"):
        save_predictions(*fitted, path)
    assert path.read_text("utf-8") == changed


@pytest.mark.parametrize("name", ["p.csv", "p.tsv.gz", "p.xlsx"])
def test_an_unchanged_file_needs_no_receipt(fitted, tmp_path, cache, name):
    save_predictions(*fitted, tmp_path / name)
    shutil.rmtree(cache)
    assert len(save_predictions(*fitted, tmp_path / name)) == 4


@pytest.mark.parametrize("has_receipt", [True, False])
def test_a_column_added_to_a_workbook_is_kept(fitted, tmp_path, cache, has_receipt):
    saved = save_predictions(*fitted, path := tmp_path / "p.xlsx")
    saved.assign(seen="yes").to_excel(path, sheet_name="predictions", index=False)
    if not has_receipt:
        shutil.rmtree(cache)
    with pytest.raises(FileExistsError):
        save_predictions(*fitted, path)


def test_the_file_is_made_in_its_own_folder_with_the_usual_rights(
    fitted, tmp_path, monkeypatch
):
    """On Windows a file keeps the rights of the folder in which it was made."""
    drafts, rename = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda a, b: drafts.append(a) or rename(a, b))
    save_predictions(*fitted, tmp_path / "p.csv")
    (tmp_path / "usual").touch()
    assert [draft.parent for draft in drafts] == [tmp_path.resolve()]
    assert (tmp_path / "p.csv").stat().st_mode == (tmp_path / "usual").stat().st_mode
