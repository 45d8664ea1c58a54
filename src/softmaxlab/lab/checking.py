"""Check one function against one task."""

import numpy as np

from softmaxlab._support.validation import require_choice, require_positive
from softmaxlab.lab.attempt import Candidate
from softmaxlab.lab.formula import Formula
from softmaxlab.lab.own_task import Task, formula_of
from softmaxlab.lab.report import CheckFailedError, Report
from softmaxlab.lab.substitution import Function
from softmaxlab.lab.tasks import TASKS
from softmaxlab.lab.tasks.training import Training

SECONDS_PER_CALL = 5.0


def check(
    task: str | Task, function: Function, seconds: float = SECONDS_PER_CALL
) -> Report:
    """Check a function of your own, and name its mistakes if it has any.

    In the tasks on the loss, X is X′, whose last column is ones, W is W′, whose last
    row holds the biases, and labels run from 0 to K − 1.

    Parameters
    ----------
    task : str or Task
        What the function should compute. The lab has the first six.

        - ``"softmax"``: from ``(Z)``, the N × K probabilities.
        - ``"loss"``: from ``(W, X, labels)``, the mean cross-entropy.
        - ``"gradient"``: from ``(W, X, labels)``, its gradient, shaped like W′.
        - ``"train"``: from ``(X, labels, rate, batch_size, steps, rng)``, W′ after
          that many steps of mini-batch SGD. The start may be zeros or random, and
          the batches drawn with replacement or by shuffling, all with ``rng``.
        - ``"powers"``: from ``(X, degree)``, the columns [X, X², …].
        - ``"penalty_gradient"``: from ``(W, kind, strength)``, the gradient of the
          ``"l1"`` or ``"l2"`` penalty, with 0 for the biases and for a weight at 0.
        - ``"weighted_loss"``: from ``(W, X, labels, class_weights)``, the weighted mean
          of the cross-entropies, where each example has the weight of its class.
        - ``"weighted_gradient"``: from the same, its gradient.
        - ``"smoothed_loss"``: from ``(W, X, labels, epsilon)``, the mean cross-entropy
          against the targets (1 − ε)Y + ε/K, which is label smoothing.
        - ``"cross_terms"``: from ``(X, degree)``, each product of at most ``degree``
          columns that are not all the same column, once, in any order.
    function : callable
        Your function. It must leave its arguments as they were.
    seconds : float
        A call that runs longer is stopped, as an endless loop.

    Returns
    -------
    Report
        True if the function passed. Printed, it names the mistakes, and shows an input
        with the expected and the found result.

    Examples
    --------
    >>> import numpy as np
    >>> check("powers", lambda X, n: np.hstack([X ** (i + 1) for i in range(n)]))
    powers: passed
    >>> check("softmax", lambda Z: np.exp(Z) / np.exp(Z).sum(axis=0)).slip
    'wrong axis'
    """
    name, checker = resolve(task)
    require_positive("seconds", seconds)
    if not callable(function):
        raise TypeError(
            f"check needs a function, but got {type(function).__name__}. Pass its "
            f"name without calling it: lab.check({name!r}, {name})."
        )
    return run(name, checker, Candidate(function, seconds))


def resolve(task: str | Task) -> tuple[str, Formula | Training]:
    """Return a task's name, and what checks it."""
    if isinstance(task, Task):
        return task.name, formula_of(task)
    require_choice("task", task, tuple(TASKS))
    return task, TASKS[task]


def run(name: str, checker: Formula | Training, candidate: Candidate) -> Report:
    """Return the outcome of one check."""
    try:
        with np.errstate(all="ignore"):  # the student may have called np.seterr
            checker.check(candidate)
    except CheckFailedError as failure:
        return failure.report(name)
    return Report(name)
