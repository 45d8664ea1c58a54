"""The student's functions, joined by lab.classifier, do what the library does."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale

from benchmarks.marking import solutions
from softmaxlab import (
    L1,
    L2,
    SGD,
    Powers,
    SoftmaxClassifier,
    compare,
    lab,
    load_dataset,
)

WINE = load_dataset("wine")


def notebook(changes=""):
    """The names of a notebook in which the lab is solved."""
    names = {"__name__": "__main__"}
    exec("\n\n".join(["import numpy as np", *solutions().values(), changes]), names)
    return names


@pytest.mark.parametrize(
    ("degree", "kind", "penalty"), [(1, None, None), (3, "l2", L2), (2, "l1", L1)]
)
def test_it_reaches_the_librarys_weights_and_losses(degree, kind, penalty):
    own = lab.classifier(notebook(), degree=degree, penalty=kind, strength=0.01)
    own.set_params(learning_rate=0.2, batch_size=20, steps=50).fit(WINE.X, WINE.y)
    library = SoftmaxClassifier(
        Powers(degree),
        penalty and penalty(0.01),
        SGD(0.2, 20, 50, start="zeros"),
        scale_basis=True,
    ).fit(WINE.X, WINE.y)
    for name in ("coef_", "intercept_", "loss_history_"):
        assert getattr(own, name) == pytest.approx(getattr(library, name))
    assert own.predict_proba(WINE.X) == pytest.approx(library.predict_proba(WINE.X))
    assert list(own.predict(WINE.X)) == list(library.predict(WINE.X))


LOOP = """
def train(X, labels, rate, batch_size, steps, rng{more}):
    W = np.zeros((X.shape[1], labels.max() + 1))
    for _ in range(steps):
        batch = rng.integers(len(X), size=batch_size)
        W = W - rate * {call}(W, X[batch], labels[batch])
    return W
"""


@pytest.mark.parametrize(
    "changes",
    [
        "alias = gradient" + LOOP.format(more="", call="alias"),
        "helper = lambda *given: gradient(*given)"
        + LOOP.format(more="", call="helper"),
        LOOP.format(more=", g=gradient", call="g"),
        LOOP.format(more=", *, g=gradient", call="g"),
        "def make(g):"
        + LOOP.format(more="", call="g").replace("\n", "\n    ")
        + "return train\ntrain = make(gradient)",
    ],
)
def test_the_penalty_reaches_a_loop_however_it_calls_the_gradient(changes):
    names = notebook(changes)
    before = dict(names)
    found, expected = (
        lab.classifier(each, penalty="l2", strength=0.3, steps=9).fit(WINE.X, WINE.y)
        for each in (names, notebook())
    )
    assert found.coef_ == pytest.approx(expected.coef_)
    assert names == before


@pytest.mark.parametrize(
    ("changes", "hyperparameters", "message"),
    [
        ("del powers", {"degree": 2}, "needs your `powers`"),
        ("loss = 0.3", {}, "needs your `loss`"),
        ("def softmax(Z): raise NotImplementedError", {}, "`softmax` is not written"),
        ("train = lambda X, *rest: np.zeros((14, 3))", {}, "never called your"),
        ("", {"rate": 1}, "It has learning_rate"),
        ("", {"penalty": "L2"}, "'l1', 'l2', None"),
        ("", {"steps": 1e3}, "whole number"),
        ("", {"penalty": "l2", "strength": 1e9}, "diverged.*Lower learning_rate"),
    ],
)
def test_a_fit_that_cannot_work_says_why(changes, hyperparameters, message):
    with pytest.raises(ValueError, match=message):
        model = lab.classifier(notebook(changes), **{"steps": 50, **hyperparameters})
        model.fit(WINE.X, WINE.y)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([["a"], ["b"]], [0, 1], "only numbers"),
        ([[np.nan], [1]], [0, 1], "contains NaN in column 0"),
        ([0, 1], [0, 1], "a row for each example"),
        ([[0], [1]], [0], "Give one per row"),
        ([[0], [1]], [0, np.nan], "y contains NaN"),
        ([[0], [1]], ["a", None], "y contains NaN"),
    ],
)
def test_bad_data_is_refused(X, y, message):
    with pytest.raises(ValueError, match=message):
        lab.classifier(notebook()).fit(X, y)


def test_prediction_needs_a_fit_and_its_columns():
    model = lab.classifier(notebook("del powers, penalty_gradient"), steps=5)
    with pytest.raises(ValueError, match="not trained"):
        model.predict(WINE.X)
    with pytest.raises(ValueError, match="same order"):
        model.fit(WINE.X, WINE.y).predict(WINE.X.iloc[:, ::-1])


def test_scikit_learn_can_tune_it():
    rings = load_dataset("rings")
    search = GridSearchCV(
        lab.classifier(notebook(), steps=50), {"degree": [1, 2]}, cv=2
    )
    assert search.fit(rings.X, rings.y).best_params_ == {"degree": 2}


@pytest.mark.slow
def test_a_notebooks_functions_reach_other_processes():
    models = {"mine": lab.classifier(notebook(), degree=2, penalty="l2", steps=30)}
    one, two = (compare(WINE.X, WINE.y, models, folds=2, n_jobs=n) for n in (1, 2))
    assert two.table["log_loss"].item() == pytest.approx(one.table["log_loss"].item())


def test_checking_and_training_import_numpy_alone():
    program = """
