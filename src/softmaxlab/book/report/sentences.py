"""What an experiment showed, in words that follow its numbers on any table.

Each function returns plain text, which may hold the table's own names and labels.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.wording import count, listing, quote, quotes
from softmaxlab.book.experiments.shapes import curves, per_class
from softmaxlab.evaluation import Comparison, verdict
from softmaxlab.evaluation.metrics import MEASURES, Measure

_TIE = 1e-9  # means of equal counts can differ by rounding


def protocol(result: Comparison, groups: str | None) -> str:
    """Say how the models were judged, and what a guess would reach."""
    measure = MEASURES[result.scoring]
    guess = measure.level(result.table["baseline"].iloc[0])
    whole = f", keeping the rows of each {quote(groups)} together" if groups else ""
    return (
        f"The {len(result.folds):,} rows were dealt into {result.folds.max() + 1} "
        f"folds{whole}. Models are judged by their {measure.words} on the fold that "
        f"they were not trained on, and {'higher' if measure.sign > 0 else 'lower'} is "
        f"better. A guess that ignores the features has {guess}."
    )


def contest(result: Comparison) -> str:
    """Say which model leads, and from which others it can be told apart."""
    measure = MEASURES[result.scoring]
    return verdict.finding(
        result.table, measure, _leader(result), result.beats_guessing
    )


def standing(result: Comparison) -> str:
    """Say in short which model leads, and which are detectably behind it."""
    measure, leader = MEASURES[result.scoring], _leader(result)
    rivals = result.table.dropna(subset=measure.name).drop(index=leader)
    behind = rivals.index[rivals["low"] * rivals["high"] > 0]
    level = measure.level(result.table[measure.name].loc[leader])
    text = f"none has a better {measure.words} than {quote(leader)}, with {level}."
    if len(behind):
        return f"{text} It is detectably better than {quotes(behind)}."
    return f"{text} No difference is detectable." if len(rivals) else text


def nonlinearity(result: Comparison) -> str:
    """Say whether a basis pays, by the intervals that the verdict uses."""
    measure, linear = MEASURES[result.scoring], result.table.T["linear"]
    if linear["error"]:
        return "The linear model failed, so the bases cannot be held against it."
    if result.table[measure.name].count() == 1:
        return "No nonlinear model finished, so there is none to hold against it."
    lead = abs(linear["difference"])
    level = (
        f"the linear model's {measure.words} of {measure.level(linear[measure.name])}"
    )
    if lead < _TIE:
        return f"No basis improves on {level}."
    gain = f"{quote(_leader(result))} improves on {level} by {measure.gap(lead)}"
    if linear["low"] * linear["high"] > 0:
        return f"A basis pays on this table: {gain}, which is detectable."
    return f"These rows do not show that a basis pays: {gain}, which is not detectable."


def choice(result: Comparison) -> str:
    """Give the chosen model's grade beside that of a guess."""
    measure, row = MEASURES[result.scoring], result.table.loc[result.best_name]
    caveat = " Even the leading model is not detectably better than that guess."
    return (
        f"The chosen model is {quote(result.best_name)}. Its held-out {measure.words} "
        f"is {measure.level(row[measure.name])}, where a guess has "
        f"{measure.level(row['baseline'])}.{'' if result.beats_guessing else caveat}"
    )


def mistakes(counts: pd.DataFrame) -> str:
    """Name the commonest mistake in a confusion matrix, and the class least found."""
    wrong = counts.to_numpy() * ~np.eye(len(counts), dtype=bool)
    if not wrong.any():
        return "It makes no mistake on the held-out rows."
    true, predicted = np.unravel_index(wrong.argmax(), wrong.shape)
    recall = per_class(counts)["recall"]
    least = recall.index[recall == recall.min()]
    return (
        f"It is wrong on {wrong.sum():,} of the {counts.sum().sum():,} rows. No "
        f"mistake is commoner than taking {quote(counts.index[true])} for "
        f"{quote(counts.index[predicted])} ({count(wrong.max(), 'row')}). Its lowest "
        f"recall is {recall.min():.0%}, for {quotes(least)}."
    )


