"""One fold's scores, worked on paper."""

import time
import warnings
from itertools import count

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import BaseEstimator

from softmaxlab import SoftmaxClassifier
from softmaxlab.evaluation.trial import Split, run_trials

X = pd.DataFrame({"x": [1.0, 2, 3, 4, 5, 6]})
Y = np.array(list("cbbcba"))
HELD = np.array([False, True, False, False, True, True])


class Stubborn(BaseEstimator):
    """It names its first class, in a column, and has weights if it is given some."""

    def __init__(self, fitted=()):
        self.fitted = fitted

    def fit(self, X, y, groups=None):
        vars(self).update(self.fitted, classes_=np.unique(y), seen_=(X, y, groups))
        return self

    def predict(self, X):
        return np.full((len(X), 1), self.classes_[0])


class Chances(Stubborn):
    def predict_proba(self, X):
        return np.tile(getattr(self, "chances_", [0.75, 0.25]), (len(X), 1))


def trial_of(model):
    return run_trials([model], X, Y, HELD, None)[0]


def test_a_model_sees_the_training_set_alone():
    table, y, groups = Split(X, Y, HELD, np.arange(6)).fit(Stubborn()).seen_
    assert table.to_dict("list") == {"x": [1, 3, 4]}
    assert (y.tolist(), groups.tolist()) == (list("cbc"), [0, 2, 3])


def test_the_librarys_own_models_get_bare_numbers():
    split = Split(X, Y, HELD, None)
    assert split.given_to(SoftmaxClassifier(), split.X) is split.X
    assert np.shares_memory(split.given_to(Stubborn(), split.X), split.X)


def test_a_category_that_only_held_out_rows_have_is_quietly_all_zeros():
    table = pd.DataFrame({"colour": list("rrrrgg")})
    assert Split(table, Y, HELD, None).X.ravel().tolist() == [1, 1, 1, 1, 0, 0]


def test_with_one_class_to_train_on_that_class_is_the_answer():
    (trial,) = run_trials([SoftmaxClassifier()], X, Y, Y != "b", None)
    assert trial.predictions.tolist() == ["b"] * 3


def test_the_scores_and_predictions_worked_on_paper():
    trial = trial_of(Chances({"coef_": [[0, 2], [3, 0]], "intercept_": [0, 0, 1]}))
    assert trial.scores == pytest.approx(
        {
            "accuracy": 2 / 3,
            "balanced_accuracy": 1 / 2,
            "log_loss": -np.log(0.75**2 * 2**-52) / 3,
            "training_accuracy": 1 / 3,
            "weights": 5,
        }
    )
    assert trial.predictions.to_dict() == {1: "b", 4: "b", 5: "b"}
    assert list(trial.probabilities.index) == [1, 4, 5]
    assert list(trial.probabilities.loc[1].items()) == [
        ("a", 0),
        ("b", 0.75),
        ("c", 0.25),
    ]


@pytest.mark.parametrize(("fitted", "weights"), [({}, np.nan), ({"coef_": [1, 0]}, 1)])
def test_a_model_may_lack_probabilities_weights_or_biases(fitted, weights):
    trial = trial_of(Stubborn(fitted))
    assert_allclose(
        [trial.scores["weights"], trial.scores["log_loss"]], [weights, np.nan]
    )
    assert (trial.probabilities, list(trial.predictions.index)) == (None, [1, 4, 5])


def test_probabilities_keep_their_precision():
    trial = trial_of(Chances({"chances_": np.float32([1, 0])}))
    assert set(trial.probabilities.dtypes) == {np.dtype(np.float32)}


def test_one_bad_answer_among_good_ones_fails_the_trial():
    class Inventive(Stubborn):
        def predict(self, X):
            return ["a", "b", "z"]

    assert "not classes" in trial_of(Inventive()).error
    assert "Error: Its prob" in trial_of(Chances({"chances_": [1, np.nan]})).error


def test_a_trial_keeps_its_warnings_and_its_processor_time(monkeypatch):
    class Chatty(Stubborn):
        def predict(self, X):
            warnings.warn("Beware.", stacklevel=1)
            return super().predict(X)

    with monkeypatch.context() as clock:
        clock.setattr(time, "process_time", count(5, 2).__next__)
        trial = trial_of(Chatty())
    assert (trial.warnings, trial.seconds) == (("Beware.",), 2)
