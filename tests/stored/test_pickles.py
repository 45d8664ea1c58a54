"""What each release stored still opens. `record.py` wrote the files under `vN/`."""

import json
import pickle
import shutil
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from softmaxlab import load_dataset, read_table, save_predictions
from tests.stored.record import public_attributes

RELEASES = {path.name: path for path in sorted(Path(__file__).parent.glob("v*"))}
ANSWERS = {
    release: json.loads((folder / "answers.json").read_text("utf-8"))
    for release, folder in RELEASES.items()
}
# scikit-learn says this of any pickle from another of its versions.
pytestmark = pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
each_release = pytest.mark.parametrize("release", RELEASES)


def each_of(part):
    pairs = [
        (release, name)
        for release in ANSWERS
        for name in ANSWERS[release].get(part, ())
    ]
    return pytest.mark.parametrize(("release", "name"), pairs)


def unpickle(release, name):
    return pickle.loads((RELEASES[release] / f"{name}.pickle").read_bytes())


@each_of("models")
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


@each_of("results")
def test_a_released_result_opens_whole(release, name):
    result = unpickle(release, name)
    recorded = ANSWERS[release]["results"][name]
    recorded.pop("detectable", None)  # a second name of `significant`, never stored
    assert recorded.items() <= public_attributes(result).items()
    assert repr(result)


@each_of("own-code")
def test_a_released_model_of_a_users_code_predicts_as_it_did(
    release, name, monkeypatch
):
    own = ModuleType("students_code")
    exec((RELEASES[release] / "students_code.txt").read_text("utf-8"), vars(own))
    monkeypatch.setitem(sys.modules, own.__name__, own)
    model, iris = unpickle(release, name), load_dataset("iris")
    expected = ANSWERS[release]["own-code"][name]
    assert model.predict(iris.X[::5]).tolist() == expected
    assert clone(model).fit(iris.X, iris.y).predict(iris.X[::5]).tolist() == expected


def test_a_released_sweep_opens_whole():
    result = unpickle("v3", "sweep")
    numbers = result.table.select_dtypes("number").to_dict("list")
    assert numbers == ANSWERS["v3"]["sweep"]
    assert result.comparison.best_name in result.comparison.verdict and repr(result)


@pytest.mark.parametrize("release", ["v2", "v3"])
def test_a_released_comparison_with_groups_and_repeats_opens_whole(release):
    result = unpickle(release, "comparison-in-groups")
    expected = ANSWERS[release]["comparison-in-groups"]
    assert result.table["log_loss"].to_dict() == pytest.approx(expected)
    assert result.difference("radial", "linear") == pytest.approx(
        unpickle(release, "interval")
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
