"""A report's title, and its description of the dataset."""

import pandas as pd

from softmaxlab._support.wording import count, quote, quotes
from softmaxlab.book.table import show_table
from softmaxlab.data import Dataset
from softmaxlab.report.notes import Notes, advise, say_as_typed

_MOST_CLASSES = 30  # in the table


def show_title(data: Dataset, author: str | None = None) -> None:
    """Show the lines that the report puts at its head."""
    title = f"Linear and nonlinear softmax classifiers on {quote(data.name)}"
    say_as_typed(title, kind="title")
    if author:
        say_as_typed(author, kind="author")
    elif author is not None:
        advise("Your name is missing: set NAME in the first cell of settings.")


def show_data(data: Dataset, groups: str | None = None) -> None:
    """Describe the examples, the features and the classes."""
    if data.y is None:
        raise ValueError(f"{data.name} was read without labels. Name its target.")
    X = data.X.drop(columns=[groups] if groups else [], errors="ignore")
    sizes, missing = data.y.value_counts(), X.isna().sum()
    numeric = X.select_dtypes(["number", "bool"]).columns
    categorical = X.columns.drop(numeric)
    lines = [
        f"The dataset {quote(data.name)} has {count(len(X), 'example')} and "
        f"{count(X.shape[1], 'feature')}.",
        f"The label is {quote(data.y.name)}, with {len(sizes):,} classes.",
    ]
    if len(numeric):
        lines.append(f"The numeric features are {quotes(numeric, 20)}.")
    if len(categorical):
        lines.append(f"The categorical features are {quotes(categorical, 20)}.")
    if missing.any():
        lines.append(f"Values are missing in {quotes(X.columns[missing > 0])}.")
    say_as_typed(" ".join(lines), data.credit, kind="text")
    shown = sizes[sizes > 0].head(_MOST_CLASSES).rename_axis("class")
    show_table(
        pd.DataFrame({"examples": shown, "proportion": shown / len(X)}),
        formats={"examples": ",", "proportion": ".1%"},
        caption="The classes, largest first."
        if len(sizes) <= _MOST_CLASSES
        else f"The {_MOST_CLASSES} largest classes.",
    )
    show_reading(data)


def show_reading(data: Dataset) -> None:
    """List what was guessed, recoded or left out in reading a file."""
    Notes().show(data.notes)
