"""A Comparison's tables, from trials made by hand."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from softmaxlab import Comparison, Powers, SoftmaxClassifier
from softmaxlab.evaluation.pipeline import with_encoder
from softmaxlab.evaluation.trial import Trial

Y, GUESSES = np.array(list("bbbaab")), np.array(list("baaaab"))
SPLITS = np.array([[0, 1, 2, 0, 1, 2], [0, 1, 2, 2, 0, 1]])
METRICS = ["accuracy", "balanced_accuracy", "log_loss"]
FAILED = [Trial(error="It broke.")] * 3


def trials(scores, weights=5, guesses=GUESSES, **fields):
    """Return a trial for each score, by split and then by fold."""
    return [
        Trial(
            dict.fromkeys([*METRICS, "training_accuracy"], score)
            | {"weights": weights},
            pd.Series(guesses)[SPLITS[n // 3] == n % 3],
            **fields,
        )
        for n, score in enumerate(scores)
    ]


def made(trials, y=Y, scoring="accuracy", **options):
    X = pd.DataFrame({"x": np.arange(6.0)})
    models = {
        name: with_encoder(SoftmaxClassifier(Powers(degree)), seed=0)
        for degree, name in enumerate(trials, start=1)
    }
    return Comparison(X, y, SPLITS[0], models, trials, (), scoring=scoring, **options)


def test_differences_are_paired_fold_by_fold():
    # The folds differ widely, but on each the first model leads by a tenth.
    result = made({"a": trials([0.9, 0.5, 0.7]), "b": trials([0.8, 0.4, 0.6])})
    assert result.difference("a", "b") == pytest.approx((0.1, 0.1, 0.1))
    assert_allclose(result.table.loc["b", ["difference", "low", "high"]].tolist(), -0.1)


def test_two_repeats_are_numbered_and_counted_as_two():
    both = {"a": trials([0.1, 0.2, 0.3, 0.3, 0.2, 0.1]), "b": trials([0] * 6)}
    result = made(both, later_splits=(SPLITS[1],))
    assert result.scores["fold"].tolist() == [0, 1, 2] * 4
    assert result.scores["repeat"].tolist() == [0, 0, 0, 1, 1, 1] * 2
    margin = 2.5706 * ((1 / 6 + 1 / 2) * 0.008) ** 0.5
    assert result.difference("a", "b").high == pytest.approx(0.2 + margin, abs=1e-5)


def test_the_tables_rows_and_columns():
    table = made({"z": FAILED, "a": trials([0.5, 0.6, 0.7])}).table
    assert list(table) == [
        *(name + ending for name in METRICS for ending in ("", "_sd")),
        *["training_accuracy", "weights", "difference", "low", "high"],
        *["baseline", "error"],
    ]
    assert table.index.name == "model"
    assert list(table["error"].items()) == [("z", "It broke."), ("a", "")]
    assert_allclose(table.loc["a", ["log_loss", "log_loss_sd"]].tolist(), [0.6, 0.1])


def test_a_model_that_equals_the_baseline_does_not_beat_it():
    assert "not significantly better than" in made({"m": trials([0.5, 0.5, 1])}).verdict


def test_the_confusion_has_true_classes_down_and_predicted_ones_across():
    counts = made({"m": trials([1] * 3)}).confusion()
    assert counts.to_numpy().tolist() == [[2, 0], [2, 2]]
    assert (counts.index.name, counts.columns.name) == ("true", "predicted")
    assert list(counts.index) == list(counts.columns) == ["a", "b"]


@pytest.mark.parametrize(("scoring", "notes"), [("accuracy", 1), ("log_loss", 0)])
def test_only_accuracy_comes_with_the_rarest_class(scoring, notes):
    result = made({"m": trials([1] * 3)}, np.array(list("abbbbb")), scoring)
    assert len(result.notes) == notes


def test_predictions_come_in_the_rows_order_under_their_index():
    result = made({"m": trials([1] * 3)}, index=pd.Index(list("uvwxyz")))
    assert list(result.predictions().items()) == list(
        zip("uvwxyz", GUESSES, strict=True)
    )


def test_the_seconds_are_the_mean_of_a_fold():
    assert made({"m": trials([1] * 3, seconds=2)}).seconds.to_dict() == {"m": 2}


def test_the_best_has_the_fewest_weights_and_then_the_best_score():
    close = {
        "leader": trials([0.9, 0.8, 0.7], weights=9),
        "worse": trials([0.7, 0.7, 0.8]),
        "better": trials([0.7, 0.8, 0.8]),
    }
    assert made(close).best_name == "better"


def test_of_equal_leaders_the_first_is_named():
    result = made({"z": trials([0.9] * 3), "a": trials([0.9] * 3)})
    assert result.verdict.startswith("'z' has the highest")


def test_a_named_models_weights_are_its_own():
    result = made({"line": trials([1] * 3), "curve": trials([0] * 3)})
    assert (result.weights().size, result.weights("curve").size) == (2, 4)


@pytest.mark.parametrize("question", ["weights", "importances", "predictions"])
def test_a_failed_or_unknown_model_is_refused(question):
    ask = getattr(made({"broken": FAILED, "m": trials([1] * 3)}), question)
    with pytest.raises(ValueError, match=r"'broken' failed\. It broke"):
        ask("broken")
    with pytest.raises(ValueError, match="No model is named 'other'"):
        ask("other")


def test_probabilities_that_some_fold_lacks_are_refused():
    some = trials([1], probabilities=pd.DataFrame({"a": [1]})) + trials([1] * 3)[1:]
    with pytest.raises(ValueError, match="gives no probabilities"):
        made({"m": some}).probabilities()
