"""Polynomial features, with cross terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_count
from softmaxlab.bases.interface import FixedBasis
from softmaxlab.bases.powers import power_name


@dataclass(frozen=True)
class Polynomial(FixedBasis):
    """Polynomial features: all monomials up to degree p, with cross terms like x₁x₂.

    It is scikit-learn's ``PolynomialFeatures`` without the constant. See Hastie,
    Tibshirani and Friedman (2009), §5.1.

    Parameters
    ----------
    degree : int
        The highest total degree p. D features become C(D + p, p) − 1.

    Examples
    --------
    >>> Polynomial(2)(np.array([[2.0, 3.0]]))
    array([[2., 3., 4., 6., 9.]])
    >>> Polynomial(2).names(["a", "b"])
    ['a', 'b', 'a^2', 'a × b', 'b^2']
    """

    degree: int

    def __post_init__(self) -> None:
        require_count("The degree of Polynomial", self.degree)

    def __call__(self, X: Array) -> Array:
        X = np.asarray(X, dtype=float)
        features = range(X.shape[1])
        # terms[d] holds the products of the current degree whose first factor is x_d.
        terms = [X[:, [d]] for d in features]
        blocks = [X]
        for _ in range(1, self.degree):
            terms = [X[:, [d]] * np.hstack(terms[d:]) for d in features]
            blocks += terms
        return np.hstack(blocks)

    def size(self, n_features: int) -> int:
        """Return M, the number of features made from ``n_features``."""
        return comb(n_features + self.degree, n_features) - 1

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each feature."""
        names = []
        for degree in range(1, self.degree + 1):
            for term in combinations_with_replacement(range(len(features)), degree):
                powers = Counter(term)
                factors = [power_name(features[d], powers[d]) for d in powers]
                names.append(" × ".join(factors))
        return names
