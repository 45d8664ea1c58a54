"""A report's description of its dataset, and of the predictions for a second file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from softmaxlab._support.wording import quote, quotes, sentences
from softmaxlab.book.table import show_table
from softmaxlab.data import Dataset
from softmaxlab.evaluation.preparing import prepare
from softmaxlab.i18n import tr
from softmaxlab.report.notes import Notes, say_as_typed

_MOST_ROWS = 30  # in a table of classes or of columns
_MOST_NAMES = 20
_PREDICTIONS_SHOWN = 10


def without_groups(data: Dataset, options: Mapping[str, Any]) -> Dataset:
    """Leave out the column that decides the folds of ``compare`` with these options."""
    split = options.get("split", "auto")
    features = prepare(data.X, data.y, options.get("groups"), split).X
    return replace(data, X=data.X[features.columns])


def show_data(data: Dataset) -> None:
    """Give the report its title, and describe the features and the classes."""
    X, name, sizes = data.X, quote(data.name), pd.Series(data.y).value_counts()
    title = tr("Linear and nonlinear softmax classifiers on {dataset}", dataset=name)
    say_as_typed(title, kind="title")
    size = tr(
        "The dataset {name} has {n:,} examples. The label is {label}, with "
        "{classes:,} classes.",
        name=name,
        n=len(X),
        label=quote(sizes.index.name),
        classes=len(sizes),
    )
    numeric = X.select_dtypes(["number", "bool"]).columns
    kinds = {
        tr("The numeric features ({n:,}) are {names}."): numeric,
        tr("The categorical features ({n:,}) are {names}."): X.columns.drop(numeric),
    }
    features = (
        text.format(n=len(names), names=quotes(names, _MOST_NAMES))
        for text, names in kinds.items()
        if len(names)
    )
    missing = X.isna().sum().sort_values(ascending=False, kind="stable")
    complete = "" if missing.any() else tr("No value is missing.")
    say_as_typed(sentences(size, *features, complete), data.credit, kind="text")
    caption = tr("The classes, largest first.")
    _show_counts(sizes, len(X), (tr("class"), tr("examples")), caption)
    caption = tr("The features with missing values, and how many they lack.")
    _show_counts(missing, len(X), (tr("feature"), tr("missing")), caption)
    Notes().show(data.notes)


def show_predictions(
    new: Dataset, saved: pd.DataFrame, file: str, classes: Iterable[Any]
) -> None:
    """Show the first predictions for a second file, and how many were right."""
    text = tr("The predictions for {name} are saved as {file}.")
    say_as_typed(text.format(name=quote(new.name), file=quote(file)), kind="text")
    Notes().show(new.notes)
    first = saved.head(_PREDICTIONS_SHOWN)
    first = first.rename(columns={"line": tr("line"), "prediction": tr("prediction")})
    caption = tr("The first {n} of {all:,} predictions.", n=len(first), all=len(saved))
    show_table(first, formats=".2f", index=False, caption=caption, as_typed=True)
    if new.y is None or not (known := new.y.notna().to_numpy()).any():
        return
    given = new.y.to_numpy(object)[known]
    right = given == saved["prediction"].to_numpy(object)[known]
    text = tr(
        "That file has labels of its own, and {right:,} of those {n:,} ({rate:.1%}) "
        "were predicted rightly.",
        right=right.sum(),
        n=len(right),
        rate=right.mean(),
    )
    if unseen := quotes(sorted(set(given) - set(classes), key=str)):
        wrong = tr("Training never saw {names}, so those count as wrong.", names=unseen)
        text = sentences(text, wrong)
    say_as_typed(text)


def _show_counts(
    counts: "pd.Series[int]", total: int, headings: tuple[str, str], caption: str
) -> None:
    """Show the first counts that are not 0, each with its proportion of the total."""
    counts, proportion = counts[counts > 0], tr("proportion")
    if len(counts) > _MOST_ROWS:
        caption = sentences(caption, tr("The first {n} are shown.", n=_MOST_ROWS))
    table = pd.DataFrame({headings[1]: counts, proportion: counts / total})
    if len(table):
        show_table(
            table.head(_MOST_ROWS).rename_axis(headings[0]),
            formats={headings[1]: ",", proportion: ".1%"},
            caption=caption,
            as_typed=True,
        )
