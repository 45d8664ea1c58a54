"""Planted data leakage gets a note, and honest datasets get none."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from softmaxlab import compare, load_dataset

RNG = np.random.default_rng(0)
NOISE = pd.DataFrame(RNG.normal(size=(300, 4)), columns=list("abcd"))
Y = RNG.integers(4, size=300)
WALKS, FLIPS = NOISE.cumsum(), np.arange(300) // 30 % 2


def notes(X, y, **options):
    return compare(X, y, {"guess": DummyClassifier()}, 3, 1, **options).notes


@pytest.mark.parametrize(
    ("leak", "named"),
    [
        ({f"is {k}": 1 * (k == Y) for k in range(4)}, "'is 0', 'is 1', 'is 2' and"),
        ({f"is {k}": np.where(k == Y, "x", None) for k in (1, 2, 3)}, "'is 3', as one"),
        ({"name": np.take(list("wxyz"), Y)}, "Column 'name' gives"),
        ({"ward": Y + 4 * (np.arange(300) % 5)}, "Column 'ward' gives"),
        ({"mark": Y + RNG.random(300)}, "Column 'mark' gives"),
        ({"typo": np.r_[(Y[0] + 1) % 4, Y[1:]]}, "Column 'typo' gives"),
        ({"p": Y, "q": -1e200 * Y}, "Columns 'p' and 'q' each"),
        ({"high": Y // 2, "low": Y % 2}, "Columns 'high' and 'low' together"),
    ],
)
def test_columns_that_give_the_label_away_are_named(leak, named):
    (note,) = notes(NOISE.assign(**leak), Y)
    assert named in note and "data leakage" in note


def test_a_value_that_is_missing_for_one_class_gives_it_away():
    (note,) = notes(NOISE.assign(died=NOISE["a"].where(Y < 2)), Y < 2)
    assert "'died'" in note


@pytest.mark.parametrize(
    "X",
    [
        WALKS,
        WALKS.assign(t=range(300)),
        WALKS.join(NOISE.add_suffix(" step")),
        WALKS[["a", "b"]].join(NOISE.add_suffix(" step")).assign(t=np.arange(300) / 9),
    ],
)
def test_rows_in_time_order_get_advice_that_works(X):
    (note,) = notes(X, FLIPS)
    assert "time order" in note
    advised = note.partition("such as groups=")[2].partition(" for ten")[0]
    assert notes(X, FLIPS, groups=eval(advised, {"np": np, "y": FLIPS})) == ()


def test_shuffled_sorted_or_duplicated_rows_are_not_in_time_order():
    sizes = NOISE.assign(b=NOISE["a"] ** 3 + NOISE["b"] / 99).sort_values("a")
    assert notes(sizes, Y) == ()
    assert notes(NOISE.loc[np.arange(300) // 3], Y[np.arange(300) // 3]) == ()
    assert notes(NOISE.assign(constant=1), np.sort(Y)) == ()


def test_no_column_of_a_short_wide_dataset_is_blamed_for_its_luck():
    assert notes(np.random.default_rng(0).normal(size=(10, 500)), [0, 1] * 5) == ()


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "blobs", "xor"])
def test_the_bundled_datasets_get_no_note(name):
    data = load_dataset(name)
    assert notes(data.X, data.y) == ()
