"""How often the verdict finds a difference, in simulated comparisons."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from softmaxlab import compare
from softmaxlab.book.simulation import nearest_mean, simulate
from softmaxlab.evaluation.intervals import against_the_best, corrected_interval


def runs(truths, n_runs, repeats=1):
    rng = np.random.default_rng(0)
    return [simulate(truths, rng, repeats=repeats) for _ in range(n_runs)]


def by_the_verdict(scores):
    best = scores.mean(axis=(1, 2)).argmax()
    return any(each.significant for each in against_the_best(scores, best))


def pair_by_pair(scores):
    best = scores[scores.mean(axis=(1, 2)).argmax()]
    return any(corrected_interval(each - best).significant for each in scores)


@pytest.mark.parametrize(("truth", "repeats"), [(0.8, 1), (0.5, 1), (0.5, 5)])
def test_among_six_equal_models_false_positives_are_rare(truth, repeats):
    simulated = runs([truth] * 6, 300, repeats)
    honest = np.mean([by_the_verdict(scores) for scores in simulated])
    assert honest <= 0.05 < np.mean([pair_by_pair(scores) for scores in simulated])


def test_a_model_that_is_20_points_better_is_mostly_found():
    simulated = runs([0.9, 0.7, 0.7, 0.7], 100)
    assert np.mean([by_the_verdict(scores) for scores in simulated]) > 0.8


def test_the_simulation_scores_and_judges_as_compare_does():
    signs = np.resize([-1, 1], 80)
    X = np.random.default_rng(0).normal(size=(80, 3)) + np.outer(signs, [2, 1, 0])
    models = {
        name: make_pipeline(
            FunctionTransformer(lambda table, name=name: table[[name]]),
            NearestCentroid(),
        )
        for name in ("x1", "x2", "x3")
    }
    result = compare(X, signs, models, 4, n_jobs=1)
    scores = nearest_mean(X, signs, result.folds)
    assert_allclose(scores.ravel(), result.scores["accuracy"])
    assert_allclose(
        against_the_best(scores[:, None], 0),
        result.table[["difference", "low", "high"]],
    )
