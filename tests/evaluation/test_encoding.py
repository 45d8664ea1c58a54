"""Missing values and text become numbers, as worked by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.dummy import DummyClassifier
from sklearn.utils import estimator_checks

from softmaxlab import compare
from softmaxlab.evaluation.encoding import TableEncoder, as_table

TABLE = pd.DataFrame(
    {
        "colour": ["red", None, "blue", "red"],
        "mass": [1, 2, np.nan, 9],
        "ripe": [True, False, True, True],
        "blank": np.nan,
    }
)


def test_missing_values_take_the_median_or_a_category_of_their_own():
    encoder = TableEncoder().fit(TABLE)
    assert list(encoder.transform(TABLE).to_dict("list").items()) == [
        ("mass", [1, 2, 2, 9]),
        ("ripe", [1, 0, 1, 1]),
        ("blank", [0, 0, 0, 0]),
        ("colour = (missing)", [0, 1, 0, 0]),
        ("colour = blue", [0, 0, 1, 0]),
        ("colour = red", [1, 0, 0, 1]),
    ]
    assert encoder.sources() == ["mass", "ripe", "blank", *["colour"] * 3]


def test_the_rarest_of_many_categories_share_a_column():
    table = pd.DataFrame({"town": [f"t{n:02}" for n in [*range(60), *range(49)]]})
    encoder = TableEncoder().fit(table)
    counts = encoder.transform(table).sum()
    assert (len(counts), counts["town = t48"], counts["town = (rare)"]) == (50, 2, 11)
    assert encoder.sources() == ["town"] * 50


def test_a_numbered_category_is_the_same_when_a_missing_value_makes_it_a_float():
    encoder = TableEncoder().fit(pd.DataFrame({"n": pd.Categorical([3, 4])}))
    with pytest.warns(UserWarning, match=r"'3.5'.*not seen in training"):
        found = encoder.transform(pd.DataFrame({"n": [4.0, 3.5]}))
    assert found.to_numpy().tolist() == [[0, 1], [0, 0]]


@pytest.mark.parametrize(
    "check",
    [
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_transformers_unfitted",
        "check_n_features_in",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
    ],
)
def test_it_passes_scikit_learns_checks_of_a_transformer(check):
    getattr(estimator_checks, check)("TableEncoder", TableEncoder())


def test_the_best_model_knows_its_columns_and_keeps_the_index():
    X = TABLE[["colour", "mass"]].set_axis(list("wxyz"))
    model = compare(X, [0, 0, 1, 1], {"m": DummyClassifier()}, 2, 1).best_model
    assert list(model.feature_names_in_) == ["colour", "mass"]
    encoded = model.set_output(transform="pandas")[:-1].transform(X)
    assert list(encoded) == list(model[:-1].get_feature_names_out())
    assert encoded.at["y", "colour = blue"] == 1


def test_an_array_is_matched_by_place():
    encoder = TableEncoder().fit(TABLE[["colour", "mass"]])
    assert encoder.transform([["blue", 5]]).to_numpy().tolist() == [[5, 0, 1, 0]]
    with pytest.raises(ValueError, match=r"X has 1 columns, but .* fitted on 2"):
        encoder.transform([["blue"]])


def test_columns_get_names_in_text():
    assert list(as_table([[1, 2]])) == ["x1", "x2"]
    assert list(as_table(pd.DataFrame([[1, 2]]))) == ["0", "1"]
    with pytest.raises(ValueError, match="several columns named '1'"):
        as_table(pd.DataFrame([[1, 2]], columns=[1, "1"]))


@pytest.mark.parametrize("X", [csr_array(np.eye(2)), [1, 2], np.empty((3, 0))])
def test_what_is_no_table_is_refused(X):
    with pytest.raises(ValueError, match="dense table"):
        as_table(X)


def test_a_column_of_missing_values_alone_is_kept():
    assert TableEncoder().fit_transform(TABLE[["blank"]]).shape == (4, 1)


def test_columns_and_categories_are_found_in_any_order_and_case():
    encoder = TableEncoder().fit(pd.DataFrame({"a": [1, 2], "Tint": ["Red", "blue"]}))
    found = encoder.transform(pd.DataFrame({"tint ": ["RED"], "more": [0], "a": [7]}))
    assert found.to_numpy().tolist() == [[7, 1, 0]]


def test_categories_that_differ_only_in_case_stay_apart():
    table = pd.DataFrame({"grade": ["A", "a"]})
    assert TableEncoder().fit_transform(table).to_numpy().tolist() == [[1, 0], [0, 1]]


def test_numbers_may_come_as_text_but_the_first_word_is_named():
    encoder = TableEncoder().fit(pd.DataFrame({"a": [1, 3], "b": [1, 3]}))
    table = pd.DataFrame({"a": pd.array([5, None, 5], "Int64"), "b": ["7", None, "8"]})
    assert encoder.transform(table).to_numpy().tolist() == [[5, 7], [2, 2], [5, 8]]
    with pytest.raises(ValueError, match=r"'b' must .* row 0 .* 'tall'"):
        encoder.transform(table.assign(a="5", b=["tall", "7", "short"]))


def test_unseen_categories_are_listed_in_order():
    encoder = TableEncoder().fit(pd.DataFrame({"c": ["known"]}))
    with pytest.warns(UserWarning, match="'a', 'b', 'c', 'd', 'e' and 'f', not"):
        encoder.transform(pd.DataFrame({"c": list("fbdcea")}))


def test_dates_and_long_words_are_categories_spelt_in_full():
    table = pd.DataFrame({"day": pd.to_datetime(["2020-01-02", None])})
    assert list(TableEncoder().fit_transform(table)) == [
        "day = (missing)",
        "day = 2020-01-02 00:00:00",
    ]


def test_a_word_in_one_of_several_numeric_columns_is_named():
    encoder = TableEncoder().fit(pd.DataFrame({"a": [1, 2], "b": [3, 4]}))
    with pytest.raises(ValueError, match=r"'b' must hold finite numbers.*'many'"):
        encoder.transform(pd.DataFrame({"a": [1], "b": ["many"]}))


def test_missing_values_in_nullable_columns_of_two_types_are_filled():
    table = pd.DataFrame({"n": [1, None, 3], "yes": [True, True, None]})
    found = TableEncoder().fit_transform(table.convert_dtypes())
    assert found.to_numpy().tolist() == [[1, 1], [2, 1], [3, 1]]
