"""The study's summaries, as tables to print."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from softmaxlab.book.released.unchosen import analysis
from softmaxlab.evaluation.intervals import Interval

LARGE_GAIN = 5  # points


def with_ends(interval: Interval, digits: int = 1, sign: str = "+") -> str:
    """Write a value, and then the ends of its interval.

    Examples
    --------
    >>> with_ends(Interval(1.26, -0.04, 2.5)), with_ends(Interval(-1, -2, 3), 0)
    ('+1.3 (0.0 to 2.5)', '−1 (−2 to 3)')
    """
    mean, low, high = interval
    text = f"{mean:{sign}z.{digits}f} ({low:z.{digits}f} to {high:z.{digits}f})"
    return text.replace("-", "\N{MINUS SIGN}")


def traits_of(shapes: pd.DataFrame) -> pd.DataFrame:
    """Return the traits of each table that its gain is held against."""
    shapes = shapes.set_index("table")
    share = {"share of numeric features": shapes["numeric"] / shapes["features"]}
    return shapes[["rows", "features", "classes"]].assign(**share)


def gains_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return how often, and by how much, each model beats the linear one."""
    rows = {}
    for model, gains in analysis.gains_over(results).drop(columns="linear").items():
        share = Interval(*(100 * each for each in analysis.share_won(gains)))
        rows[model] = {
            "won–tied–lost": _record(gains),
            "% won": with_ends(share, digits=0, sign=""),
            "mean gain": with_ends(analysis.over_sources(gains)),
            "median gain": with_ends(analysis.over_sources(gains, np.median)),
        }
    return pd.DataFrame(rows).T


def standings_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return the other measures of the models that ran on every table, best first."""
    accuracy = analysis.by_table(results)
    seconds = analysis.by_table(results, "seconds")
    standings = {
        "mean rank": analysis.mean_ranks(accuracy),
        "accuracy": analysis.by_source(accuracy).mean(),
        "Brier score": analysis.by_source(analysis.by_table(results, "brier")).mean(),
        "median seconds": seconds.median(),
        "most seconds": seconds.max(),
    }
    return pd.DataFrame(standings).dropna(subset="mean rank").sort_values("mean rank")


def leads_table(
    results: pd.DataFrame,
    model: str,
    others: Collection[str],
    parts: Mapping[str, Collection[str]],
) -> pd.DataFrame:
    """Return a model's lead over each of the others, on each part of the tables."""
    rows = {}
    for part, tables in parts.items():
        for other in others:
            leads = analysis.gains_over(results, other)[model]
            leads = leads[leads.index.isin(tables)]
            if not leads.empty:
                rows[part, other] = {
                    "won–tied–lost": _record(leads),
                    "mean lead": with_ends(analysis.over_sources(leads)),
                    "median lead": with_ends(analysis.over_sources(leads, np.median)),
                }
    return pd.DataFrame(rows).T.rename_axis(["tables", "against"])


def _record(gains: "pd.Series[float]") -> str:
    return "\N{EN DASH}".join(map(str, analysis.record(gains)))
