"""Summaries over the suite's tables. Gains are in percentage points."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from softmaxlab.book.released.unchosen.halves import SAME_SOURCE
from softmaxlab.evaluation.intervals import Interval, corrected_interval

_RESAMPLES = 5000
_TIE = 1e-3  # points: the stored accuracies are rounded, and one row is worth more


def by_table(results: pd.DataFrame, column: str = "accuracy") -> pd.DataFrame:
    """Return one column of the results, with a row for each table."""
    wide = results.pivot(index="table", columns="model", values=column)
    return wide.loc[list(results["table"].unique()), list(results["model"].unique())]


def by_source(values: Any) -> Any:
    """Average the rows of related tables, so that each source counts once.

    The sources come out sorted, so no interval depends on the order of the tables.
    """
    return values.rename(index=SAME_SOURCE).groupby(level=0).mean()


def gains_over(results: pd.DataFrame, other: str = "linear") -> pd.DataFrame:
    """Return each model's accuracy less that of one of them, for each table."""
    accuracy = by_table(results)
    return 100 * accuracy.sub(accuracy[other], axis="index")


def paired(results: pd.DataFrame, model: str, other: str = "linear") -> pd.DataFrame:
    """Return each table's gain, with its interval over the folds."""
    folds = by_table(results, "by_fold")[[model, other]].dropna()
    folds = folds.map(lambda text: np.array(text.split(), dtype=float))
    intervals = [corrected_interval(each) for each in folds[model] - folds[other]]
    return 100 * pd.DataFrame(intervals, folds.index, ["gain", "low", "high"])


def over_sources(
    gains: "pd.Series[float]", statistic: Callable[..., Any] = np.mean
) -> Interval:
    """Return the mean, or another statistic, with a percentile bootstrap interval."""
    values = by_source(gains.dropna()).to_numpy()
    resampled = statistic(values[_resamples(len(values))], axis=1)
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Interval(float(statistic(values)), float(low), float(high))


def record(gains: "pd.Series[float]") -> tuple[int, int, int]:
    """Count the sources that are won, tied and lost."""
    values = by_source(gains.dropna())
    won, lost = int((values > _TIE).sum()), int((values < -_TIE).sum())
    return won, len(values) - won - lost, lost


def share_won(gains: "pd.Series[float]") -> Interval:
    """Return the share of sources won, with Wilson's interval. A tie is not won."""
    won, tied, lost = record(gains)
    test = stats.binomtest(won, won + tied + lost)
    return Interval(test.statistic, *test.proportion_ci(method="wilson"))


def mean_ranks(accuracy: pd.DataFrame) -> "pd.Series[float]":
    """Rank the models that ran on every table; 1 is best, and ties share a rank."""
    sources = by_source(accuracy.dropna(axis="columns")).round(5)
    ranks: pd.Series[float] = sources.rank(axis="columns", ascending=False).mean()
    return ranks


def rank_correlation(x: "pd.Series[float]", gains: "pd.Series[float]") -> Interval:
    """Return Spearman's correlation over the sources, with a bootstrap interval."""
    pairs = by_source(pd.concat([x, gains], axis="columns")).to_numpy(float)

    def correlation(samples: Any) -> Any:
        ranks = stats.rankdata(samples, axis=-2)
        ranks -= ranks.mean(axis=-2, keepdims=True)
        lengths = np.linalg.norm(ranks, axis=-2).prod(axis=-1)
        # A sample in which one side never varies shows no correlation.
        return ranks.prod(axis=-1).sum(axis=-1) / np.where(lengths > 0, lengths, 1)

    low, high = np.quantile(correlation(pairs[_resamples(len(pairs))]), [0.025, 0.975])
    return Interval(float(correlation(pairs)), float(low), float(high))


def _resamples(count: int) -> Any:
    # Every statistic meets the same resamples, so each page prints the same interval.
    return np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
