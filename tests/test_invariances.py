"""Changes to a problem that must not change its answer."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from softmaxlab import L1, L2, Powers, SoftmaxClassifier
from softmaxlab.softmax import softmax

quick = settings(derandomize=True, max_examples=12, deadline=None, database=None)
scores = arrays(
    float, st.tuples(st.just(3), st.integers(2, 6)), elements=st.floats(-1e4, 1e4)
)
models = st.builds(
    SoftmaxClassifier,
    basis=st.sampled_from([None, Powers(2)]),
    penalty=st.sampled_from([L2(1e-2), L1(1e-2)]),
)


@st.composite
def datasets(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    y = np.arange(draw(st.integers(12, 40))) % draw(st.integers(2, 5))
    return rng.normal(size=(len(y), draw(st.integers(1, 4)))) + y[:, None], y, rng


@quick
@given(scores, st.floats(-1e4, 1e4))
def test_shifting_the_scores(Z, shift):
    assert_allclose(softmax(Z + shift), softmax(Z), atol=1e-10)
    assert_allclose(softmax(Z).sum(axis=1), 1)


@quick
@given(datasets(), models)
def test_permuting_the_rows(dataset, model):
    X, y, rng = dataset
    order = rng.permutation(len(y))
    expected = model.fit(X, y).predict_proba(X)
    assert_allclose(model.fit(X[order], y[order]).predict_proba(X), expected, atol=1e-5)


@quick
@given(datasets(), models)
def test_permuting_the_classes(dataset, model):
    X, y, rng = dataset
    renamed = rng.permutation(y.max() + 1)
    expected = model.fit(X, y).predict_proba(X)
    found = model.fit(X, renamed[y]).predict_proba(X)[:, renamed]
    assert_allclose(found, expected, atol=1e-5)


@quick
@given(datasets(), models, st.sampled_from([None, "balanced"]))
def test_a_duplicated_row_is_a_doubled_weight(dataset, model, class_weight):
    X, y, rng = dataset
    counts = rng.integers(1, 3, len(y))
    model.set_params(class_weight=class_weight)
    expected = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).predict_proba(X)
    assert_allclose(model.fit(X, y, counts).predict_proba(X), expected, atol=1e-5)


@quick
@given(datasets(), models, st.floats(1e-6, 1e6), st.floats(-100, 100))
def test_changing_the_features_unit(dataset, model, unit, origin):
    X, y, _ = dataset
    expected, moved = model.fit(X, y).predict_proba(X), unit * (X + origin)
    assert_allclose(model.fit(moved, y).predict_proba(moved), expected, atol=1e-5)
