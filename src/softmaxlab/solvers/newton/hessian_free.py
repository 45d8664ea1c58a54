"""Newton-CG, or truncated Newton: the step from Hessian-vector products alone.

Preconditioned conjugate gradients (CG) solve for it (Nocedal and Wright, 2006, §7.1).
Here a vector has a row for each class, and its rows sum to 0. For two classes the first
row is enough.
"""

from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array, row_blocks
from softmaxlab.solvers.newton.curvature import Operator
from softmaxlab.solvers.newton.preconditioner import block_inverses
from softmaxlab.solvers.newton.reduced import pair_curvature, reduced_step
from softmaxlab.solvers.objective import OPPOSITE, Objective, centred

_MAX_ITERATIONS = 500
# CG stops when what it could still gain is this fraction of what it has gained. The
# forcing term shrinks with the predicted decrease, for superlinear convergence.
_MAX_FORCING, _MIN_FORCING = 0.06, 1e-5


class Costs(NamedTuple):
    """One CG iteration; its preconditioner's blocks; a step from the full Hessian."""

    iteration: float
    block: float
    all_blocks: float
    direct_step: float


class Hessian:
    """The Hessian of J at the probabilities S, in the precision of this copy of X′."""

    def __init__(self, objective: Objective, X: Array, S: Array) -> None:
        self.X, self.ridge, self.S = X, objective.ridge.T, S.T.astype(X.dtype)
        if len(self.S) == 2:
            self.weighted = pair_curvature(objective, S)[None].astype(X.dtype)
        else:
            self.weighted = self.S * objective.mean_weights.T.astype(X.dtype)

    def times(self, V: Array) -> Array:
        """Return HV: ``loss.hessian_product``, plus the ridge."""
        product, columns = self.ridge * V, V.T.astype(self.X.dtype, order="C")
        # A block of X′ stays in the processor's cache between its two products.
        for rows in row_blocks(len(self.X), 2 * len(columns)):
            change = np.ascontiguousarray((self.X[rows] @ columns).T)
            if len(V) > 1:
                change -= (self.S[:, rows] * change).sum(axis=0)
            change *= self.weighted[:, rows]
            product += change @ self.X[rows]
        return product

    def curvatures(self) -> Array:
        """Return the examples' factors in each diagonal block."""
        return self.weighted if len(self.S) == 2 else self.weighted * (1 - self.S)


class HessianFreeStep:
    """A step rule that pays for a better preconditioner once CG has cost as much.

    At first all the classes share one block of the Hessian, then each gets its own.
    Either is kept from step to step, until the iterations since have paid for a new
    one. If one step takes longer than ``reduced_step`` would, that takes over.
    """

    def __init__(self, objective: Objective, costs: Costs) -> None:
        self.costs, self.forcing = costs, _MAX_FORCING
        self.X = objective.X.astype(objective.precision, copy=False)
        self.inverses: list[Operator] = []
        self.spent = self.spent_when_built = self.last_cost = 0.0

    def __call__(
        self, objective: Objective, W: Array, S: Array, loss_gradient: Array
    ) -> tuple[Array, float]:
        if self.last_cost > self.costs.direct_step:
            return reduced_step(objective, W, S, loss_gradient)
        gradient = np.ascontiguousarray((loss_gradient + objective.ridge * W).T)
        H, before, two = Hessian(objective, self.X, S), self.spent, len(gradient) == 2
        step, predicted = self._solve(objective, H, gradient[:1] if two else gradient)
        self.last_cost = self.spent - before
        self.forcing = min(max(predicted**0.5, _MIN_FORCING), _MAX_FORCING)
        return (step.T * OPPOSITE, 2 * predicted) if two else (step.T, predicted)

    def _solve(
        self, objective: Objective, H: Hessian, gradient: Array
    ) -> tuple[Array, float]:
        """Solve HΔ = −g inexactly; return Δ and the predicted decrease."""
        step, residual, gain = np.zeros_like(gradient), -gradient, 0.0
        fresh = False
        for iteration in range(_MAX_ITERATIONS):
            rebuilt = not fresh and self._rebuild(objective, H)
            if rebuilt or iteration == 0:
                fresh, direction = rebuilt, self._precondition(residual)
                squared_norm = np.vdot(residual, direction)
            product = H.times(direction)
            self.spent += self.costs.iteration
            along = np.vdot(direction, product)
            if not (along > 0 and squared_norm > 0):
                break
            length = float(squared_norm / along)
            step += length * direction
            residual -= length * product
            gain += length * squared_norm
            preconditioned = self._precondition(residual)
            previous, squared_norm = squared_norm, np.vdot(residual, preconditioned)
            if max(length, 1) * squared_norm <= self.forcing * gain:
                break
            direction = preconditioned + squared_norm / previous * direction
        return step, float(gain) / 2

    def _rebuild(self, objective: Objective, H: Hessian) -> bool:
        """Build the preconditioner afresh if it has been paid for, and say so."""
        apart = self.spent >= self.costs.all_blocks
        price = self.costs.all_blocks if apart else self.costs.block
        if self.inverses and self.spent - self.spent_when_built < price:
            return False
        curvatures = H.curvatures()
        if not apart:
            curvatures = curvatures.sum(axis=0, keepdims=True) / len(curvatures)
        self.inverses.clear()  # to free their memory first
        self.inverses += block_inverses(objective, self.X, curvatures)
        self.spent_when_built = self.spent
        return True

    def _precondition(self, V: Array) -> Array:
        if len(self.inverses) == 1:
            solved = self.inverses[0](V)
        else:
            pairs = zip(self.inverses, V, strict=True)
            solved = np.array([inverse(row) for inverse, row in pairs])
        return solved if len(V) == 1 else centred(solved.T).T
