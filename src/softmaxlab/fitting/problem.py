"""One classifier's optimisation problem: stated once, then solved for any λ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from softmaxlab._support.arrays import Array
from softmaxlab._support.memory import FIT_LIMIT, refuse_oversize
from softmaxlab._support.validation import require_choice
from softmaxlab._support.wording import count, warn
from softmaxlab.fitting import hyperparameters, inputs
from softmaxlab.fitting.features import FeatureMap, fit_features
from softmaxlab.fitting.scaling import SCALINGS
from softmaxlab.loss import one_hot
from softmaxlab.penalties import Penalty
from softmaxlab.solvers import Objective, Solution, Solver
from softmaxlab.solvers.checks import check_penalty, check_solution

_COPIES_OF_SCORES = 4  # Y, and the N × K arrays that any evaluation of J holds
_MIN_EXAMPLES_PER_CLASS = 10  # with fewer, the label is probably an identifier


@dataclass(frozen=True, eq=False)
class Problem:
    """The classes, the fitted features and the objective, with a solver for it.

    A search uses this in place of the estimator, to check its input only once and to
    expand its validation set only once.

    Examples
    --------
    >>> from softmaxlab import SoftmaxClassifier
    >>> X, labels = np.array([[0.0], [1.0], [2.0], [3.0]]), np.array(list("aabb"))
    >>> problem = Problem.of(SoftmaxClassifier(), X, labels)
    >>> held_out = problem.features.design(np.array([[0.5], [2.5]]))
    >>> for solution in problem.fit_path([1.0, 0.01]):
    ...     print(problem.classes[(held_out @ solution.W).argmax(axis=1)])
    ['a' 'b']
    ['a' 'b']
    """

    classes: NDArray[Any]
    features: FeatureMap
    objective: Objective
    solver: Solver
    rng: np.random.Generator

    @classmethod
    def of(
        cls, model: Any, X: Array, labels: NDArray[Any], counts: Array | None = None
    ) -> Self:
        """State a classifier's problem, on arrays that `inputs` has already read."""
        solver = hyperparameters.read_solver(model.solver)
        penalty = hyperparameters.read_penalty(model.penalty)
        bases = hyperparameters.read_bases(model.basis)
        rng = hyperparameters.read_seed(model.random_state)
        require_choice("scaling", model.scaling, (*SCALINGS, None))
        require_choice("penalize_bias", model.penalize_bias, (False, True))
        require_choice("scale_basis", model.scale_basis, (False, True))
        rows = inputs.training_set(X, labels, counts, model.class_weight)

        def check_size(size: int) -> None:
            _refuse_oversize(rows, size, solver, penalty)

        features, design = fit_features(
            rows, model.scaling, bases, model.scale_basis, rng, check_size
        )
        Y = np.asfortranarray(one_hot(rows.codes, len(rows.classes)))
        weights = rows.loss_weights
        normalised = None if weights is None else weights / weights.sum()
        objective = Objective(design, Y, penalty, normalised, model.penalize_bias)
        check_penalty(objective)
        return cls(rows.classes, features, objective, solver, rng)

    def solve(self, start: Array | None = None) -> Solution:
        """Run the solver, refuse an invalid solution, and pass on its warning."""
        if start is None:
            solution = self.solver.minimise(self.objective, self.rng)
        else:
            solution = self.solver.minimise(self.objective, self.rng, start)
        if warning := check_solution(self.solver, self.objective, solution):
            warn(warning, ConvergenceWarning)
        return solution

    def fit_path(
        self, strengths: Iterable[float], start: Array | None = None
    ) -> Iterator[Solution]:
        """Yield the solution for each λ lazily, with a warm start from the last."""
        objective = self.objective
        for penalty in hyperparameters.penalties_along(objective.penalty, strengths):
            objective = objective.with_penalty(penalty)
            solution = replace(self, objective=objective).solve(start)
            start = solution.W.copy()  # a solver may step in place
            yield solution


def _refuse_oversize(
    rows: inputs.TrainingSet, size: int, solver: Solver, penalty: Penalty
) -> None:
    """Count X, X′, the scores and the solver's own arrays, before any is made."""
    n_rows, n_columns, n_classes = len(rows.X), size + 1, len(rows.classes)
    numbers = rows.X.size + n_rows * (n_columns + _COPIES_OF_SCORES * n_classes)
    if hasattr(solver, "workspace"):
        numbers += solver.workspace(n_rows, n_columns, n_classes, penalty)
    if n_rows < _MIN_EXAMPLES_PER_CLASS * n_classes:
        remedy = "So many classes suggest that y is an identifier: check the label."
    elif n_classes > n_columns:
        remedy = "Merge rare classes, or fit on fewer examples."
    else:
        remedy = "Use a smaller basis, fewer examples or features, or solver='adam'."
    subject = (
        f"This fit has {count(n_rows, 'example')}, {count(size, 'feature')} and "
        f"{n_classes:,} classes"
    )
    refuse_oversize(numbers, FIT_LIMIT, subject, remedy)