def importances(table: pd.DataFrame, scoring: str) -> str:
    """Name the columns on which a model detectably relies."""
    measure, needed = MEASURES[scoring], table[table["low"] > 0]
    if needed.empty:
        return f"No one column, when shuffled, detectably worsens the {measure.words}."
    return (
        f"The chosen model detectably relies on {len(needed)} of "
        f"{count(len(table), 'column')}: {quotes(needed.index, 5)}. Shuffling "
        f"{quote(needed.index[0])} worsens its {measure.words} by "
        f"{measure.gap(needed['importance'].iloc[0])}."
    )


def rates(rows: pd.DataFrame, scoring: str) -> str:
    """Say where SGD did best, and whether the rate decides which degree wins."""
    measure = MEASURES[scoring]
    grades = curves(rows, "rate", "degree", scoring).dropna(how="all")
    winners = [set(_best(at_rate, measure)) for _, at_rate in grades.iterrows()]
    unbeaten = sorted(set.intersection(*winners))
    degree = (unbeaten or _best(_peaks(grades, measure), measure))[0]
    text = f"With degree {degree}, SGD {_peak(grades[degree], measure, 'the rate')}."
    if grades.shape[1] == 1:
        return text
    if unbeaten:
        return f"{text} At no rate does another degree beat it."
    return f"{text} No degree peaks better, but which is ahead depends on the rate."


def methods(rows: pd.DataFrame, scoring: str) -> str:
    """Hold the choice of rate against the choice of method, and both against Newton."""
    measure, parts = MEASURES[scoring], []
    rows = rows.dropna(subset=scoring)
    grades = curves(rows[rows["rate"] > 0], "rate", "method", scoring)
    if grades.size:
        peaks = _peaks(grades, measure)
        parts.append(
            f"At their best rates the optimisers reach {_span(peaks, measure)}. "
            f"Changing one optimiser's rate moves its {measure.words} by up to "
            f"{measure.gap((grades.max() - grades.min()).max())}."
        )
    for _, row in rows[rows["rate"] == 0].iterrows():
        level = measure.level(row[scoring])
        parts.append(f"{row['method']}, with no rate to tune, reaches {level}.")
    return " ".join(parts)


def strengths(rows: pd.DataFrame, scoring: str) -> str:
    """Say where each penalty did best."""
    grades = curves(rows.dropna(subset=scoring), "strength", "penalty", scoring)
    return " ".join(
        f"{kind} {_peak(curve.dropna(), MEASURES[scoring], 'λ =')}."
        for kind, curve in grades.items()
    )


def sparsity(result: Comparison) -> str:
    """Say how many weights each penalty keeps."""
    weights = result.table["weights"][["L1", "L2"]].dropna()
    each = [f"{number:,.0f} under {kind}" for kind, number in weights.items()]
    if not each:
        return ""
    return (
        "The mean number of biases and of weights that are not 0 is "
        f"{' and '.join(each)}."
    )


def agreement(
    labels: "pd.Series[Any]", predictions: "pd.Series[Any]", classes: Iterable[Any]
) -> str:
    """Hold a second table's predictions against its own labels."""
    known = labels.notna().to_numpy()
    if not known.any():
        return ""
    given = labels[known].astype(object)
    right = sum(given.to_numpy() == predictions.to_numpy(object)[known])
    text = (
        f"That table has labels of its own, and {right:,} of those {len(given):,} "
        f"({right / len(given):.1%}) were predicted rightly."
    )
    if unseen := sorted(set(given) - set(classes), key=str):
        text += f" Training never saw {quotes(unseen)}, so those rows count as wrong."
    return text


def _leader(result: Comparison) -> Any:
    return (MEASURES[result.scoring].sign * result.table[result.scoring]).idxmax()


def _peaks(grades: pd.DataFrame, measure: Measure) -> "pd.Series[float]":
    return grades.max() if measure.higher_is_better else grades.min()


def _best(grades: "pd.Series[float]", measure: Measure) -> list[Any]:
    """Return every setting that has the best grade."""
    gains = measure.sign * grades
    return list(gains.index[gains >= gains.max() - _TIE])


def _peak(curve: "pd.Series[float]", measure: Measure, setting: str) -> str:
    best = _best(curve, measure)
    level = f"{measure.words} of {measure.level(curve[best[0]])}"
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


def _span(grades: "pd.Series[float]", measure: Measure) -> str:
    low, high = measure.level(grades.min()), measure.level(grades.max())
    return low if low == high else f"from {low} to {high}"
