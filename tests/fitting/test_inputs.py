"""What a user of scikit-learn and pandas will try, and what must not be misread."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, scale

from softmaxlab import (
    L1,
    L2,
    SGD,
    Adam,
    Powers,
    RadialBasis,
    SoftmaxClassifier,
    Splines,
    load_dataset,
)

IRIS = load_dataset("iris")
X, y = IRIS.X, IRIS.y
MODEL = SoftmaxClassifier().fit(X, y)


@pytest.mark.parametrize(
    ("model", "name", "values", "wholes"),
    [
        (SoftmaxClassifier(), "penalty__strength", [10, 0.01], [L2(10), L2(0.01)]),
        (SoftmaxClassifier(Powers(1)), "basis__degree", [1, 4], [Powers(1), Powers(4)]),
        (
            SoftmaxClassifier(solver=SGD(steps=20)),
            "solver__learning_rate",
            [1e-3, 1],
            [SGD(1e-3, steps=20), SGD(1, steps=20)],
        ),
        (
            SoftmaxClassifier([Splines(), PCA(1)]),
            "basis__1__n_components",
            [1, 4],
            [[Splines(), PCA(1)], [Splines(), PCA(4)]],
        ),
    ],
)
def test_a_grid_within_a_hyperparameter_is_a_grid_over_whole_ones(
    model, name, values, wholes
):
    def losses(grid):
        search = GridSearchCV(model, grid, cv=2, scoring="neg_log_loss", refit=False)
        return search.fit(X, y).cv_results_["mean_test_score"]

    within = losses({name: values})
    assert_array_equal(within, losses({name.partition("__")[0]: wholes}))
    assert within[0] != within[1]


def test_a_shared_hyperparameter_is_never_changed_in_place():
    penalty, reducer = L2(0.5), PCA(2)
    model = SoftmaxClassifier(reducer, penalty, "adam")
    model.set_params(penalty__strength=1, basis__n_components=3, solver__steps=5)
    assert (penalty, reducer.n_components) == (L2(0.5), 2)
    assert (model.penalty, model.basis.n_components) == (L2(1), 3)
    assert model.solver == Adam(steps=5)
    assert SoftmaxClassifier(solver="adam").get_params()["solver__steps"] == 2000


def test_a_whole_hyperparameter_and_its_part_change_together_in_either_order():
    for changes in (
        {"penalty": "l1", "penalty__strength": 0.1},
        {"penalty__strength": 0.1, "penalty": "l1"},
    ):
        assert SoftmaxClassifier().set_params(**changes).penalty == L1(0.1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"penalty__C": 1}, "no parameter 'C'. It has strength"),
        ({"solver__learning_rate": 1}, "It has tolerance and max_steps"),
        ({"basis__degree": 2}, "basis=None has no parameter 'degree'"),
        ({"penalty__strength": -1}, "at least 0"),
        ({"penality__strength": 1}, "penality"),
    ],
)
def test_a_wrong_inner_hyperparameter_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        SoftmaxClassifier().set_params(**changes)


@pytest.mark.parametrize(
    "form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array]
)
def test_sparse_input_gives_the_model_of_its_dense_form(form):
    counts = np.random.default_rng(0).poisson(0.3, (150, 12))
    model = SoftmaxClassifier(Powers(2))
    expected = model.fit(counts, y).predict_proba(counts)
    assert_allclose(model.fit(form(counts), y).predict_proba(form(counts)), expected)


@pytest.mark.parametrize("encoder", [CountVectorizer(), OneHotEncoder()])
def test_behind_a_sparse_encoder_it_agrees_with_scikit_learn(encoder):
    texts = ["red apple", "green apple", "red cherry", "dark cherry", "green lime"]
    rows = [[text] for text in texts] if isinstance(encoder, OneHotEncoder) else texts
    labels = [text.split()[1] for text in texts]
    ours = make_pipeline(encoder, SoftmaxClassifier(penalty=L2(0.1), scaling=None))
    peer = make_pipeline(encoder, LogisticRegression(C=1, tol=1e-10))
    expected = peer.fit(rows, labels).predict_proba(rows)
    assert_allclose(ours.fit(rows, labels).predict_proba(rows), expected, atol=1e-6)


def test_the_features_are_the_columns_that_coef_multiplies():
    model = SoftmaxClassifier(Powers(2)).fit(X, y)
    assert_allclose(model.features(X), np.hstack([scale(X), scale(X) ** 2]), atol=1e-12)
    model = SoftmaxClassifier([Splines(3), RadialBasis(9)], scale_basis=True).fit(X, y)
    scores = model.features(X) @ model.coef_.T + model.intercept_
    assert_allclose(scores, model.decision_function(X))
    restored = pickle.loads(pickle.dumps(model))
    assert_array_equal(restored.features(X), model.features(X))


@pytest.mark.parametrize("form", [lambda y: y, pd.Categorical, list, np.asarray])
def test_labels_from_pandas_cut_are_classes(form):
    ranges = form(pd.cut(X.iloc[:, 2], [0, 2.5, 5, 10]))
    model = SoftmaxClassifier().fit(X, ranges)
    assert model.classes_.tolist() == ["(0.0, 2.5]", "(2.5, 5.0]", "(5.0, 10.0]"]
    assert model.score(X, ranges) > 0.98


def test_a_value_outside_every_range_is_a_missing_label():
    with pytest.raises(ValueError, match="NaN or infinity in 50 rows, first at row 0"):
        SoftmaxClassifier().fit(X, pd.cut(X.iloc[:, 2], [2.5, 5, 10]))


def test_ranges_can_be_weighted_and_cross_validated():
    ranges = pd.cut(X.iloc[:, 2], [0, 2.5, 5, 10])
    model = SoftmaxClassifier(class_weight={ranges.iloc[0]: 3})
    by_text = clone(model).set_params(class_weight={"(0.0, 2.5]": 3})
    assert_array_equal(model.fit(X, ranges).coef_, by_text.fit(X, ranges).coef_)
    folds = [(np.arange(0, 150, 2), np.arange(1, 150, 2))]
    assert cross_val_score(model, X, ranges, cv=folds) > 0.9


@pytest.mark.parametrize("method", ["fit", "score"])
def test_one_index_in_two_orders_warns_and_the_remedy_works(method):
    call, shuffled = (
        getattr(clone(MODEL).fit(X, y), method),
        y.sample(150, random_state=0),
    )
    with pytest.warns(UserWarning, match=r"different orders.*y\.loc\[X\.index\]"):
        call(X, shuffled)
    with pytest.warns(UserWarning, match="X and sample_weight have the same index"):
        call(X, y, pd.Series(1.0, shuffled.index))
    call(X, shuffled.loc[X.index])
    call(X, y.set_axis(y.index + 1000))  # another index altogether says nothing


def test_numbered_columns_in_another_order_are_refused():
    numbered = pd.DataFrame(X.to_numpy())
    model = SoftmaxClassifier().fit(numbered, y)
    with pytest.raises(
        ValueError, match=r"columns 3, 2, 1 and 0, .* fitted on 0, 1, 2 and 3"
    ):
        model.predict(numbered.iloc[:, ::-1])
    mended = numbered.iloc[:, ::-1][model.column_labels_]
    assert_array_equal(model.predict(mended), MODEL.predict(X))
    assert_array_equal(model.predict(X.to_numpy()), MODEL.predict(X))


def test_masked_cells_are_refused_and_an_empty_mask_is_not():
    cells, codes = X.to_numpy(), np.arange(150) // 50
    model = SoftmaxClassifier().fit(np.ma.array(cells), np.ma.array(codes))
    with pytest.raises(ValueError, match="X has 1 masked cell,"):
        model.predict(np.ma.masked_equal(cells, 7.9))
    with pytest.raises(ValueError, match="y has 50 masked cells"):
        model.fit(cells, np.ma.masked_equal(codes, 2))
    with pytest.raises(ValueError, match="sample_weight has 50 masked"):
        model.fit(cells, codes, np.ma.masked_equal(codes, 2))


DAYS = np.array([["2020-01-01"], ["NaT"], ["2020-01-05"]], dtype="datetime64[D]")


@pytest.mark.parametrize(
    "times",
    [
        DAYS,
        DAYS - DAYS[0],
        pd.DataFrame(DAYS),
        pd.DataFrame(DAYS - DAYS[0]).assign(other=1.0),
        [[1.0], [pd.NaT], [2.0]],
    ],
)
def test_a_missing_time_is_refused(times):
    with pytest.raises(ValueError, match=r"NaT.*column 0, first at row 1"):
        SoftmaxClassifier().fit(times, [0, 1, 1])


def test_a_missing_time_is_no_label():
    with pytest.raises(ValueError, match="in 1 row, first at row 1"):
        SoftmaxClassifier().fit([[0], [1], [2]], DAYS.ravel())


def test_scoring_against_unseen_labels_names_them():
    labels = y.astype(str).replace("setosa", "Setosa")
    with pytest.warns(
        UserWarning, match="never seen in training, in 50 rows: 'Setosa'"
    ):
        score = MODEL.score(X, labels)
    assert score == pytest.approx(MODEL.score(X, y) - 1 / 3)


def test_numbers_are_not_their_spellings_but_whole_floats_are_integers():
    codes = np.arange(150) // 50
    model = SoftmaxClassifier().fit(X, codes)
    assert model.score(X, codes.astype(float)) == MODEL.score(X, y)
    with pytest.warns(UserWarning, match="'0', '1' and '2'.*classes are 0, 1 and 2"):
        assert model.score(X, codes.astype(str)) == 0
