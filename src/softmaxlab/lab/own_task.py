"""A lecturer's own task, from a reference function and a few inputs."""

import copy
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from softmaxlab.lab import plain
from softmaxlab.lab.calling import as_numbers
from softmaxlab.lab.formula import Formula, Inputs
from softmaxlab.lab.substitution import Function

PRACTICE = "practice"  # the folder in which `check` looks for a task by its name


@dataclass(frozen=True, eq=False)
class Task:
    """A task of your own, for :func:`check` and :func:`mark`.

    A function passes if it agrees with the reference on every input, to five digits,
    and leaves its arguments as they were.

    Parameters
    ----------
    reference : callable
        The right answer, which returns a number or an array. The task takes its name.
    inputs : list of tuple
        The arguments of each call. Put a small input first: a report shows the first
        that fails. They may be numbers, text and arrays, or containers of those.
    marking_inputs : list of tuple, optional
        What :func:`mark` uses instead, if students can see ``inputs``.

    Examples
    --------
    >>> from softmaxlab import lab
    >>> def accuracy(Z, labels):
    ...     return np.mean(Z.argmax(axis=1) == labels)
    >>> task = Task(accuracy, [(np.eye(3), np.array([0, 1, 1]))])
    >>> lab.check(task, lambda Z, labels: np.sum(Z.argmax(axis=1) == labels)).slip
    'wrong values'
    """

    reference: Function
    inputs: Sequence[tuple[Any, ...]]
    marking_inputs: Sequence[tuple[Any, ...]] = ()

    def __post_init__(self) -> None:
        if not (callable(self.reference) and self.name.isidentifier()):
            raise ValueError(
                "The reference must be a function written with def, under the name "
                "that students will give theirs."
            )
        inputs = [*self.inputs, *self.marking_inputs]
        if not len(self.inputs) or not all(isinstance(each, tuple) for each in inputs):
            raise ValueError(
                "inputs must be a list with a tuple of arguments for each call, such "
                "as [(Z, labels)]. Write a single argument as (Z,)."
            )
        for arguments in inputs:
            result = as_numbers(self.reference(*copy.deepcopy(arguments)))
            if result is None or not np.isfinite(result).all():
                raise ValueError(
                    f"The reference `{self.name}` must return a finite number, or one "
                    f"array of them. It does not for {arguments!r}."
                )

    @property
    def name(self) -> str:
        """The name of the function that students write."""
        return str(getattr(self.reference, "__name__", ""))

    def to_json(self) -> str:
        """Return ``inputs`` and their results, for practice. It holds no code."""
        cases = formula_of(self).inputs(0).ordinary
        results = [as_numbers(self.reference(*copy.deepcopy(i))) for i in self.inputs]
        return plain.dumps({"name": self.name, "inputs": cases, "results": results})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Return a task that :meth:`to_json` wrote. It knows only those results."""
        data = plain.loads(text)
        inputs = [tuple(case.values()) for case in data["inputs"]]
        results = dict(zip(map(plain.dumps, inputs), data["results"], strict=True))

        def reference(*arguments: Any) -> Any:
            return results[plain.dumps(arguments)]

        reference.__name__ = data["name"]
        kind, names = inspect.Parameter.POSITIONAL_ONLY, max(data["inputs"], key=len)
        parameters = [inspect.Parameter(name, kind, default=None) for name in names]
        vars(reference)["__signature__"] = inspect.Signature(parameters)
        return cls(reference, inputs)


def formula_of(task: Task) -> Formula:
    """Return the task in the form that is checked."""
    signature = inspect.signature(task.reference)

    def named(arguments: tuple[Any, ...]) -> dict[str, Any]:
        names = list(signature.bind(*arguments).arguments)
        if len(names) < len(arguments) or "*" in str(signature):
            names = [f"argument_{at + 1}" for at in range(len(arguments))]
        return dict(zip(names, arguments, strict=True))

    def inputs(variant: int) -> Inputs:
        chosen = task.marking_inputs if variant and task.marking_inputs else task.inputs
        return Inputs([named(arguments) for arguments in chosen])

    return Formula(task.reference, inputs)
