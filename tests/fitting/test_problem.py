"""Scaling, weights and outliers on the way from a user's input to the objective."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from softmaxlab import SoftmaxClassifier
from softmaxlab.fitting import scaling
from softmaxlab.fitting.problem import Problem

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 4)) * [1e-6, 3, 1, 0] + [0, 5, 1e9, 0.1]
LABELS, COUNTS = np.array(list("aaabc" * 8)), 1.0 + np.arange(40) % 3


def test_the_scalings_agree_with_scikit_learn_on_awkward_columns():
    new = X + 0.5
    peer = StandardScaler().fit(X, sample_weight=COUNTS)
    assert_allclose(scaling.standard(X, COUNTS)(new), peer.transform(new), atol=1e-5)
    peer = MinMaxScaler().fit(X)
    assert_allclose(scaling.minmax(X, COUNTS)(new), peer.transform(new), atol=1e-5)


@pytest.mark.parametrize("class_weight", ["balanced", {"a": 2, "c": 0.5}])
def test_class_weights_multiply_the_sample_weights(class_weight):
    repeats = COUNTS.astype(int)
    each = compute_sample_weight(class_weight, LABELS.repeat(repeats))
    expected = np.bincount(np.arange(40).repeat(repeats), each)
    problem = Problem.of(
        SoftmaxClassifier(class_weight=class_weight), X, LABELS, COUNTS
    )
    assert_allclose(problem.objective.weights, expected / expected.sum())


@pytest.mark.parametrize("n_rows", [41, 2001])
@pytest.mark.parametrize(("value", "warns"), [(95, False), (105, True), (-105, True)])
def test_an_outlier_lies_a_hundred_times_further_out(value, warns, n_rows, recwarn):
    column = 7 + np.linspace(-1, 1, n_rows)
    column[0 if value < 0 else -1] = 7 + value
    scaling.warn_of_outliers(column[:, None], np.ones(n_rows), str)
    assert len(recwarn) == warns


def test_outliers_are_counted_and_placed_among_the_examples_of_positive_weight():
    column, counts = np.linspace(2, 3, 41), np.ones(41)
    column[[1, 5, 9]], counts[[0, 1]] = 9999, 0
    message = r"'x0' holds 2 values such as 9999 at row 5 \(from 0\).* 2.05 and 3\."
    with pytest.warns(UserWarning, match=message):
        scaling.warn_of_outliers(column[:, None], counts, "x{}".format)


def test_a_message_quotes_the_text_or_names_the_hyperparameter():
    with pytest.raises(ValueError, match="such as 'red'"):
        SoftmaxClassifier().fit([[1.0, "red"], [2.0, "blue"]], [0, 1])
    with pytest.raises(ValueError, match=r"^scale_basis must"):
        SoftmaxClassifier(scale_basis="yes").fit(X, LABELS)


def test_a_warm_start_at_the_optimum_needs_one_step():
    problem = Problem.of(SoftmaxClassifier(), X, LABELS)
    first, again = problem.fit_path([0.01, 0.01])
    assert again.n_iter == 1 < first.n_iter
