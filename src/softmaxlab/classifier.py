"""The estimator, which checks a user's input and hands it to the mathematics."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from softmaxlab._support.arrays import Array
from softmaxlab._support.memory import FIT_LIMIT, refuse_oversize
from softmaxlab._support.validation import read_list
from softmaxlab.fitting import hyperparameters, inputs
from softmaxlab.fitting.examples import column_name
from softmaxlab.fitting.features import FeatureMap
from softmaxlab.fitting.problem import Problem
from softmaxlab.fitting.scaling import warn_of_outliers
from softmaxlab.penalties import Penalty
from softmaxlab.softmax import linear_scores, log_softmax, softmax
from softmaxlab.solvers import Solution, Solver


class SoftmaxClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear or nonlinear softmax classifier, as a scikit-learn estimator.

    This is multinomial logistic regression (Bishop, 2006, §4.3.4). It scales the
    features, applies the basis, and minimises the mean cross-entropy plus the penalty.
    A fit that fails leaves the model as it was, and one that would need over 4 GB is
    refused before it starts. ``set_params`` and grid searches take nested names, such
    as ``penalty__strength`` or, for a list, ``basis__0__n_pieces``.

    Parameters
    ----------
    basis : Basis, transformer, callable, a list of them, or None
        None is the linear classifier. Powers, Polynomial, Splines, RadialBasis and
        HiddenLayer are built in. A scikit-learn transformer is cloned and fitted as in
        a Pipeline, and each of its parts that takes sample weights gets them. A
        function maps an N × D array to an N × M array, each example independently. A
        list applies its bases in turn. One that needs over 2 GB is refused.
    penalty : L2, L1, "l2", "l1" or None
        A name means that penalty with its default strength. The first-order solvers
        also take any object with ``value(W)`` and ``gradient(W)``.
    solver : Newton, SGD, AdaGrad, Adam, or the same in lower case as a name
        A name means that solver with its defaults.
    scaling : "standard", "minmax" or None
        Learnt from the training set, and applied before the basis.
    penalize_bias : bool
        Whether the penalty also applies to the biases.
    class_weight : dict, "balanced" or None
        A factor on the loss of each class's examples; "balanced" makes the classes
        count equally. Examples whose weight is 0 are left out.
    random_state : int, numpy.random.Generator or None
        Seeds the batches, the initial weights and the centres. None differs every time.
    scale_basis : bool
        Whether the basis's features are standardised too, so that the penalty treats
        them alike. A feature that is only rounding error is not magnified.

    Attributes
    ----------
    classes_ : ndarray of K
        The labels, sorted.
    coef_ : ndarray, K × M
        The weights of the scaled and expanded features, also for K = 2.
    intercept_ : ndarray of K
        The biases.
    basis_ : callable, list or None
        The fitted basis, or for a list each of them. It takes scaled features.
    loss_history_ : ndarray
        The objective: for Newton at the start and after each step, and for the other
        solvers on each step's batch.
    n_iter_ : int
        The steps taken.
    residual_ : float or None
        Newton's last estimate of the relative suboptimality, (J − J*)/J. None for the
        solvers that take a fixed number of steps.

    Examples
    --------
    >>> from softmaxlab import Powers, load_dataset
    >>> rings = load_dataset("rings")
    >>> SoftmaxClassifier().fit(rings.X, rings.y).score(rings.X, rings.y) < 0.6
    True
    >>> model = SoftmaxClassifier(basis=Powers(2)).fit(rings.X, rings.y)
    >>> model.score(rings.X, rings.y) > 0.98
    True
    """

    classes_: NDArray[Any]
    coef_: Array
    intercept_: Array
    feature_map_: FeatureMap
    loss_history_: Array
    n_iter_: int
    residual_: float | None
    scale_basis = False  # for models that were stored without it

    def __init__(
        self,
        basis: Any = None,
        penalty: Penalty | str | None = "l2",
        solver: Solver | str = "newton",
        scaling: str | None = "standard",
        penalize_bias: bool = False,
        class_weight: Any = None,
        random_state: Any = 0,
        scale_basis: bool = False,
    ) -> None:
        self.basis = basis
        self.penalty = penalty
        self.solver = solver
        self.scaling = scaling
        self.penalize_bias = penalize_bias
        self.class_weight = class_weight
        self.random_state = random_state
        self.scale_basis = scale_basis

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from N examples and their N labels.

        Parameters
        ----------
        X : array, DataFrame or sparse matrix, N × D
            Finite numbers. A sparse matrix is made dense, which may take up to 2 GB.
        y : array-like of N
            Labels of any one kind. Ranges from ``pandas.cut`` become text, such as
            "(0, 5]".
        sample_weight : array-like of N, optional
            A weight of 2 counts an example twice, and 0 leaves it out.
        """
        draft = copy.copy(self)
        problem = _read_problem(draft, X, y, sample_weight)
        _store_solution(draft, problem, problem.solve())
        self.__dict__ = draft.__dict__
        return self

    def path(
        self,
        X: Any,
        y: Any,
        strengths: Iterable[float],
        sample_weight: ArrayLike | None = None,
    ) -> list[Self]:
        """Return the regularisation path: a fitted copy for each λ, in the order given.

        The fits run from the largest λ to the smallest, each with a warm start from the
        one before (Friedman, Hastie and Tibshirani, 2010).

        Parameters
        ----------
        X : array, DataFrame or sparse matrix, N × D
            The features, as for :meth:`fit`.
        y : array-like of N
            The labels.
        strengths : iterable of float
            The values of λ, which take the place of the penalty's own.
        sample_weight : array-like of N, optional
            How many times each example counts.

        Examples
        --------
        >>> from softmaxlab import load_dataset
        >>> wine = load_dataset("wine")
        >>> lasso = SoftmaxClassifier(penalty="l1")
        >>> models = lasso.path(wine.X, wine.y, [1, 0.1, 0.01])
        >>> [int(np.count_nonzero(model.coef_)) for model in models]
        [0, 7, 13]
        """
        strengths = read_list("strengths", strengths)
        order = sorted(set(strengths), reverse=True)
        fitted = self.iter_path(X, y, order, sample_weight)
        models = dict(zip(order, fitted, strict=True))
        return [models[strength] for strength in strengths]

    def iter_path(
        self,
        X: Any,
        y: Any,
        strengths: Iterable[float],
        sample_weight: ArrayLike | None = None,
    ) -> Iterator[Self]:
        """Yield the regularisation path model by model, so a search can stop early.

        Each fit has a warm start from the one before, so give the largest λ first. The
        arguments are those of :meth:`path`.

        Examples
        --------
        >>> from softmaxlab import load_dataset
        >>> iris = load_dataset("iris")
        >>> models = SoftmaxClassifier().iter_path(iris.X, iris.y, [1, 0.1, 0.01, 1e-3])
        >>> next(m for m in models if m.score(iris.X, iris.y) > 0.95).penalty
        L2(strength=0.01)
        """
        strengths = read_list("strengths", strengths)
        penalties = hyperparameters.penalties_along(self.penalty, strengths)
        draft = clone(self)
        problem = _read_problem(draft, X, y, sample_weight)
        for penalty, solution in zip(
            penalties, problem.fit_path(strengths), strict=True
        ):
            model = copy.copy(draft)
            model.penalty = penalty
            _store_solution(model, problem, solution)
            yield model

    def features(self, X: Any) -> Array:
        """Return the N × M features that ``coef_`` multiplies: X scaled and expanded.

        Examples
        --------
        >>> from softmaxlab import Powers, load_dataset
        >>> iris = load_dataset("iris")
        >>> model = SoftmaxClassifier(Powers(2)).fit(iris.X, iris.y)
        >>> scores = model.features(iris.X) @ model.coef_.T + model.intercept_
        >>> np.allclose(scores, model.decision_function(iris.X))
        True
        """
        return self._in_blocks(X, lambda features: features)

    def decision_function(self, X: Any) -> Array:
        """Return the N × K scores, or for two classes the N differences z₁ − z₀."""
        return self._from_scores(
            X, lambda Z: Z[:, 1] - Z[:, 0] if Z.shape[1] == 2 else Z
        )

    def predict_proba(self, X: Any) -> Array:
        """Return the N × K probabilities, in the order of ``classes_``."""
        return self._from_scores(X, softmax)

    def predict_log_proba(self, X: Any) -> Array:
        """Return the probabilities' logarithms, which never underflow."""
        return self._from_scores(X, log_softmax)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the label with the highest score for each example."""
        return self._from_scores(X, lambda Z: self.classes_[Z.argmax(axis=1)])

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return the accuracy, and warn of labels that training never saw."""
        return inputs.accuracy(self, X, y, sample_weight)

    def weight_table(self) -> pd.DataFrame:
        """Return the weights by name: a row for each feature, a column for each class.

        Examples
        --------
        >>> from softmaxlab import Powers, load_dataset
        >>> xor = load_dataset("xor")
        >>> model = SoftmaxClassifier(Powers(2)).fit(xor.X, xor.y)
        >>> model.weight_table().index.tolist()
        ['x1', 'x2', 'x1^2', 'x2^2']
        """
        check_is_fitted(self)
        numbered = [f"x{d + 1}" for d in range(self.n_features_in_)]
        names = self.feature_map_.names(
            list(getattr(self, "feature_names_in_", numbered))
        )
        return pd.DataFrame(self.coef_.T, index=names, columns=self.classes_)

    @property
    def basis_(self) -> Any:
        """The fitted basis, or a list of them."""
        bases = list(self.feature_map_.bases)
        if isinstance(self.basis, list | tuple):
            return bases
        return bases[0] if bases else None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the hyperparameters; if ``deep``, the nested ones too."""
        params: dict[str, Any] = super().get_params(deep=False)
        return params | hyperparameters.nested(params) if deep else params

    def set_params(self, **params: Any) -> Self:
        """Set hyperparameters. A basis, penalty or solver is copied, not mutated.

        Examples
        --------
        >>> SoftmaxClassifier(penalty="l1").set_params(penalty__strength=0.1).penalty
        L1(strength=0.1)
        """
        super().set_params(
            **hyperparameters.flattened(self.get_params(deep=False), params)
        )
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_features" in state:  # its name in released pickles
            state["feature_map_"] = state.pop("_features")
        super().__setstate__(state)

    def _from_scores(
        self, X: Any, finish: Callable[[Array], NDArray[Any]]
    ) -> NDArray[Any]:
        return self._in_blocks(
            X, lambda part: finish(linear_scores(part, self.coef_.T) + self.intercept_)
        )

    def _in_blocks(
        self, X: Any, finish: Callable[[Array], NDArray[Any]]
    ) -> NDArray[Any]:
        """Fill the answer a block of rows at a time, so that nothing else is large."""
        check_is_fitted(self)
        X = inputs.read_rows(self, X, reset=False)
        n_rows, answer = X.shape[0], np.empty(0)
        for rows, features in self.feature_map_.blocks(X, len(self.classes_)):
            part = finish(features)
            if rows.start == 0:
                width = part.size // len(part)
                refuse_oversize(
                    n_rows * width,
                    FIT_LIMIT,
                    f"The answer would have {n_rows:,} × {width:,} numbers",
                    "Ask for fewer rows at a time; predict takes any number.",
                )
                answer = np.empty((n_rows, *part.shape[1:]), dtype=part.dtype)
            answer[rows] = part
        return answer


def _read_problem(
    model: SoftmaxClassifier, X: Any, y: Any, sample_weight: ArrayLike | None
) -> Problem:
    """Check a user's input, record its columns on the model, and state the problem."""
    values = inputs.read_features(model, X, reset=True)
    labels = inputs.read_labels(y, len(values))
    counts = inputs.read_sample_weight(sample_weight, len(values))
    inputs.check_alignment(X, y)
    inputs.check_alignment(X, sample_weight, "sample_weight")
    problem = Problem.of(model, values, labels, counts)
    if model.scaling is not None:
        warn_of_outliers(values, counts, lambda column: column_name(X, column))
    return problem


def _store_solution(
    model: SoftmaxClassifier, problem: Problem, solution: Solution
) -> None:
    model.classes_, model.feature_map_ = problem.classes, problem.features
    model.coef_ = solution.W[:-1].T.copy()
    model.intercept_ = solution.W[-1].copy()
    model.loss_history_, model.n_iter_ = solution.loss_history, solution.n_iter
    model.residual_ = solution.residual
