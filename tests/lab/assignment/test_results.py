"""The notebook's own cross-validation gives what the library and scikit-learn give."""

import re

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import recall_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from softmaxlab import compare
from softmaxlab.lab import assignment
from softmaxlab.lab.assignment.results import interval


def shown(notebook, cell_id):
    (cell,) = (each for each in notebook.cells if each.id == cell_id)
    return "\n".join(out["data"]["text/plain"] for out in cell.outputs if "data" in out)


@pytest.fixture(scope="module")
def with_missing_values(run, tmp_path_factory):
    rng, file = np.random.default_rng(0), tmp_path_factory.mktemp("data") / "plants.csv"
    rows = [
        f"{'' if rng.random() < 0.2 else a},{b},{rng.choice(['red', 'blue'])},"
        f"{'inner' if a * a + b * b < 1 else 'outer'}"
        for a, b in rng.normal(size=(90, 2)).round(3)
    ]
    file.write_text("\n".join(["width,height,colour,kind", *rows, *rows[:9]]))
    return run({'DATASET = "wine"': f"DATASET = {str(file)!r}"}, until="rates")[1]


def test_the_written_out_cross_validation_agrees_with_compare(with_missing_values):
    names, data = with_missing_values, with_missing_values["data"]
    assert np.isnan(data.X).any()
    folds = names["assign_folds"](data, 3)
    models = {str(degree): names["classifier"](degree=degree) for degree in (1, 2)}
    expected = compare(data.X, data.y, models, folds=3, groups=folds, n_jobs=1)
    numbering = [expected.folds[folds == fold][0] for fold in range(3)]
    scores = []
    for name in models:
        found = names["cross_validate"](names["trainer"](degree=int(name)), data, 3)
        table = expected.scores.query("model == @name").set_index("fold").loc[numbering]
        wanted = table[["training_accuracy", "accuracy"]].to_numpy()
        assert np.array([fold[:2] for fold in found]) == pytest.approx(wanted)
        scores.append(np.array([fold.validation for fold in found]))
    difference = tuple(expected.difference("2", "1"))
    assert interval(scores[1] - scores[0]) == pytest.approx(difference, abs=1e-6)


def test_folds_are_stratified_and_keep_duplicates_together(with_missing_values, run):
    data = with_missing_values["data"]
    folds = with_missing_values["assign_folds"](data, 3)
    rows = [row.tobytes() for row in data.X]
    assert len(set(rows)) == len(set(zip(rows, folds, strict=True))) == 90
    wine = assignment.load("wine")
    folds = with_missing_values["assign_folds"](wine, 5)
    assert all(np.ptp(np.bincount(folds[wine.y == k])) <= 1 for k in set(wine.y))


def test_the_inner_folds_choose_as_a_grid_search_does(finished):
    notebook, names = finished
    data, grid = names["data"], names["NONLINEAR"]
    outer = names["assign_folds"](data, 3)
    for place, fold in enumerate(names["nonlinear"]):
        training = data.take(outer != place)
        search = GridSearchCV(
            names["classifier"](),
            [{key: [value] for key, value in each.items()} for each in grid],
            cv=PredefinedSplit(names["assign_folds"](training, 3)),
        ).fit(training.X, training.y)
        assert repr(fold.model) == repr(search.best_estimator_)
        held_out = data.take(outer == place)
        assert fold.validation == search.score(held_out.X, held_out.y)
        best = search.best_estimator_
        row = shown(notebook, "comparison").splitlines()[3 + place]
        assert re.search(rf"degree {best.degree}[^|]*λ = {best.strength:g}$", row)


@pytest.mark.parametrize("n", [2, 3, 5, 10, 200])
def test_the_interval_has_students_quantile(n):
    values = np.random.default_rng(n).normal(size=n)
    error = np.sqrt((1 / n + 1 / (n - 1)) * values.var(ddof=1))
    expected = stats.t.interval(0.95, n - 1, values.mean(), error)
    assert interval(values)[1:] == pytest.approx(expected, rel=1e-5)


def test_the_rare_class_is_rare_in_training_and_its_recall_is_shown(finished):
    notebook, names = finished
    recalls = {}
    for name, folds in names["by_loss"].items():
        y = np.concatenate([fold.held_out.y for fold in folds])
        predicted = np.concatenate([f.model.predict(f.held_out.X) for f in folds])
        (recalls[name],) = recall_score(y, predicted, labels=["class_1"], average=None)
        assert f"{name} | {recalls[name]:.1%} |" in shown(notebook, "losses")
    assert recalls["weighted"] > recalls["plain"]


def test_a_diverged_fit_is_called_so_and_is_never_chosen(run):
    edits = {"[1e-4, 1e-3, 1e-2, 1e-1]": "[0.01, 2.1]", "(1e-3, 1e-5)": "(2.1, 1e-3)"}
    notebook, names = run(edits | {"1, 10, 100]": "1e300]"}, until="never")
    assert "2.1, l2 | diverged | diverged" in shown(notebook, "penalties")
    assert "Training diverged for l2." in shown(notebook, "penalties")
    assert "1e+300 | diverged | diverged" in shown(notebook, "rates")
    assert [fold.model.strength for fold in names["linear"]] == [1e-3] * 3


def test_equal_differences_give_no_interval(monkeypatch):
    monkeypatch.setattr("builtins.display", (shown := []).append, raising=False)
    assignment.show_comparison(*[[assignment.Fold(1, 0.9), assignment.Fold(1, 1)]] * 2)
    assert "give no interval" in shown[-1].text


def test_nested_loops_share_one_count_of_progress(capsys):
    for _ in assignment.progress("ab"):
        for letter in assignment.progress("abcde"):
            if letter == "b":
                break
    counts = re.findall(r"(\d+)/100", capsys.readouterr().err)
    assert counts == ["0", "0", "10", "50", "50", "60"]
