"""Run models on one table of the suite, and time each by the processor's clock."""

import time
import warnings
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from softmaxlab._support.progress import progress
from softmaxlab._support.threads import one_thread
from softmaxlab.data import Dataset
from softmaxlab.evaluation.encoding import TableEncoder, UnseenCategoryWarning
from softmaxlab.tuning.folds import (
    Numbers,
    assign_folds,
    assign_group_folds,
    repeat_groups,
)

LONG = 1000  # a table with more rows than this gets a cheaper protocol
_INNER_FOLDS = 3


def shape_of(data: Dataset) -> dict[str, float]:
    """Return what can be known of a table before any model is fitted."""
    return {
        "rows": len(data.X),
        "features": data.X.shape[1],
        "numeric": data.X.select_dtypes("number").shape[1],
        "columns": TableEncoder().fit_transform(data.X).shape[1],
        "classes": pd.Series(data.y).nunique(),
    }


def cross_validate(
    data: Dataset, models: Mapping[str, Any], folds: int
) -> pd.DataFrame:
    """Return a row for each model, from the folds that ``compare`` would deal.

    Unlike ``compare`` it keeps each fit's time, and what each search chose.
    """
    codes = pd.factorize(pd.Series(data.y), sort=True)[0]
    if data.groups is None:
        groups, deal = repeat_groups(data.X), assign_folds
    else:
        groups, deal = pd.factorize(data.groups)[0], assign_group_folds
    fold_of = deal(groups, codes, folds, 0)
    trials: dict[str, list[dict[str, Any]]] = {name: [] for name in models}
    for fold in progress(np.unique(fold_of), "Folds"):
        held = fold_of == fold
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UnseenCategoryWarning)
            X = TableEncoder().fit(data.X[~held]).transform(data.X).to_numpy()
        for name, template in models.items():
            model, options = clone(template), {}
            if isinstance(model, GridSearchCV):
                inner_groups = pd.factorize(groups[~held])[0]
                model.cv = _splits(deal(inner_groups, codes[~held], _INNER_FOLDS, 0))
            elif data.groups is not None and "folds" in model.get_params():
                options["groups"] = groups[~held]
            trials[name].append(_trial(model, X, codes, held, options))
    return pd.DataFrame(
        {"model": name, **_summary(pd.DataFrame(each))} for name, each in trials.items()
    )


def _splits(fold_of: Numbers) -> PredefinedSplit:
    """On a long table, one split holds out rows enough."""
    if len(fold_of) > LONG:
        fold_of = np.where(fold_of == 0, 0, -1)
    return PredefinedSplit(fold_of)


def _trial(
    model: Any, X: NDArray[Any], codes: Numbers, held: Any, options: dict[str, Any]
) -> dict[str, Any]:
    with one_thread():
        start = time.process_time()
        model.fit(X[~held], codes[~held], **options)
        seconds = time.process_time() - start
        accuracy, brier = np.mean(model.predict(X[held]) == codes[held]), np.nan
        if hasattr(model, "predict_proba"):
            errors = np.eye(codes.max() + 1)[codes[held]]
            errors[:, model.classes_] -= model.predict_proba(X[held])
            brier = np.mean(np.sum(errors**2, axis=1))
    choice = getattr(model, "choice_", "")
    return {"accuracy": accuracy, "brier": brier, "seconds": seconds, "choice": choice}


def _summary(trials: pd.DataFrame) -> dict[str, Any]:
    return {
        **trials[["accuracy", "brier", "seconds"]].mean(),
        "by_fold": " ".join(f"{accuracy:.5f}" for accuracy in trials["accuracy"]),
        "choice": Counter(trials["choice"]).most_common(1)[0][0],
    }
