"""Rough costs of the ways to a Newton step, for choosing among them.

They are counted in multiplications, and not timed, so that a fit is repeatable.
"""

import math
from typing import NamedTuple

from softmaxlab.solvers.newton.preconditioner import ROWS_PER_COLUMN

MAX_DENSE_WEIGHTS = 2000
MAX_BLOCK_ENTRIES = 40_000_000  # in the blocks of all the classes together
_STEPS_FOR_ONE = 1.5  # inexact steps that gain about as much as an exact one
_CALLS = 1.5e6  # the overhead of a dozen calls to NumPy


class Costs(NamedTuple):
    """One CG iteration; its preconditioner's blocks; a step from the full Hessian."""

    iteration: float
    block: float
    all_blocks: float
    direct_step: float


def estimate_costs(n_rows: int, n_columns: int, n_classes: int) -> Costs:
    """Return the costs for X′ of this size. What needs too much memory is infinite."""
    n_weights = n_columns * n_classes
    iteration = 1.5 * _CALLS + 5 * n_rows * (n_columns + 10) * max(n_classes, 3)
    sample = min(n_rows * min(3 / n_classes, 1), ROWS_PER_COLUMN * n_columns)
    side = min(n_columns, 2 * sample)
    block = _CALLS + 200 * n_rows + n_columns * side * (sample + side + 150)
    # An example gives curvature to about three pairs of classes.
    pairs = n_classes**2 * (_CALLS + 200 * n_rows) / 2 + 6 * n_rows * n_columns**2
    direct = 4 * _CALLS + min(pairs, 2 * n_rows * n_weights**2) + n_weights**3
    direct /= _STEPS_FOR_ONE
    too_many = n_weights * min(n_columns, n_rows) > MAX_BLOCK_ENTRIES
    return Costs(
        iteration,
        block + _CALLS,
        math.inf if too_many or n_classes == 2 else n_classes * block + _CALLS,
        math.inf if n_weights > MAX_DENSE_WEIGHTS else direct,
    )
