"""Reshape an experiment's results for a figure or a table."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import pandas as pd

Panel = TypeVar("Panel")

# Three datasets are about wine, so none of them is called just that on a page.
TITLES = {
    "wine": "wine cultivars",
    "wine-red": "red wine",
    "wine-white": "white wine",
    "breast-cancer": "breast cancer",
    "dry-bean": "dry beans",
}


def titled(panels: Mapping[str, Panel]) -> dict[str, Panel]:
    """Return the panels under the names that the text gives their datasets."""
    return {TITLES.get(name, name): panel for name, panel in panels.items()}


def by_dataset(results: pd.DataFrame, *pivot: str) -> dict[str, pd.DataFrame]:
    """Return each dataset's rows; given the arguments of ``curves``, its curves."""
    return {
        str(name): curves(rows, *pivot) if pivot else rows.drop(columns="dataset")
        for name, rows in results.groupby("dataset", sort=False)
    }


def curves(
    rows: pd.DataFrame, setting: str, series: str, values: str = "accuracy"
) -> pd.DataFrame:
    """Return a column for each series, in the order run, against the setting."""
    wide = rows.pivot(index=setting, columns=series, values=values)
    return wide[list(rows[series].unique())]


def with_spread(table: pd.DataFrame, metric: str) -> "pd.Series[str]":
    """Return a metric as "96.6% ± 1.1": its mean and its standard deviation."""
    means, deviations = table[metric], table[f"{metric}_sd"]
    if metric == "log_loss":
        text = means.map("{:.2f}".format) + deviations.map(" ± {:.2f}".format)
    else:
        text = means.map("{:.1%}".format) + (100 * deviations).map(" ± {:.1f}".format)
    return text.where(means.notna())


def per_class(counts: pd.DataFrame) -> pd.DataFrame:
    """Return each class's precision and recall, from a confusion matrix.

    Examples
    --------
    >>> per_class(pd.DataFrame([[3, 1], [2, 4]])).loc[0].tolist()
    [0.6, 0.75]
    """
    right = pd.Series(np.diag(counts), counts.index)
    sizes, predicted = counts.sum(axis=1), counts.sum().to_numpy()
    return pd.DataFrame({"precision": right / predicted, "recall": right / sizes})
