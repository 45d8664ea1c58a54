"""The fixed, radial, spline and borrowed bases, against scikit-learn and paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.linalg import fractional_matrix_power
from scipy.spatial.distance import cdist
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    PolynomialFeatures,
    StandardScaler,
)

from softmaxlab.bases import Polynomial, Powers, RadialBasis, Splines
from softmaxlab.bases.borrowed import Borrowed
from softmaxlab.bases.radial import distinct_rows, gaussian_kernel, inverse_root

X = np.random.default_rng(0).normal(size=(20, 3))


def fit(basis, X=X, labels=None, weights=None):
    return basis.fit(X, np.random.default_rng(0), labels, weights)


def test_polynomial_agrees_with_scikit_learn():
    theirs, ours = PolynomialFeatures(4, include_bias=False).fit(X), Polynomial(4)
    assert_allclose(fit(ours)(X), theirs.transform(X))
    assert ours.size(3) == ours.size_on(X) == theirs.n_output_features_
    names = theirs.get_feature_names_out(list("abc"))
    assert ours.names("abc") == [name.replace(" ", " × ") for name in names]


def test_powers_are_plain_powers():
    assert_allclose(Powers(4)(X), np.hstack([X, X**2, X**3, X**4]))
    assert Powers(4).size(3) == 12
    assert Powers(2).names("ab") == ["a", "b", "a^2", "b^2"]


@pytest.mark.parametrize("basis", [Powers(2), Polynomial(2)])
def test_whole_numbers_do_not_overflow(basis):
    assert basis(np.array([[100]], dtype=np.int8)).tolist() == [[100, 10_000]]


@pytest.mark.parametrize(
    ("kind", "settings", "name"),
    [
        (Powers, {"degree": 0}, "The degree of Powers"),
        (Polynomial, {"degree": 1.5}, "The degree of Polynomial"),
        (Splines, {"n_pieces": 0}, "n_pieces"),
        (RadialBasis, {"n_centres": 0}, "n_centres"),
        (RadialBasis, {"n_centres": 2, "width": 0}, "width"),
        (RadialBasis, {"n_centres": 2, "stretch": -1}, "stretch"),
    ],
)
def test_a_bad_hyperparameter_is_named(kind, settings, name):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        kind(**settings)


def test_radial_features_agree_with_scikit_learns_nystroem():
    radial = fit(RadialBasis(5, width=3.0))
    theirs = Nystroem(gamma=1 / 18, n_components=5).fit(radial.centres).transform(X)
    assert_allclose(radial(X) @ radial(X).T, theirs @ theirs.T, atol=1e-9)
    assert radial.names("abc") == [f"centre {m}" for m in (1, 2, 3, 4, 5)]


def test_the_kernel_is_accurate_far_from_the_origin_and_never_above_one():
    far = np.array([1e7, 0, -1e7])
    expected = rbf_kernel(X, X[:4], gamma=1 / 18)
    assert_allclose(gaussian_kernel(X + far, X[:4] + far, 3), expected, rtol=1e-6)
    assert gaussian_kernel(1e6 * X, 1e6 * X, 1).max() == 1


def test_the_inverse_root_agrees_with_scipy_but_has_a_floor():
    assert_allclose(inverse_root(X.T @ X), fractional_matrix_power(X.T @ X, -0.5))
    assert_allclose(inverse_root(np.diag([4.0, 0, 0])), np.diag([0.5, 5e4, 5e4]))


def test_distinct_rows_agree_with_numpy():
    rows = np.random.default_rng(0).integers(2, size=(30, 3)).astype(float)
    assert_array_equal(distinct_rows(rows), np.unique(rows, axis=0))


@pytest.mark.parametrize("scale", [0.1, 5])
def test_the_default_width_is_half_the_typical_distance_of_distinct_rows(scale):
    rows = scale * X * [1, 2, 3]
    distance = np.sqrt(np.mean(cdist(rows, rows) ** 2))
    radial = fit(RadialBasis(99), np.vstack([rows, rows[:5]]))
    assert radial.width == pytest.approx(distance / 2)
    assert sorted(radial.centres.tolist()) == sorted(rows.tolist())


def test_stretch_multiplies_any_width():
    usual = fit(RadialBasis(4)).width
    assert fit(RadialBasis(4, stretch=3)).width == pytest.approx(3 * usual)
    assert fit(RadialBasis(4, width=0.5, stretch=3)).width == 1.5
    assert fit(RadialBasis(4, stretch=3), np.ones((5, 2))).width == 3


def test_the_centres_are_bounded_by_the_rows_and_by_memory():
    assert RadialBasis(50).size(3) == 50
    assert (RadialBasis(50).size_on(X), RadialBasis(7).size_on(X)) == (20, 7)
    # Whitening holds five square matrices.
    assert RadialBasis(7071).workspace(np.empty((9000, 1))) == 5 * 7071**2


def test_splines_worked_on_paper():
    # The knots: 0, 2, 4, 10 for a; 1, 3 for b, which has two values; none for c.
    rows = np.array([[0, 1, 2, 3, 4, 6, 10], [1, 1, 1, 1, 1, 3, 3], [5.0] * 7]).T
    splines = fit(Splines(3), rows)
    new = np.array([[-9, 0, 0], [1, 2, 5], [3.5, 1, 9], [7, 9, 5]])
    expected = [
        [0, 0, 0, 0, 0],
        [0.5, 0, 0, 0.5, 0],
        [1, 0.75, 0, 0, 0],
        [1, 1, 0.5, 1, 0],
    ]
    assert_allclose(splines(new), expected)
    pieces = ["a, piece 1", "a, piece 2", "a, piece 3", "b, piece 1", "c, piece 1"]
    assert splines.names("abc") == pieces
    assert (Splines(3).size_on(rows), Splines(3).size(2)) == (5, 6)


def test_one_piece_runs_from_the_least_value_to_the_greatest():
    rows = np.array([[1.0, 7], [2, 7], [5, 7]])
    assert_allclose(fit(Splines(1), rows)(rows), [[0, 0], [0.25, 0], [1, 0]])


def test_a_feature_with_one_rare_value_keeps_its_ramp():
    rows = np.array([[0.0], [2], [2], [2], [2]])
    assert_allclose(fit(Splines(2), rows)(rows), rows / 2)
    assert_allclose(fit(Splines(2), 2 - rows)(rows), rows / 2)


def test_the_bound_on_the_pieces_counts_distinct_values_in_any_order():
    assert Splines(8).size_on(np.array([[0.0, 5], [1, 3], [0, 4], [1, 3], [0, 5]])) == 3


def test_a_row_of_weight_two_counts_twice_for_the_knots():
    counts = 1 + 4 * (X[:, 0] > 0)
    weighted = fit(Splines(3), weights=counts.astype(float))
    assert_allclose(weighted(X), fit(Splines(3), X.repeat(counts, axis=0))(X))


def test_a_function_is_applied_as_it_is():
    def cosines(X):
        return np.cos(X[:, :2])

    features = fit(Borrowed(cosines))
    assert_array_equal(features(X), cosines(X))
    assert features.names("abc") == ["basis 1", "basis 2"]
    assert (repr(Borrowed(cosines)), Borrowed(cosines).size(3)) == (repr(cosines), 1)


@pytest.mark.parametrize("function", [lambda X: X[:, :1] > 0, sparse.csr_array])
def test_flags_and_sparse_columns_become_plain_numbers(function):
    expected = sparse.csr_array(function(X)).toarray().astype(float)
    assert_array_equal(fit(Borrowed(function))(X), expected, strict=True)


def test_a_block_of_floats_is_not_copied_again():
    made = []
    features = fit(Borrowed(lambda X: made.append(2 * X) or made[-1]))
    assert np.shares_memory(features(X), made[-1])


def test_a_sources_own_names_are_used():
    assert fit(Borrowed(Powers(2))).names("a") == ["a", "a^2"]
    assert fit(Borrowed(StandardScaler())).names(["a", "b", "c"]) == ["a", "b", "c"]
    nameless = make_pipeline(FunctionTransformer(), StandardScaler())
    assert fit(Borrowed(nameless)).names(["a", "b", "c"])[0] == "basis 1"


@pytest.mark.parametrize("weights", [None, np.arange(1.0, 21)])
def test_a_transformers_copy_is_fitted_with_the_weights(weights):
    scaler = StandardScaler(with_std=False)
    features = fit(Borrowed(scaler), weights=weights)
    assert_allclose(features(X), X - np.average(X, axis=0, weights=weights))
    assert not hasattr(scaler, "mean_")


def test_a_transformer_needs_only_fit_and_transform():
    class Shift:
        def fit(self, X, y):
            self.shift = y.sum()

        def transform(self, X):
            return X + self.shift

    features = fit(Borrowed(Shift()), labels=np.arange(20), weights=np.ones(20))
    assert_allclose(features(X), X + 190)


def test_without_weights_a_transformer_keeps_its_own_default():
    class Weighing(FunctionTransformer):
        def fit(self, X, y, sample_weight="its own"):
            self.given_ = sample_weight

    assert fit(Borrowed(Weighing())).source.given_ == "its own"


def test_only_a_missing_seed_is_drawn_from_the_classifiers():
    steps = make_pipeline(
        RBFSampler(random_state=5), RBFSampler(), FunctionTransformer()
    )
    own, drawn, same = fit(Borrowed(steps)).source
    assert (own.random_state, same.func) == (5, None)
    assert drawn.random_state == np.random.default_rng(0).integers(2**31)


@pytest.mark.parametrize(
    "function",
    [lambda X: X[:, 0], lambda X: X[:1], lambda X: X[:, :0], lambda X: X * 1j],
)
def test_anything_but_real_columns_for_each_row_is_refused(function):
    with pytest.raises(ValueError, match="must return real numbers"):
        fit(Borrowed(function))


def test_a_number_of_columns_that_follows_the_rows_is_refused():
    with pytest.raises(ValueError, match="1 features here and 8 before"):
        fit(Borrowed(lambda X: X @ X.T))


@pytest.mark.parametrize(("n_rows", "rows"), [(3, range(3)), (20, range(0, 16, 2))])
def test_a_source_is_tried_on_eight_spread_rows_together_and_alone(n_rows, rows):
    seen, column = [], np.arange(n_rows)[:, None]
    fit(Borrowed(lambda X: seen.append(X[:, 0].tolist()) or X), column)
    assert seen == [list(rows), list(rows), *([row] for row in rows)]


def test_a_random_source_is_warned_of():
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match="will be random"):
        fit(Borrowed(lambda X: X + rng.normal(size=X.shape)))


@pytest.mark.parametrize(
    "function", [lambda X: X - X[0], lambda X: X + 0 * X[1], lambda X: X - X.mean()]
)
def test_a_source_that_looks_at_other_examples_is_warned_of(function):
    with pytest.warns(UserWarning, match="depend on the other examples"):
        fit(Borrowed(function))


@pytest.mark.parametrize(
    ("error", "warns"),
    [([0.09, 0], False), ([0.11, 0], True), ([0, 0.9e-6], False), ([0, 1.1e-6], True)],
)
def test_rounding_is_a_fraction_of_the_columns_size_and_of_the_largest(
    error, warns, recwarn
):
    def errs_on_the_first_row_alone(X):
        return X + np.multiply(error, not X.any())

    fit(Borrowed(errs_on_the_first_row_alone), np.array([[0, 0], [-1000.0, 0]]))
    assert len(recwarn) == warns


@pytest.mark.parametrize("function", [np.log, lambda X: X / 0, lambda X: X * np.nan])
def test_nan_and_infinity_pass_quietly_to_the_classifiers_own_check(function):
    assert not np.isfinite(fit(Borrowed(function))(X)).all()
