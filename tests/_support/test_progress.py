"""Nested loops share one bar, which moves as the work is done."""

import pytest

from softmaxlab import TunedSoftmax, compare, load_dataset
from softmaxlab._support.progress import one_bar, progress


def test_an_inner_loop_advances_the_outer_bar(made):
    with one_bar("experiment"):
        pairs = [(a, b) for a in progress("xy") for b in progress(iter(range(2)))]
    assert pairs == [("x", 0), ("x", 1), ("y", 0), ("y", 1)]
    assert [(bar.stops, bar.closed) for bar in made] == [([0.25, 0.5, 0.75, 1], True)]


def test_a_loop_that_was_left_early_does_not_capture_the_next(made):
    for _ in progress(range(3)):
        break
    list(progress(range(2)))
    assert [(bar.stops, bar.closed) for bar in made] == [([], True), ([0.5, 1], True)]


def test_inner_loops_in_a_row_stay_within_their_items_span(made):
    for _ in progress("xy"):
        list(progress(range(2)))
        list(progress(range(2)))
    assert made[0].stops == [0.25, 0.5, 0.75, 1]


def test_a_comparisons_bar_is_half_full_after_half_the_folds(made):
    seen = []

    class Watcher(TunedSoftmax):
        def fit(self, X, y):
            seen.append(made[0].n)
            return super().fit(X, y)

    iris = load_dataset("iris")
    compare(iris.X, iris.y, {"a": Watcher(), "b": Watcher()}, folds=2, n_jobs=1)
    assert seen == pytest.approx([0, 0.25, 0.5, 0.75])


def test_work_without_a_description_starts_no_bar():
    with one_bar(None) as (bar, _), one_bar("inner") as (inner, _):
        assert inner is bar and bar.disable