import sys
before = set(sys.modules)
from softmaxlab import lab
lab.check("softmax", abs), lab.classifier({})
print(*{name.split(".")[0] for name in set(sys.modules) - before})
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    others = {name for name in loaded if not re.search("cython|_missing_stdlib", name)}
    others -= sys.stdlib_module_names
    assert others == {"numpy", "softmaxlab"}


ALL_TEN = (Path(__file__).parents[1] / "stored/v3/students_code.txt").read_text("utf-8")
WHOLE_BATCH = LOOP.format(more="", call="gradient").replace(
    "rng.integers(len(X), size=batch_size)", "slice(None)"
)


def test_a_train_may_name_the_arguments_as_its_gradient_does():
    renamed = "given = gradient\ngradient = lambda w, x, y: given(w, x, y)"
    loop = LOOP.format(more="", call="gradient").replace("labels[b", "y=labels[b")
    found, expected = (
        lab.classifier(each, penalty="l2", steps=9).fit(WINE.X, WINE.y)
        for each in (notebook(renamed + loop), notebook())
    )
    assert found.coef_ == pytest.approx(expected.coef_)


@pytest.mark.parametrize("loss", ["weighted", "smoothed"])
def test_the_other_losses_reach_scikit_learns_optimum(loss):
    X, y = scale(WINE.X), WINE.y.to_numpy()
    own = lab.classifier(notebook(ALL_TEN + WHOLE_BATCH), loss=loss, steps=300)
    own.set_params(penalty="l2", strength=0.1).fit(X, y)
    peer = LogisticRegression(C=1 / (2 * len(X) * 0.1), tol=1e-9)
    if loss == "weighted":
        peer.set_params(class_weight="balanced").fit(X, y)
    else:  # each example stands once for each class, weighted by its smoothed target
        every = np.repeat(np.unique(y), len(X))
        peer.fit(np.tile(X, (3, 1)), every, 0.9 * (every == np.tile(y, 3)) + 0.1 / 3)
    assert own.coef_ == pytest.approx(peer.coef_, abs=1e-4)


def test_cross_terms_solve_what_powers_cannot():
    xor, names = load_dataset("xor"), notebook(ALL_TEN)
    powers, mixed = (
        lab.classifier(names, degree=2, cross_terms=choice, steps=99).fit(xor.X, xor.y)
        for choice in (False, True)
    )
    assert mixed.coef_.shape == (2, 5)
    assert powers.score(xor.X, xor.y) < 0.7 < 0.85 < mixed.score(xor.X, xor.y)


@pytest.mark.parametrize(("strength", "steps"), [(2.1, 2000), (2.01, 50), (9, 5)])
def test_weights_that_grow_without_bound_are_diverged_before_they_overflow(
    strength, steps
):
    model = lab.classifier(notebook(), penalty="l2", strength=strength, steps=steps)
    with pytest.raises(ValueError, match="Training diverged"):
        model.fit(WINE.X, WINE.y)
