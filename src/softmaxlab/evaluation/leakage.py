"""Columns that give the label away, which makes cross-validated scores too good."""

import numpy as np
import pandas as pd
from sklearn.metrics.cluster import contingency_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from softmaxlab._support.wording import Note, quotes
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.i18n import tr, trn
from softmaxlab.tuning.folds import Numbers

_SAMPLE = 2000  # examples; it bounds the work
_NEARLY_NONE = 0.02  # of the mistakes that a guess would make
_FEWEST_MISTAKES = 15  # of a guess; with fewer, a column could be right by luck
_FEW_COLUMNS = 3


def find_leak(table: pd.DataFrame, codes: Numbers, fold_of: Numbers) -> Note | None:
    """Name the one or few columns from which the label can be read off."""
    # Shuffled, so that a file sorted by class does not break ties in its favour.
    rows = np.random.default_rng(0).permutation(len(table))[:_SAMPLE]
    table, codes = table.iloc[rows], pd.factorize(codes[rows])[0]
    guess_mistakes = len(codes) * (1 - ((np.bincount(codes) / len(codes)) ** 2).sum())
    if guess_mistakes < _FEWEST_MISTAKES or table.shape[1] == 1:
        return None
    allowed = _NEARLY_NONE * guess_mistakes
    if columns := _indicators(table, codes):
        finding = tr(
            "The label is repeated in {names}, as one indicator column for each class, "
            "so the scores may be due to data leakage.",
            names=quotes(columns),
        )
    elif columns := [
        n for n in table.columns if _mistakes_alone(table[n], codes) <= allowed
    ]:
        finding = trn(
            "Column {names} gives the label away by itself, so the scores may be due "
            "to data leakage.",
            "Columns {names} each give the label away, so the scores may be due to "
            "data leakage.",
            len(columns),
            names=quotes(columns),
        )
    elif columns := _few_that_suffice(table, codes, fold_of[rows], allowed):
        finding = tr(
            "Columns {names} together give the label away, so the scores may be due to "
            "data leakage.",
            names=quotes(columns),
        )
    else:
        return None
    advice = tr(
        "If that would not be known for a new example, drop it from X, or read the "
        "file with drop={names}.",
        names=columns,
    )
    return Note(finding, advice)


def _indicators(table: pd.DataFrame, codes: Numbers) -> list[str]:
    """Return the columns that each mark one class, if they cover all or all but one."""
    marked, sizes = {}, np.bincount(codes)
    for name in table.columns[table.nunique(dropna=False) == 2]:
        values = pd.factorize(table[name], use_na_sentinel=False)[0]
        for counts in contingency_matrix(values, codes):
            if counts.sum() == counts.max() == sizes[counts.argmax()]:
                marked[name] = counts.argmax()
    covered = len(set(marked.values())) >= len(sizes) - 1
    return list(marked) if covered and len(sizes) > 2 else []


def _mistakes_alone(column: "pd.Series[float]", codes: Numbers) -> float:
    """Sort by the column, and count the label's changes that it does not explain."""
    is_number = column.dtype.kind in "fiub"
    values, distinct = pd.factorize(column, sort=is_number, use_na_sentinel=False)
    order = np.argsort(values, kind="stable")
    changes = np.diff(codes[order]) != 0
    is_measured = column.dtype.kind == "f" and bool((column % 1 > 0).any())
    if not is_measured and 5 * len(distinct) <= len(column):  # a category decides
        return float(changes[np.diff(values[order]) == 0].sum())
    # Or thresholds do: K classes need K − 1 of them.
    return float(changes.sum() - codes.max()) if is_number else np.inf


def _few_that_suffice(
    table: pd.DataFrame, codes: Numbers, fold_of: Numbers, allowed: float
) -> list[str]:
    """Return two or three columns on which a decision tree is nearly always right."""
    most = min(_FEW_COLUMNS, table.shape[1] - 1)
    if most < 2 or len(np.unique(fold_of % 3)) < 2:
        return []
    encoder, tree = TableEncoder().fit(table), DecisionTreeClassifier(random_state=0)
    # Ranks, since a tree takes only numbers that fit in single precision.
    X, sources = encoder.transform(table).rank().to_numpy(), np.array(encoder.sources())
    used = pd.Series(tree.fit(X, codes).feature_importances_).groupby(sources).sum()
    for size in range(2, most + 1):
        names = list(used[used > 0].nlargest(size).index)
        # Unless they make nearly all of the tree's splits, it needs other columns.
        if len(names) == size and used[names].sum() > 0.9:
            columns, folds = np.isin(sources, names), PredefinedSplit(fold_of % 3)
            predicted = cross_val_predict(tree, X[:, columns], codes, cv=folds)
            if (predicted != codes).sum() <= allowed:
                return [name for name in table.columns if name in names]
    return []
