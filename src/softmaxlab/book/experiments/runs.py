"""Run an experiment on several datasets, and keep what a chapter stores of it."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from softmaxlab._support.progress import progress
from softmaxlab.data import Dataset, load_dataset
from softmaxlab.evaluation import Comparison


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
    return table.join(result.table["baseline"]).reset_index()
