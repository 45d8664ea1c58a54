"""The sentences that the released notebook "Your own data" calls."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from softmaxlab._support.wording import listing, quote, quotes
from softmaxlab.book.experiments.shapes import curves
from softmaxlab.book.report.sentences import (
    agreement,
    choice,
    contest,
    importances,
    leader_of,
    mistakes,
    nonlinearity,
    protocol,
    sparsity,
)
from softmaxlab.evaluation import Comparison
from softmaxlab.evaluation.metrics import METRICS, Metric

__all__ = [
    "agreement",
    "choice",
    "contest",
    "importances",
    "methods",
    "mistakes",
    "nonlinearity",
    "protocol",
    "rates",
    "sparsity",
    "standing",
    "strengths",
]
_TIE = 1e-9  # means of equal counts can differ by rounding


def standing(result: Comparison) -> str:
    """Say in short which model leads, and which are significantly behind it."""
    metric, leader = METRICS[result.scoring], leader_of(result)
    rivals = result.table.dropna(subset=metric.name).drop(index=leader)
    behind = rivals.index[rivals["low"] * rivals["high"] > 0]
    level = metric.level(result.table[metric.name].loc[leader])
    text = f"{quote(leader)} has the best {metric.words}, {level}."
    if len(behind):
        return f"{text} It is significantly better than {quotes(behind)}."
    return f"{text} No difference is significant." if len(rivals) else text


def rates(rows: pd.DataFrame, scoring: str) -> str:
    """Say where SGD did best, and whether the rate decides which degree wins."""
    metric = METRICS[scoring]
    scores = curves(rows, "rate", "degree", scoring).dropna(how="all")
    winners = [set(_best(at_rate, metric)) for _, at_rate in scores.iterrows()]
    unbeaten = sorted(set.intersection(*winners))
    degree = (unbeaten or _best(_peaks(scores, metric), metric))[0]
    text = f"With degree {degree}, SGD {_peak(scores[degree], metric, 'the rate')}."
    if scores.shape[1] == 1:
        return text
    if unbeaten:
        return f"{text} At no rate does another degree beat it."
    return f"{text} No degree peaks better, but which is ahead depends on the rate."


def methods(rows: pd.DataFrame, scoring: str) -> str:
    """Hold the choice of rate against the choice of method, and both against Newton."""
    metric, parts = METRICS[scoring], []
    rows = rows.dropna(subset=scoring)
    scores = curves(rows[rows["rate"] > 0], "rate", "method", scoring)
    if scores.size:
        peaks = _peaks(scores, metric)
        parts.append(
            f"At their best rates the optimisers reach {_span(peaks, metric)}. "
            f"Changing one optimiser's rate moves its {metric.words} by up to "
            f"{metric.difference((scores.max() - scores.min()).max())}."
        )
    for _, row in rows[rows["rate"] == 0].iterrows():
        level = metric.level(row[scoring])
        parts.append(f"{row['method']}, with no rate to tune, reaches {level}.")
    return " ".join(parts)


def strengths(rows: pd.DataFrame, scoring: str) -> str:
    """Say where each penalty did best."""
    scores = curves(rows.dropna(subset=scoring), "strength", "penalty", scoring)
    return " ".join(
        f"{kind} {_peak(curve.dropna(), METRICS[scoring], 'λ =')}."
        for kind, curve in scores.items()
    )


def _peaks(scores: pd.DataFrame, metric: Metric) -> "pd.Series[float]":
    return scores.max() if metric.higher_is_better else scores.min()


def _best(scores: "pd.Series[float]", metric: Metric) -> list[Any]:
    """Return every setting that has the best score."""
    gains = metric.sign * scores
    return list(gains.index[gains >= gains.max() - _TIE])


def _peak(curve: "pd.Series[float]", metric: Metric, setting: str) -> str:
    best = _best(curve, metric)
    level = f"{metric.words} of {metric.level(curve[best[0]])}"
    article = "an" if level.startswith("a") else "a"
    if len(best) == len(curve) > 1:
        return f"has {article} {level} at every value tried"
    text = f"reaches its best {level} at {setting} {_either(best)}"
    if len(best) > 2 and best == [*curve.loc[best[0] : best[-1]].index]:
        span = f"from {setting} {best[0]:g} to {best[-1]:g}"
        return f"reaches its best {level} at every value tried {span}"
    if len(curve) > 1 and best in ([curve.index.min()], [curve.index.max()]):
        text += ", the end of the range tried, so a value beyond it may do better"
    return text


def _either(values: Iterable[float]) -> str:
    return listing((f"{value:g}" for value in values), joint="or")


def _span(scores: "pd.Series[float]", metric: Metric) -> str:
    low, high = metric.level(scores.min()), metric.level(scores.max())
    return low if low == high else f"from {low} to {high}"
