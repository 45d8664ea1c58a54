"""Repeated splits of the folds, and the notes on what a dataset did not allow."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab import SoftmaxClassifier, compare
from softmaxlab.evaluation.preparing import prepare
from softmaxlab.evaluation.splitting import split_data, split_notes

LINEAR = {"linear": SoftmaxClassifier()}


def test_a_split_that_only_renumbers_the_folds_is_dropped():
    # Two rows of each class can be paired off in just two ways.
    data = prepare(np.arange(4)[:, None], [0, 0, 1, 1])
    splits = split_data(data, 2, repeats=12, seed=0)[0]
    assert sorted(split[0] == split[2] for split in splits) == [False, True]


@pytest.mark.parametrize(
    ("sizes", "folds", "groups", "note"),
    [
        ([3, 3], 3, None, None),
        ([3, 3], 4, None, "No class has 4 distinct rows, so there are 3 folds."),
        ([3, 3], 4, np.arange(6) % 3, "only 3 groups, so there are 3 folds and not 4"),
        ([4, 2], 3, None, "fewer examples than the 3 folds: 'b' (2)."),
    ],
)
def test_each_shortfall_gets_one_note(sizes, folds, groups, note):
    data = prepare(np.arange(6)[:, None], np.repeat(["a", "b"], sizes), groups)
    notes = split_notes(data, np.arange(6)[None] % 3, folds, repeats=1)
    assert [note in each for each in notes] == ([True] if note else [])


def test_a_dataset_of_few_distinct_rows_says_how_to_let_them_repeat():
    city = np.arange(300) % 30
    X, y = pd.DataFrame({"city": [f"{n}ton" for n in city]}), city % 3
    together = compare(X, y, LINEAR, 5, n_jobs=1)
    assert "300 rows hold only 30 distinct" in together.verdict
    assert "group_repeats=False" in together.verdict
    apart = compare(X, y, LINEAR, 5, n_jobs=1, group_repeats=False)
    assert apart.table["accuracy"].item() == 1
    assert "distinct" not in apart.verdict
