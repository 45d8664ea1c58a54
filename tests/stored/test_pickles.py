"""What a release offered keeps working, and what it stored still opens.

`released/record.py` wrote the files under `released/`, so no git history is needed.
"""

import ast
import inspect
import json
import pickle
import pkgutil
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from sklearn.base import clone

from softmaxlab import load_dataset, read_table, save_predictions
from tests.released.record import public_attributes, signature
from tools.execution import execute

RELEASES = {
    path.name: path for path in sorted(Path(__file__).parent.glob("released/v*"))
}
INTERFACE, NOTEBOOKS, ANSWERS = (
    {
        release: json.loads((folder / f"{name}.json").read_text("utf-8"))
        for release, folder in RELEASES.items()
    }
    for name in ("interface", "notebooks", "answers")
)
# scikit-learn says this of any pickle from another of its versions.
pytestmark = pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
# Every figure is still made. Turning it into pixels is most of a notebook's time.
WITHOUT_DRAWING = """
from softmaxlab.book import display, widget
display.encode_png = widget.encode_png = lambda *_: ""
del display, widget
"""
each_release = pytest.mark.parametrize("release", RELEASES)


def each_of(recorded, part=None):
    pairs = [
        (release, name)
        for release, names in recorded.items()
        for name in (names.get(part, ()) if part else names)
    ]
    return pytest.mark.parametrize(("release", "name"), pairs)


def unpickle(release, name):
    return pickle.loads((RELEASES[release] / f"{name}.pickle").read_bytes())


def imported_names(cells):
    """Each imported name, and each attribute that is read of an imported module."""
    nodes = list(ast.walk(ast.parse("\n".join(cells))))
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("softmaxlab")
        for alias in node.names
    }
    yield from imported.values()
    for node in nodes:
        owner = isinstance(node, ast.Attribute) and imported.get(
            ast.unparse(node.value)
        )
        if owner and inspect.ismodule(pkgutil.resolve_name(owner)):
            yield f"{owner}.{node.attr}"


@each_of(NOTEBOOKS)
def test_whatever_a_released_notebook_imports_still_imports(release, name):
    found = list(map(pkgutil.resolve_name, imported_names(NOTEBOOKS[release][name])))
    assert found and all(each is not None for each in found)


@pytest.mark.notebook
@each_of(NOTEBOOKS)
def test_a_released_notebook_runs_on_its_stored_tables(release, name, tmp_path):
    cells = map(new_code_cell, [WITHOUT_DRAWING, *NOTEBOOKS[release][name]])
    notebook = execute(new_notebook(cells=[*cells]), tmp_path)
    assert "Fresh run" not in str([cell.outputs for cell in notebook.cells])


@each_of(INTERFACE)
def test_released_arguments_keep_their_places_and_defaults(release, name):
    thing, released = pkgutil.resolve_name(name), INTERFACE[release][name]
    if released is None:
        assert not callable(thing)
        return
    now = signature(thing)
    by_place = [each for each in released if each[1] != "KEYWORD_ONLY"]
    assert [each[0] for each in now[: len(by_place)]] == [each[0] for each in by_place]
    required = [each for each in now if "empty" in each[2] and "VAR_" not in each[1]]
    assert all(each in released for each in required)
    assert all(each in now for each in released if "empty" not in each[2])


@each_release
def test_the_released_make_targets_remain(release):
    makefile = (Path(__file__).parents[1] / "Makefile").read_text("utf-8")
    assert set(ANSWERS[release]["targets"]) <= set(
        " ".join(re.findall(r"(?m)^([\w -]+):(?!=)", makefile)).split()
    )


@each_of(ANSWERS, "models")
def test_a_released_model_predicts_as_it_did_and_fits_again(release, name):
    model, iris = unpickle(release, name), load_dataset("iris")
    expected = np.array(ANSWERS[release]["models"][name])
    assert model.predict_proba(iris.X[::30]) == pytest.approx(expected, abs=1e-12)
    assert type(model).__name__ in repr(model)
    again = pickle.loads(pickle.dumps(model))
    assert again.score(iris.X, iris.y) == model.score(iris.X, iris.y)
    refitted = clone(model).fit(iris.X, iris.y)
    assert refitted.predict_proba(iris.X[::30]) == pytest.approx(expected, abs=1e-3)
    inner = getattr(model, "best_estimator_", model)
    assert inner.weight_table().to_numpy() == pytest.approx(inner.coef_.T)


@each_of(ANSWERS, "results")
def test_a_released_result_opens_whole(release, name):
    result = unpickle(release, name)
    assert (
        ANSWERS[release]["results"][name].items() <= public_attributes(result).items()
    )
    assert repr(result)


def test_a_released_comparison_with_groups_and_repeats_opens_whole():
    result = unpickle("v2", "comparison-in-groups")
    expected = ANSWERS["v2"]["comparison-in-groups"]
    assert result.table["log_loss"].to_dict() == pytest.approx(expected)
    assert result.difference("radial", "linear") == pytest.approx(
        unpickle("v2", "interval")
    )
    assert result.best_name in result.verdict and len(result.importances()) == 4


@each_release
def test_a_released_dataset_opens_whole(release):
    table = unpickle(release, "dataset")
    assert table.X.shape == (8, 2) and table.lines == tuple(range(2, 10))
    assert table.y.tolist() == 4 * ["=pear"] + 4 * ["plum"]
    assert "8 rows, 2 features, 2 classes" in repr(table)


@each_release
@pytest.mark.parametrize("name", ["comparison", "comparison-in-use"])
def test_a_released_comparison_opens_whole(release, name):
    result, expected = unpickle(release, name), ANSWERS[release]["comparison"]
    assert result.table["accuracy"].to_dict() == expected["accuracy"]
    assert result.predictions().tolist() == expected["predictions"]
    assert result.best_name == expected["best_name"]
    assert "linear" in result.verdict and "linear" in repr(result)
    assert result.confusion().to_numpy().sum() == len(result.probabilities()) == 8
    assert len(result.difference("tuned", "linear")) == 3
    assert result.weights().shape[1] == 2 and result.plot().axes
    assert len(result.best_model.predict(unpickle(release, "dataset").X)) == 8


@each_release
@pytest.mark.parametrize("stored", [True, False])
def test_the_predictions_file_keeps_its_format_and_may_be_replaced(
    release, stored, tmp_path
):
    table = (
        unpickle(release, "dataset")
        if stored
        else read_table(RELEASES[release] / "fruit.csv")
    )
    path = Path(shutil.copy(RELEASES[release] / "predictions.csv", tmp_path))
    save_predictions(unpickle(release, "best-model"), table, path)
    released = (RELEASES[release] / "predictions.csv").read_bytes()
    assert path.read_bytes().splitlines() == released.splitlines()
    assert len(pd.read_csv(path)) == 8
