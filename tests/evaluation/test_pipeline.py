"""A model behind the encoder: its seed, its groups and its width."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier
from sklearn.pipeline import make_pipeline

from softmaxlab import AutoSoftmax, Polynomial, Powers, SoftmaxClassifier, TunedSoftmax
from softmaxlab.evaluation.pipeline import (
    fit_model,
    innermost,
    most_features,
    refit,
    with_encoder,
)

X, Y = pd.DataFrame({"colour": list("rgrg")}), np.array([1, 1, 1, 0])


def test_only_open_seeds_and_metrics_are_filled_in():
    bag = with_encoder(BaggingClassifier(DummyClassifier(random_state=3)), 7)[-1]
    assert (bag.random_state, bag.estimator.random_state, bag.n_jobs) == (7, 3, None)
    for own, expected in [(None, "log_loss"), ("accuracy", "accuracy")]:
        assert (
            with_encoder(AutoSoftmax(scoring=own), 0, "log_loss")[-1].scoring
            == expected
        )


def test_a_refitted_model_takes_raw_tables_and_weighs_its_score():
    model = refit(with_encoder(DummyClassifier(), 0), X, Y, None)
    assert model.score(X, Y, [1, 1, 1, 5]) == 3 / 8


def test_a_model_that_takes_no_groups_gets_none():
    assert fit_model(make_pipeline(DummyClassifier()), X, Y, Y).predict(X).all()


def test_the_innermost_model_lies_within_pipelines_and_searches():
    search, inner = TunedSoftmax(), SoftmaxClassifier()
    search.best_estimator_ = inner
    assert innermost(make_pipeline(None, None, search)) is inner


@pytest.mark.parametrize(
    ("model", "width"),
    [
        (DummyClassifier(), 4),
        (TunedSoftmax(), 4),
        (AutoSoftmax(max_centres=3), 4),
        (make_pipeline(None, None, AutoSoftmax(max_centres=9)), 9),
        (SoftmaxClassifier([Powers(2), Powers(3), Polynomial(1), Powers(2)]), 48),
        (TunedSoftmax([SoftmaxClassifier(), SoftmaxClassifier(Powers(2))]), 8),
    ],
)
def test_the_most_features_that_a_model_makes_of_four_columns(model, width):
    assert most_features(model, 4) == width
