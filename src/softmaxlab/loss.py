"""The mean cross-entropy, with its first and second derivatives.

X is X′, N × (M + 1); W is W′, (M + 1) × K; Z, S and the one-hot Y are N × K.
``weights`` holds sample weights, not W′: an example of weight 2 counts twice.
"""

import numpy as np
from numpy.typing import ArrayLike

from softmaxlab._support.arrays import Array
from softmaxlab.softmax import linear_scores, log_softmax, softmax


def one_hot(labels: ArrayLike, n_classes: int) -> Array:
    """Return Y, whose row n has a 1 in column ``labels[n]`` and 0 elsewhere.

    Examples
    --------
    >>> one_hot([1, 0], 3)
    array([[0., 1., 0.],
           [1., 0., 0.]])
    """
    Y: Array = 1.0 * (np.asarray(labels)[..., None] == np.arange(n_classes))
    if not Y.any(axis=-1).all():
        raise ValueError(
            f"Labels must be whole numbers from 0 to {n_classes - 1}. Number other "
            "labels first, with np.unique(labels, return_inverse=True)."
        )
    return Y


def mean_weights(n_examples: int, weights: Array | None = None) -> Array | float:
    """Return each example's weight in a mean: 1/N, or sample weights that sum to 1.

    Examples
    --------
    >>> mean_weights(4), mean_weights(2, np.array([1.0, 3.0])).tolist()
    (0.25, [[0.25], [0.75]])
    """
    if weights is None:
        return 1 / n_examples
    return np.reshape(weights, (-1, 1)) / float(np.sum(weights))


def mean_loss(log_S: Array, Y: Array, weights: Array | None = None) -> float:
    """Return L, the mean over the examples of −Σₖ yₖ ln sₖ, from the ln sₖ."""
    terms = np.atleast_2d(Y * log_S)
    terms *= mean_weights(len(terms), weights)
    return -float(terms.sum())


def cross_entropy(Z: Array, Y: Array, weights: Array | None = None) -> float:
    """Return L, the mean over the examples of −Σₖ yₖ ln sₖ, from the scores.

    Examples
    --------
    >>> round(cross_entropy(np.array([[2.0, 1.0, 0.0]]), one_hot([1], 3)), 4)
    1.4076
    """
    return mean_loss(log_softmax(Z), Y, weights)


def score_gradient(Z: Array, Y: Array) -> Array:
    """Return s − y for each example: its loss's gradient with respect to z.

    Examples
    --------
    >>> score_gradient(np.array([[2.0, 1.0, 0.0]]), one_hot([1], 3)).round(3)
    array([[ 0.665, -0.755,  0.09 ]])
    """
    return softmax(Z) - Y


def loss_gradient(X: Array, S: Array, Y: Array, weights: Array | None = None) -> Array:
    """Return ∂L/∂W′ = X′ᵀ(S − Y)/N. Every solver takes its gradient from here.

    Examples
    --------
    >>> loss_gradient(np.array([[2.0]]), np.array([[0.25, 0.75]]), one_hot([1], 2))
    array([[ 0.5, -0.5]])
    """
    errors = (S - Y) * mean_weights(len(X), weights)  # by default, (S − Y)/N
    return (errors.T @ X).T  # equals X.T @ errors, and runs about twice as fast


def loss_and_gradient(
    W: Array, X: Array, Y: Array, weights: Array | None = None
) -> tuple[float, Array]:
    """Return L and ∂L/∂W′ from one pass over the data, without any penalty.

    Examples
    --------
    >>> X, Y = np.array([[1.0, 2.0, 1.0]]), one_hot([1], 3)
    >>> loss, gradient = loss_and_gradient(np.zeros((3, 3)), X, Y)
    >>> round(loss, 4), gradient[0].round(3)  # the first loss is ln 3
    (1.0986, array([ 0.333, -0.667,  0.333]))
    """
    Z = linear_scores(X, W)
    log_S = log_softmax(Z)
    S = np.exp(log_S)
    return mean_loss(log_S, Y, weights), loss_gradient(X, S, Y, weights)


def hessian(W: Array, X: Array) -> Array:
    """Return ∂²L/∂W′², whose block (k, l) is X′ᵀ diag(sₖ(δₖₗ − sₗ)) X′ / N.

    The weights are ordered class by class, as in ``W.T.ravel()``.

    Examples
    --------
    >>> hessian(np.zeros((1, 2)), np.array([[2.0]]))
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    S = softmax(linear_scores(X, W))
    classes = range(S.shape[1])

    def block(i: int, j: int) -> Array:
        curvature: Array = S[:, i] * (float(i == j) - S[:, j])
        return X.T @ (curvature[:, None] * X)

    H: Array = np.block([[block(i, j) for j in classes] for i in classes])
    return H / len(X)


def hessian_product(S: Array, X: Array, V: Array) -> Array:
    """Return the Hessian-vector product HV, shaped like W′, without forming H.

    Examples
    --------
    >>> S, X = np.array([[0.5, 0.5]]), np.array([[2.0]])
    >>> hessian_product(S, X, np.array([[1.0, 0.0]]))
    array([[ 1., -1.]])
    """
    change = linear_scores(X, V)
    mean_change: Array = np.sum(S * change, axis=1, keepdims=True)
    change_of_S = S * (change - mean_change)
    return (change_of_S.T @ X).T / len(X)  # X.T @ change_of_S, as in loss_gradient
