"""Check one function against one task. The page and the marker both judge by this."""

import re
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np

from softmaxlab._support.validation import require_choice, require_positive
from softmaxlab._support.wording import listing
from softmaxlab.i18n import tr
from softmaxlab.lab.attempt import Candidate
from softmaxlab.lab.calling import SOLUTION, StandIns, call
from softmaxlab.lab.formula import Formula
from softmaxlab.lab.own_task import PRACTICE, Task, formula_of
from softmaxlab.lab.report import CheckFailedError, Mistake, Report, labelled, wrap
from softmaxlab.lab.substitution import Function
from softmaxlab.lab.tasks import TASKS, Checker

SECONDS_PER_CALL = 5.0

BORROWED = Mistake(
    "library function called",
    "It calls `{name}`, which does the work for you and earns no marks. Write the task "
    "with NumPy and your own functions.",
)
# What runs inside a student's call and answers no task.
_ALLOWED = re.compile(
    r"softmaxlab\.(_support|runtime|lab\.(calling|limits|substitution|marking))\..*"
    r"|.*\.(add_bias_column|one_hot|<module>)"
)
# What answers a task in other libraries. The book's own functions answer any.
_ANSWERS = {
    "softmax": r".*\.(log_)?softmax",
    "loss": r".*\.(log_loss|cross_entropy)",
    "weighted_loss": r".*\.(log_loss|cross_entropy)",
    "smoothed_loss": r".*\.cross_entropy",
    "cross_terms": r"sklearn\.preprocessing\.(_polynomial|PolynomialFeatures).*",
}


def check(
    task: str | Task, function: Function, seconds: float = SECONDS_PER_CALL
) -> Report:
    """Check a function of your own, and name its mistakes if it has any.

    In the tasks on the loss, X is X′, whose last column is ones, W is W′, whose last
    row holds the biases, and labels run from 0 to K − 1.

    The verdict is the marker's. A call of this library's answers, or of one such as
    SciPy's ``softmax`` in that task, fails. A function that fails only because of an
    earlier task's function passes, with a remark: one mistake costs once.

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

        Any other name is a lecturer's task, in ``practice/NAME.json`` or ``tasks.py``.
    function : callable
        Your function. It must leave its arguments as they were.
    seconds : float
        A call that takes more CPU time is stopped, as an endless loop.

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
    candidate = Candidate(partial(call, function), seconds)
    return judge(name, TASKS | {name: checker}, candidate)


def resolve(task: str | Task) -> tuple[str, Checker]:
    """Return a task's name, and what checks it."""
    if isinstance(task, str) and task not in TASKS:
        from softmaxlab.lab.assignment.rubric import own_tasks

        if (practice := Path(PRACTICE, f"{task}.json")).is_file():
            task = Task.from_json(practice.read_bytes())
        else:  # in the lecturer's own folder
            task = own_tasks(Path()).get(task, task)
    if isinstance(task, Task):
        return task.name, formula_of(task)
    require_choice("task", task, tuple(TASKS))
    return task, TASKS[task]


def judge(name: str, checkers: dict[str, Checker], candidate: Candidate) -> Report:
    """Return the verdict on a task. Those before it in ``checkers`` may stand in."""
    report = _report(name, checkers[name], candidate)
    if not report and (stand_ins := _stand_ins(name, checkers)):
        helped = replace(candidate, stand_ins=stand_ins, history=[])
        second = _report(name, checkers[name], helped)
        calls = helped.history
        if used := [n for n in stand_ins if any(c.replaced.get(n) for c in calls)]:
            candidate.history[:], report = calls, second
            remark = tr(
                "It passes with a right {names} in place of yours, so the mistake "
                "lies there. Fix it before you train.",
                names=listing(f"`{each}`" for each in used),
            )
            report = replace(report, details=wrap(remark)) if report else report
    return report


def libraries_of(candidate: Candidate) -> list[str]:
    """Return the functions beyond NumPy that it has called."""
    names = (name for each in candidate.history for name in each.borrowed)
    return list(dict.fromkeys(n for n in names if not _ALLOWED.fullmatch(n)))


def _stand_ins(name: str, checkers: dict[str, Checker]) -> StandIns:
    earlier = takewhile(lambda task: task[0] != name, checkers.items())
    return {n: (f.parameters, f.answer) for n, f in earlier if isinstance(f, Formula)}


def _report(name: str, checker: Checker, candidate: Candidate) -> Report:
    try:
        with np.errstate(all="ignore"):  # the student may have called np.seterr
            checker.check(candidate)
        report = Report(name)
    except CheckFailedError as failure:
        report = failure.report(name)
    libraries = libraries_of(candidate)
    answers = rf"softmaxlab\..*|\w+{SOLUTION}|{_ANSWERS.get(name, '')}"
    for function in libraries:
        if re.fullmatch(answers, function):
            public = re.sub(r"\._\w+", "", function)
            return CheckFailedError([BORROWED.of(name=public)]).report(name)
    if not report:
        return report
    remarks = [labelled(*each) for each in candidate.history[0].output().items()]
    if libraries:
        remark = tr(
            "It uses `{library}`, but the page and the marker have only NumPy. Do "
            "without it before you hand this in.",
            library=libraries[0].partition(".")[0],
        )
        remarks.append(wrap(remark))
    return Report(name, None, "\n".join(remarks))
