"""The validation loss of each candidate along its regularisation path."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import has_fit_parameter

from softmaxlab._support.arrays import Array
from softmaxlab._support.divergence import DivergenceError
from softmaxlab._support.progress import one_bar, progress
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.fitting import inputs
from softmaxlab.fitting.problem import Problem
from softmaxlab.softmax import log_softmax
from softmaxlab.solvers import Newton
from softmaxlab.tuning.adapter import ClassifierAdapter
from softmaxlab.tuning.folds import Numbers, read_groups, sample_rows
from softmaxlab.tuning.hyperparameters import with_hyperparameters

_RISE = 1.01  # under a strong penalty the loss is flat, so a smaller rise means nothing
_SEARCH_PART = 0.9  # of the progress bar; the last fit has the rest
# The default classifier is well conditioned: this gives its losses to four digits.
_DEFAULTS, _INNER_SOLVER = (None, "l2", "newton"), Newton(tolerance=1e-6)

Splits = list[tuple[Numbers, Numbers]]  # the training and the validation rows of each


class Examples(NamedTuple):
    """The training set of a search, read once."""

    X: Array
    labels: NDArray[Any]
    codes: Numbers
    counts: Array  # the sample weights
    groups: Numbers | None

    @classmethod
    def read(cls, X: Any, y: Any, sample_weight: ArrayLike | None, groups: Any) -> Self:
        """Check the arguments of ``fit``, and turn them into arrays."""
        values = inputs.read_features(SoftmaxClassifier(), X, reset=True)
        labels = inputs.read_labels(y, len(values))
        counts = inputs.read_sample_weight(sample_weight, len(values))
        if groups is not None:
            groups = read_groups(groups, X, len(values))
        return cls(values, labels, inputs.number_labels(labels)[1], counts, groups)

    def sample(self, size: int | None, seed: int) -> tuple[Numbers, float]:
        """Return about ``size`` rows, or all, and their fraction of the weight."""
        rows = np.flatnonzero(self.counts)
        if size is not None:
            rows = sample_rows(self.codes, rows, size, seed)
        return rows, self.counts[rows].sum() / self.counts[self.counts > 0].sum()


class InnerFolds(NamedTuple):
    """The examples of a search, and its splits."""

    examples: Examples
    validation_weights: Array
    splits: Splits


def fit_at(
    candidate: Any, strength: float, X: Any, y: Any, sample_weight: ArrayLike | None
) -> Any:
    """Return a copy of the candidate, fitted with this λ."""
    if isinstance(candidate, SoftmaxClassifier):
        return candidate.path(X, y, [strength], sample_weight)[0]
    if sample_weight is not None and np.all(np.equal(sample_weight, 1)):
        sample_weight = None
    if sample_weight is not None and not has_fit_parameter(candidate, "sample_weight"):
        raise ValueError(
            f"The fit of {type(candidate).__name__} takes no sample_weight. Add that "
            "argument, or search without weights."
        )
    model = with_hyperparameters(candidate, {"strength": strength})
    return ClassifierAdapter(model).fit(X, y, sample_weight)


def validation_losses(
    candidates: Sequence[Any], inner: InnerFolds, strengths: list[float]
) -> Array:
    """Return the mean log-loss by candidate and λ, with NaN beyond a path's end."""
    losses = np.full((len(candidates), len(strengths)), np.nan)
    with one_bar(None, _SEARCH_PART):
        for candidate, found in zip(progress(candidates), losses, strict=True):
            steps = _validation_path(candidate, inner, strengths)
            path = list(progress(steps, total=len(strengths)))
            found[: len(path)] = path
    return losses


def _validation_path(
    candidate: Any, inner: InnerFolds, strengths: list[float]
) -> Iterator[float]:
    """Yield the mean validation loss at each λ, up to the first at which it rises."""
    paths = [_held_out_losses(candidate, inner, *s, strengths) for s in inner.splits]
    total = sum(inner.validation_weights[held].sum() for _, held in inner.splits)
    least = np.inf
    for losses in zip(*paths, strict=True):
        yield (loss := sum(losses) / total)
        if loss > _RISE * least:
            return
        least = min(least, loss)


def _held_out_losses(
    candidate: Any,
    inner: InnerFolds,
    train: Numbers,
    held: Numbers,
    strengths: list[float],
) -> Iterator[float]:
    """Yield one fold's weighted sum of log-losses at each λ; ∞ where a fit diverges."""
    X, labels, _, counts, _ = inner.examples
    data, remaining = (X[train], labels[train], counts[train]), list(strengths)
    while remaining:  # after a fit that diverged, the path starts afresh
        try:
            for log_S, classes in _predictions(candidate, data, X[held], [*remaining]):
                Y = labels[held, None] == classes
                yield float(-inner.validation_weights[held] @ (Y * log_S).sum(axis=1))
                del remaining[0]
        except DivergenceError:
            yield np.inf
            del remaining[0]


def _predictions(
    candidate: Any, data: tuple[Any, Any, Any], held: Array, strengths: list[float]
) -> Iterator[tuple[Array, NDArray[Any]]]:
    """Yield the held-out log-probabilities at each λ, and their columns' classes."""
    if isinstance(candidate, SoftmaxClassifier):  # it can use warm starts
        problem = Problem.of(candidate, *data)
        if (candidate.basis, candidate.penalty, candidate.solver) == _DEFAULTS:
            problem = replace(problem, solver=_INNER_SOLVER)
        design = problem.features.design(held)
        for solution in problem.fit_path(strengths):
            yield log_softmax(design @ solution.W), problem.classes
    else:
        for strength in strengths:
            model = fit_at(candidate, strength, *data)
            S = np.maximum(model.predict_proba(held), np.finfo(float).eps)
            yield np.log(S), model.classes_
