"""The Similarities basis, against its formulas written out with SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import rankdata
from sklearn.metrics import mutual_info_score

from softmaxlab import L2, Similarities, SoftmaxClassifier
from softmaxlab._support.kernels import mutual_information
from softmaxlab.bases.similarities import fit_coordinates, mid_ranks

rng = np.random.default_rng(0)
# A feature that matters, skewed noise, a flag, and one with three values.
X = np.c_[
    rng.normal(size=37),
    np.exp(2 * rng.normal(size=37)),
    5 * (rng.random(37) < 0.2),
    rng.integers(3, size=37),
]
LABELS = np.digitize(X[:, 0], [-0.5, 0.5])


def fit(basis, X=X, labels=LABELS, weights=None):
    return basis.fit(X, np.random.default_rng(0), labels, weights)


def kernels_written_out():
    ranks = (rankdata(X, axis=0) - 0.5) / len(X)
    information = np.array([mutual_info_score(b, LABELS) for b in ranks.T // (1 / 8)])
    counts = np.sqrt(information / information.mean() + 0.02)

    units = X.std(axis=0)
    units[2] = 5  # a flag's two values are one unit apart
    z = (X - X.mean(axis=0)) / units
    z = z / np.sqrt(1 + (z / 3) ** 2)
    squares = (z[:, None] - z) ** 2 @ counts
    distances = np.abs(ranks[:, None] - ranks) @ counts
    gaussian = np.exp(-squares / squares.mean())
    return gaussian, np.exp(-distances / (0.7 * distances.mean()))


@pytest.mark.parametrize("sharpness", [0, 0.3, 1])
def test_the_columns_products_are_the_mean_of_the_two_kernels(sharpness):
    gaussian, laplacian = kernels_written_out()
    columns = fit(Similarities(99, sharpness))(X)
    expected = (1 - sharpness) * gaussian + sharpness * laplacian
    assert_allclose(columns @ columns.T, expected, atol=1e-6)


def test_weights_count_as_repeats_in_the_ranks_and_the_information():
    column, counts = X[:, 3].astype(int), 1 + np.arange(37) % 4
    repeated, labels = column.repeat(counts), LABELS.repeat(counts)
    values, ranks = mid_ranks(column, counts)
    assert_allclose(ranks[repeated], (rankdata(repeated) - 0.5) / len(repeated))
    assert values.tolist() == [0, 1, 2]
    found = mutual_information(column, LABELS, counts)
    assert found == pytest.approx(mutual_info_score(repeated, labels))


@pytest.mark.parametrize("sampling", ["uniform", "residual"])
def test_weights_count_as_repeats_in_the_whole_basis(sampling):
    basis = Similarities(9, sampling=sampling)
    counts = 1 + np.arange(37) % 4
    weighted = fit(basis, weights=1.0 * counts)
    repeated = fit(basis, X.repeat(counts, axis=0), LABELS.repeat(counts))
    assert_allclose(weighted(X), repeated(X), atol=1e-9)


def test_rounding_does_not_move_a_rank_across_the_edge_of_its_bin():
    # Of 12 rows, the second has the rank 1/8 exactly.
    rows, labels = np.c_[np.arange(12.0), np.arange(12) % 3], np.arange(12) > 0
    exact, rounded = (
        fit_coordinates(rows, labels.astype(int), np.r_[first, np.ones(11)]).sharp_scale
        for first in (1, 1 - 3e-10)
    )
    assert_allclose(rounded, exact)


@pytest.mark.parametrize("values", [[0.1] * 3, [0, 1e-200, 2e-200]])
def test_a_feature_without_spread_gets_the_coordinate_zero(values):
    coordinates = fit_coordinates(np.c_[values], np.array([0, 0, 1]), np.ones(3))
    assert coordinates.gaussian(np.array([[7.0]])) == 0


def test_where_no_feature_varies_every_row_is_like_the_one_centre():
    basis = fit(Similarities(5), np.ones((4, 2)), np.arange(4) % 2)
    assert_allclose(basis(X[:, :2]), np.ones((37, 1)))


def test_the_centres_similarities_are_kept_positive_definite():
    nearly_equal = np.array([[0.0], [1e-13], [1]])
    root = fit(Similarities(3, 0), nearly_equal, np.array([0, 0, 1])).root
    assert np.linalg.eigvalsh(root @ root.T).min() == pytest.approx(1e-8, rel=1e-3)


def test_the_size_and_the_names_follow_the_centres():
    assert fit(Similarities(2)).names("abcd") == ["centre 1", "centre 2"]
    assert (Similarities(50).size(4), Similarities(50).size_on(X)) == (50, 37)


def test_bad_hyperparameters_and_missing_labels_are_named():
    with pytest.raises(ValueError, match=r"^n_centres must be"):
        Similarities(0)
    for sharpness in (-0.1, 1.1, "0.5"):
        with pytest.raises(ValueError, match="from 0 to 1"):
            Similarities(5, sharpness)
    with pytest.raises(ValueError, match=r"^sampling must be"):
        Similarities(5, sampling="hard")
    with pytest.raises(ValueError, match="by the labels"):
        fit(Similarities(5), labels=None)


def test_a_missing_value_spoils_its_own_row_alone():
    basis = fit(Similarities(3))
    columns = basis(np.array([X[0], np.full(4, np.nan)]))
    assert_allclose(columns, [basis(X)[0], np.full(3, np.nan)])


def test_the_laplacian_kernel_ignores_any_increasing_change_of_a_feature():
    basis, skewed = Similarities(99, 1), X**3
    assert_allclose(fit(basis, skewed)(skewed), fit(basis)(X), atol=1e-9)


@pytest.mark.parametrize("sharpness", [0, 1])
def test_a_feature_that_tells_the_classes_apart_counts_for_more(sharpness):
    points = np.random.default_rng(0).normal(size=(400, 2))
    basis = fit(Similarities(100, sharpness), points, (points[:, 0] > 0).astype(int))
    here, along_signal, along_noise = basis(np.array([[0, 0], [1.0, 0], [0, 1.0]]))
    assert here @ along_noise > here @ along_signal + 0.2


def test_a_constant_feature_changes_nothing_even_where_it_later_varies():
    first, basis = X[:, :1], Similarities(99)
    padded = fit(basis, np.c_[first, np.full(37, 0.1)])
    assert_allclose(padded(np.c_[first, first]), fit(basis, first)(first), atol=1e-8)


def test_centres_drawn_by_residual_lie_nearer_the_boundary_and_fit_better():
    points = np.random.default_rng(0).normal(size=(1000, 2))
    margins = np.hypot(*points.T) - 1
    distance, loss = {}, {}
    for sampling in ("uniform", "residual"):
        model = SoftmaxClassifier(Similarities(80, 1, sampling), L2(1e-5), scaling=None)
        loss[sampling] = model.fit(points, margins > 0).loss_history_[-1]
        distance[sampling] = np.median(abs(np.hypot(*model.basis_.centres.T) - 1))
    assert distance["residual"] < distance["uniform"] / 1.5
    assert loss["residual"] < loss["uniform"]


def test_a_single_class_leaves_no_residual_and_still_gets_its_centres():
    basis = fit(Similarities(5, sampling="residual"), labels=np.zeros(37, int))
    assert len(np.unique(basis.centres, axis=0)) == 5
