"""The formulas of ``Similarities`` that the proofs check. Importing needs no SciPy."""

import numpy as np

from softmaxlab._support.arrays import Array, Labels

_LEAST_RELEVANCE = 0.02  # of the mean: a feature may matter only together with others


def laplacian_kernel(X: Array, centres: Array) -> Array:
    """Return exp(−‖x − c‖₁) for each example x and each centre c."""
    from scipy.spatial.distance import cdist

    kernel: Array = np.exp(-cdist(X, centres, "cityblock"))
    return kernel


def mutual_information(bins: Labels, labels: Labels, weights: Array) -> float:
    """Return the mutual information of the bin and the label, in nats."""
    joint = np.zeros((bins.max() + 1, labels.max() + 1))
    np.add.at(joint, (bins, labels), weights / weights.sum())
    if_independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    seen = joint > 0
    return float(joint[seen] @ np.log(joint[seen] / if_independent[seen]))


def relevances(information: Array) -> Array:
    """Return each feature's weight in a distance, from its mutual information."""
    information = information.clip(min=1e-12)  # all may be 0
    relevance: Array = np.sqrt(information / information.mean() + _LEAST_RELEVANCE)
    return relevance
