"""Confidence intervals for a cross-validated difference between two models."""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit  # the quantiles of Student's t

from softmaxlab._support.arrays import Array
from softmaxlab._support.statistics import corrected_margin
from softmaxlab._support.validation import require_count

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


def corrected_interval(differences: ArrayLike, folds: int | None = None) -> Interval:
    """Return the 95% confidence interval of paired differences, one for each fold.

    This is the corrected resampled t-test (Nadeau and Bengio, 2003). Any two of F
    training sets share most of their examples, so the differences are not independent.
    Their variance is scaled by 1/F + 1/(F − 1), not by 1/F. With R repeats the factor
    is 1/(RF) + 1/(F − 1) (Bouckaert and Frank, 2004).

    Parameters
    ----------
    differences : array-like
        F numbers, or a row of F for each repeat.
    folds : int, optional
        F, where the repeats are laid end to end. By default, the length of a row.

    Examples
    --------
    >>> [round(end, 3) for end in corrected_interval([0.01, 0.02, 0.03])]
    [0.02, -0.019, 0.059]
    """
    values = np.atleast_1d(np.asarray(differences, dtype=float))
    folds = values.shape[-1] if folds is None else folds
    require_count("folds", folds, 2)
    if values.size % folds or not values.size:
        raise ValueError(
            f"{values.size} differences do not make whole repeats of {folds} folds."
        )
    return _interval(values, folds, values.size // folds, ALPHA)


def joint_interval(differences: Array, pairs: int) -> Interval:
    """Return one of several intervals that must all hold at once; a row is a repeat.

    Each gets an equal part of the significance level: the Bonferroni correction. More
    repeats steady the mean and the variance, but the factor stays that of one repeat.
    They add no data, and on random labels the smaller factor doubles the false
    positives.
    """
    return _interval(differences, differences.shape[-1], 1, ALPHA / pairs)


def against_the_best(scores: Array, best: int) -> list[Interval]:
    """Return each model's difference from the best; the axes are model, repeat, fold.

    The best was picked from all the models, so any pair could have been tested.
    """
    pairs = max(1, comb(len(scores), 2))
    return [joint_interval(each - scores[best], pairs) for each in scores]


def _interval(values: Array, folds: int, repeats: int, alpha: float) -> Interval:
    mean, quantile = float(values.mean()), stdtrit(values.size - 1, 1 - alpha / 2)
    margin = corrected_margin(values, quantile, folds, repeats)
    return Interval(mean, mean - margin, mean + margin)
