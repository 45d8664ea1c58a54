"""Importances, on tables where the right answer is known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from softmaxlab import Polynomial, RadialBasis, SoftmaxClassifier, compare, plots
from softmaxlab.evaluation.importances import fold_losses, summarise
from softmaxlab.evaluation.trial import Split
from softmaxlab.tuning.scoring import METRICS

RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "noise": RNG.normal(size=300),
        "side": RNG.choice([-1, 1], 300) + 0.1 * RNG.normal(size=300),
        "colour": RNG.choice(["red", "blue"], 300),
    }
)
RED = X["colour"] == "red"


@pytest.mark.parametrize("basis", [Polynomial(2), RadialBasis(20)])
def test_each_column_of_an_exclusive_or_is_worth_half_the_accuracy(basis):
    result = compare(X, RED ^ (X["side"] > 0), {"m": SoftmaxClassifier(basis)}, 3, 1)
    found = result.importances()
    assert found.index[-1] == "noise"
    assert found["importance"].tolist() == pytest.approx([0.5, 0.5, 0], abs=0.05)
    margins = 4.3027 * (1 / 3 + 1 / 2) ** 0.5 * found["sd"]
    np.testing.assert_allclose(found["high"] - found["importance"], margins, rtol=1e-4)


def test_a_column_that_is_only_memorised_has_none():
    result = compare(X[["noise"]], RED, {"m": KNeighborsClassifier(1)}, 3, 1)
    assert abs(result.importances().at["noise", "importance"]) < 0.1


def test_a_column_that_is_constant_in_each_fold_still_counts():
    who = np.arange(80) // 20
    table = pd.DataFrame({"dose": who % 2, "x": np.arange(80) % 2})
    tree = {"m": DecisionTreeClassifier()}
    result = compare(table, table["dose"] ^ table["x"], tree, 4, 1, groups=who)
    assert result.importances().at["dose", "importance"] == pytest.approx(0.5, abs=0.1)


def test_the_log_loss_rises_and_the_figure_says_so():
    models = {"m": SoftmaxClassifier()}
    result = compare(X, RED, models, 3, n_jobs=1, scoring="log_loss")
    found = result.importances("m", shuffles=2)
    assert found.at["colour", "low"] > 0.5
    (axes,) = plots.importances_figure(found).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == list(found.index)
    assert axes.get_xlabel().startswith("log-loss added")
    with pytest.raises(ValueError, match="shuffles"):
        result.importances(shuffles=0)


def test_the_summary_of_three_folds_worked_on_paper():
    losses = pd.DataFrame({"low": [0.1] * 3, "high": [0.1, 0.2, 0.3]})
    table = summarise(losses)
    assert (table.index.name, list(table.index)) == ("column", ["high", "low"])
    assert list(table) == ["importance", "sd", "low", "high"]
    assert table["sd"].tolist() == pytest.approx([0.1, 0])


def test_columns_of_equal_importance_keep_their_order():
    losses = pd.DataFrame(np.tile([0.0, 1.0], (2, 20)))
    assert list(summarise(losses).index) == [*range(1, 40, 2), *range(0, 40, 2)]


@pytest.mark.parametrize(("name", "loss"), [("accuracy", 0.5), ("log_loss", 18.02)])
def test_a_column_that_gives_the_label_away_is_lost_in_half_the_draws(name, loss):
    table = pd.DataFrame({"noise": np.zeros(8), "label": list("ab") * 4})
    split = Split(table, table["label"].to_numpy(), np.arange(8) < 2, None)
    rng = np.random.default_rng(0)
    found = fold_losses(DecisionTreeClassifier(), split, METRICS[name], 500, rng)
    assert found == pytest.approx({"noise": 0, "label": loss}, rel=0.1)


def test_probabilities_are_asked_for_only_by_the_log_loss():
    class WithoutProbabilities(DecisionTreeClassifier):
        predict_proba = None

    split = Split(X[["side"]], (X["side"] > 0).to_numpy(), np.arange(300) < 50, None)
    found = fold_losses(
        WithoutProbabilities(), split, METRICS["accuracy"], 9, np.random.default_rng(0)
    )
    assert found["side"] == pytest.approx(0.5, abs=0.1)
