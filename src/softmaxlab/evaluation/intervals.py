"""How far a cross-validated difference can be trusted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


class Interval(NamedTuple):
    """A mean, with the ends of its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def detectable(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0


def corrected_interval(differences: ArrayLike) -> Interval:
    """Return Nadeau and Bengio's interval for one paired difference per fold.

    Any two of F training sets share most of their rows, so the differences are not
    independent. Their variance is scaled by 1/F + 1/(F − 1), not by 1/F.

    Examples
    --------
    >>> [round(end, 3) for end in corrected_interval([0.01, 0.02, 0.03])]
    [0.02, -0.019, 0.059]
    """
    values = np.asarray(differences, dtype=float)
    folds, mean = len(values), float(values.mean())
    variance = (1 / folds + 1 / (folds - 1)) * values.var(ddof=1)
    margin = float(stats.t.ppf(0.975, folds - 1) * np.sqrt(variance))
    return Interval(mean, mean - margin, mean + margin)
