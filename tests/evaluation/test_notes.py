"""What compare says of a table that could mislead it."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from softmaxlab import SoftmaxClassifier, compare
from softmaxlab.evaluation.notes import (
    category_notes,
    model_notes,
    outlier_notes,
    subject_notes,
)
from softmaxlab.evaluation.trial import Trial

LINEAR = {"linear": SoftmaxClassifier()}
WHO = np.arange(60) // 3
MIXED = np.arange(60) % 20
LABELS = np.arange(60) // 20 % 2  # each value of MIXED meets both classes


def codes(numbers, form="P{:02}"):
    return [form.format(number) for number in numbers]


@pytest.mark.parametrize(
    ("name", "column", "argument"),
    [
        ("patient", MIXED, "'patient'"),
        ("VisitorID", 1.0 * MIXED, "'VisitorID'"),
        ("Speaker Number", codes(MIXED % 5), "'Speaker Number'"),
        ("v1", codes(WHO), "'v1'"),
        ("name", [f"phon_S{n // 3}_{n % 3}" for n in range(60)], "the part before"),
    ],
)
def test_a_subjects_code_is_noticed(name, column, argument):
    (note,) = subject_notes(pd.DataFrame({name: column}), LABELS)
    assert repr(name) in note and f"groups={argument}" in note


def test_codes_that_keep_to_one_class_each_are_noticed_in_any_order():
    (note,) = subject_notes(pd.DataFrame({"v1": codes(MIXED)}), MIXED % 2)
    assert "20 subjects" in note


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("patient age", WHO),
        ("acid", WHO),
        ("number", WHO),
        ("id", np.arange(60)),
        ("user", WHO % 4),
        ("subject", WHO / 7),
        ("v1", codes(MIXED)),
        ("v1", codes(WHO // 4)),
        ("town", codes(WHO, "{}ville")),
    ],
)
def test_an_ordinary_column_is_not_taken_for_one(name, column):
    assert list(subject_notes(pd.DataFrame({name: column}), LABELS)) == []


def test_the_note_on_subjects_is_a_warning_until_groups_are_given():
    X = pd.DataFrame({"patient": WHO, "x": range(60)})
    with pytest.warns(UserWarning, match="pass groups='patient'"):
        assert len(compare(X, LABELS, LINEAR, 2, n_jobs=1).notes) == 1
    assert compare(X, LABELS, LINEAR, 2, n_jobs=1, groups="patient").notes == ()


def test_merged_categories_are_named():
    table = pd.DataFrame({"a": codes(range(51)), "b": codes([*range(50), 0])})
    assert list(category_notes(table.assign(c=range(51)))) == [
        "Column 'a' has 51 categories; all but the 49 most frequent count as one."
    ]


def test_a_dataset_of_few_distinct_rows_says_how_to_let_them_repeat():
    city = np.arange(300) % 30
    X, y = pd.DataFrame({"city": codes(city, "{}ton")}), city % 3
    together = compare(X, y, LINEAR, 5, n_jobs=1)
    assert "300 rows hold only 30 distinct" in together.verdict
    assert "group_repeats=False" in together.verdict
    apart = compare(X, y, LINEAR, 5, n_jobs=1, group_repeats=False)
    assert apart.table["accuracy"].item() == 1
    assert "distinct" not in apart.verdict


def test_an_outlier_is_named_once_by_its_row_in_the_whole_table():
    x = np.random.default_rng(0).normal(size=200)
    X = pd.DataFrame({"x": x}).mask(lambda table: table == x[150], 1e12)
    models = {"first": SoftmaxClassifier(), "second": SoftmaxClassifier()}
    with pytest.warns(UserWarning):
        (note,) = compare(X, x > 0, models, 3, n_jobs=1).notes
    assert "'x'" in note and "row 150" in note


def test_a_models_first_three_warnings_are_passed_on_once_each():
    class Chatty(DummyClassifier):
        def fit(self, X, y):
            for word in "aabcd":
                warnings.warn(word, stacklevel=1)
            return super().fit(X, y)

    with pytest.warns(UserWarning):
        result = compare(WHO[:, None], LABELS, {"<b>": Chatty()}, 2, n_jobs=1)
    assert result.notes == tuple(f"Model '<b>' warned: {word}" for word in "abc")
    assert repr(result).splitlines() == [result.verdict, *result.notes]
    assert "<b>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("name", "column", "noticed"),
    [
        ("patient", np.arange(60) % 40, True),  # a row and a half for each
        ("patient", np.arange(60) % 41, False),
        ("patient", np.r_[np.arange(30) % 20, [np.nan] * 30], True),
        ("patient", np.r_[np.arange(29) % 20, [np.nan] * 31], False),
        ("patient", MIXED / 2, False),
        ("patient", codes(MIXED % 2 * 10 + WHO % 5, "p_{}"), True),
        ("home visit id", MIXED, True),
        ("id of the visit", MIXED, False),
        ("v1", codes(np.arange(60) // 6), True),
        ("v1", codes(np.arange(60) // 7), False),
        ("v1", codes(np.roll(np.arange(60) // 6, 1)), False),
        ("v1", [*codes(WHO[:57]), "none", "none", "none"], False),
        ("v1", np.array(codes(WHO), dtype="S3"), False),
    ],
)
def test_the_edges_of_what_counts_as_a_subjects_code(name, column, noticed):
    found = subject_notes(pd.DataFrame({name: column}), np.arange(60) % 7)
    assert len(list(found)) == noticed


def test_a_failure_is_reported_by_its_first_error():
    trials = [Trial(), Trial(error="First."), Trial(error="Second.")]
    assert model_notes("m", trials) == ["Model 'm' failed on 2 of 3 folds. First."]


def test_outliers_are_looked_for_only_if_a_model_warned_of_them():
    table = pd.DataFrame({"x": np.r_[np.arange(199.0), 1e12], "word": "a"})
    quiet, warned = Trial(warnings=("Other.",)), Trial(warnings=("In X, column 0",))
    assert outlier_notes(table, {"m": [quiet]}) == []
    (note,) = outlier_notes(table, {"m": [quiet, warned]})
    assert "'x' holds 1e+12 at row 199" in note
    assert model_notes("m", [warned, quiet]) == ["Model 'm' warned: Other."]


def test_a_measurement_is_not_cut_at_its_decimal_point():
    table = pd.DataFrame({"subject": WHO + np.arange(60) % 3 / 4})
    assert list(subject_notes(table, LABELS)) == []
