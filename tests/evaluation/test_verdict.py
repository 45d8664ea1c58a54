"""The verdict's words, on scores made by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from softmaxlab import Comparison, compare
from softmaxlab.evaluation import verdict
from softmaxlab.evaluation.trial import Trial
from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.tuning.scoring import METRICS

WOBBLE = np.array([-0.01, 0, 0.01])  # its margin is 3.93 points alone, 6.98 among three


def comparison(scoring="accuracy", **models):
    """Three folds of two even classes; each model is its scores and its weights."""
    y, folds = np.arange(6) % 2, np.arange(6) // 2

    def trial(fold, score, weights):
        names = ["accuracy", "balanced_accuracy", "log_loss", "training_accuracy"]
        scores = dict.fromkeys(names, score) | {"weights": weights}
        return Trial(scores, pd.Series(y)[folds == fold])

    trials = {
        name: [trial(*each, weights) for each in enumerate(scores + np.zeros(3))]
        for name, (scores, weights) in models.items()
    }
    return Comparison(pd.DataFrame(y), y, folds, models, trials, (), scoring=scoring)


def test_no_difference_comes_with_the_largest_plausible_lead():
    assert comparison(big=(0.9, 50), small=(0.88 + WOBBLE, 5)).verdict == (
        "'big' has the highest accuracy, 90.0%. There is no statistically significant "
        "difference from 'small' (the true lead could be up to 5.9 points). best_model "
        "is 'small', because it has the fewest weights (5) of the models close to "
        "'big'."
    )


def test_no_lead_is_said_to_exceed_100_points():
    verdict = comparison(a=(0.9, 5), b=(0.5 + 40 * WOBBLE, 5)).verdict
    assert "could be up to 100.0 points" in verdict


def test_a_third_model_widens_the_verdict_but_not_the_difference_of_a_pair():
    models = {"a": (0.9, 50), "b": (0.85 + WOBBLE, 5)}
    two, three = comparison(**models), comparison(**models, c=(0.8 + WOBBLE, 5))
    assert "lead over 'b' is statistically significant" in two.verdict
    assert "joint" not in two.verdict
    assert "lead over 'c' is statistically significant" in three.verdict
    assert "from 'b' (the true lead could be up to 12.0 points)" in three.verdict
    assert "joint 95% confidence intervals" in three.verdict
    assert (
        "single pair, the lead over 'b' (1.1 points to 8.9 points) would"
        in three.verdict
    )
    assert three.difference("a", "b") == two.difference("a", "b")
    assert three.table.loc["b", ["low", "high"]].tolist() == pytest.approx(
        [-0.05 - 0.0698, -0.05 + 0.0698], abs=1e-4
    )


def test_a_lower_log_loss_is_better():
    result = comparison("log_loss", a=(0.72 + WOBBLE, 5), b=(0.7, 5), c=(0.9, 1))
    assert result.verdict.startswith(
        "'b' has the lowest log-loss, 0.700. Its lead over 'c' is statistically "
        "significant. There is no statistically significant difference from 'a' (the "
        "true lead could be up to 0.090). It is not significantly better than always "
        "predicting the class proportions (0.693)."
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
    guessing = (
        "not significantly better than always predicting the majority class (50.0%)"
    )
    assert guessing in comparison(a=lucky, b=(0.5, 5)).verdict


@pytest.mark.parametrize(("n_distinct", "caveats"), [(50, 1), (51, 0)])
def test_the_caveat_on_duplicates_begins_at_half_the_rows(n_distinct, caveats):
    assert len(list(verdict.duplicates_caveat(100, n_distinct))) == caveats


def imbalance_notes(counts):
    return list(verdict.imbalance_note(pd.DataFrame(counts), "m"))


def test_the_rare_class_with_the_lowest_recall_is_named():
    (note,) = imbalance_notes([[50, 0, 0], [0, 2, 0], [1, 0, 3]])
    assert "'m' finds 3 of the 4 examples of the rare class '2'" in note
    assert "a recall of 75%" in note


@pytest.mark.parametrize(
    "counts", [[[50, 0], [0, 4]], [[30, 20], [1, 3]], [[10, 0], [3, 1]]]
)
def test_no_imbalance_is_noted_if_accuracy_hides_nothing_or_no_class_is_rare(counts):
    assert imbalance_notes(counts) == []


def test_up_to_99_models_of_each_kind_are_named_in_their_order():
    table = pd.DataFrame(
        [(0.9, 0, 0), *[(0.8, -0.2, -0.1)] * 100, (np.nan,) * 3, (np.nan,) * 3],
        index=["best", *map(str, range(100)), "z", "a"],
        columns=["accuracy", "low", "high"],
    ).assign(baseline=0.5)
    words = verdict.finding(table, METRICS["accuracy"], "best", beats_guessing=True)
    assert "'97', '98' and 1 more" in words and words.endswith("'z' and 'a' failed.")


def test_a_class_that_is_never_predicted_opens_the_verdict():
    y = np.array(list("aaaaaaabbbcc"))
    result = compare(np.arange(12)[:, None], y, {"m": DummyClassifier()}, 2, 1)
    opening = "The chosen model, 'm', never predicts the classes 'b' and 'c'. 'm' has"
    assert result.verdict.startswith(opening)


def test_in_chinese_only_names_stay_english(monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")
    y = np.repeat(["linear", "accuracy"], [50, 4])
    X = pd.DataFrame({"weights": np.arange(54) % 7, "patient": np.arange(54) // 2})
    with pytest.warns(UserWarning):
        result = compare(X, y, {"a": DummyClassifier(), "b": DummyClassifier()}, 5, 1)
    assert "'accuracy'" in result.verdict and len(result.notes) == 2
    without_names = re.sub(r"(?a)\w*=?'\w+'|best_model", "", repr(result))
    assert not re.search("[a-z]{2}", without_names)
