"""The gradient check: compare a gradient with centred finite differences."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from softmaxlab._support.arrays import Array
from softmaxlab._support.validation import require_positive
from softmaxlab.i18n import tr

# With more rounding error than this, relative to the gradient, a pass proves nothing.
_MAX_ROUNDING = 1e-2


@dataclass(frozen=True, eq=False, repr=False)
class GradientCheck:
    """The outcome of :func:`check_gradient`. It is true if the check passed.

    Attributes
    ----------
    claimed, numerical : ndarray
        The gradient under test, and its estimate by centred differences.
    relative_error : float
        ‖claimed − numerical‖ / max(‖claimed‖, ‖numerical‖).
    passed : bool
        Whether they agree within the tolerance, or within the estimate's rounding.
    """

    claimed: Array
    numerical: Array
    relative_error: float
    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            return tr("passed: the gradient agrees with centred differences")
        errors = np.abs(self.claimed - self.numerical)
        # The first of the near-equal errors, so that rounding cannot change the report.
        worst = tuple(np.argwhere(errors >= (1 - 1e-6) * errors.max())[0].tolist())
        return tr(
            "failed: relative error {error:.2g}; entry {entry} is {claimed:.4g}, but "
            "centred differences give {numerical:.4g}",
            error=self.relative_error,
            entry=list(worst),
            claimed=self.claimed[worst],
            numerical=self.numerical[worst],
        )


def centred_differences(
    function: Callable[[Array], float], W: Array, step: float = 1e-5
) -> Array:
    """Estimate each partial derivative as (f(W + h) − f(W − h)) / 2h.

    Examples
    --------
    >>> centred_differences(lambda w: np.sum(w**2), np.array([1.0, -3.0])).round(6)
    array([ 2., -6.])
    """
    estimate = np.zeros(W.shape)
    for entry in np.ndindex(W.shape):
        shift = np.zeros(W.shape)
        shift[entry] = step
        estimate[entry] = (function(W + shift) - function(W - shift)) / (2 * step)
    return estimate


def check_gradient(
    function: Callable[[Array], float],
    gradient: Callable[[Array], ArrayLike],
    W: ArrayLike,
    *,
    step: float = 1e-5,
    tolerance: float = 1e-6,
) -> GradientCheck:
    """Check a gradient of your own at the point W.

    Choose a random point. At a kink, such as ``abs(w)`` at 0, there is no gradient.
    At a special point, such as all zeros, a wrong formula can be right by luck.

    Parameters
    ----------
    function : callable
        From an array shaped like W to one number.
    gradient : callable
        From such an array to the claimed gradient, of the same shape.
    W : array-like
        Where to check.
    step : float
        The h of the centred differences.
    tolerance : float
        The largest relative error that passes.

    Examples
    --------
    >>> check_gradient(lambda w: np.sum(w**2), lambda w: 2 * w, [1.0, -3.0])
    passed: the gradient agrees with centred differences
    >>> check_gradient(lambda w: np.sum(w**2), lambda w: w, [1.0, -3.0])
    failed: relative error 0.5; entry [1] is -3, but centred differences give -6
    """
    require_positive("step", step)
    require_positive("tolerance", tolerance)
    point = np.array(W, dtype=float)
    value = function(point.copy())
    if not np.isscalar(value) and getattr(value, "ndim", None) != 0:
        mistake = tr(
            "The function must return one number. If it returns the loss together "
            "with its gradient, pass lambda W: function(W)[0]."
        )
        raise ValueError(mistake)
    claimed = np.asarray(gradient(point.copy()), dtype=float)
    if claimed.shape != point.shape:
        mistake = tr(
            "The gradient has shape {claimed}, but W has shape {shape}. A gradient has "
            "one entry per weight: look for a missing transpose."
        )
        raise ValueError(mistake.format(claimed=claimed.shape, shape=point.shape))
    numerical = centred_differences(function, point, step)
    for name, values in {"gradient": claimed, "function": numerical}.items():
        if not np.isfinite(values).all():
            mistake = tr(
                "The {name} gives NaN or infinity near this point. Look for an "
                "overflow, a log(0) or a 0/0 in it, or check at another point."
            )
            raise ValueError(mistake.format(name=name))
    difference = float(np.linalg.norm(claimed - numerical))
    size = float(max(np.linalg.norm(claimed), np.linalg.norm(numerical)))
    # Where the gradient is 0, the estimate is nothing but this rounding error.
    rounding = np.finfo(float).eps * abs(value) / step * np.sqrt(point.size)
    passed = bool(difference <= tolerance * size + rounding)
    if passed and rounding > _MAX_ROUNDING * max(size, 1):
        mistake = tr(
            "The function is so large here ({value:.3g}) that rounding hides its "
            "derivatives, and a wrong gradient would pass. Take a larger step, or "
            "leave a constant out of the function."
        )
        raise ValueError(mistake.format(value=value))
    return GradientCheck(claimed, numerical, difference / size if size else 0.0, passed)
