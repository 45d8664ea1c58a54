"""Notice a function that lets a library do its task."""

import re
from types import FrameType
from typing import Any

from softmaxlab.lab.report import Mistake
from softmaxlab.lab.substitution import Function

BORROWED = Mistake(
    "library function called",
    "It calls `{name}`, so a library does the work. Write the task with NumPy and your "
    "own functions.",
)

# Parts of this package that run inside a student's call, and answer no task.
_MACHINERY = (
    "softmaxlab._support",
    "softmaxlab.lab.broadcasting",
    "softmaxlab.lab.limits",
    "softmaxlab.lab.marking",
)
_HELPERS = {"add_bias_column", "one_hot", "<module>"}
# What answers a task in other libraries: the task, the module's prefix, the function.
_ANSWERS = [
    ("softmax", ("scipy", "sklearn", "torch", "jax"), ("softmax", "log_softmax")),
    ("loss", ("sklearn", "torch"), ("log_loss", "cross_entropy")),
    ("weighted_loss", ("sklearn", "torch"), ("log_loss", "cross_entropy")),
    ("smoothed_loss", ("torch",), ("cross_entropy",)),
    ("cross_terms", ("sklearn.preprocessing._polynomial",), ("fit", "transform")),
]


class Watcher:
    """Sees each call in one task's check, and keeps the first that is forbidden."""

    def __init__(self, task: str) -> None:
        self.answers = [entry for name, *entry in _ANSWERS if name == task]
        self.borrowed: str | None = None
        self._inside_loan = False

    def __call__(self, frame: FrameType) -> None:
        if self.borrowed or self._inside_loan:
            return
        module, name = str(frame.f_globals.get("__name__")), frame.f_code.co_name
        if module.startswith("softmaxlab."):
            forbidden = not module.startswith(_MACHINERY) and name not in _HELPERS
        else:
            forbidden = any(module.startswith(m) and name in n for m, n in self.answers)
        if forbidden:
            self.borrowed = re.sub(r"\._\w+", "", module) + f".{name}"

    def lend(self, answer: Function) -> Function:
        """Return a right answer that may be called in place of the student's own."""

        def loan(*arguments: Any, **keywords: Any) -> Any:
            self._inside_loan = True
            try:
                return answer(*arguments, **keywords)
            finally:
                self._inside_loan = False

        return loan
