"""Step 1 of a comparison: the features, the labels, and which rows belong together."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softmaxlab._support.wording import Note, quote, suggestion
from softmaxlab.evaluation import dependence
from softmaxlab.evaluation.encoding import MOST_CATEGORIES, as_table
from softmaxlab.fitting import inputs
from softmaxlab.i18n import tr
from softmaxlab.tuning.folds import Numbers, read_groups

_FEWEST_BLOCKS = 10  # of time, so that a training set has enough for its inner folds


class Prepared(NamedTuple):
    """A dataset, and the groups of its rows that no fold may divide."""

    X: pd.DataFrame  # without the column that gave the groups
    y: NDArray[Any]
    classes: NDArray[Any]
    codes: Numbers
    groups: Numbers | None = None
    grouped_by: str = ""  # "groups" as given, or "subjects" or "time" as found
    column: str | None = None


def prepare(
    X: Any, y: Any, groups: Any = None, split: str = "auto", folds: int = 10
) -> Prepared:
    """Read the arguments of ``compare``, and look for subjects and for time."""
    table = as_table(X)
    labels = inputs.read_labels(y, len(table))
    inputs.check_alignment(X, y)
    data = Prepared(table, labels, *inputs.number_labels(labels))
    if groups is None and split == "random":
        return data
    columns = dependence.describing_columns(X, table)
    if np.isscalar(groups):
        if (name := str(groups)) not in columns:
            finding = tr(
                "groups names the column {name}, which X lacks.", name=quote(name)
            )
            raise ValueError(finding + suggestion(name, columns))
        given = read_groups(columns[name].to_numpy(), X, len(table))
        return _grouped(data, given, "groups", name)
    if groups is not None:
        return _grouped(data, read_groups(groups, X, len(table)), "groups")
    if subjects := dependence.find_subjects(columns, table, data.codes):
        return _grouped(data, subjects[1], "subjects", subjects[0])
    if dates := dependence.find_dates(columns):
        return _grouped(data, _blocks(dates[1], data.codes, folds), "time", dates[0])
    if dependence.neighbours_are_alike(table, data.codes):
        order = pd.Series(range(len(table)))
        return _grouped(data, _blocks(order, data.codes, folds), "time")
    return data


def category_notes(table: pd.DataFrame) -> Iterator[str]:
    """Name each column whose rarer categories are merged."""
    counts = table.select_dtypes(exclude=["number", "bool"]).nunique()
    for name, count in counts[counts > MOST_CATEGORIES].items():
        yield tr(
            "Column {name} has {count:,} categories; all but the {kept} most frequent "
            "count as one.",
            name=quote(name),
            count=count,
            kept=MOST_CATEGORIES - 1,
        )


def _grouped(
    data: Prepared, groups: Numbers, by: str, column: str | None = None
) -> Prepared:
    features = data.X.drop(columns=[column], errors="ignore")
    if features.empty:
        finding = tr(
            "Column {name} decides the folds, and X has no other.", name=quote(column)
        )
        raise ValueError(
            Note(finding, tr("To use it as a feature, pass split='random'."))
        )
    return data._replace(X=features, groups=groups, grouped_by=by, column=column)


def _blocks(times: "pd.Series[Any]", codes: Numbers, folds: int) -> Numbers:
    """Cut time into a whole number of blocks for each fold. Equal times share one.

    Where the classes follow one another, each class is cut by itself.
    """
    ranks = times.ffill().bfill().rank(method="min")
    in_order = codes[np.argsort(ranks.to_numpy(), kind="stable")]
    is_sorted_by_class = np.count_nonzero(np.diff(in_order)) == codes.max()
    series = ranks.groupby(codes * is_sorted_by_class)
    n_blocks = folds * -(-_FEWEST_BLOCKS // folds)
    blocks = (series.rank(method="min") - 1) * n_blocks // series.transform("size")
    return pd.factorize(blocks, sort=True)[0]
