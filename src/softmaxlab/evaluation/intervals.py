"""How far a cross-validated difference can be trusted."""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit  # the quantiles of Student's t

from softmaxlab._support.arrays import Array
from softmaxlab._support.statistics import corrected_margin
from softmaxlab._support.validation import require_count

RISK = 0.05  # the chance of a false finding that we accept


class Interval(NamedTuple):
    """A mean, with the ends of its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def detectable(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0


def corrected_interval(differences: ArrayLike, folds: int | None = None) -> Interval:
    """Return Nadeau and Bengio's interval for paired differences, one for each fold.

    Any two of F training sets share most of their rows, so the differences are not
    independent. Their variance is scaled by 1/F + 1/(F − 1), not by 1/F. With R deals
    of the folds the factor is 1/(RF) + 1/(F − 1), as Bouckaert and Frank (2004) give.

    Parameters
    ----------
    differences : array-like
        F numbers, or a row of F for each deal.
    folds : int, optional
        F, where the deals are laid end to end. By default, the length of a row.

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
            f"{values.size} differences do not make whole deals of {folds} folds."
        )
    return _interval(values, folds, values.size // folds, RISK)


def joint_interval(differences: Array, pairs: int) -> Interval:
    """Return one of several intervals that must all hold at once; a row is a deal.

    Each gets an equal share of the risk, which is Bonferroni's rule. More deals steady
    the mean and the variance, but the factor stays that of one deal: they add no rows,
    and on labels that are noise the smaller factor doubles the false findings.
    """
    return _interval(differences, differences.shape[-1], 1, RISK / pairs)


def against_the_best(grades: Array, best: int) -> list[Interval]:
    """Return each model's grades less the best one's; the axes are model, deal, fold.

    The best was picked from all the models, so any pair could have been tested.
    """
    pairs = max(1, comb(len(grades), 2))
    return [joint_interval(each - grades[best], pairs) for each in grades]


def _interval(values: Array, folds: int, repeats: int, risk: float) -> Interval:
    mean, quantile = float(values.mean()), stdtrit(values.size - 1, 1 - risk / 2)
    margin = corrected_margin(values, quantile, folds, repeats)
    return Interval(mean, mean - margin, mean + margin)
