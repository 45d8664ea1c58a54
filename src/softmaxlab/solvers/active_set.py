"""Minimise a quadratic plus an L1 penalty, by guessing which weights are not 0."""

import numpy as np

from softmaxlab.arrays import Array
from softmaxlab.solvers.curvature import solve

_MOST_ROUNDS = 200
_MOST_TRIALS = 12
COUNT=[0]

def minimise_quadratic(
    H: Array, gradient: Array, start: Array, strengths: Array
) -> tuple[Array, float]:
    """Minimise gᵀΔ + ΔᵀHΔ/2 + Σλᵢ|wᵢ| over w = start + Δ; return w and the fall.

    Once the signs are fixed the penalty is linear, so each round is one linear solve.
    A weight that would change sign stops at exactly 0 and leaves the active set; a zero
    whose slope beats its λ joins it.
    """
    w, slope, fall, settled = start, gradient, 0.0, True
    for _ in range(_MOST_ROUNDS):
        excess = np.where(w == 0, np.abs(slope) - strengths * (1 + 1e-9), 0.0)
        signs = np.where(w == 0, -np.sign(slope), np.sign(w))
        active = (w != 0) | (strengths == 0) | (settled & (excess > 0))
        rows = np.flatnonzero(active)
        if not len(rows):
            break
        step = np.zeros_like(w)
        pull = (slope + strengths * signs)[rows]
        COUNT[0]+=1
        step[rows] = -solve(H.take(rows, 0).take(rows, 1), pull)
        signs = np.where(strengths > 0, signs, 0.0)
        trials = _trials(w, step, signs)
        moves = trials - w
        bends = moves @ H
        falls = (np.abs(w) - np.abs(trials)) @ strengths - np.sum(
            moves * (slope + bends / 2), axis=1
        )
        best = int(np.argmax(falls))
        if falls[best] <= 0 and settled:
            break
        whole = not (signs * (w + step) < 0).any()
        if falls[best] > 0:
            w, slope, fall = trials[best], slope + bends[best], fall + falls[best]
        settled = whole or falls[best] <= 0
        if settled:
            excess = np.where(w == 0, np.abs(slope) - strengths * (1 + 1e-9), 0.0)
            if np.sum(np.maximum(excess,0)**2/np.maximum(H.diagonal(),1e-300)) <= INEX*fall:
                break
    return w, float(fall)
INEX=1e-3

def _trials(w: Array, step: Array, signs: Array) -> Array:
    """Return points along the step, one per row, with no weight carried past 0."""
    crossing = signs * step < 0
    reach = np.divide(-w, step, out=np.full_like(w, np.inf), where=crossing)
    stops = np.append(np.sort(reach[(reach > 0) & (reach < 1)]), 1.0)
    if len(stops) > _MOST_TRIALS:
        stops = stops[np.linspace(0, len(stops) - 1, _MOST_TRIALS).astype(int)]
    lengths = stops[:, None]
    return np.where(lengths >= reach, 0.0, w + lengths * step)
