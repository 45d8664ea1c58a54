"""A scikit-learn transformer as the basis behaves as it does in a Pipeline."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder

from softmaxlab import Polynomial, Powers, SoftmaxClassifier


def two_clouds(n_rows, n_features, seed):
    y = np.arange(n_rows) % 2
    noise = np.random.default_rng(seed).normal(size=(n_rows, n_features))
    return noise + 0.6 * y[:, None], y


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("scaling", ["standard", None])
def test_a_component_beyond_the_rank_changes_no_probability(scaling, offset):
    (X, y), (new, truth) = two_clouds(50, 200, 0), two_clouds(300, 200, 1)
    with_noise, without = (
        SoftmaxClassifier(pca, scaling=scaling, scale_basis=True).fit(X + offset, y)
        for pca in (PCA(), PCA(49, svd_solver="full"))
    )
    assert with_noise.predict_proba(new + offset) == pytest.approx(
        without.predict_proba(new + offset), abs=1e-5
    )
    assert with_noise.score(new + offset, truth) > 0.95


@pytest.mark.parametrize(
    "basis",
    [
        TruncatedSVD(6),
        make_column_transformer((PCA(), slice(0, 7)), (OneHotEncoder(), [7])),
    ],
    ids=["svd", "beside an encoder"],
)
def test_most_features_may_be_rounding_error(basis):
    X, y = two_clouds(60, 2, 0)
    X = np.column_stack([X @ np.random.default_rng(1).normal(size=(2, 7)), y])
    features = SoftmaxClassifier(basis, scale_basis=True).fit(X, y).features(X)
    assert np.sum(features.std(axis=0) < 1e-9) >= 3


@pytest.mark.parametrize("basis", [Powers(5), Polynomial(3), lambda X: X**3])
def test_a_feature_that_is_tiny_but_real_is_still_standardised(basis):
    X, y = two_clouds(60, 2, 0)
    X *= [1e-6, 1e4]
    model = SoftmaxClassifier(basis, scaling=None, scale_basis=True).fit(X, y)
    assert model.features(X).std(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("wrap", [lambda step: step, make_pipeline, make_union])
def test_a_target_encoder_does_not_leak_the_label(wrap):
    rng = np.random.default_rng(0)
    y = np.arange(1200) % 2
    X = np.column_stack([rng.integers(400, size=1200), rng.normal(size=1200) + 2 * y])
    encoder = make_column_transformer((TargetEncoder(), [0]), remainder="passthrough")
    model = SoftmaxClassifier(wrap(encoder), scaling=None).fit(X[:600], y[:600])
    # The category is noise, so it should cost nothing beside the other feature alone.
    alone = np.mean((X[600:, 1] > 1) == y[600:])
    assert model.score(X[600:], y[600:]) > alone - 0.03
    assert abs(model.coef_[0, 0]) < 2
    assert np.array_equal(clone(model).fit(X[:600], y[:600]).coef_, model.coef_)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "basis",
    [
        StandardScaler(),
        make_pipeline("passthrough", StandardScaler()),
        make_union(make_pipeline(StandardScaler())),
        make_column_transformer((StandardScaler(), [0, 1])),
    ],
    ids=["alone", "pipeline", "nested", "by column"],
)
def test_a_sample_weight_reaches_the_transformer_as_repeats_would(basis, routing):
    X, y = two_clouds(30, 2, 0)
    counts = 1 + 4 * (X[:, 0] > 0)
    model = SoftmaxClassifier(basis, scaling=None)
    with config_context(enable_metadata_routing=routing):
        weighted = model.fit(X, y, counts).features(X)
    repeated = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).features(X)
    assert weighted == pytest.approx(repeated)


def test_a_transformer_that_takes_no_weights_is_fitted_without():
    X, y = two_clouds(30, 3, 0)
    model = SoftmaxClassifier(make_pipeline(PCA(2)), scaling=None).fit(X, y, 1 + y)
    assert model.features(X) == pytest.approx(PCA(2).fit_transform(X))
