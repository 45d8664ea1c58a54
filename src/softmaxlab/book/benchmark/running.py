"""Load the benchmark's datasets, and run models on one of them through ``compare``."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab.data import SUITE, Dataset, load_dataset
from softmaxlab.data.pmlb import PMLB, load_pmlb
from softmaxlab.evaluation import compare
from softmaxlab.tuning.folds import duplicate_row_ids

DEVELOPMENT, CONFIRMATION = SUITE, PMLB
_LEAST_PROBABILITY = 1e-3  # a forest's probability of 0 would make the loss infinite


def load(name: str) -> Dataset:
    """Load a confirmation dataset, or any that ``load_dataset`` knows."""
    return load_pmlb(name) if name in CONFIRMATION else load_dataset(name)


def sample(data: Dataset, most_examples: int, smallest_class: int = 1) -> Dataset:
    """Draw examples at random, and then leave out the classes that have too few."""
    labels = pd.Series(data.y)
    drawn = np.random.default_rng(0).permutation(len(labels))[:most_examples]
    sizes = labels.iloc[drawn].map(labels.iloc[drawn].value_counts())
    kept = drawn[sizes.to_numpy() >= smallest_class]
    groups = None if data.groups is None else data.groups.iloc[kept]
    return Dataset(data.X.iloc[kept], labels.iloc[kept], data.name, groups=groups)


def categories(data: Dataset) -> list[str]:
    """Return the names of a confirmation dataset's categorical columns."""
    return list(data.X.select_dtypes("category").columns)


def with_codes(data: Dataset) -> Dataset:
    """Return the dataset with each category as the whole number that codes it."""
    return replace(data, X=data.X.astype(dict.fromkeys(categories(data), int)))


def log_loss(probabilities: Any, classes: Any, y: Any) -> float:
    """Return the log-loss, with any probability below 0.001 counted as 0.001."""
    is_true_class = np.asarray(y)[:, None] == np.asarray(classes)
    of_true_class = np.sum(np.asarray(probabilities) * is_true_class, axis=1)
    return float(-np.log(of_true_class.clip(min=_LEAST_PROBABILITY)).mean())


def log_loss_scorer(model: Any, X: Any, y: Any) -> float:
    """Score a model for ``GridSearchCV``, also where a split lacks a class."""
    return -log_loss(model.predict_proba(X), model.classes_, y)


def run(data: Dataset, models: Mapping[str, Any], folds: int) -> pd.DataFrame:
    """Return each model's accuracy, log-loss, and processor seconds for one fold.

    Duplicate rows, or the dataset's own groups, stay together in the inner folds too.
    """
    groups = duplicate_row_ids(data.X) if data.groups is None else data.groups
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the notes
        result = compare(data.X, data.y, models, folds, n_jobs=1, groups=groups)
    rows = []
    for name, model in models.items():
        # If a model failed, asking for its predictions raises its error.
        correct = result.predictions(name).to_numpy() == np.asarray(data.y)
        row = {"dataset": data.name, "model": name, "accuracy": correct.mean()}
        row |= {"log_loss": np.nan, "seconds": result.seconds[name]}
        if hasattr(model, "predict_proba"):
            probabilities = result.probabilities(name)
            row["log_loss"] = log_loss(probabilities, probabilities.columns, data.y)
        rows.append(row)
    return pd.DataFrame(rows)
