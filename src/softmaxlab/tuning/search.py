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
from softmaxlab._support.wording import Note, warn
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.fitting import inputs
from softmaxlab.fitting.hyperparameters import parameters_of, with_parameters
from softmaxlab.i18n import tr
from softmaxlab.tuning.adapter import require_classifier
from softmaxlab.tuning.folds import (
    Numbers,
    assign_folds,
    assign_group_folds,
    duplicate_row_ids,
)
from softmaxlab.tuning.paths import (
    Examples,
    InnerFolds,
    Splits,
    fit_at,
    validation_losses,
)
from softmaxlab.tuning.scoring import METRICS, class_weight

STRENGTHS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7)
_GROWTH = 4  # of the sample, for the two best candidates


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
        About the most examples on which every candidate and λ is tried; by default
        all. A sample favours simple models, so several candidates share one validation
        set, and the best two are fitted again to four times as many examples
        (successive halving). The winner is fitted to all. λ falls as the examples grow
        (the same prior on the weights), but not below the least of ``strengths``.

    Attributes
    ----------
    best_estimator_ : SoftmaxClassifier
        The winner, fitted on all the examples given.
    validation_losses_ : pandas.DataFrame
        The mean held-out log-loss, with a row for each candidate and a column for each
        λ. NaN marks a λ that the candidate's path did not reach, and infinity one at
        which training diverged.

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
        examples = Examples.read(X, y, sample_weight, groups)
        with one_bar("Tuning"):
            losses, best, strength = self._search(examples, candidates, strengths)
            winner = fit_at(best, max(strength, strengths[-1]), X, y, sample_weight)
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
        within = parameters_of(self.candidates) if deep else {}
        return params | {f"candidates__{key}": value for key, value in within.items()}

    def set_params(self, **params: Any) -> Self:
        """Change hyperparameters. A candidate is replaced by a changed copy."""
        keys = [key for key in params if key.startswith("candidates__")]
        within = {key.removeprefix("candidates__"): params.pop(key) for key in keys}
        super().set_params(**params)
        if within:
            self.candidates = with_parameters("candidates", self._candidates(), within)
        return self

    def _candidates(self) -> list[Any]:
        if self.candidates is None:
            return [SoftmaxClassifier(class_weight=class_weight(self.scoring))]
        return read_list("candidates", self.candidates)

    def _grid(self) -> tuple[list[Any], list[float]]:
        require_count("folds", self.folds, 2)
        require_choice("scoring", self.scoring, (*METRICS, None))
        if self.search_size is not None:
            require_count("search_size", self.search_size)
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

    def _search(
        self, examples: Examples, candidates: list[Any], strengths: list[float]
    ) -> tuple[Array, Any, float]:
        """Return the validation losses, the winner, and its λ for all the examples."""
        rows, seen = examples.sample(self.search_size, self.random_state)
        if seen == 1 or len(candidates) == 1:
            inner = self._inner_folds(examples, self._splits(examples, rows))
            losses = validation_losses(candidates, inner, strengths)
            best, place = _ranked(losses)[0]
            return losses, candidates[best], strengths[place] * seen
        # Successive halving, on one validation set.
        more, more_seen = examples.sample(_GROWTH * len(rows), self.random_state)
        train, held = self._splits(examples, more)[-1]
        first = self._inner_folds(examples, [(np.intersect1d(train, rows), held)])
        second = self._inner_folds(examples, [(train, held)])
        losses = validation_losses(candidates, first, strengths)
        finalists = [(candidates[c], strengths[s] * seen) for c, s in _ranked(losses)]
        winner = min(
            finalists[:2],
            key=lambda at: validation_losses(
                at[:1], second, [at[1] / more_seen]
            ).item(),
        )
        return losses, *winner

    def _inner_folds(self, examples: Examples, given: Splits) -> InnerFolds:
        codes, splits = examples.codes, []
        scored = np.zeros(len(codes), dtype=bool)
        for train, held in given:
            # A class that a fit never saw says nothing about λ.
            seen = np.unique(codes[train])
            held = held[np.isin(codes[held], seen)]
            if len(held) and len(seen) > 1:
                splits.append((train, held))
                scored[held] = True
        if examples.groups is not None or self.cv is not None:
            _warn_of_too_few(len(np.unique(codes[scored])))
        weighting, counts = class_weight(self.scoring), examples.counts * scored
        return InnerFolds(
            examples, inputs.weigh_classes(weighting, codes, counts), splits
        )

    def _splits(self, examples: Examples, rows: Numbers) -> Splits:
        """Return each inner fold's training and validation rows, of those given."""
        (X, _, codes, _, groups), seed = examples, self.random_state
        if self.cv is not None:
            given = check_cv(self.cv, codes, classifier=True).split(X, codes, groups)
            return [(rows[np.isin(rows, a)], rows[np.isin(rows, b)]) for a, b in given]
        if groups is None:
            distinct = duplicate_row_ids(X[rows])
            fold_of = assign_folds(distinct, codes[rows], self.folds, seed)
        else:
            fold_of = assign_group_folds(groups[rows], codes[rows], self.folds, seed)
        return [(rows[fold_of != f], rows[fold_of == f]) for f in np.unique(fold_of)]


def _warn_of_too_few(n_classes_scored: int) -> None:
    if n_classes_scored == 0:
        warn(
            tr(
                "There are too few groups or rows to hold some out and still train on "
                "two classes, so the first candidate and the strongest λ were taken."
            )
        )
    if n_classes_scored == 1:
        finding = tr(
            "The inner folds could validate only one class, so the choice of λ ignores "
            "the others."
        )
        warn(Note(finding, tr("Give each class at least three groups.")))


def _ranked(losses: Array) -> list[tuple[int, int]]:
    """Return each candidate with the place of its best λ, the least loss first.

    Of equal losses, the earlier candidate and the weaker λ are taken.
    """
    if np.isnan(losses).all():  # nothing could be held out
        return [(0, 0)]
    least = np.nanmin(losses, axis=1)
    order = np.argsort(least, kind="stable").tolist()
    return [(c, int(np.flatnonzero(losses[c] == least[c])[-1])) for c in order]
