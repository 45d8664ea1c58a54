"""Stratified folds that keep duplicate rows, or a user's groups, together."""

import warnings
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from softmaxlab._support.wording import Note
from softmaxlab.fitting import inputs
from softmaxlab.i18n import tr, trn

Numbers: TypeAlias = NDArray[np.intp]

_FEWEST_OF_A_CLASS = 10
_BUNDLES_IN_A_FOLD = 10  # of one class; more would hardly improve the balance
# Two groups are of similar size within this fraction of their class's size in a fold.
_SIMILAR = 0.2


def duplicate_row_ids(X: Any) -> Numbers:
    """Number the rows so that duplicates share a number.

    Examples
    --------
    >>> duplicate_row_ids([[1, 2], [3, 4], [1, 2]]).tolist()
    [0, 1, 0]
    """
    if isinstance(X, np.ndarray) and X.dtype == float:
        cells = X + 0.0  # the bytes of −0 differ from those of 0
    else:
        columns = [pd.factorize(column)[0] for _, column in pd.DataFrame(X).items()]
        cells = np.column_stack(columns)
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in cells])


def read_groups(groups: Any, X: Any, n_rows: int) -> Numbers:
    """Number a user's groups from 0. Each row of X must have one."""
    if np.shape(groups) != (n_rows,):
        raise ValueError(
            f"groups must hold one value for each of the {n_rows:,} rows, such as its "
            f"patient's code, but its shape is {np.shape(groups)}."
        )
    inputs.check_alignment(X, groups, "groups")
    numbers = number_values(pd.Series(groups))
    blank = numbers < 0
    if blank.any():
        finding = trn(
            "groups has a missing value in {n:,} row, first at row {row} (from 0).",
            "groups has a missing value in {n:,} rows, first at row {row} (from 0).",
            int(blank.sum()),
            row=blank.argmax(),
        )
        advice = tr("Drop those rows, or give each a group of its own.")
        raise ValueError(Note(finding, advice))
    return numbers


def number_values(values: "pd.Series[Any]") -> Numbers:
    """Number the distinct values from 0, with −1 for a missing or blank one."""
    if values.dtype.kind not in "fiub":
        values = values.astype(object).mask(values.astype(str).str.strip() == "")
    return pd.factorize(values)[0]


def sample_rows(codes: Numbers, rows: Numbers, size: int, seed: int) -> Numbers:
    """Return about ``size`` of the rows at random, with at least ten of each class."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    place_in_class = pd.Series(shuffled).groupby(codes[shuffled]).cumcount().to_numpy()
    drawn = np.arange(len(shuffled)) < size
    return np.sort(shuffled[drawn | (place_in_class < _FEWEST_OF_A_CLASS)])


def assign_folds(groups: Numbers, codes: Numbers, folds: int, seed: int) -> Numbers:
    """Return each row's fold. There are fewer folds if no class could fill them all.

    StratifiedKFold assigns the first row of each group, and the others follow it.
    """
    first_rows = np.unique(groups, return_index=True)[1]
    folds = min(folds, np.bincount(codes[first_rows]).max())
    fold_of_group = np.zeros(len(first_rows), dtype=np.intp)
    if folds > 1:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
        fold_of_group = _held_out_in(splitter, codes[first_rows])
    return fold_of_group[groups]


def assign_group_folds(
    groups: Numbers, codes: Numbers, folds: int, seed: int
) -> Numbers:
    """Return each row's fold, as even in size and class as whole groups allow."""
    groups = pd.factorize(groups)[0]
    n_groups = groups.max() + 1
    folds = min(folds, n_groups, np.bincount(codes).max())
    if folds < 2 or n_groups == len(groups):
        return assign_folds(groups, codes, folds, seed)
    # The splitter takes a while over each group, so very many go to it in bundles.
    # Their random numbers also break its ties.
    rng = np.random.default_rng(seed)
    main_class = pd.Series(_main_classes(groups, codes)).sample(
        frac=1, random_state=rng
    )
    place = main_class.groupby(main_class).cumcount() % (_BUNDLES_IN_A_FOLD * folds)
    bundles = (place * (codes.max() + 1) + main_class).sort_index().to_numpy()
    fold_of = _held_out_in(StratifiedGroupKFold(folds), codes, bundles[groups])
    return pd.factorize(fold_of, sort=True)[0]  # it may leave a fold empty


def reshuffle_groups(
    fold_of: Numbers, groups: Numbers, codes: Numbers, seed: int
) -> Numbers:
    """Let groups of similar size and class change folds at random.

    The splitter's own shuffle only breaks ties, so it would repeat its split.
    """
    rng = np.random.default_rng(seed)
    first_rows, sizes = np.unique(groups, return_index=True, return_counts=True)[1:]
    main_classes = _main_classes(groups, codes)
    quotas = np.bincount(codes)[main_classes] / (fold_of.max() + 1)
    kinds = [main_classes, sizes // (_SIMILAR * quotas)]
    alike = pd.Series(fold_of[first_rows]).groupby(kinds)
    shuffled: Numbers = alike.transform(rng.permutation).to_numpy()[groups]
    return shuffled


def _main_classes(groups: Numbers, codes: Numbers) -> Numbers:
    counts = np.zeros((groups.max() + 1, codes.max() + 1), dtype=np.intp)
    np.add.at(counts, (groups, codes), 1)
    most_frequent: Numbers = counts.argmax(axis=1)
    return most_frequent


def _held_out_in(splitter: Any, codes: Numbers, groups: Any = None) -> Numbers:
    fold_of = np.zeros(len(codes), dtype=np.intp)
    with warnings.catch_warnings():
        # A rare class gets a note of our own.
        warnings.filterwarnings("ignore", "The least populated|The number of unique")
        for fold, (_, held) in enumerate(splitter.split(codes, codes, groups)):
            fold_of[held] = fold
    return fold_of
