"""Stratified folds that keep repeated rows together."""

import warnings
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

Numbers: TypeAlias = NDArray[np.intp]


def repeat_groups(X: Any) -> Numbers:
    """Number the rows so that two share a number if their features are the same.

    Examples
    --------
    >>> repeat_groups([[1, 2], [3, 4], [1, 2]]).tolist()
    [0, 1, 0]
    """
    table = pd.DataFrame(X)
    columns = [pd.factorize(column)[0] for _, column in table.items()]
    groups = np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1]
    return pd.factorize(groups.ravel())[0]


def assign_folds(groups: Numbers, codes: Numbers, folds: int, seed: int) -> Numbers:
    """Return each row's fold. There are fewer folds if no class could fill them all.

    The first row of each group is dealt out by class, and its repeats follow it.
    """
    first_rows = np.unique(groups, return_index=True)[1]
    folds = min(folds, np.bincount(codes[first_rows]).max())
    fold_of_group = np.zeros(len(first_rows), dtype=np.intp)
    if folds > 1:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated")  # compare says it
            for fold, (_, held) in enumerate(
                splitter.split(first_rows, codes[first_rows])
            ):
                fold_of_group[held] = fold
    return fold_of_group[groups]
