"""The measures' names, and their grades at the extremes."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

from softmaxlab.evaluation.metrics import MEASURES, baseline_grades, grades


def test_each_measure_goes_by_its_key_and_only_the_log_loss_should_be_low():
    signs = {"accuracy": 1, "balanced_accuracy": 1, "log_loss": -1}
    assert {each.name: each.sign for each in MEASURES.values()} == signs


def test_a_certain_and_right_answer_has_scikit_learns_tiny_loss():
    codes, S = np.arange(2), np.eye(2, dtype=np.float32)
    found = grades(codes, np.ones(2, bool), S)["log_loss"]
    assert found == pytest.approx(log_loss(codes, S)) and found > 0


def test_the_baseline_gives_no_chance_to_a_class_that_is_only_held_out():
    found = baseline_grades(np.array([0, 1, 3]), np.array([False, False, True]))
    assert found["log_loss"] == pytest.approx(52 * np.log(2))
