"""A classifier made of a student's own functions. It needs NumPy alone."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from softmaxlab._support.arrays import Array, Labels
from softmaxlab._support.divergence import refuse_overflow
from softmaxlab._support.validation import (
    require_choice,
    require_count,
    require_fraction,
    require_non_negative,
    require_positive,
)
from softmaxlab._support.wording import Note, listing
from softmaxlab.fitting.examples import as_labels, number_labels, refuse_non_finite
from softmaxlab.i18n import tr
from softmaxlab.lab.substitution import Function, called_like, substitute
from softmaxlab.lab.tasks import TASKS
from softmaxlab.penalties import L1, L2
from softmaxlab.softmax import add_bias_column

_LINEAR = ("softmax", "loss", "gradient", "train")
_LOSSES = {
    "plain": (),
    "weighted": ("weighted_loss", "weighted_gradient"),
    "smoothed": ("smoothed_loss",),
}
_PENALTIES: dict[str, type[L1 | L2]] = {"l1": L1, "l2": L2}


def classifier(functions: Mapping[str, Any], **hyperparameters: Any) -> "LabClassifier":
    """Turn the lab's functions into a classifier with ``fit`` and ``predict``.

    It standardises the features, numbers the labels and records the loss. The rest is
    your code, as it is at this call: after you change a function, call this again.

    Parameters
    ----------
    functions : dict
        Your functions by the tasks' names; in a notebook, ``globals()``. It needs
        ``softmax``, ``loss``, ``gradient`` and ``train``; for a degree above 1,
        ``powers``; and for a penalty, ``penalty_gradient``.
    hyperparameters : keyword arguments
        Those of :class:`LabClassifier`, such as ``learning_rate=0.1, degree=3``.

    Examples
    --------
    >>> model = classifier(globals(), degree=3, penalty="l2", strength=0.01)
    >>> model.set_params(degree=2)
    LabClassifier(degree=2, penalty='l2', strength=0.01)
    """
    if not isinstance(functions, Mapping):
        raise TypeError(
            tr(
                "classifier takes your functions in a dictionary, by name. In a "
                "notebook, write lab.classifier(globals())."
            )
        )
    own = {name: functions[name] for name in TASKS if callable(functions.get(name))}
    return LabClassifier(own).set_params(**hyperparameters)


@dataclass(eq=False, repr=False)
class LabClassifier:
    """What :func:`classifier` returns. It follows scikit-learn's conventions.

    Your ``train`` takes the steps. While it runs, the ``gradient`` that it calls also
    adds your ``penalty_gradient``, and records the objective.

    Parameters
    ----------
    functions : dict
        Your functions, by the tasks' names.
    learning_rate : float
        The size η of a step.
    degree : int
        The highest power; 1 is the linear classifier. The powers are standardised
        too, so that high ones do not need a smaller learning rate.
    penalty : "l1", "l2" or None
        The kind of regularisation.
    strength : float
        The regularisation strength λ, if there is a penalty.
    batch_size : int
        The examples in a mini-batch, or all of them if there are fewer.
    steps : int
        The number of steps.
    random_state : int or None
        The seed of the generator that ``train`` is given.
    loss : "plain", "weighted" or "smoothed"
        The second trains with your ``weighted_loss`` and ``weighted_gradient``, and
        weights each class by the inverse of its size. The third uses your
        ``smoothed_loss``, with ε = ``epsilon``.
    epsilon : float
        The amount of label smoothing.
    cross_terms : bool
        Whether your ``cross_terms`` join the powers.

    Attributes
    ----------
    classes_ : ndarray of K
        The labels, sorted.
    coef_ : ndarray, K × M
        The weights of the standardised and expanded features.
    intercept_ : ndarray of K
        The biases.
    loss_history_ : ndarray
        The loss plus the penalty, on each step's mini-batch.
    """

    functions: Mapping[str, Function]
    learning_rate: float = 0.5
    degree: int = 1
    penalty: str | None = None
    strength: float = 1e-3
    batch_size: int = 100
    steps: int = 2000
    random_state: int | None = 0
    loss: str = "plain"
    epsilon: float = 0.1
    cross_terms: bool = False

    _mixed = False  # whether the last fit had cross terms

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from N examples of D finite numbers, and their N labels."""
        self._require_hyperparameters()
        self._require_functions()
        values = _read_features(X)
        classes, labels = number_labels(as_labels(y, len(values)))
        vars(self).pop("coef_", None)  # a fit that fails leaves no half-new model
        self.n_features_in_, self._columns = values.shape[1], _column_names(X)
        self._degree, self._input_scale = self.degree, _mean_and_deviation(values)
        self._mixed = self.cross_terms and self.n_features_in_ > 1
        try:
            self._basis_scale = _mean_and_deviation(self._expand(values))
            design = add_bias_column(self._features(values))
            W, self.loss_history_ = self._train(design, labels)
        except NotImplementedError as error:
            name = traceback.extract_tb(error.__traceback__)[-1].name
            finding = tr("Your `{name}` is not written yet.", name=name)
            advice = tr("Write it, run its cell, and call lab.classifier again.")
            raise ValueError(Note(finding, advice)) from None
        self._require_weights(W, (design.shape[1], len(classes)))
        self.classes_, self.coef_, self.intercept_ = classes, W[:-1].T, W[-1]
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the N × K probabilities, in the order of ``classes_``."""
        return np.asarray(self.functions["softmax"](self._scores(X)), dtype=float)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the label with the highest score for each example."""
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy."""
        return float(np.mean(self.predict(X) == np.ravel(y)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the functions and the hyperparameters."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change hyperparameters, for the next fit."""
        known = list(self.get_params())
        for name in params.keys() - known:
            raise ValueError(
                f"The classifier has no hyperparameter {name!r}. It has "
                f"{listing(known[1:])}."
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = (
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(self)[1:]
            if getattr(self, field.name) != field.default
        )
        return f"LabClassifier({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so the browser never needs the import.
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(True), classifier_tags=ClassifierTags())

    def _require_hyperparameters(self) -> None:
        require_positive("learning_rate", self.learning_rate)
        require_choice("penalty", self.penalty, (*_PENALTIES, None))
        require_non_negative("strength", self.strength)
        require_choice("loss", self.loss, tuple(_LOSSES))
        require_fraction("epsilon", self.epsilon)
        for name in ("degree", "batch_size", "steps"):
            require_count(name, getattr(self, name))

    def _require_functions(self) -> None:
        needed = [*_LINEAR, *_LOSSES[self.loss]]
        needed += ["cross_terms"] if self.cross_terms else []
        needed += ["powers"] if self.degree > 1 else []
        needed += ["penalty_gradient"] if self.penalty else []
        if missing := [f"`{name}`" for name in needed if name not in self.functions]:
            finding = tr("This classifier needs your {names}.", names=listing(missing))
            advice = tr(
                "Run the cell that defines each, see that no variable has taken its "
                "name, and call lab.classifier again."
            )
            raise ValueError(Note(finding, advice))

    def _require_weights(self, W: Array, shape: tuple[int, int]) -> None:
        if W.shape != shape:
            message = tr(
                "Your `train` must return weights of shape {shape}, not {found}. "
                'lab.check("train", train) says more.'
            )
            raise ValueError(message.format(shape=shape, found=W.shape))
        # The L2 penalty alone multiplies the weights by 1 − 2ηλ at each step.
        grows = self.penalty == "l2" and self.learning_rate * self.strength > 1
        last = np.inf if grows else self.loss_history_[-1]
        refuse_overflow(tr("Training"), self.learning_rate, W, last)

    def _expand(self, values: Array) -> Array:
        mean, deviation = self._input_scale
        scaled = (values - mean) / deviation
        if self._degree == 1:
            return scaled
        names = ["powers", "cross_terms"] if self._mixed else ["powers"]
        columns = [self.functions[name](scaled, self._degree) for name in names]
        return np.hstack(columns, dtype=float)

    def _features(self, values: Array) -> Array:
        mean, deviation = self._basis_scale
        return (self._expand(values) - mean) / deviation

    def _train(self, design: Array, labels: Labels) -> tuple[Array, Array]:
        own, history = self.functions, []
        penalty = _PENALTIES[self.penalty](self.strength) if self.penalty else None
        sizes = np.bincount(labels)
        class_weights = sizes.mean() / sizes

        def objective_gradient(W: Array, X: Array, labels: Labels) -> Array:
            batch = W, X, labels
            if self.loss == "weighted":
                value = own["weighted_loss"](*batch, class_weights)
                gradient = own["weighted_gradient"](*batch, class_weights)
            elif self.loss == "smoothed":
                value = own["smoothed_loss"](*batch, self.epsilon)
                # The targets are Y − ε(Y − 1/K), and the gradient is linear in them.
                shift = self.epsilon * (np.eye(len(sizes))[labels] - 1 / len(sizes))
                gradient = own["gradient"](*batch) + X.T @ shift / len(X)
            else:
                value, gradient = own["loss"](*batch), own["gradient"](*batch)
            value, gradient = np.asarray(value).item(), np.asarray(gradient)
            if penalty:
                value += penalty.value(W[:-1])
                extra = own["penalty_gradient"](W, self.penalty, self.strength)
                gradient = gradient + extra
            history.append(value)
            return np.asarray(gradient)

        hooked = called_like(own["gradient"], ["W", "X", "labels"], objective_gradient)
        train = substitute(own["train"], "gradient", own["gradient"], hooked)
        batch_size = min(self.batch_size, len(design))
        rng = np.random.default_rng(self.random_state)
        with np.errstate(all="ignore"):  # divergence is reported once, by fit
            W = train(design, labels, self.learning_rate, batch_size, self.steps, rng)
        if not history:
            raise ValueError(
                tr(
                    "Your `train` never called your `gradient`, so no penalty could be "
                    "added and no loss recorded. In its loop, write "
                    "`gradient(W, X[batch], labels[batch])`."
                )
            )
        return np.asarray(W, dtype=float), np.array(history)

    def _scores(self, X: ArrayLike) -> Array:
        if not hasattr(self, "coef_"):
            raise ValueError(
                tr("The classifier is not trained yet. Call fit(X, y) first.")
            )
        values, columns = _read_features(X), _column_names(X)
        renamed = columns and self._columns and columns != self._columns
        if values.shape[1] != self.n_features_in_ or renamed:
            raise ValueError(
                f"X must have the {self.n_features_in_} columns that fit was given, in "
                "the same order."
            )
        scores: Array = self._features(values) @ self.coef_.T + self.intercept_
        return scores


def _column_names(X: ArrayLike) -> list[object]:
    return list(getattr(X, "columns", []))


def _read_features(X: ArrayLike) -> Array:
    try:
        values = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"X must hold only numbers ({error}). Encode or drop the other columns."
        ) from None
    if values.ndim != 2 or values.size == 0:
        raise ValueError(
            "X must have a row for each example and a column for each feature, but "
            f"its shape is {values.shape}."
        )
    refuse_non_finite(X, values)
    return values


def _mean_and_deviation(X: Array) -> tuple[Array, Array]:
    """A constant column gets the deviation 1, and so becomes zeros."""
    return X.mean(axis=0), np.where(np.ptp(X, axis=0) == 0, 1.0, X.std(axis=0))
