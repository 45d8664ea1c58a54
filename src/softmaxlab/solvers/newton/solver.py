"""Newton's method as the user meets it: which step to take, and what to report."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.progress import Gauge, gauge
from softmaxlab._support.threads import one_thread
from softmaxlab._support.validation import require_count, require_positive
from softmaxlab.penalties import L1, L2
from softmaxlab.solvers.newton.coordinates import Coordinates, orthogonalised, recentred
from softmaxlab.solvers.newton.damped import Run, StepRule, dense_step, newton_loop
from softmaxlab.solvers.newton.hessian_free import hessian_free_step
from softmaxlab.solvers.newton.proximal import (
    MOST_WEIGHTS,
    proximal_step,
    sparsest_shift,
)
from softmaxlab.solvers.newton.reduced import reduced_step
from softmaxlab.solvers.newton.stopping import hidden_fall
from softmaxlab.solvers.objective import Objective, Solution

_TOO_FEW_TO_REDUCE, _ALWAYS_DENSE, _NEVER_DENSE = 60, 500, 2000  # weights
_STIFFNESS = 5e6  # where the two steps were timed as about equal
_FAR = 0.003  # while a step promises this share of J, a rough Hessian does as well
_FEWEST_TO_SAMPLE = 1000  # rows
_MOST_SAMPLES = 12  # steps; where sampling serves, it is near by then
_NEGLIGIBLE = 1e-6  # as a share of J
_RAREST = 1e-300  # stands for the frequency of a class that has no row
_WIDE, _SLIGHT = 0.1, 1e-3  # a margin that counts, and a loss of margin that does not


@dataclass(frozen=True)
class Newton:
    """Damped Newton's method, and proximal Newton for L1. It has no learning rate.

    It stops once its quadratic model of the objective J promises a fall of at most
    ``tolerance`` × J, also without the curvature of any row that is far off. That ratio
    estimates (J − J*)/J whatever the columns' units, and is kept as the classifier's
    ``residual_``. A large problem takes Hessian-vector products, or for L1 a working
    set, in place of the whole Hessian. The penalty must be L2, L1 or None.

    Where many answers are equally good it returns one. Unpenalised weights sum to 0
    over the classes. Under L1 with an even number of classes, each feature's weights
    take the shift with the most zeros; in a tie the earlier class gets the zero.
    With no penalty, separable classes have no finite optimum: it stops at the tolerance
    and warns.

    Parameters
    ----------
    tolerance : float
        The relative fall that is no longer worth a step.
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
                frequencies = objective.shares[:, 0] @ objective.Y
                start[-1] = np.log(np.maximum(frequencies, _RAREST))
        # An overflow only rejects a trial step.
        with one_thread(), np.errstate(all="ignore"), gauge("Fitting") as show:
            centred = recentred(objective)
            if objective.strength > 0:
                inner, run = centred, self._run(centred, start, self.max_steps, show)
            else:
                inner, run = self._run_unpenalised(centred, start, show)
            W = _one_of_the_equals(objective, inner.leave(run.W))
            run = _as_stored(centred, W, run)
        steps, warning = len(run.history) - 1, self._warning(inner.objective, run)
        return Solution(W, np.array(run.history), steps, run.residual, warning)

    def workspace(
        self, n_rows: int, n_columns: int, n_classes: int, penalty: Any
    ) -> int:
        """Return the most numbers that it holds at once, beyond the objective's own."""
        _require_l1_or_l2(penalty)
        n_weights = n_columns * n_classes
        # X′ recentred, and its curved rows; the line search's scores; a step's vectors.
        numbers = 2 * n_rows * n_columns + 7 * n_rows * n_classes + 10 * n_weights
        if penalty.strength == 0:  # the orthogonal columns, and the maps to them
            numbers += (n_rows + 5 * min(n_rows, n_columns)) * n_columns
        if isinstance(penalty, L1) and penalty.strength > 0:
            # An optimum needs no more weights for a class than there are rows.
            side = min(min(n_columns, n_rows) * n_classes, MOST_WEIGHTS)
        else:
            side = min(n_weights, _NEVER_DENSE)
        return numbers + 3 * side**2  # the Hessian, a part of it, and its factor

    def _run(
        self, inner: Coordinates, start: Array, max_steps: int, show: Gauge
    ) -> Run:
        rule = _Steps(_step_rule(inner.objective), self.tolerance, show)
        W = inner.enter(start)
        return newton_loop(inner.objective, W, rule, self.tolerance, max_steps)

    def _run_unpenalised(
        self, centred: Coordinates, start: Array, show: Gauge
    ) -> tuple[Coordinates, Run]:
        """Work in orthogonal columns, unless a far-off row drowned the others there."""
        inner = orthogonalised(centred)
        run = self._run(inner, start, self.max_steps, show)
        W, objective = inner.leave(run.W), centred.objective
        V = centred.enter(W)
        end = objective.at(V, objective.scores(V))
        doubt = hidden_fall(objective, end, end, objective.loss_gradient(end.S))
        doubt /= max(end.value, objective.floor)
        steps_left = self.max_steps - (len(run.history) - 1)
        if doubt <= max(self.tolerance, _NEGLIGIBLE):
            return inner, run
        if steps_left == 0:
            return inner, run._replace(residual=max(run.residual, doubt))
        rest = self._run(centred, W, steps_left, show)
        return centred, rest._replace(history=run.history + rest.history[1:])

    def _warning(self, objective: Objective, run: Run) -> str:
        sentences = []
        if objective.strength == 0 and _separates(objective, run):
            sentences.append(
                "Some classes are separable, so with no penalty there is no finite "
                "optimum: larger weights always fit better. Newton stopped with "
                "weights of arbitrary size. Add a penalty, such as L2(1e-6)."
            )
        if not run.residual <= self.tolerance:
            sentences.append(
                f"Newton stopped after {len(run.history) - 1} steps with a residual of "
                f"{run.residual:.1e}, above its tolerance of {self.tolerance:g}. Raise "
                "max_steps or the tolerance, strengthen the penalty, or scale the data;"
                " and look for a value that is far out of line with its column."
            )
        return " ".join(sentences)


