"""Fit models on one training fold, and score them on the examples held out."""

import time
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier

from softmaxlab._support.arrays import Array, Mask
from softmaxlab._support.progress import one_bar, progress
from softmaxlab._support.threads import one_thread
from softmaxlab._support.wording import Note, quote
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.evaluation.encoding import TableEncoder, UnseenCategoryWarning
from softmaxlab.evaluation.metrics import score_predictions
from softmaxlab.evaluation.pipeline import fit_model, innermost
from softmaxlab.fitting.scaling import OutlierWarning
from softmaxlab.tuning.adapter import (
    ClassifierAdapter,
    predicted_labels,
    predicted_probabilities,
)
from softmaxlab.tuning.automatic import AutoSoftmax
from softmaxlab.tuning.folds import Numbers
from softmaxlab.tuning.search import TunedSoftmax

# Checking a frame's names and types takes as long as one of their small fits.
_NEED_NO_NAMES = (SoftmaxClassifier, TunedSoftmax, AutoSoftmax, ClassifierAdapter)


@dataclass(frozen=True, eq=False)
class Trial:
    """What came of one model on one fold: scores and predictions, or an error."""

    scores: dict[str, float] = field(default_factory=dict)
    predictions: "pd.Series[Any] | None" = None
    probabilities: pd.DataFrame | None = None
    warnings: tuple[str, ...] = ()
    error: str = ""
    seconds: float = np.nan
    met_outliers: bool = False  # their warning would count the rows of a training set


class Split:
    """A dataset, encoded as learnt from its training set, and what is held out."""

    def __init__(
        self, X: pd.DataFrame, y: NDArray[Any], held: Mask, groups: Numbers | None
    ) -> None:
        self.encoder = TableEncoder().fit(X[~held])
        with warnings.catch_warnings(action="ignore", category=UnseenCategoryWarning):
            encoded = self.encoder.transform(X)
        self.X, self.names = encoded.to_numpy(), encoded.columns
        self.y, self.held = y, held
        self.codes, self.classes = pd.factorize(y, sort=True)
        self.groups = None if groups is None else groups[~held]

    def given_to(self, model: Any, values: Array) -> Any:
        """Return encoded rows as the model takes them: under their names, or bare."""
        if type(model) in _NEED_NO_NAMES:
            return values
        return pd.DataFrame(values, columns=self.names, copy=False)

    def fit(self, model: Any) -> Any:
        """Return a copy of the model, fitted to the training set."""
        training = ~self.held
        if len(np.unique(self.codes[training])) == 1:  # the other class is held out
            model = DummyClassifier()
        X = self.given_to(model, self.X[training])
        return fit_model(model, X, self.y[training], self.groups)

    def probabilities(self, model: Any, X: Any) -> NDArray[Any] | None:
        """Return a column for every class, with 0 for one that the model never saw."""
        if not hasattr(model, "predict_proba"):
            return None
        known = predicted_probabilities(model, X, len(model.classes_))
        every = np.zeros((len(X), len(self.classes)), np.result_type(known, np.float32))
        every[:, pd.Index(self.classes).get_indexer(model.classes_)] = known
        return every


@contextmanager
def quiet_fit() -> Iterator[list[warnings.WarningMessage]]:
    """Keep to one thread, and collect the warnings instead of showing them."""
    with warnings.catch_warnings(record=True) as caught, one_thread():
        warnings.simplefilter("always")
        yield caught


def run_trials(
    models: Sequence[Any],
    X: pd.DataFrame,
    y: NDArray[Any],
    held: Mask,
    groups: Numbers | None,
    scoring: str = "accuracy",
) -> list[Trial]:
    """Encode the dataset once, and try each model on it."""
    split = Split(X, y, held, groups)
    with one_bar(None):
        return [_run_trial(model, split, scoring) for model in progress(models)]


def _run_trial(model: Any, split: Split, scoring: str) -> Trial:
    """Never raises: one model's failure must not cost the others their results."""
    start = time.process_time()
    with quiet_fit() as caught:
        try:
            trial = _evaluate(model, split, scoring)
        except Exception as error:
            return Trial(error=_reason(error))
    others = [each for each in caught if each.category is not OutlierWarning]
    return replace(
        trial,
        warnings=tuple(dict.fromkeys(Note.of(each.message) for each in others)),
        seconds=time.process_time() - start,
        met_outliers=len(others) < len(caught),
    )


def _reason(error: Exception) -> str:
    """Return a note as it is, and any other error under the name of its type."""
    reason: str = Note.of(error)
    if any(reason is each for each in error.args):
        return reason
    if isinstance(error, NotImplementedError) and not reason:
        method = traceback.extract_tb(error.__traceback__)[-1].name
        reason = f"Write its method {quote(method)}, or remove it if it is optional."
    return f"{type(error).__name__}: {reason}"


def _evaluate(model: Any, split: Split, scoring: str) -> Trial:
    fitted = split.fit(model)

    def score(rows: Mask, with_probabilities: bool) -> tuple[Any, Any, Any]:
        X = split.given_to(fitted, split.X[rows])
        predicted = predicted_labels(fitted, X, split.classes)
        S = split.probabilities(fitted, X) if with_probabilities else None
        right = predicted == split.y[rows]
        return score_predictions(split.codes[rows], right, S), predicted, S

    scores, predicted, S = score(split.held, hasattr(model, "predict_proba"))
    training = score(~split.held, scoring == "log_loss")[0]
    scores |= {f"training_{name}": training[name] for name in ("accuracy", scoring)}
    scores["weights"] = _count_weights(innermost(fitted))
    rows = np.flatnonzero(split.held)
    probabilities = None if S is None else pd.DataFrame(S, rows, split.classes)
    return Trial(scores, pd.Series(predicted, rows), probabilities)


def _count_weights(model: Any) -> float:
    """Count the weights that are not 0, and the biases; NaN if the model has none."""
    if getattr(model, "coef_", None) is None:
        return np.nan
    biases = np.size(getattr(model, "intercept_", []))
    return int(np.count_nonzero(model.coef_) + biases)
