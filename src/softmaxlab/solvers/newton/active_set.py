"""An active-set method that minimises a quadratic plus an L1 penalty.

It is a variant of feature-sign search (Lee and others, 2007; see Goodfellow, Bengio and
Courville, 2016, §19.3), in which many weights may join or leave at once.
"""

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.solvers.newton.curvature import solve

_MAX_ROUNDS = 1000
_MAX_TRIALS = 12  # the points tried along one step
_TIE = 1e-9  # a gradient within this fraction of λ does not exceed it
_MIN_GAIN = 0.01  # go on while the zeros could add this fraction to the decrease


def minimise_quadratic(
    H: Array, gradient: Array, start: Array, strengths: Array
) -> tuple[Array, float]:
    """Return the w = start + Δ of least gᵀΔ + ΔᵀHΔ/2 + Σλᵢ|wᵢ|, and the decrease.

    Once the signs are fixed the penalty is linear, so each round is one linear solve.
    A weight that would change sign stops at exactly 0 and leaves the active set. When
    none does, the zeros whose gradient exceeds their λ join it.
    """
    w, g = start, gradient
    decrease = earlier_decrease = 0.0
    curvature = np.maximum(H.diagonal(), np.finfo(float).tiny)
    thresholds = strengths * (1 + _TIE)
    joining = np.abs(g) > thresholds
    for _ in range(_MAX_ROUNDS):
        signs = np.where(w == 0, -np.sign(g) * joining, np.sign(w))
        signs[strengths == 0] = 0  # an unpenalised weight may cross 0
        active = np.flatnonzero((signs != 0) | (strengths == 0))
        step = np.zeros_like(w)
        if len(active):
            subgradient = (g + strengths * signs)[active]
            H_active = H.take(active, axis=0).take(active, axis=1)
            step[active] = solve(H_active, -subgradient)
        trials = _trials(w, step, signs)
        moves = trials - w
        g_changes = moves @ H
        decreases = (np.abs(w) - np.abs(trials)) @ strengths
        decreases -= np.sum(moves * (g + g_changes / 2), axis=1)
        best = int(np.argmax(decreases))
        crossing = signs * (w + step) < 0
        backwards = crossing & (w == 0)
        if decreases[best] > 0:
            w = trials[best]
            g = g + g_changes[best]
            decrease += decreases[best]
        if backwards.any() and decreases[best] <= 0:
            joining &= ~backwards
        elif crossing.any() and decreases[best] > 0:
            joining[:] = False
        else:
            excess = np.where(w == 0, np.abs(g) - thresholds, 0.0)
            joining = excess > 0
            to_gain = np.sum(joining * excess**2 / curvature)
            if min(to_gain, decrease - earlier_decrease) <= _MIN_GAIN * decrease:
                break
            earlier_decrease = decrease
    return w, float(decrease)


def _trials(w: Array, step: Array, signs: Array) -> Array:
    """Return points along the step, one per row, with no weight carried past 0."""
    if (signs * (w + step) >= 0).all():
        return (w + step)[None]
    crossing = signs * step < 0
    reach = np.divide(-w, step, out=np.full_like(w, np.inf), where=crossing)
    stops = np.append(np.sort(reach[(reach > 0) & (reach < 1)]), 1.0)
    if len(stops) > _MAX_TRIALS:
        stops = stops[np.linspace(0, len(stops) - 1, _MAX_TRIALS).astype(int)]
    lengths = stops[:, None]
    return np.where(lengths >= reach, 0.0, w + lengths * step)
