"""The default models follow a budget of work, and the run a limit on memory."""

import re

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel
from sklearn.dummy import DummyClassifier

import softmaxlab
from softmaxlab import Polynomial, Powers, SoftmaxClassifier, compare
from softmaxlab.evaluation import engine
from softmaxlab.evaluation.defaults import default_models
from softmaxlab.tuning import budget


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def bases(search):
    return [candidate.basis for candidate in search.candidates]


def test_the_work_of_a_step_worked_on_paper():
    assert budget.work(10, 3, 2) == 100 * 60 + 10 * 9 + 2 * 27 // 3


@pytest.mark.parametrize(
    ("n_rows", "share", "allowed"),
    [(100, 1, 1e9), (100, 0.5, 5e8), (10**4, 1, 5e9), (10**5, 1, 2e10)],
)
def test_the_widest_basis_just_fits_the_budget(n_rows, share, allowed):
    M = budget.most_columns(n_rows, 5, share)
    assert budget.work(n_rows, M, 5) <= allowed < budget.work(n_rows, M + 1, 5)


def test_memory_bounds_the_columns_and_the_workers():
    # Six copies of a million rows at 8 bytes take 48 MB for each column, of 2 GB.
    assert budget.most_columns(10**6, 2) == 41
    assert [budget.most_workers(10**6, M) for M in (10, 20, 21, 500)] == [4, 2, 1, 1]


def test_a_table_shaped_like_letter_gets_its_cross_terms():
    models, notes = default_models(normal(20_000, 16), 26)
    assert bases(models["cross terms"]) == [Polynomial(2)]
    assert (len(models), notes) == (6, [])


def test_few_features_get_products_of_three_and_two_widths():
    models = default_models(normal(300, 5), 2, "balanced_accuracy")[0]
    assert bases(models["powers"]) == [Powers(2), Powers(3)]
    assert bases(models["cross terms"]) == [Polynomial(2), Polynomial(3)]
    assert [(b.n_centres, b.stretch) for b in bases(models["radial"])] == [
        (70, 1),
        (70, 2),
    ]
    assert models["linear"].candidates[0].class_weight == "balanced"


def test_columns_of_two_values_get_no_curves():
    models = default_models(1.0 * (normal(50, 3) > 0), 2)[0]
    assert list(models) == ["linear", "cross terms", "radial", "automatic"]


def test_a_basis_left_out_is_named_with_code_that_asks_for_it():
    models, (note,) = default_models(normal(100, 60), 2)
    assert "cross terms" not in models and "make 1,890 columns" in note
    asked = eval(re.search(r"models=(.*)\.$", note)[1], dict(vars(softmaxlab)))
    assert bases(asked["cross terms"]) == [Polynomial(2)]


@pytest.mark.slow
def test_categories_that_would_take_gigabytes_are_refused():
    town = pd.Categorical(np.arange(10_000) % 50)
    X = pd.DataFrame({f"c{n}": town for n in range(100)})
    with pytest.raises(ValueError, match=r"5,000 columns and 10,000 rows.*2\.3 GB"):
        compare(X, np.arange(10_000) % 2, {"m": DummyClassifier()})


@pytest.mark.parametrize(
    ("model", "workers"),
    [
        (DummyClassifier(), 8),
        (SoftmaxClassifier(Powers(5)), 2),
        (SoftmaxClassifier([Powers(2), Polynomial(1)]), 5),
        (softmaxlab.AutoSoftmax(max_centres=6), 3),
        (softmaxlab.TunedSoftmax([SoftmaxClassifier(Powers(10))], [0.1]), 1),
    ],
)
def test_the_workers_are_as_many_as_the_widest_model_allows(
    model, workers, monkeypatch
):
    asked = []

    def serial(n_jobs, **options):
        asked.append(n_jobs)
        return Parallel(1, **options)

    monkeypatch.setattr(engine, "Parallel", serial)
    monkeypatch.setattr(budget, "_NUMBERS", 10 * 6 * 20 * 2)  # ten such tables
    X = pd.DataFrame({"colour": ["red", "blue"] * 10})
    compare(X, X["colour"], {"m": model}, 2, n_jobs=8, group_repeats=False)
    assert asked == [workers]


def test_six_features_get_no_products_of_three_and_every_fit_stops_early():
    (candidate,) = default_models(normal(300, 6), 2)[0]["cross terms"].candidates
    assert candidate.solver == softmaxlab.Newton(tolerance=1e-4)


def test_a_basis_may_use_the_whole_budget_and_two_widths_share_it(monkeypatch):
    def most_columns(n_rows, n_classes, share=1):
        return int(share * n_rows / n_classes)

    monkeypatch.setattr("softmaxlab.evaluation.defaults.most_columns", most_columns)
    models = default_models(normal(60, 10), 2)[0]
    assert bases(models["powers"]) == [Powers(2), Powers(3)]
    assert bases(models["radial"])[0].n_centres == 15
    assert bases(default_models(normal(30, 10), 2)[0]["radial"])[0].n_centres == 10
