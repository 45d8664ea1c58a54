"""The intervals, against sums worked on paper and a table of Student's t."""

import numpy as np
import pytest

from softmaxlab.evaluation.intervals import Interval, corrected_interval, joint_interval

ONE_REPEAT = np.array([0.01, 0.02, 0.03])  # mean 0.02, variance 1e-4
TWO_REPEATS = np.array([[0.01, 0.02, 0.03], [0.03, 0.02, 0.01]])  # variance 0.8e-4


def around(margin):
    return pytest.approx((0.02, 0.02 - margin, 0.02 + margin), abs=2e-6)


def test_one_repeat():
    margin = 4.3027 * ((1 / 3 + 1 / 2) * 1e-4) ** 0.5
    assert corrected_interval(ONE_REPEAT) == around(margin)
    assert joint_interval(ONE_REPEAT[None], pairs=1) == around(margin)


def test_repeats_shrink_only_the_first_term_of_the_factor():
    expected = around(2.5706 * ((1 / 6 + 1 / 2) * 0.8e-4) ** 0.5)
    assert corrected_interval(TWO_REPEATS) == expected


def test_a_joint_interval_divides_alpha_and_keeps_the_factor_of_one_repeat():
    # Five pairs have 1% each, and t(5) leaves 0.5% above 4.0321.
    margin = 4.0321 * ((1 / 3 + 1 / 2) * 0.8e-4) ** 0.5
    assert joint_interval(TWO_REPEATS, pairs=5) == around(margin)


@pytest.mark.parametrize(
    ("low", "high", "significant"),
    [(0.1, 2, True), (-2, -0.1, True), (0, 1, False), (-1, 0, False), (-1, 1, False)],
)
def test_significant_means_that_0_is_left_out(low, high, significant):
    assert Interval((low + high) / 2, low, high).significant == significant


@pytest.mark.parametrize("differences", [[0.1], []])
def test_too_few_differences_are_refused(differences):
    with pytest.raises(ValueError, match="2 folds"):
        corrected_interval(differences)


def test_the_sums_are_done_in_double_precision():
    single = np.float32([1e8, 1, -1e8])
    assert corrected_interval(single).mean == pytest.approx(1 / 3)


def test_a_joint_interval_takes_one_repeat_as_a_plain_vector():
    assert joint_interval(ONE_REPEAT, pairs=1) == corrected_interval(ONE_REPEAT)
