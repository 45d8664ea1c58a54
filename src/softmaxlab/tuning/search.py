"""Choose a classifier and its λ from the training rows alone."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import check_cv
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from softmaxlab._support.arrays import Array, Mask
from softmaxlab._support.progress import one_bar, progress
from softmaxlab._support.validation import read_list, require_choice, require_count
from softmaxlab._support.wording import warn
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.fitting import inputs
from softmaxlab.fitting.problem import Problem
from softmaxlab.softmax import log_softmax
from softmaxlab.tuning.folds import (
    Numbers,
    assign_folds,
    assign_group_folds,
    read_groups,
    repeat_groups,
)

SCORINGS = ("accuracy", "balanced_accuracy", "log_loss")
STRENGTHS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7)
_RISE = 1.01  # under a strong penalty the loss is flat, so a smaller rise means nothing
_SEARCH_PART = 0.9  # of the progress bar; the last fit has the rest


class SoftmaxSearch(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An estimator whose ``fit`` sets ``best_estimator_``, which answers for it."""

    best_estimator_: SoftmaxClassifier
    scoring: str | None = None

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted."""
        return self.best_estimator_.classes_

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it was fitted on."""
        return int(self.best_estimator_.n_features_in_)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """Their names, if they had any."""
        return np.asarray(self.best_estimator_.feature_names_in_)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the winner's labels."""
        return self._winner().predict(X)

    def predict_proba(self, X: Any) -> Array:
        """Return the winner's probabilities."""
        return self._winner().predict_proba(X)

    def predict_log_proba(self, X: Any) -> Array:
        """Return the logarithms of the winner's probabilities."""
        return self._winner().predict_log_proba(X)

    def decision_function(self, X: Any) -> Array:
        """Return the winner's scores."""
        return self._winner().decision_function(X)

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return the winner's accuracy."""
        return float(self._winner().score(X, y, sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(SoftmaxClassifier()).input_tags
        return tags

    def _winner(self) -> SoftmaxClassifier:
        check_is_fitted(self)
        return self.best_estimator_


class TunedSoftmax(SoftmaxSearch):
    """The candidate and λ with the lowest log-loss on inner folds, then refitted.

    Each candidate follows a path from the strongest λ down, and stops once its log-loss
    rises. The inner folds are stratified, and keep repeated rows or groups together.

    Parameters
    ----------
    candidates : list of SoftmaxClassifier, optional
        The bases, scalings and kinds of penalty to try. By default, linear with L2.
    strengths : sequence of float
        The values of λ. By default the powers of 10 from 0.1 to 1e-7.
    folds : int
        The number of inner folds.
    random_state : int
        Seeds the inner folds.
    scoring : "accuracy", "balanced_accuracy", "log_loss" or None
        What the model is for; :func:`compare` fills in a None. The search always goes
        by the log-loss, which is far steadier than a count of errors. For balanced
        accuracy the classes count equally in it, and in the default candidate's fit.
    cv : scikit-learn splitter or list of (train, test) indices, optional
        Inner folds of your own, such as ``TimeSeriesSplit()``, in place of ``folds``.

    Attributes
    ----------
    best_estimator_ : SoftmaxClassifier
        The winner, fitted on all the rows given.
    validation_losses_ : pandas.DataFrame
        The mean held-out log-loss, with a row for each candidate and a column for each
        λ. NaN marks a λ that the candidate's path did not reach.

    Examples
    --------
    >>> from softmaxlab import Polynomial, Powers, load_dataset
    >>> xor = load_dataset("xor")
    >>> candidates = [SoftmaxClassifier(Powers(2)), SoftmaxClassifier(Polynomial(2))]
    >>> TunedSoftmax(candidates).fit(xor.X, xor.y).best_estimator_.basis
    Polynomial(degree=2)
    """

    # For searches that were pickled without these.
    cv: Any = None
    validation_losses_: pd.DataFrame | None = None

    def __init__(
        self,
        candidates: Sequence[SoftmaxClassifier] | None = None,
        strengths: Sequence[float] = STRENGTHS,
        folds: int = 3,
        random_state: int = 0,
        scoring: str | None = None,
        cv: Any = None,
    ) -> None:
        self.candidates = candidates
        self.strengths = strengths
        self.folds = folds
        self.random_state = random_state
        self.scoring = scoring
        self.cv = cv

    def fit(
        self, X: Any, y: Any, sample_weight: ArrayLike | None = None, groups: Any = None
    ) -> Self:
        """Search, then fit the winner.

        Parameters
        ----------
        X : array-like, N × D
            The features, as numbers.
        y : array-like of N
            The labels.
        sample_weight : array-like of N, optional
            A weight of 2 counts a row twice, in the fits and in their losses.
        groups : array-like of N, optional
            Rows with the same value stay in one inner fold.
        """
        candidates, strengths = self._grid()
        rows = self._read(X, y, sample_weight, groups)
        with one_bar("Tuning"):
            losses = _validation_losses(candidates, rows, strengths)
            best, strength = _lowest(losses)
            winner = candidates[best].path(X, y, [strengths[strength]], sample_weight)
        (self.best_estimator_,) = winner
        self.validation_losses_ = pd.DataFrame(
            losses,
            pd.RangeIndex(len(candidates), name="candidate"),
            pd.Index(strengths, name="strength"),
        )
        return self

    def _grid(self) -> tuple[Sequence[SoftmaxClassifier], list[float]]:
        require_count("folds", self.folds, 2)
        require_choice("scoring", self.scoring, (*SCORINGS, None))
        candidates = self.candidates
        if candidates is None:
            candidates = [SoftmaxClassifier(class_weight=class_weight(self.scoring))]
        candidates = read_list("candidates", candidates)
        strengths = sorted(set(read_list("strengths", self.strengths)), reverse=True)
        suitable = [isinstance(each, SoftmaxClassifier) for each in candidates]
        if not (strengths and suitable and all(suitable)):
            raise ValueError(
                "Give at least one strength, and a list of SoftmaxClassifier, such as "
                "[SoftmaxClassifier(Powers(2))]."
            )
        return candidates, strengths

    def _read(
        self, X: Any, y: Any, sample_weight: ArrayLike | None, groups: Any
    ) -> "_Rows":
        values = inputs.read_features(SoftmaxClassifier(), X, reset=True)
        labels = inputs.read_labels(y, len(values))
        counts = inputs.read_sample_weight(sample_weight, len(values))
        if groups is not None:
            groups = read_groups(groups, X, len(values))
        codes = inputs.number_labels(labels)[1]
        importance = inputs.weigh_classes(class_weight(self.scoring), codes, counts)
        splits = [
            (train, held)
            for train, held in self._splits(values, codes, groups, counts > 0)
            if len(held) and len(np.unique(codes[train])) > 1
        ]
        if not splits and (groups is not None or self.cv is not None):
            warn(
                "There are too few groups or rows to hold some out and still train on "
                "two classes, so the first candidate and the strongest λ were taken.",
            )
        return _Rows(values, labels, counts, importance, splits)

    def _splits(
        self, values: Array, codes: Numbers, groups: Numbers | None, counted: Mask
    ) -> list[tuple[Numbers, Numbers]]:
        """Return each inner fold's training and held-out rows, of those that count."""
        rows, seed = np.flatnonzero(counted), self.random_state
        if self.cv is not None:
            given = check_cv(self.cv, codes, classifier=True).split(
                values, codes, groups
            )
            return [(rows[np.isin(rows, a)], rows[np.isin(rows, b)]) for a, b in given]
        if groups is None:
            twins = repeat_groups(values)[rows]
            fold_of = assign_folds(
                pd.factorize(twins)[0], codes[rows], self.folds, seed
            )
        else:
            fold_of = assign_group_folds(groups[rows], codes[rows], self.folds, seed)
        return [(rows[fold_of != f], rows[fold_of == f]) for f in np.unique(fold_of)]


def class_weight(scoring: str | None) -> str | None:
    """Return the weighting of the classes under which the loss serves that measure."""
    return "balanced" if scoring == "balanced_accuracy" else None


class _Rows(NamedTuple):
    X: Array
    labels: NDArray[Any]
    counts: Array  # each row's weight in a fit
    importance: Array  # and in the held-out loss
    splits: list[tuple[Numbers, Numbers]]  # the training and the held-out rows


def _validation_losses(
    candidates: Sequence[SoftmaxClassifier], rows: _Rows, strengths: list[float]
) -> Array:
    losses = np.full((len(candidates), len(strengths)), np.nan)
    with one_bar(None, _SEARCH_PART):
        for candidate, found in zip(progress(candidates), losses, strict=True):
            steps = _validation_path(candidate, rows, strengths)
            path = list(progress(steps, total=len(strengths)))
            found[: len(path)] = path
    return losses


def _validation_path(
    candidate: SoftmaxClassifier, rows: _Rows, strengths: list[float]
) -> Iterator[float]:
    """Yield the mean held-out loss at each λ, up to the first at which it has risen."""
    paths = [_held_out_losses(candidate, rows, *s, strengths) for s in rows.splits]
    total = sum(rows.importance[held].sum() for _, held in rows.splits)
    least = np.inf
    for losses in zip(*paths, strict=True):
        yield (loss := sum(losses) / total)
        if loss > _RISE * least:
            return
        least = min(least, loss)


def _held_out_losses(
    candidate: SoftmaxClassifier,
    rows: _Rows,
    train: Numbers,
    held: Numbers,
    strengths: list[float],
) -> Iterator[float]:
    problem = Problem.of(
        candidate, rows.X[train], rows.labels[train], rows.counts[train]
    )
    design, importance = problem.features.design(rows.X[held]), rows.importance[held]
    # A class that this fit never saw says nothing about λ, and adds nothing.
    Y = rows.labels[held, None] == problem.classes
    for solution in problem.fit_path(strengths):
        log_S = log_softmax(design @ solution.W)
        yield float(-importance @ (Y * log_S).sum(axis=1))


def _lowest(losses: Array) -> tuple[int, int]:
    """Return the least loss's place; of equals, the first candidate's weakest λ."""
    if np.isnan(losses).all():  # nothing could be held out
        return 0, 0
    candidates, strengths = np.nonzero(losses == np.nanmin(losses))
    return int(candidates[0]), int(strengths[candidates == candidates[0]][-1])
