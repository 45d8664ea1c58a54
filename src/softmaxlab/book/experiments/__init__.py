"""What the chapters need to run an experiment on several datasets, and to show it."""

from softmaxlab.book.experiments.captions import show_claimed
from softmaxlab.book.experiments.runs import differences, for_each_dataset
from softmaxlab.book.experiments.shapes import (
    TITLES,
    by_dataset,
    curves,
    per_class,
    titled,
    with_spread,
)

__all__ = [
    "TITLES",
    "by_dataset",
    "curves",
    "differences",
    "for_each_dataset",
    "per_class",
    "show_claimed",
    "titled",
    "with_spread",
]
