"""Planted data leakage gets a note, and honest datasets get none."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from softmaxlab import compare, load_dataset

RNG = np.random.default_rng(0)
NOISE = pd.DataFrame(RNG.normal(size=(300, 4)), columns=list("abcd"))
Y = RNG.integers(4, size=300)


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


def test_a_leak_opens_the_verdict_and_is_printed_once():
    result = compare(NOISE.assign(copy=Y), Y, {"guess": DummyClassifier()}, 3, 1)
    assert result.verdict.startswith("Column 'copy' gives the label away")
    assert "drop=['copy']" in result.cautions[0].advice
    assert repr(result).count("gives the label away") == 1


def test_no_column_of_a_short_wide_dataset_is_blamed_for_its_luck():
    assert notes(np.random.default_rng(0).normal(size=(10, 500)), [0, 1] * 5) == ()


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "blobs", "xor"])
def test_the_bundled_datasets_get_no_note(name):
    data = load_dataset(name)
    assert notes(data.X, data.y) == ()
