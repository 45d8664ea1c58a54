"""Repeated splits of the folds, and the notes on what a table did not allow."""

import numpy as np
import pytest

from softmaxlab.evaluation.outer_folds import split_notes, split_rows

CLASSES = np.array(["a", "b"])


def test_a_split_that_only_renumbers_the_folds_is_dropped():
    # Two rows of each class can be paired off in just two ways.
    splits = split_rows(np.arange(4), np.array([0, 0, 1, 1]), 2, repeats=12, seed=0)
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
    splits, codes = np.arange(6)[None] % 3, np.repeat([0, 1], sizes)
    notes = split_notes(splits, CLASSES, codes, groups, (1, folds))
    assert [note in each for each in notes] == ([True] if note else [])
