"""A dataset: features, labels, and the account of how they were read."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from softmaxlab._support.wording import listing
from softmaxlab.i18n import tr, trn

_WRAPPING = "white-space:pre-wrap;word-break:normal;overflow-wrap:break-word"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features, labels and a record of what was done to obtain them.

    Printing or displaying a dataset gives a summary of all three.

    Attributes
    ----------
    X : pandas.DataFrame
        One row per example and one column per feature.
    y : pandas.Series or None
        One label per row; None for a dataset that was read without a target.
    name : str
        The dataset's name, or the name of its file.
    credit : str
        Whom to cite. Empty for your own data.
    notes : tuple of str
        One note for each thing that was repaired, recoded or left out. It may end with
        advice, such as the argument that overrides it.
    source : pathlib.Path or None
        The file that :func:`read_table` read.
    lines : tuple of int
        For each row, its line in that file (or its row in the sheet), from 1.
    groups : pandas.Series or None
        For each row, the speaker or patient that it comes from, where a dataset has
        such; pass it to :func:`compare` as ``groups=``.
    identifiers : pandas.DataFrame or None
        The file's columns that name or count its rows, as typed.
        :func:`save_predictions` appends them.
    settings : dict or None
        How the file was read, for ``read_table(..., like=this)``.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"mass": [1.5, None, 4.0], "colour": ["red", "red", "blue"]})
    >>> Dataset(X, pd.Series(["pear", "pear", "plum"], name="kind"), "fruit")
    fruit: 3 rows, 2 features, 2 classes
    Label 'kind': 'pear' (2) and 'plum' (1)
    Numbers: 'mass'
    Categories: 'colour' (2 values)
    Missing values: 'mass' (1)
    """

    X: pd.DataFrame
    y: "pd.Series | None"
    name: str
    credit: str = ""
    notes: tuple[str, ...] = ()
    source: Path | None = field(default=None, kw_only=True)
    lines: tuple[int, ...] = field(default=(), kw_only=True)
    groups: "pd.Series | None" = field(default=None, kw_only=True)
    identifiers: pd.DataFrame | None = field(default=None, kw_only=True)
    settings: dict[str, Any] | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return "\n".join(self._summary())

    def _repr_html_(self) -> str:
        # MathJax skips <pre>, so a name such as $x^$ stays as typed.
        return f'<pre style="{_WRAPPING}">{escape(repr(self))}</pre>'

    def _summary(self) -> list[str]:
        rows = trn("{n:,} row", "{n:,} rows", len(self.X))
        features = trn("{n:,} feature", "{n:,} features", self.X.shape[1])
        labels, lines = tr("no labels"), []
        if self.y is not None:
            sizes = self.y.value_counts().sort_index()
            labels = trn("{n:,} class", "{n:,} classes", len(sizes))
            listed = listing((f"{label!r} ({n:,})" for label, n in sizes.items()), 12)
            lines = [tr("Label {name!r}: {listed}", name=self.y.name, listed=listed)]
        numbers = self.X.select_dtypes(["number", "bool"]).columns
        values = self.X.drop(columns=numbers).nunique().items()
        missing = self.X.isna().sum().items()
        kinds = {
            tr("Numbers: {names}"): [*map(repr, numbers)],
            tr("Categories: {names}"): [
                trn("{name!r} ({n:,} value)", "{name!r} ({n:,} values)", n, name=name)
                for name, n in values
            ],
            tr("Missing values: {names}"): [f"{c!r} ({n:,})" for c, n in missing if n],
        }
        lines += [k.format(names=listing(v, 20)) for k, v in kinds.items() if v]
        lines += [f"- {note}" for note in self.notes]
        lines += [tr("Credit: {text}", text=self.credit)] if self.credit else []
        head = tr("{name}: {a}, {b}, {c}", name=self.name, a=rows, b=features, c=labels)
        return [head, *lines]
