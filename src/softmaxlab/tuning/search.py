"""Choose a classifier and its λ from the training set alone."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import check_cv
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from softmaxlab._support.arrays import Array
from softmaxlab._support.progress import one_bar
from softmaxlab._support.validation import read_list, require_choice, require_count
from softmaxlab._support.wording import warn
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.fitting import inputs
from softmaxlab.tuning.adapter import require_classifier
from softmaxlab.tuning.folds import (
    Numbers,
    assign_folds,
    assign_group_folds,
    read_groups,
    repeat_groups,
    sample_rows,
)
from softmaxlab.tuning.hyperparameters import hyperparameters, with_hyperparameters
from softmaxlab.tuning.paths import InnerFolds, fit_at, validation_losses

SCORINGS = ("accuracy", "balanced_accuracy", "log_loss")
STRENGTHS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7)


def _winner_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(
        vars(self).get("best_estimator_", SoftmaxClassifier), method
    )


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

    @available_if(_winner_has("predict_log_proba"))  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Array:
        """Return the logarithms of the winner's probabilities."""
        return self._winner().predict_log_proba(X)

    @available_if(_winner_has("decision_function"))  # type: ignore[untyped-decorator]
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

    This is a grid search by cross-validation. Each candidate follows its regularisation
    path from the strongest λ down, and stops once its log-loss rises. The inner folds
    are stratified, and keep duplicate rows or groups together.

    Parameters
    ----------
    candidates : list of classifiers, optional
        The bases, scalings and kinds of penalty to try. By default, linear with L2. A
        classifier of your own needs ``fit``, ``predict``, ``predict_proba`` and a
        hyperparameter ``strength``. ``set_params`` reaches into the list, as in
        ``candidates__0__scaling``.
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
    search_size : int, optional
        About the most examples that the search sees; by default all. The winner is
        fitted to all of them, with λ scaled down by the fraction that was seen (the
        same prior on the weights), but not below the least of ``strengths``.

    Attributes
    ----------
    best_estimator_ : SoftmaxClassifier
        The winner, fitted on all the examples given.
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
    search_size: int | None = None
    validation_losses_: pd.DataFrame | None = None

    def __init__(
        self,
        candidates: Sequence[Any] | None = None,
        strengths: Sequence[float] = STRENGTHS,
        folds: int = 3,
        random_state: int = 0,
        scoring: str | None = None,
        cv: Any = None,
        search_size: int | None = None,
    ) -> None:
        self.candidates = candidates
        self.strengths = strengths
        self.folds = folds
        self.random_state = random_state
        self.scoring = scoring
        self.cv = cv
        self.search_size = search_size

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
        inner = self._inner_folds(X, y, sample_weight, groups)
        with one_bar("Tuning"):
            losses = validation_losses(candidates, inner, strengths)
            best, place = _lowest(losses)
            strength = max(strengths[place] * inner.fraction_seen, strengths[-1])
            winner = fit_at(candidates[best], strength, X, y, sample_weight)
        self.best_estimator_ = winner
        self.validation_losses_ = pd.DataFrame(
            losses,
            pd.RangeIndex(len(candidates), name="candidate"),
            pd.Index(strengths, name="strength"),
        )
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the hyperparameters; if ``deep``, also those of each candidate."""
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.candidates, list | tuple):
            for place, candidate in enumerate(self.candidates):
                params[f"candidates__{place}"] = candidate
                if hasattr(candidate, "get_params") and not isinstance(candidate, type):
                    within = hyperparameters(candidate).items()
                    params |= {f"candidates__{place}__{k}": v for k, v in within}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change hyperparameters. A candidate is replaced by a changed copy."""
        nested = {k: v for k, v in params.items() if k.startswith("candidates__")}
        super().set_params(**{k: v for k, v in params.items() if k not in nested})
        if not nested:
            return self
        candidates = {str(k): each for k, each in enumerate(self._candidates())}
        for key in sorted(nested, key=lambda key: key.count("__")):
            place, _, name = key.removeprefix("candidates__").partition("__")
            if place not in candidates:
                raise ValueError(
                    f"Invalid parameter {key}: the candidates are numbered from 0 to "
                    f"{len(candidates) - 1}, as in candidates__0__scaling."
                )
            value = nested[key]
            if name:
                value = with_hyperparameters(candidates[place], {name: value})
            candidates[place] = value
        self.candidates = list(candidates.values())
        return self

    def _candidates(self) -> list[Any]:
        if self.candidates is None:
            return [SoftmaxClassifier(class_weight=class_weight(self.scoring))]
        return read_list("candidates", self.candidates)

    def _grid(self) -> tuple[list[Any], list[float]]:
        require_count("folds", self.folds, 2)
        require_choice("scoring", self.scoring, (*SCORINGS, None))
        candidates = self._candidates()
        strengths = sorted(set(read_list("strengths", self.strengths)), reverse=True)
        if not (strengths and candidates):
            raise ValueError(
                "Give at least one strength, and a list of classifiers, such as "
                "[SoftmaxClassifier(Powers(2))]."
            )
        for place, each in enumerate(candidates):
            methods = ("fit", "predict", "predict_proba")
            require_classifier(f"Candidate {place}", each, methods)
        return candidates, strengths

    def _inner_folds(
        self, X: Any, y: Any, sample_weight: ArrayLike | None, groups: Any
    ) -> InnerFolds:
        values = inputs.read_features(SoftmaxClassifier(), X, reset=True)
        labels = inputs.read_labels(y, len(values))
        counts = inputs.read_sample_weight(sample_weight, len(values))
        if groups is not None:
            groups = read_groups(groups, X, len(values))
        codes = inputs.number_labels(labels)[1]
        rows = np.flatnonzero(counts)
        n_counted = len(rows)
        if self.search_size is not None:
            require_count("search_size", self.search_size)
            rows = sample_rows(codes, rows, self.search_size, self.random_state)
        splits, scored = [], np.zeros(len(values), dtype=bool)
        for train, held in self._splits(values, codes, groups, rows):
            # A class that a fit never saw says nothing about λ.
            seen = np.unique(codes[train])
            held = held[np.isin(codes[held], seen)]
            if len(held) and len(seen) > 1:
                splits.append((train, held))
                scored[held] = True
        if groups is not None or self.cv is not None:
            _warn_of_too_few(len(np.unique(codes[scored])))
        weights = inputs.weigh_classes(
            class_weight(self.scoring), codes, counts * scored
        )
        return InnerFolds(
            values, labels, counts, weights, splits, len(rows) / n_counted
        )

    def _splits(
        self, values: Array, codes: Numbers, groups: Numbers | None, rows: Numbers
    ) -> list[tuple[Numbers, Numbers]]:
        """Return each inner fold's training and validation rows, of those given."""
        seed = self.random_state
        if self.cv is not None:
            given = check_cv(self.cv, codes, classifier=True).split(
                values, codes, groups
            )
            return [(rows[np.isin(rows, a)], rows[np.isin(rows, b)]) for a, b in given]
        if groups is None:
            distinct = repeat_groups(values[rows])
            fold_of = assign_folds(distinct, codes[rows], self.folds, seed)
        else:
            fold_of = assign_group_folds(groups[rows], codes[rows], self.folds, seed)
        return [(rows[fold_of != f], rows[fold_of == f]) for f in np.unique(fold_of)]


def class_weight(scoring: str | None) -> str | None:
    """Return the weighting of the classes under which the loss serves that metric."""
    return "balanced" if scoring == "balanced_accuracy" else None


def _warn_of_too_few(n_classes_scored: int) -> None:
    if n_classes_scored == 0:
        warn(
            "There are too few groups or rows to hold some out and still train on two "
            "classes, so the first candidate and the strongest λ were taken."
        )
    if n_classes_scored == 1:
        warn(
            "The inner folds could validate only one class, so the choice of λ ignores "
            "the others. Each class needs at least two groups in the training set."
        )


def _lowest(losses: Array) -> tuple[int, int]:
    """Return the least loss's place; of equals, the first candidate's weakest λ."""
    if np.isnan(losses).all():  # nothing could be held out
        return 0, 0
    candidates, strengths = np.nonzero(losses == np.nanmin(losses))
    return int(candidates[0]), int(strengths[candidates == candidates[0]][-1])
