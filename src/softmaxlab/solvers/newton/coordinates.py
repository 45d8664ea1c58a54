"""Changes of variables that keep the optimum, and improve the conditioning."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab.solvers.objective import Objective

_BLOCK_ROWS = 20_000  # for each QR factorisation, which bounds the memory used
_SAMPLE_ROWS = 30  # enough to see whether a feature lies far from 0
_RANK_CUT = 1e-10  # a singular value this far below the largest is rounding error


class Coordinates(NamedTuple):
    """The same problem in other weights, with the maps to them and back."""

    objective: Objective
    enter: Callable[[Array], Array]
    leave: Callable[[Array], Array]


def recentred(objective: Objective) -> Coordinates:
    """Centre each feature that lies far from 0; an unpenalised bias absorbs the shift.

    Such a feature is nearly collinear with the column of ones.
    """
    X = objective.X
    sample = X[:: max(1, len(X) // _SAMPLE_ROWS), :-1]
    spread = sample.max(axis=0) - sample.min(axis=0)  # 0 also for a rare category
    distant = np.abs(sample[0]) > np.where(spread > 0, 2 * spread, 1)
    if not distant.any() or (objective.penalize_bias and objective.strength > 0):
        return Coordinates(objective, np.asarray, np.asarray)
    origin = np.append(np.where(distant, sample[0], 0.0), 0.0)

    def shifted(W: Array, sign: int) -> Array:
        return np.vstack([W[:-1], W[-1] + sign * origin @ W])

    moved = replace(objective, X=X - origin)
    return Coordinates(moved, lambda W: shifted(W, 1), lambda W: shifted(W, -1))


def orthogonalised(outer: Coordinates) -> Coordinates:
    """Replace the columns by orthogonal ones that give the same scores.

    Only a problem with no penalty allows it, and only such a problem needs it: nothing
    else then stops nearly collinear columns from making the Hessian singular.
    """
    X, spread = outer.objective.X, np.sqrt(outer.objective.mean_squares)
    unit = np.where(spread > 0, spread, 1.0)
    triangle = np.zeros((0, X.shape[1]))
    for first in range(0, len(X), _BLOCK_ROWS):
        block = X[first : first + _BLOCK_ROWS] / unit.T
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    _, singular, directions = np.linalg.svd(
        triangle / np.sqrt(len(X)), full_matrices=False
    )
    kept = singular > _RANK_CUT * singular[0]
    back = directions[kept].T / singular[kept] / unit * (spread > 0)
    forth = singular[kept, None] * directions[kept] * unit.T
    return Coordinates(
        replace(outer.objective, X=X @ back),
        lambda W: forth @ outer.enter(W),
        lambda V: outer.leave(back @ V),
    )
