"""Newton's method as the user meets it: the start, the result and the warnings."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.progress import Gauge, gauge
from softmaxlab._support.threads import one_thread
from softmaxlab._support.validation import require_count, require_positive
from softmaxlab._support.wording import Note
from softmaxlab.i18n import tr
from softmaxlab.penalties import L1, L2
from softmaxlab.solvers.newton.coordinates import Coordinates, orthogonalised, recentred
from softmaxlab.solvers.newton.damped import Run, newton_loop
from softmaxlab.solvers.newton.proximal import MAX_WEIGHTS, sparsest_shift
from softmaxlab.solvers.newton.steps import (
    MAX_BLOCK_ENTRIES,
    MAX_DENSE_WEIGHTS,
    step_rule,
)
from softmaxlab.solvers.newton.stopping import coordinate_decrease
from softmaxlab.solvers.objective import Objective, Solution, centred

_NEGLIGIBLE = 1e-6  # a relative suboptimality that needs no warning
_MIN_FREQUENCY = 1e-300  # stands in for 0, so that an empty class has a finite bias
# The test for separability: some margin must grow by the first, and none may shrink by
# more than the second times the largest growth.
_MIN_MARGIN, _MARGIN_SLACK = 0.1, 1e-3


@dataclass(frozen=True)
class Newton:
    """Damped Newton's method, and proximal Newton for L1. It has no learning rate.

    Each step has a backtracking line search, and a large problem uses Newton-CG
    (Nocedal and Wright, 2006, §3.1 and §7.1). L1 uses proximal Newton (Lee, Sun and
    Saunders, 2014) on a working set. The penalty must be L2, L1 or None.

    It stops once the predicted decrease of the objective J, half the squared Newton
    decrement, is at most ``tolerance`` × J, also without the curvature of outliers. The
    ratio estimates (J − J*)/J whatever the features' units, and is kept as the
    classifier's ``residual_``.

    Where many solutions are optimal it returns one. Unpenalised weights sum to 0
    over the classes. Under L1 with an even number of classes, each feature's weights
    take the shift with the most zeros; in a tie the earlier class gets the zero.
    With no penalty, separable classes have no finite optimum: it stops at the tolerance
    and warns.

    Parameters
    ----------
    tolerance : float
        The relative predicted decrease at which to stop.
    max_steps : int
        When to give up, with a ``ConvergenceWarning``.

    Examples
    --------
    >>> from softmaxlab import SoftmaxClassifier, load_dataset
    >>> iris = load_dataset("iris")
    >>> model = SoftmaxClassifier(solver=Newton(1e-12)).fit(iris.X, iris.y)
    >>> model.residual_ <= 1e-12, model.n_iter_ < 20
    (True, True)
    """

    tolerance: float = 1e-10
    max_steps: int = 200

    def __post_init__(self) -> None:
        require_positive("tolerance", self.tolerance)
        require_count("max_steps", self.max_steps)

    def minimise(
        self, objective: Objective, rng: np.random.Generator, start: Array | None = None
    ) -> Solution:
        """Descend from ``start``, or from the classes' frequencies."""
        _require_l1_or_l2(objective.penalty)
        if start is None:
            start = np.zeros(objective.shape)
            if not objective.penalize_bias:
                frequencies = objective.mean_weights[:, 0] @ objective.Y
                start[-1] = np.log(np.maximum(frequencies, _MIN_FREQUENCY))
        # An overflow only rejects a trial step.
        with one_thread(), np.errstate(all="ignore"), gauge("Fitting") as show:
            moved = recentred(objective)
            if objective.strength > 0:
                inner, run = moved, self._run(moved, start, self.max_steps, show)
            else:
                inner, run = self._run_unpenalised(moved, start, show)
            W = _canonical_shift(objective, inner.leave(run.W))
            run = _with_rounding_error(moved, W, run)
        steps, warning = len(run.history) - 1, self._warning(inner.objective, run)
        return Solution(W, np.array(run.history), steps, run.residual, warning)

    def workspace(
        self, n_rows: int, n_columns: int, n_classes: int, penalty: Any
    ) -> int:
        """Return its peak memory, in floats, beyond that of the objective."""
        _require_l1_or_l2(penalty)
        n_weights = n_columns * n_classes
        # Two copies of X′, the line search's scores, and a step's vectors.
        numbers = 2 * n_rows * n_columns + 7 * n_rows * n_classes + 10 * n_weights
        if penalty.strength == 0:  # LAPACK's copy, the orthogonal columns, their maps
            numbers += (2 * n_rows + 5 * min(n_rows, n_columns)) * n_columns
        if isinstance(penalty, L1) and penalty.strength > 0:
            # An optimum needs no more weights for a class than there are examples.
            side = min(min(n_columns, n_rows) * n_classes, MAX_WEIGHTS)
        else:
            side = min(n_weights, MAX_DENSE_WEIGHTS)
            numbers += min(n_weights * min(n_rows, n_columns), MAX_BLOCK_ENTRIES)
        return numbers + 3 * side**2  # the Hessian, a part of it, and its factor

    def _run(
        self, inner: Coordinates, start: Array, max_steps: int, show: Gauge
    ) -> Run:
        rule = step_rule(inner.objective)
        W = _canonical_shift(inner.objective, inner.enter(start))

        def shown_rule(*arguments: Any) -> tuple[Array, float]:
            step, predicted = rule(*arguments)
            # The bar shows how many of the digits asked for are correct.
            digits = -math.log10(max(predicted, self.tolerance))
            show(digits / max(-math.log10(self.tolerance), 1))
            return step, predicted

        return newton_loop(inner.objective, W, shown_rule, self.tolerance, max_steps)

    def _run_unpenalised(
        self, moved: Coordinates, start: Array, show: Gauge
    ) -> tuple[Coordinates, Run]:
        """Solve in orthogonal features; fall back on the given ones for outliers."""
        inner = orthogonalised(moved)
        run = self._run(inner, start, self.max_steps, show)
        W, objective = inner.leave(run.W), moved.objective
        V = moved.enter(W)
        end = objective.at(V, objective.scores(V))
        remaining = coordinate_decrease(
            objective, end, end, objective.loss_gradient(end.S)
        )
        remaining /= max(end.value, objective.floor)
        steps_left = self.max_steps - (len(run.history) - 1)
        if remaining <= max(self.tolerance, _NEGLIGIBLE):
            return inner, run
        if steps_left == 0:
            return inner, run._replace(residual=max(run.residual, remaining))
        rest = self._run(moved, W, steps_left, show)
        return moved, rest._replace(history=run.history + rest.history[1:])

    def _warning(self, objective: Objective, run: Run) -> str:
        if objective.strength == 0 and _separates(objective, run):
            finding = tr(
                "Some classes are separable, so with no penalty there is no finite "
                "optimum: larger weights always fit better. Newton stopped with "
                "weights of arbitrary size."
            )
            return Note(finding, tr("Add a penalty, such as L2(1e-6)."))
        if not run.residual <= self.tolerance:
            finding = tr(
                "Newton stopped after {steps} steps with a residual of {residual:.1e}, "
                "above its tolerance of {tolerance:g}.",
                steps=len(run.history) - 1,
                residual=run.residual,
                tolerance=self.tolerance,
            )
            advice = tr(
                "Raise max_steps or the tolerance, strengthen the penalty, or scale "
                "the data; and look for an outlier."
            )
            return Note(finding, advice)
        return ""


