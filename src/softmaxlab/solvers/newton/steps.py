"""Which Newton step suits a problem."""

import math

from softmaxlab.penalties import L1
from softmaxlab.solvers.newton.costs import estimate_costs
from softmaxlab.solvers.newton.damped import StepRule, dense_step
from softmaxlab.solvers.newton.hessian_free import HessianFreeStep
from softmaxlab.solvers.newton.proximal import ProximalStep
from softmaxlab.solvers.newton.reduced import reduced_step, two_class_step
from softmaxlab.solvers.objective import Objective

_CG_LIMIT = 1e12  # a ratio of ‖x′‖² to λ at which CG would lose too many digits
# Below these, in multiplications and in weights, approximations save no time.
_SMALL_BLOCK, _SMALL_HESSIAN, _FEW_WEIGHTS = 2e7, 4e6, 100


def step_rule(objective: Objective) -> StepRule:
    """Return the fastest way to a Newton step, for this size and penalty."""
    if isinstance(objective.penalty, L1) and objective.strength > 0:
        return ProximalStep()
    n_rows, (n_columns, n_classes) = len(objective.X), objective.shape
    costs = estimate_costs(n_rows, n_columns, n_classes)
    ill_conditioned = objective.squared_norms.max() > _CG_LIMIT * objective.strength
    needs_direct = ill_conditioned and costs.direct_step < math.inf
    if n_classes == 2 and (needs_direct or n_rows * n_columns**2 < _SMALL_BLOCK):
        return two_class_step
    n_weights = n_columns * n_classes
    if n_weights <= _FEW_WEIGHTS and n_rows * n_weights**2 < _SMALL_HESSIAN:
        return dense_step
    if needs_direct:
        return reduced_step
    return HessianFreeStep(objective, costs)
