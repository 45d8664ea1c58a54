"""Subjects and time decide the folds by default, and independent rows never do."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from softmaxlab import TunedSoftmax, compare, load_dataset, sweep
from softmaxlab._support.set_aside import attach
from softmaxlab.evaluation.preparing import prepare

NEAREST = {"nearest": KNeighborsClassifier(1)}
RNG = np.random.default_rng(0)
NOISE = pd.DataFrame(RNG.normal(size=(300, 4)), columns=list("abcd"))
Y = RNG.integers(2, size=300)
WALKS, FLIPS = NOISE.cumsum(), np.arange(300) // 15 % 2
DAYS = pd.Series(pd.date_range("2024-01-01", periods=300))
# Five visits of each patient, who can be recognised; the label is a coin's.
PATIENT = RNG.permutation(300) // 5
VISITS, ILL = NOISE.iloc[PATIENT].reset_index(drop=True) + NOISE / 99, Y[PATIENT]
WHO, MIXED = np.arange(60) // 3, np.arange(60) % 20


def codes(numbers, form="P{:02}"):
    return [form.format(number) for number in numbers]


def accuracy(result):
    return result.table["accuracy"].item()


def set_aside(X, **columns):
    attach(X := X.copy(), pd.DataFrame(columns))
    return X


@pytest.mark.parametrize(
    "X",
    [
        VISITS.assign(patient_id=PATIENT),
        VISITS.assign(tree=PATIENT),
        VISITS.assign(site=codes(PATIENT, "{}th street")),
        VISITS.assign(患者编号=codes(PATIENT)),
        VISITS.set_index(pd.Index(PATIENT, name="subject")),
        set_aside(VISITS, PatientID=codes(PATIENT)),
    ],
)
def test_subjects_give_what_groups_would(X):
    found = compare(X, ILL, NEAREST, 5, 1)
    told = compare(VISITS, ILL, NEAREST, 5, 1, groups=PATIENT)
    pd.testing.assert_frame_equal(found.table, told.table)
    assert accuracy(found) < 0.7 and "each of the 60 subjects" in found.verdict
    assert len(found.best_model.predict(VISITS)) == 300


def test_one_argument_turns_it_off():
    X = set_aside(VISITS, patient_id=PATIENT)
    result = compare(X, ILL, NEAREST, 5, 1, split="random")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(NEAREST["nearest"], VISITS, ILL, cv=folds).mean()
    assert accuracy(result) == pytest.approx(expected) and expected > 0.95
    assert "split at random into 5 folds" in result.verdict


@pytest.mark.parametrize("reset", [False, True])
def test_a_column_set_aside_follows_its_rows(reset):
    rows = np.random.default_rng(1).permutation(300)[:200]
    X = set_aside(VISITS, patient_id=PATIENT).iloc[rows].drop(columns="d")
    data = prepare(X.reset_index(drop=True) if reset else X, ILL[rows])
    assert_array_equal(data.groups, pd.factorize(PATIENT[rows])[0])


def test_groups_can_name_a_column_that_was_set_aside():
    data = prepare(set_aside(VISITS, ward=PATIENT // 6), ILL, groups="ward")
    assert data.groups.max() == 9


def test_a_sweep_and_its_inner_folds_keep_subjects_together():
    seen = []

    class Spy(TunedSoftmax):
        def fit(self, X, y, groups=None):
            seen.append(len(set(groups)))
            return super().fit(X, y, groups=groups)

    X, model = VISITS.assign(patient=PATIENT), Spy(strengths=[1])
    result = sweep(X, ILL, model, {"folds": [2]}, folds=2, n_jobs=1)
    assert sum(seen) == 60 and "60 subjects" in repr(result)


@pytest.mark.parametrize(
    ("name", "column", "n_subjects"),
    [
        ("patient", MIXED, 20),
        ("patient", np.arange(60) % 59, 59),
        ("patient", np.r_[MIXED[:30], [np.nan] * 30], 50),
        ("patient", [*codes(MIXED[:58]), "", " "], 22),
        ("patient_id", MIXED % 3, 3),
        ("Speaker Number", codes(MIXED % 5), 5),
        ("name", [f"phon_S{n // 3}_{n % 3}" for n in range(60)], 20),
        ("VisitorID", 1.0 * WHO, 20),
        ("v1", codes(WHO), 20),
        ("region_id", MIXED, None),
        ("patient age", WHO, None),
        ("acid", WHO, None),
        ("id", np.arange(60), None),
        ("id", codes(range(60), "A-{:02}"), None),
        ("student", np.where(WHO % 3, "yes", "no"), None),
        ("subject", WHO + np.arange(60) % 3 / 4, None),
        ("v1", codes(MIXED), None),
        ("v1", codes(WHO // 4), None),
        ("town", codes(WHO, "{}ville"), None),
    ],
)
def test_which_columns_name_subjects(name, column, n_subjects):
    data = prepare(NOISE[:60].assign(**{name: column}), WHO % 2)
    assert (name not in data.X) == (data.grouped_by == "subjects") == bool(n_subjects)
    assert n_subjects is None or len(set(data.groups)) == n_subjects


@pytest.mark.parametrize("session", [WHO * 2 + MIXED % 2, np.arange(60) % 6])
def test_of_two_columns_the_patient_is_taken_and_not_the_session(session):
    X = NOISE[:60].assign(session=session, patient=WHO)
    assert prepare(X, Y[:60]).column == "patient"


def test_a_rounded_measurement_that_decides_the_class_names_no_subjects():
    X = (NOISE / 20).add(NOISE["a"], axis=0).assign(a=(NOISE["a"] * 8).round())
    assert prepare(X, X["a"] > 0).groups is None


@pytest.mark.parametrize("size", [40, 80])
def test_a_few_rows_sorted_by_a_measurement_are_not_in_time_order(size):
    X = (NOISE / 9).add(NOISE["a"], axis=0)[:size].sort_values("a")
    assert prepare(X, np.arange(size) * 4 // size).groups is None


def test_subjects_that_are_the_classes_get_a_question():
    with pytest.raises(ValueError, match=r"column 'speaker'.*split='random'"):
        compare(NOISE.assign(speaker=PATIENT % 6), PATIENT % 6, NEAREST)


@pytest.mark.parametrize(
    "X",
    [
        WALKS,
        WALKS.assign(date=DAYS),
        WALKS.assign(日期=DAYS.dt.strftime("%d/%m/%Y")).sample(frac=1, random_state=0),
        set_aside(WALKS, date=DAYS).sample(frac=1, random_state=0),
    ],
)
def test_time_gives_blocks_of_time(X):
    result = compare(X, FLIPS[X.index], NEAREST, 5, 1)
    expected = cross_val_score(NEAREST["nearest"], WALKS, FLIPS, cv=KFold(5)).mean()
    assert_array_equal(result.folds, X.index // 60)
    assert accuracy(result) == pytest.approx(expected) and expected < 0.7
    assert "split into 5 blocks" in result.verdict


@pytest.mark.parametrize(
    "X",
    [
        WALKS[["a"]],
        WALKS.assign(t=range(300)),
        WALKS.assign(t=DAYS - DAYS[0]),
        WALKS.assign(seconds=np.exp(NOISE["a"]).cumsum()),
        WALKS.join(NOISE.add_suffix(" step")),
        WALKS[["a", "b"]].join(NOISE.add_suffix(" step")).assign(t=np.arange(300) / 9),
        NOISE.set_index(pd.DatetimeIndex(DAYS)),
    ],
)
def test_time_shows_through_other_columns(X):
    assert prepare(X, FLIPS).grouped_by == "time"


def test_rows_of_one_date_share_a_block_and_two_folds_leave_blocks_for_tuning():
    X = NOISE.assign(date=DAYS[np.arange(300) // 7].to_numpy())
    result = compare(X, Y, {"m": TunedSoftmax(strengths=[1])}, 2, 1)
    assert (pd.Series(result.folds).groupby(X["date"]).nunique() == 1).all()
    assert result.notes == ()


def test_the_date_is_taken_and_not_the_time_of_day():
    X = NOISE.assign(time=[f"{n % 24}:30" for n in range(300)], date=DAYS)
    assert prepare(X, Y).column == "date"


def test_classes_that_were_recorded_in_turn_are_each_cut_into_blocks():
    y = np.arange(300) // 100
    folds = compare(WALKS, y, {"guess": DummyClassifier()}, 5, 1).folds
    assert_array_equal(folds, np.arange(300) % 100 // 20)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (NOISE.assign(b=NOISE["a"] ** 3 + NOISE["b"] / 99).sort_values("a"), Y),
        ((NOISE / 4).add(NOISE["a"], axis=0).sort_values("a"), Y),
        (NOISE.loc[np.arange(300) // 3], Y[np.arange(300) // 3]),
        (NOISE.assign(constant=1), np.sort(Y)),
        (NOISE.assign(date_of_birth=DAYS), Y),
        (NOISE.assign(date=DAYS.clip(upper=DAYS[9])), Y),
        (np.indices((5, 6, 10)).reshape(3, -1).T, FLIPS),
    ],
)
def test_sorted_duplicated_or_gridded_rows_are_not_in_time_order(X, y):
    assert prepare(X, y).groups is None


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits", "spirals"])
def test_clean_data_is_split_at_random_however_it_is_sorted(name):
    data = load_dataset(name)
    for X in (data.X, data.X.sort_values(data.X.columns[1])):
        assert prepare(X, data.y[X.index]).groups is None