def _require_l1_or_l2(penalty: Any) -> None:
    # A subclass with another value is another penalty.
    if getattr(type(penalty), "value", None) not in (L1.value, L2.value):
        raise ValueError(
            "Newton needs a penalty's exact curvature and kinks, and knows these only "
            f"for L2 and L1, not for {penalty!r}. A first-order solver needs "
            "only its value and gradient: try solver=Adam(batch_size=None)."
        )


def _canonical_shift(objective: Objective, W: Array) -> Array:
    """Choose among the shifts of W′ that leave the probabilities unchanged."""
    chosen = centred(W)
    if isinstance(objective.penalty, L1) and objective.strength > 0:
        chosen[objective.penalised] = sparsest_shift(W[objective.penalised])
    return chosen


def _with_rounding_error(moved: Coordinates, W: Array, run: Run) -> Run:
    """Raise the residual where a huge value magnifies the rounding of the weights."""
    objective, V = moved.objective, moved.enter(W)
    largest_norm = np.sqrt(objective.squared_norms.max())
    if np.finfo(float).eps * largest_norm * np.abs(V).max() < _NEGLIGIBLE:
        return run
    reached = run.history[-1]
    lost = (objective.value(V) - reached) / max(reached, objective.floor)
    return run._replace(residual=max(run.residual, lost)) if lost > _NEGLIGIBLE else run


def _separates(objective: Objective, run: Run) -> bool:
    """Whether W′, or the last step, widens some margins and narrows none."""
    for direction in (run.W, run.step):
        Z = objective.scores(direction)
        margins = np.sum(Z * objective.Y, axis=1, keepdims=True) - Z
        growth = margins.max()
        if growth > _MIN_MARGIN and margins.min() >= -_MARGIN_SLACK * growth:
            return True
    return False
