"""Differences between models over many datasets, and what each outcome is called."""

import numpy as np
import pandas as pd
from scipy import stats

from softmaxlab.book.experiments.shapes import curves
from softmaxlab.evaluation.intervals import ALPHA, Interval
from softmaxlab.i18n import tr

OURS = "AutoSoftmax"
MARGIN = 0.5  # points of accuracy: the goal for a lead, and the limit for "level"
_TIE = 1e-3  # points: stored accuracies are rounded, and one example is worth more
# These pairs of development datasets share their patients, and so count once.
_SAME_SOURCE = {"sick": "hypothyroid", "heart.statlog": "heart.c"}


def by_dataset(results: pd.DataFrame, metric: str = "accuracy") -> pd.DataFrame:
    """Return a row for each dataset and a column for each model; accuracy is in %."""
    wide = curves(results, "dataset", "model", metric)
    return 100 * wide if metric == "accuracy" else wide


def leads(
    results: pd.DataFrame, metric: str = "accuracy", model: str = OURS
) -> pd.DataFrame:
    """Return one model's score minus each other model's, on each source of data."""
    scores = by_dataset(results, metric).rename(index=_SAME_SOURCE)
    scores = scores.groupby(level=0).mean()
    return scores.drop(columns=model).rsub(scores[model], axis="index")


def joint_intervals(differences: pd.DataFrame) -> dict[str, Interval]:
    """Return each column's mean with its t interval; all hold at once, at 95%."""
    datasets, comparisons = differences.shape
    quantile = stats.t.ppf(1 - ALPHA / 2 / comparisons, datasets - 1)  # Bonferroni
    means, margins = differences.mean(), quantile * differences.sem()
    intervals = map(Interval, means, means - margins, means + margins)
    return dict(zip(differences.columns, intervals, strict=True))


def record(differences: "pd.Series[float]") -> tuple[int, int, int]:
    """Count the wins, ties and losses among differences of accuracy."""
    wins, losses = int((differences > _TIE).sum()), int((differences < -_TIE).sum())
    return wins, len(differences) - wins - losses, losses


def time_ratios(results: pd.DataFrame, model: str = OURS) -> "pd.Series[float]":
    """Return the geometric mean of each model's time divided by this model's.

    Only the times on one dataset were measured on one machine, so only those compare.
    """
    seconds = by_dataset(results, "seconds")
    ratios = seconds.div(seconds[model], axis="index")
    return pd.Series(np.asarray(stats.gmean(ratios)), ratios.columns)


def outcome(lead: Interval) -> str:
    """Return the words that the protocol fixes for a lead in accuracy.

    Examples
    --------
    >>> outcome(Interval(0.1, -0.2, 0.4)), outcome(Interval(0.4, -0.4, 1.3))
    ('level', 'undecided')
    """
    if lead.low > 0:
        return "more accurate"
    if lead.high < 0:
        return "less accurate"
    return "level" if lead.low > -MARGIN and lead.high < MARGIN else "undecided"


def with_ends(interval: Interval, digits: int = 1) -> str:
    """Write a mean, and then the ends of its interval.

    Examples
    --------
    >>> with_ends(Interval(1.26, -0.14, 2.5))
    '+1.3 (−0.1 to 2.5)'
    """
    mean, low, high = (f"{each:z.{digits}f}" for each in interval)
    sign = "" if mean.startswith("-") else "+"
    text = tr("{mean} ({low} to {high})", mean=sign + mean, low=low, high=high)
    return text.replace("-", "\N{MINUS SIGN}")
