"""The verdict's words, on grades made by hand."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab import Comparison
from softmaxlab.evaluation import verdict
from softmaxlab.evaluation.metrics import MEASURES
from softmaxlab.evaluation.trial import Trial

WOBBLE = np.array([-0.01, 0, 0.01])  # its margin is 3.93 points alone, 6.98 among three


def comparison(scoring="accuracy", **models):
    """Three folds of two even classes; each model is its grades and its weights."""
    y, folds = np.arange(6) % 2, np.arange(6) // 2

    def trial(fold, grade, weights):
        names = ["accuracy", "balanced_accuracy", "log_loss", "training_accuracy"]
        scores = dict.fromkeys(names, grade) | {"weights": weights}
        return Trial(scores, pd.Series(y)[folds == fold])

    trials = {
        name: [trial(*each, weights) for each in enumerate(grades + np.zeros(3))]
        for name, (grades, weights) in models.items()
    }
    return Comparison(pd.DataFrame(y), y, folds, models, trials, (), scoring=scoring)


def test_no_difference_comes_with_the_lead_that_could_have_been_missed():
    assert comparison(big=(0.9, 50), small=(0.88 + WOBBLE, 5)).verdict == (
        "'big' has the highest accuracy, 90.0%; there is no detectable difference from "
        "'small' (a lead of up to 5.9 points could have been missed). best_model is "
        "'small', because it has the fewest weights (5) of the models close to 'big'."
    )


def test_no_lead_is_said_to_exceed_100_points():
    verdict = comparison(a=(0.9, 5), b=(0.5 + 40 * WOBBLE, 5)).verdict
    assert "a lead of up to 100.0 points" in verdict


def test_a_third_model_widens_the_verdict_but_not_the_difference_of_a_pair():
    models = {"a": (0.9, 50), "b": (0.85 + WOBBLE, 5)}
    two, three = comparison(**models), comparison(**models, c=(0.8 + WOBBLE, 5))
    assert "it is detectably better than 'b'" in two.verdict
    assert three.verdict == (
        "'a' has the highest accuracy, 90.0%; there is no detectable difference from "
        "'b' (a lead of up to 12.0 points could have been missed); it is detectably "
        "better than 'c'. best_model is 'a', because it leads, and no model close to "
        "it has fewer weights."
    )
    assert three.difference("a", "b") == two.difference("a", "b")
    assert three.table.loc["b", ["low", "high"]].tolist() == pytest.approx(
        [-0.05 - 0.0698, -0.05 + 0.0698], abs=1e-4
    )


def test_a_lower_log_loss_is_better():
    result = comparison("log_loss", a=(0.72 + WOBBLE, 5), b=(0.7, 5), c=(0.9, 1))
    assert result.verdict.startswith(
        "'b' has the lowest log-loss, 0.700; there is no detectable difference from "
        "'a' (a lead of up to 0.090 could have been missed); it is detectably better "
        "than 'c'; it is not detectably better than always giving the classes' shares "
        "(0.693). best_model is 'b'"
    )


def test_a_tie_is_called_one_and_a_model_without_weights_is_not_the_smallest():
    result = comparison(forest=(0.9, np.nan), linear=(0.9, 9))
    assert "'linear' (they tie on every fold). best_model" in result.verdict
    assert result.best_name == "linear"


def test_the_best_of_several_must_beat_guessing_by_more():
    lucky = (0.55 + WOBBLE, 5)
    assert comparison(a=lucky).verdict == (
        "'a' has the highest accuracy, 55.0%. best_model is 'a', because there is no "
        "other to choose."
    )
    guessing = "not detectably better than always naming the commonest class (50.0%)"
    assert guessing in comparison(a=lucky, b=(0.5, 5)).verdict


@pytest.mark.parametrize(("n_distinct", "caveats"), [(50, 1), (51, 0)])
def test_the_caveat_on_repeats_begins_at_half_the_rows(n_distinct, caveats):
    assert len(list(verdict.repeats_caveat(100, n_distinct))) == caveats


def test_the_rarest_recall_is_given_from_five_rows_to_one():
    counts = pd.DataFrame([[11, 9], [1, 3]], index=["well", "ill"])
    (note,) = verdict.rarest_class_note(counts, "m")
    assert "'m' finds 3 of the 4 rows of the rarest, 'ill': a recall of 75%" in note
    assert not list(verdict.rarest_class_note(counts.replace(11, 10), "m"))


def test_up_to_99_models_of_each_kind_are_named_in_their_order():
    table = pd.DataFrame(
        [(0.9, 0, 0), *[(0.8, -0.2, -0.1)] * 100, (np.nan,) * 3, (np.nan,) * 3],
        index=["best", *map(str, range(100)), "z", "a"],
        columns=["accuracy", "low", "high"],
    )
    words = verdict.finding(table, MEASURES["accuracy"], "best", beats_guessing=True)
    assert words.endswith("'97', '98' and 1 more; 'z', 'a' failed.")
