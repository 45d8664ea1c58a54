"""Run an experiment on several datasets, and keep what a chapter stores of it."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from scipy import stats

from softmaxlab._support.progress import progress
from softmaxlab.data import Dataset, load_dataset
from softmaxlab.evaluation import Comparison
from softmaxlab.evaluation.intervals import ALPHA


def for_each_dataset(
    names: Iterable[str], experiment: Callable[[Dataset], pd.DataFrame]
) -> pd.DataFrame:
    """Stack the experiment's results, with each one's name in a column ``dataset``."""
    parts = [
        experiment(load_dataset(name)).assign(dataset=name)
        for name in progress(dict.fromkeys(names))
    ]
    return pd.concat(parts, ignore_index=True)


def differences(result: Comparison, reference: str) -> pd.DataFrame:
    """Return each model's metrics, and its paired difference from the reference."""
    table = result.table.loc[:, "accuracy":"log_loss_sd"].join(result.table["weights"])
    failed = table["accuracy"].isna()
    table[["difference", "low", "high"]] = [
        [np.nan] * 3 if failed[name] else result.difference(name, reference)
        for name in table.index
    ]
    return table.reset_index()


def jointly(rows: pd.DataFrame, folds: int = 10) -> pd.DataFrame:
    """Widen each ``difference``'s interval, so that all the rows' hold at once.

    This is the Bonferroni correction: each gets an equal part of the 5% risk.
    """
    alone, joint = stats.t.ppf(1 - ALPHA / 2 / np.array([1, len(rows)]), folds - 1)
    mean, margin = rows["difference"], joint / alone * (rows["high"] - rows["low"]) / 2
    return rows.assign(low=mean - margin, high=mean + margin)
