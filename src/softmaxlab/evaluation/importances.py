"""Permutation importance: how much worse a model does when a column is shuffled."""

from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.arrays import Array
from softmaxlab.evaluation.intervals import corrected_interval
from softmaxlab.evaluation.metrics import score_predictions
from softmaxlab.evaluation.trial import Split, quiet_fit
from softmaxlab.tuning.scoring import Metric


def fold_losses(
    model: Any,
    split: Split,
    metric: Metric,
    shuffles: int,
    rng: np.random.Generator,
    weights: Array | None = None,
) -> dict[str, float]:
    """Fit the model, and return by how much each column's shuffling worsens its score.

    A held-out example takes its new value from any row of the dataset. Within its own
    fold there might be no other value to take, as when the fold is one patient. With
    ``weights``, the score is the total weight of the examples that are predicted right.
    """
    values, sources = split.X, np.array(split.encoder.sources())
    rows = np.tile(np.flatnonzero(split.held), shuffles)
    losses = {}
    with quiet_fit():  # the comparison has reported this fit's warnings
        fitted = split.fit(model)

        def score(cells: Any) -> float:
            X = split.given_to(fitted, cells)
            right = np.ravel(fitted.predict(X)) == split.y[rows]
            if weights is not None:
                return float(weights[rows] @ right) / shuffles
            S = split.probabilities(fitted, X) if metric.name == "log_loss" else None
            return score_predictions(split.codes[rows], right, S)[metric.name]

        intact = score(values[rows])
        for name in split.encoder.columns_:
            donors = rng.integers(len(values), size=len(rows))
            columns, cells = sources == name, values[rows]
            cells[:, columns] = values[np.ix_(donors, columns)]
            losses[name] = metric.sign * (intact - score(cells))
    return losses


def summarise(losses: pd.DataFrame) -> pd.DataFrame:
    """From a row for each fold to a row for each column, the most important first."""
    table = pd.DataFrame(
        [corrected_interval(column) for _, column in losses.items()],
        index=losses.columns.rename("column"),
    ).rename(columns={"mean": "importance"})
    table.insert(1, "sd", losses.std())
    return table.sort_values("importance", ascending=False, kind="stable")
