"""The folds, against scikit-learn's splitters and small tables worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import StratifiedKFold

from softmaxlab.tuning.folds import (
    assign_folds,
    assign_group_folds,
    duplicate_row_ids,
    read_groups,
    reshuffle_groups,
)


@pytest.mark.parametrize("assign", [assign_folds, assign_group_folds])
def test_rows_that_stand_alone_get_scikit_learns_stratified_folds(assign):
    codes = np.arange(20) % 3
    fold_of = assign(np.arange(20), codes, 4, 7)
    splits = StratifiedKFold(4, shuffle=True, random_state=7).split(codes, codes)
    assert fold_of.dtype == np.intp
    for fold, (_, held) in enumerate(splits):
        assert_array_equal(np.flatnonzero(fold_of == fold), held)


def test_duplicates_follow_their_first_row_and_do_not_count_towards_the_folds():
    duplicates, codes = np.array([0, 1, 0, 2, 1, 0]), np.array([0, 0, 0, 1, 0, 0])
    fold_of = assign_folds(duplicates, codes, 5, 0)
    assert_array_equal(fold_of, fold_of[[0, 1, 3]][duplicates])
    assert set(fold_of[:2]) == set(fold_of) == {0, 1}


@pytest.mark.parametrize("assign", [assign_folds, assign_group_folds])
@pytest.mark.parametrize(
    ("groups", "codes"), [([0, 0, 0], [0, 0, 1]), ([0, 0, 1], [0, 1, 2])]
)
def test_what_cannot_be_split_is_one_fold(assign, groups, codes):
    fold_of = assign(np.array(groups), np.array(codes), 3, 0)
    assert_array_equal(fold_of, np.zeros(3, np.intp), strict=True)


@pytest.mark.parametrize("n_groups", [2, 3])
def test_few_groups_are_a_fold_each_whatever_their_numbers(n_groups):
    groups = 7 + 5 * np.arange(n_groups).repeat(6)
    fold_of = assign_group_folds(groups, np.arange(len(groups)) % 2, 9, 0)
    assert sorted(fold_of.reshape(-1, 6).tolist()) == [[f] * 6 for f in range(n_groups)]


def test_only_groups_of_one_class_and_like_size_change_places():
    # Class 0 has 99 rows, or 33 in a fold, so sizes are alike in steps of 6.6.
    sizes = np.array([1, 6, 7, 13, 14, 19, 39, 3, 4])
    kinds = np.array([0, 0, 1, 1, 2, 2, 3, 4, 5])
    fold_of = np.array([0, 1, 1, 2, 2, 0, 1, 2, 0])
    groups = np.arange(9).repeat(sizes)
    codes = np.array([0, 0, 0, 0, 0, 0, 0, 1, 1])[groups]
    splits = [
        reshuffle_groups(fold_of[groups], groups, codes, seed) for seed in range(8)
    ]
    for group, kind in enumerate(kinds):
        visited = {fold for split in splits for fold in split[groups == group]}
        assert visited == set(fold_of[kinds == kind])


def test_rows_of_any_kind_of_array_repeat_by_their_values():
    words = np.array([["a"], ["b"], ["a"]], dtype=object)
    assert duplicate_row_ids(words).tolist() == [0, 1, 0]
    assert duplicate_row_ids(np.array([[2**60], [2**60 + 1]])).tolist() == [0, 1]


def test_groups_are_numbered_as_they_come():
    assert read_groups(["q", "p", "q"], None, 3).tolist() == [0, 1, 0]


def test_rows_that_differ_by_very_little_are_no_duplicates():
    assert duplicate_row_ids(np.array([[0.0], [1e-20], [-0.0]])).tolist() == [0, 1, 0]


def test_a_rare_class_does_not_limit_the_folds_of_groups():
    fold_of = assign_group_folds(np.arange(8) // 2, 1 * (np.arange(8) == 0), 4, 0)
    assert sorted(fold_of[::2]) == [0, 1, 2, 3]


def test_two_folds_of_groups_are_even_in_rows_and_not_in_groups():
    groups = np.repeat(np.arange(4), [6, 2, 2, 2])
    codes = np.array([0, 0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 0])
    fold_of = assign_group_folds(groups, codes, 2, 0)
    assert_array_equal(np.bincount(fold_of), [6, 6])