@dataclass
class _Steps:
    """A step rule that shows its progress, and samples the Hessian while far off.

    A sample can miss the few rows that curve some direction, as those of a rare
    category do. Its step then overshoots, so sampling ends with the first step that
    the line search cuts.
    """

    rule: Callable[..., tuple[Array, float]]
    tolerance: float
    show: Gauge
    last_promise: float = 0.0  # a start may be a warm one, so it counts as near
    inexactness: float = 1.0
    samples_left: int = _MOST_SAMPLES
    sampled_move: tuple[Array, Array] | None = None  # from where, and by what step

    def __call__(
        self, objective: Objective, W: Array, S: Array, gradient: Array
    ) -> tuple[Array, float]:
        if self.sampled_move is not None and _was_cut(*self.sampled_move, W):
            self.samples_left = 0
        right = float(objective.shares[:, 0] @ np.einsum("nk,nk->n", S, objective.Y))
        scale = max(1 - right, objective.floor)  # a cheap bound on J from below
        far = self.last_promise > max(_FAR, self.tolerance * 10) * scale
        can_sample = self.rule is reduced_step and _worth_sampling(objective)
        if far and can_sample and self.samples_left:
            step, promise = reduced_step(objective, W, S, gradient, sampled=True)
            self.sampled_move = W, step
            self.samples_left -= 1
        elif self.rule is dense_step:
            step, promise = dense_step(objective, W, S, gradient)
        else:
            step, promise = self.rule(objective, W, S, gradient, self.inexactness)
            self.sampled_move = None
            slow = promise > self.last_promise / 4 > 0
            if slow and (not far or _curvature_along(objective, S, step) > 3 * promise):
                self.inexactness /= 10
        self.last_promise = promise
        # The bar counts the digits that are won.
        digits = -math.log10(max(promise / scale, self.tolerance))
        self.show(digits / max(-math.log10(self.tolerance), 1))
        return step, promise


def _curvature_along(objective: Objective, S: Array, step: Array) -> float:
    """Return ΔᵀHΔ from every example: the variance under S of the change in scores."""
    change = objective.scores(step)
    change -= np.sum(S * change, axis=1, keepdims=True)
    of_loss = np.sum(objective.shares * S * change**2)
    return float(of_loss + np.sum(objective.ridge * step**2))


def _was_cut(start: Array, step: Array, end: Array) -> bool:
    """Whether the line search took half of the step or less."""
    return bool(np.linalg.norm(end - start) < 0.75 * np.linalg.norm(step))


def _worth_sampling(objective: Objective) -> bool:
    n_rows, n_columns = objective.X.shape
    return objective.strength > 0 and n_rows >= max(_FEWEST_TO_SAMPLE, 20 * n_columns)


def _require_l1_or_l2(penalty: Any) -> None:
    # A subclass with another value is another penalty.
    if getattr(type(penalty), "value", None) not in (L1.value, L2.value):
        raise ValueError(
            "Newton needs a penalty's exact curvature and kinks, and knows these only "
            f"for L2 and L1, not for {penalty!r}. A first-order solver needs "
            "only its value and gradient: try solver=Adam(batch_size=None)."
        )


def _one_of_the_equals(objective: Objective, W: Array) -> Array:
    """Choose among the shifts of W′ that softmax cannot see."""
    chosen: Array = W - W.mean(axis=1, keepdims=True)
    if isinstance(objective.penalty, L1) and objective.strength > 0:
        chosen[objective.penalised] = sparsest_shift(W[objective.penalised])
    return chosen


def _as_stored(centred: Coordinates, W: Array, run: Run) -> Run:
    """Count what is lost where a huge value magnifies the rounding of the weights."""
    objective, V = centred.objective, centred.enter(W)
    longest_row = np.sqrt(objective.squared_lengths.max())
    if np.finfo(float).eps * longest_row * np.abs(V).max() < _NEGLIGIBLE:
        return run
    reached = run.history[-1]
    lost = (objective.value(V) - reached) / max(reached, objective.floor)
    if lost <= _NEGLIGIBLE:
        return run
    return run._replace(residual=max(run.residual, lost))


def _step_rule(objective: Objective) -> StepRule:
    if isinstance(objective.penalty, L1) and objective.strength > 0:
        return proximal_step
    weights = math.prod(objective.shape)
    if weights <= _TOO_FEW_TO_REDUCE and not _worth_sampling(objective):
        return dense_step
    if weights <= _ALWAYS_DENSE:
        return reduced_step
    # Conjugate gradients need a ridge that is not tiny beside the loss's curvature.
    stiff = objective.squared_lengths.mean() > _STIFFNESS * objective.strength
    dense = stiff and weights <= _NEVER_DENSE
    return reduced_step if dense else hessian_free_step


def _separates(objective: Objective, run: Run) -> bool:
    """Whether W′, or the last step, widens some margins and narrows none."""
    for direction in (run.W, run.step):
        Z = objective.scores(direction)
        margins = np.sum(Z * objective.Y, axis=1, keepdims=True) - Z
        if margins.max() > _WIDE and margins.min() >= -_SLIGHT * margins.max():
            return True
    return False
