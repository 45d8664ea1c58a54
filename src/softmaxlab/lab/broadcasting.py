"""Catch a vector of shape (N,) that is combined with a column of shape (N, 1).

NumPy makes an N × N array of the two. Its sum can be exactly N times the right one, and
its mean exactly right, so the result alone cannot show the mistake. The function is
therefore given arrays that watch the arithmetic done with them.
"""

import inspect
from contextlib import suppress
from typing import Any

import numpy as np

from softmaxlab.lab.attempt import Arguments, Candidate
from softmaxlab.lab.errors import source_line
from softmaxlab.lab.report import CheckFailedError, Mistake

BROADCAST = Mistake(
    "broadcast to N × N",
    "A vector of shape (N,) met a column of shape (N, 1), so NumPy paired every "
    "example with every other. Give both the same shape, with `.ravel()` or "
    "`[:, None]`. Then take the mean once: dividing by N again would only hide this.",
)
_ARITHMETIC = (np.add, np.subtract, np.multiply, np.divide)


def require_no_broadcast(candidate: Candidate, arguments: Arguments) -> None:
    """Raise if it pairs all examples. N must differ from the arguments' other sizes."""
    N = len(arguments["X"])
    lines: list[str] = []

    class Watched(np.ndarray[Any, Any]):
        def __array_wrap__(self, result: Any, context: Any = None, *rest: Any) -> Any:
            if context and context[0] in _ARITHMETIC and result.shape == (N, N):
                frame = inspect.currentframe()
                caller = frame and frame.f_back
                if caller and (N, N) not in map(np.shape, context[1][:2]):
                    lines.append(source_line(caller, caller.f_lineno))
            return super().__array_wrap__(result, context, *rest)

    watched = {
        name: value.view(Watched) if isinstance(value, np.ndarray) else value
        for name, value in arguments.items()
    }
    with suppress(CheckFailedError):  # the ordinary inputs report any other fault
        candidate.attempt(watched, None)
    if lines:
        evidence = {"at": lines[0], "expected shape": (N,), "found shape": (N, N)}
        raise CheckFailedError([BROADCAST], evidence)
