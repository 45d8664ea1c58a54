"""Any object with ``fit`` and ``predict``, as a scikit-learn classifier."""

from copy import deepcopy
from inspect import signature
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from softmaxlab._support.arrays import Array
from softmaxlab._support.divergence import DivergenceError
from softmaxlab._support.wording import Note, quote
from softmaxlab.fitting import inputs
from softmaxlab.i18n import tr

_LARGEST_WEIGHT = 1e30  # no scale of the features explains a larger one
_PURPOSES = {
    "fit": "fit(self, X, y), which learns from an N × D array and its N labels",
    "predict": "predict(self, X), which returns one label for each row of X",
    "predict_proba": "predict_proba(self, X), which returns N × K probabilities",
}


def require_classifier(
    subject: str, model: Any, methods: tuple[str, ...] = ("fit", "predict")
) -> None:
    """Refuse what is not a classifier, and say what to add."""
    if isinstance(model, type):
        raise ValueError(
            f"{subject} is the class {model.__name__}, not an instance of it. Write "
            f"{model.__name__}(), with any arguments that it needs."
        )
    if missing := [m for m in methods if not callable(getattr(model, m, None))]:
        raise ValueError(
            f"{subject} (of type {type(model).__name__}) has no method "
            f"{' or '.join(missing)}. Give a classifier such as SoftmaxClassifier(), "
            f"or add to your class {', and '.join(_PURPOSES[m] for m in missing)}."
        )
    for method in methods:
        if not _takes(getattr(model, method), 2 if method == "fit" else 1):
            raise ValueError(
                f"{subject} has a method {method} with other arguments. Write it as "
                f"{_PURPOSES[method]}."
            )
    try:
        deepcopy(model)
    except Exception as error:
        raise ValueError(
            f"{subject} cannot be copied for each fold: {error}. Keep modules and open "
            "files out of its attributes."
        ) from error


def predicted_labels(model: Any, X: Any, classes: NDArray[Any]) -> NDArray[Any]:
    """Return the model's predictions, checked to be one of the classes for each row."""
    _refuse_diverged(model)
    answer = model.predict(X)
    if np.shape(answer) not in [(len(X),), (len(X), 1)]:
        raise ValueError(
            f"predict returned {_described(answer)} for {len(X):,} examples. Return "
            "one label for each, such as classes[scores.argmax(axis=1)]."
        )
    labels = np.ravel(answer)
    if not (known := pd.Index(labels).isin(classes)).all():
        raise ValueError(
            f"predict returned values that are not classes, such as "
            f"{labels[~known].tolist()[0]!r}. Return the labels that fit was given, "
            "such as classes[scores.argmax(axis=1)] with classes = np.unique(y)."
        )
    return labels


def predicted_probabilities(model: Any, X: Any, n_classes: int) -> NDArray[Any]:
    """Return the model's probabilities, checked to be N × K and between 0 and 1."""
    _refuse_diverged(model)
    answer = model.predict_proba(X)
    if np.shape(answer) != (len(X), n_classes):
        raise ValueError(
            f"predict_proba returned {_described(answer)} for {len(X):,} examples of "
            f"{n_classes} classes. Return a row for each example and a column for each "
            "class."
        )
    S = np.asarray(answer)
    if not np.isfinite(S).all():
        raise DivergenceError("Its probabilities hold NaN or infinity.")
    if S.min() < -1e-6 or S.max() > 1 + 1e-6:
        raise ValueError(
            "predict_proba returned values outside 0 to 1. Apply softmax to the scores."
        )
    return S


class ClassifierAdapter(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Fit a copy of any classifier to NumPy arrays, and answer for it.

    The fitted copy is ``estimator_``. Its attributes can be read from the adapter too.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(
        self, X: Any, y: Any, sample_weight: ArrayLike | None = None, groups: Any = None
    ) -> Self:
        """Fit the copy. It gets the groups only if its ``fit`` takes them."""
        values = np.array(inputs.read_features(self, X, reset=True))
        labels = np.array(inputs.read_labels(y, len(values)))
        model, classes = deepcopy(self.estimator), np.unique(labels)
        extras = {} if sample_weight is None else {"sample_weight": sample_weight}
        if groups is not None and has_fit_parameter(model, "groups"):
            extras["groups"] = groups
        try:
            model.fit(values, labels, **extras)
        except (IndexError, TypeError) as error:
            if classes.dtype.kind in "iu" and classes[-1] == len(classes) - 1:
                raise
            raise ValueError(
                f"fit raised {type(error).__name__}: {error}. It was given labels such "
                f"as {quote(classes[-1])}. If it needs them numbered from 0, begin it "
                "with self.classes_, y = np.unique(y, return_inverse=True)."
            ) from error
        own_order = getattr(model, "classes_", None)
        self.classes_ = classes if own_order is None else np.asarray(own_order)
        self.estimator_ = model
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Return a label for each row."""
        values = self._read(X)
        return predicted_labels(self.estimator_, values, self.classes_)

    @available_if(lambda self: callable(self.estimator.predict_proba))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[Any]:
        """Return the N × K probabilities, in the order of ``classes_``."""
        values = self._read(X)
        return predicted_probabilities(self.estimator_, values, len(self.classes_))

    def __getattr__(self, name: str) -> Any:
        # The adapter alone sees column names, so it alone may record them.
        own = name.startswith("_") or name in ("feature_names_in_", "predict_proba")
        if own or "estimator_" not in vars(self):
            raise AttributeError(f"This model has no attribute {name!r}.")
        return getattr(self.estimator_, name)

    def __sklearn_clone__(self) -> Self:
        return type(self)(deepcopy(self.estimator))

    def _read(self, X: Any) -> Array:
        check_is_fitted(self, "estimator_")
        # A copy, since a classifier may scale X in place.
        return np.array(inputs.read_features(self, X, reset=False))


def _refuse_diverged(model: Any) -> None:
    weights = getattr(model, "coef_", None)
    if isinstance(weights, np.ndarray) and not np.all(abs(weights) < _LARGEST_WEIGHT):
        finding = tr("Training diverged: the weights blew up or became NaN.")
        raise DivergenceError(Note(finding, tr("Lower the learning rate or λ.")))


def _takes(method: Any, n_arguments: int) -> bool:
    try:
        signature(method).bind_partial(*range(n_arguments))
    except TypeError:
        return False
    except ValueError:  # a compiled method may not tell
        pass
    return True


def _described(answer: Any) -> str:
    return "None" if answer is None else f"an array of shape {np.shape(answer)}"
