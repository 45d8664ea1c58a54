"""Which Newton step suits a problem.

Costs are counted in multiplications, and not timed, so that a fit is repeatable.
"""

import math

from softmaxlab.penalties import L1
from softmaxlab.solvers.newton.damped import StepRule, dense_step
from softmaxlab.solvers.newton.hessian_free import Costs, HessianFreeStep
from softmaxlab.solvers.newton.preconditioner import ROWS_PER_COLUMN
from softmaxlab.solvers.newton.proximal import ProximalStep
from softmaxlab.solvers.newton.reduced import reduced_step, two_class_step
from softmaxlab.solvers.objective import Objective

MAX_DENSE_WEIGHTS = 2000
MAX_BLOCK_ENTRIES = 40_000_000  # in the blocks of all the classes together
_STEPS_FOR_ONE = 1.5  # inexact steps that gain about as much as an exact one
_CALLS = 1.5e6  # the overhead of a dozen calls to NumPy
_CG_LIMIT = 1e12  # a ratio of the mean ‖x′‖² to λ at which CG loses too many digits
# Below these, in multiplications and in weights, approximations save no time.
_SMALL_BLOCK, _SMALL_HESSIAN, _FEW_WEIGHTS = 2e7, 4e6, 100


def step_rule(objective: Objective) -> StepRule:
    """Return the fastest way to a Newton step, for this size and penalty."""
    if isinstance(objective.penalty, L1) and objective.strength > 0:
        return ProximalStep(objective)
    n_rows, (n_columns, n_classes) = len(objective.X), objective.shape
    costs = estimate_costs(n_rows, n_columns, n_classes)
    ill_conditioned = objective.squared_norms.mean() > _CG_LIMIT * objective.strength
    needs_direct = ill_conditioned and costs.direct_step < math.inf
    if n_classes == 2 and (needs_direct or n_rows * n_columns**2 < _SMALL_BLOCK):
        return two_class_step
    n_weights = n_columns * n_classes
    if n_weights <= _FEW_WEIGHTS and n_rows * n_weights**2 < _SMALL_HESSIAN:
        return dense_step
    if needs_direct:
        return reduced_step
    return HessianFreeStep(objective, costs)


def estimate_costs(n_rows: int, n_columns: int, n_classes: int) -> Costs:
    """Return the costs for X′ of this size. What needs too much memory is infinite."""
    n_weights = n_columns * n_classes
    iteration = 1.5 * _CALLS + 5 * n_rows * (n_columns + 10) * max(n_classes, 3)
    sample = min(n_rows * min(3 / n_classes, 1), ROWS_PER_COLUMN * n_columns)
    side = min(n_columns, 2 * sample)
    block = _CALLS + 200 * n_rows + n_columns * side * (sample + side + 150)
    pairs = n_classes**2 * (_CALLS + 200 * n_rows) / 2
    pairs += 12 * n_rows * n_columns * (n_columns + 75)  # an example is in a few
    direct = 4 * _CALLS + min(pairs, 2 * n_rows * n_weights**2) + n_weights**3
    too_many = n_weights * min(n_columns, n_rows) > MAX_BLOCK_ENTRIES
    return Costs(
        iteration,
        block + _CALLS,
        math.inf if too_many or n_classes == 2 else n_classes * block + _CALLS,
        math.inf if n_weights > MAX_DENSE_WEIGHTS else direct / _STEPS_FOR_ONE,
    )
