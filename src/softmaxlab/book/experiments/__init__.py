"""What the chapters need to run an experiment on several datasets, and to show it."""
# ruff: noqa: F401 (the chapters use these names)

from softmaxlab.book.experiments.captions import show_claimed
from softmaxlab.book.experiments.runs import differences, for_each_dataset, jointly
from softmaxlab.book.experiments.shapes import (
    TITLES,
    by_dataset,
    curves,
    per_class,
    titled,
    with_spread,
)
