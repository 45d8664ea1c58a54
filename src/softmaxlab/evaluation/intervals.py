"""Confidence intervals for a cross-validated difference between two models."""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit  # the quantiles of Student's t

from softmaxlab._support.arrays import Array
from softmaxlab._support.statistics import corrected_margin

ALPHA = 0.05  # the significance level


class Interval(NamedTuple):
    """A mean, with the ends of its 95% confidence interval."""

    mean: float
    low: float
    high: float

    @property
    def significant(self) -> bool:
        """Whether the mean is statistically significant: the interval excludes 0."""
        return self.low > 0 or self.high < 0


def corrected_interval(differences: ArrayLike) -> Interval:
    """Return the 95% confidence interval of paired differences, one for each fold.

    This is the corrected resampled t-test (Nadeau and Bengio, 2003). Any two of F
    training sets share most of their examples, so the differences are not independent.
    Their variance is scaled by 1/F + 1/(F − 1), not by 1/F. With R repeats the factor
    is 1/(RF) + 1/(F − 1) (Bouckaert and Frank, 2004).

    Parameters
    ----------
    differences : array-like
        F numbers, or a row of F for each repeat.

    Examples
    --------
    >>> [round(end, 3) for end in corrected_interval([0.01, 0.02, 0.03])]
    [0.02, -0.019, 0.059]
    """
    values = np.atleast_2d(np.asarray(differences, dtype=float))
    if values.shape[1] < 2:
        raise ValueError("An interval needs the differences of at least 2 folds.")
    return _interval(values, len(values), ALPHA)


def joint_interval(differences: Array, pairs: int) -> Interval:
    """Return one of several intervals that must all hold at once; a row is a repeat.

    Each gets an equal part of the significance level: the Bonferroni correction. More
    repeats steady the mean and the variance, but the factor stays that of one repeat.
    They add no data, and on random labels the smaller factor doubles the false
    positives.
    """
    return _interval(differences, 1, ALPHA / pairs)


def against_the_best(scores: Array, best: int) -> list[Interval]:
    """Return each model's difference from the best; the axes are model, repeat, fold.

    The best was picked from all the models, so any pair could have been tested.
    """
    pairs = max(1, comb(len(scores), 2))
    return [joint_interval(each - scores[best], pairs) for each in scores]


def _interval(values: Array, repeats: int, alpha: float) -> Interval:
    mean, quantile = float(values.mean()), stdtrit(values.size - 1, 1 - alpha / 2)
    margin = corrected_margin(values, quantile, values.shape[-1], repeats)
    return Interval(mean, mean - margin, mean + margin)
