"""A basis that is learnt from the labels: one hidden layer of ReLU units."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab._support.divergence import refuse_overflow
from softmaxlab._support.progress import progress
from softmaxlab._support.validation import (
    require_count,
    require_non_negative,
    require_positive,
)
from softmaxlab.bases.interface import Basis
from softmaxlab.loss import one_hot, score_gradient
from softmaxlab.penalties import L2
from softmaxlab.softmax import add_bias_column, linear_scores
from softmaxlab.solvers import Adam

# The default length of training, chosen on the digits and letter datasets.
_EPOCHS, _MIN_STEPS, _MAX_STEPS = 25, 500, 4000
_COPIES_OF_V = 8  # V′, its gradient, and Adam's state and temporaries


def hidden_features(rows: Array, V: Array) -> Array:
    """Return the N × M features max(X̃′V′, 0). ``rows`` is X̃′, with its ones.

    Examples
    --------
    >>> hidden_features(np.array([[3.0, 1.0]]), np.array([[1.0, -1.0], [-1.0, 2.0]]))
    array([[2., 0.]])
    """
    features: Array = np.maximum(rows @ V, 0)
    return features


def backpropagate(V: Array, W: Array, rows: Array, Y: Array) -> tuple[Array, Array]:
    """Return ∂L/∂V′ and ∂L/∂W′. ``rows`` is X̃′, with its column of ones.

    Examples
    --------
    >>> V, W = np.array([[1.0], [-1.0]]), np.array([[1.0, -1.0], [-2.0, 2.0]])
    >>> backpropagate(V, W, np.array([[3.0, 1.0]]), one_hot([0], 2))[0]
    array([[-3.],
           [-1.]])
    """
    # Forward pass.
    features = hidden_features(rows, V)
    X = add_bias_column(features)
    Z = linear_scores(X, W)

    # Backward pass.
    grad_scores = score_gradient(Z, Y) / len(rows)  # (S − Y)/N
    grad_features = grad_scores @ W[:-1].T
    grad_activations = grad_features * (features > 0)
    return rows.T @ grad_activations, X.T @ grad_scores


@dataclass(frozen=True, eq=False)
class HiddenFeatures:
    """A :class:`HiddenLayer` that has been trained. V is V′, (D + 1) × M."""

    V: Array

    def __call__(self, X: Array) -> Array:
        return hidden_features(add_bias_column(X), self.V)

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each feature."""
        return [f"unit {m + 1}" for m in range(self.V.shape[1])]


@dataclass(frozen=True)
class HiddenLayer(Basis):
    """The hidden layer of a multilayer perceptron: ReLU units, learnt from the labels.

    Backpropagation (Bishop, 2006, §5.3) and Adam train it together with a softmax
    output layer, while the learning rate decays linearly to 0. The hidden layer is then
    kept as the basis, and the classifier refits the output layer. The result depends on
    the classifier's ``random_state``, and needs scaled features.

    Parameters
    ----------
    n_units : int
        The number of features, M.
    strength : float, optional
        λ of the L2 penalty on both layers while the basis is learnt; by default 1/N.
    learning_rate : float
        Adam's learning rate at the first step.
    batch_size : int
        The examples drawn for each step.
    steps : int, optional
        By default, enough for 25 epochs, but from 500 to 4,000.

    Examples
    --------
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> xor = load_dataset("xor")
    >>> model = SoftmaxClassifier(HiddenLayer(16)).fit(xor.X, xor.y)
    >>> model.score(xor.X, xor.y) > 0.9
    True
    """

    n_units: int
    _: KW_ONLY
    strength: float | None = None
    learning_rate: float = 0.03
    batch_size: int = 128
    steps: int | None = None

    exact_size = True

    def __post_init__(self) -> None:
        require_count("n_units", self.n_units)
        require_positive("learning_rate", self.learning_rate)
        require_count("batch_size", self.batch_size)
        if self.strength is not None:
            require_non_negative("strength", self.strength)
        if self.steps is not None:
            require_count("steps", self.steps)

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> HiddenFeatures:
        """Train the layer on X, and return the map."""
        if labels is None:
            raise ValueError("A HiddenLayer is learnt from the labels: pass them too.")
        rows, Y = add_bias_column(X), one_hot(labels, int(labels.max()) + 1)
        penalty = L2(1 / len(X) if self.strength is None else self.strength)
        with np.errstate(over="ignore", invalid="ignore"):
            V = self.train(rows, Y, penalty, self._batches(len(X), weights, rng), rng)
        refuse_overflow("HiddenLayer", self.learning_rate, V)
        return HiddenFeatures(V)

    def train(
        self,
        rows: Array,
        Y: Array,
        penalty: L2,
        batches: Labels,
        rng: np.random.Generator,
    ) -> Array:
        """Take one step of both layers for each batch of indices; return V′."""
        n_inputs, n_classes = rows.shape[1], Y.shape[1]
        V: Array = rng.standard_normal((n_inputs, self.n_units)) / np.sqrt(n_inputs)
        W = np.zeros((self.n_units + 1, n_classes))
        adam = Adam(self.learning_rate)
        states = [adam.initial_state(V), adam.initial_state(W)]
        for t, batch in enumerate(progress(batches, "Learning"), start=1):
            gradients = backpropagate(V, W, rows[batch], Y[batch])
            decay = 1 - (t - 1) / len(batches)
            for layer, weights in enumerate([V, W]):
                gradient = gradients[layer]
                gradient[:-1] += penalty.gradient(weights[:-1])
                direction, rate, states[layer] = adam.update(gradient, states[layer], t)
                weights -= decay * rate * direction
        return V

    def size(self, n_features: int) -> int:
        """Return M, the number of features."""
        return int(self.n_units)

    def workspace(self, X: Array) -> int:
        """Return the peak memory of a fit to X, in floats."""
        layer = _COPIES_OF_V * int(self.n_units) * (X.shape[1] + int(self.batch_size))
        batches = self._steps(len(X)) * int(self.batch_size)
        return int(super().workspace(X) + layer + batches)

    def _steps(self, n_rows: int) -> int:
        if self.steps is not None:
            return int(self.steps)
        wanted = _EPOCHS * n_rows // self.batch_size
        return int(np.clip(wanted, _MIN_STEPS, _MAX_STEPS))

    def _batches(
        self, n_rows: int, weights: Array | None, rng: np.random.Generator
    ) -> Labels:
        """Draw every batch; an example's probability is its sample weight."""
        p = None if weights is None else weights / weights.sum()
        return rng.choice(n_rows, (self._steps(n_rows), self.batch_size), p=p)
