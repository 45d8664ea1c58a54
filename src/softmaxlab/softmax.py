"""From features to scores (logits), and from scores to probabilities.

X′ is N × (M + 1), W′ is (M + 1) × K, and the scores Z = X′W′ are N × K. Each row of X′
and of Z is one example. The functions of scores also take a single vector of K scores.
"""

import numpy as np

from softmaxlab._support.arrays import Array


def add_bias_column(X: Array) -> Array:
    """Return X′: the N × M features with a last column of ones.

    Examples
    --------
    >>> add_bias_column(np.array([[1.0, 2.0]]))
    array([[1., 2., 1.]])
    """
    return np.column_stack([X, np.ones(len(X))])


def linear_scores(X: Array, W: Array) -> Array:
    """Return the N × K scores Z = X′W′. The last row of W′ holds the biases.

    Examples
    --------
    >>> W = np.array([[1, 0, -1], [0, 1, 0], [1, -1, 1]])
    >>> linear_scores(np.array([[1.0, 2.0, 1.0]]), W)
    array([[2., 1., 0.]])
    """
    return (W.T @ X.T).T  # X @ W, in a memory layout that sums over classes faster


def log_sum_exp(Z: Array) -> Array:
    """Return ln Σₖ exp(zₖ) for each row, without overflow.

    Examples
    --------
    >>> float(log_sum_exp(np.array([1e4, -1e4])))
    10000.0
    """
    largest: Array = np.max(Z, axis=-1)
    total: Array = np.exp(Z - largest[..., None]).sum(axis=-1)
    return largest + np.log(total)


def log_softmax(Z: Array) -> Array:
    """Return ln sₖ = zₖ − ln Σⱼ exp(zⱼ), finite even where sₖ rounds to 0.

    Examples
    --------
    >>> log_softmax(np.array([1e4, -1e4])).tolist()
    [0.0, -20000.0]
    """
    shifted: Array = Z - np.max(Z, axis=-1, keepdims=True)
    total: Array = np.exp(shifted).sum(axis=-1, keepdims=True)
    return shifted - np.log(total)


def softmax(Z: Array) -> Array:
    """Return the probabilities sₖ = exp(zₖ) / Σⱼ exp(zⱼ) for each row.

    Examples
    --------
    >>> softmax(np.array([2.0, 1.0, 0.0])).round(3)
    array([0.665, 0.245, 0.09 ])
    """
    # Subtracting the largest score leaves the result unchanged, and avoids overflow.
    exponentials: Array = np.exp(Z - np.max(Z, axis=-1, keepdims=True))
    total: Array = exponentials.sum(axis=-1, keepdims=True)
    return exponentials / total


def softmax_jacobian(s: Array) -> Array:
    """Return the K × K Jacobian ∂sⱼ/∂zᵢ = diag(s) − ssᵀ, at the probabilities s.

    Examples
    --------
    >>> softmax_jacobian(np.array([0.5, 0.5]))
    array([[ 0.25, -0.25],
           [-0.25,  0.25]])
    """
    return np.diag(s) - np.outer(s, s)
