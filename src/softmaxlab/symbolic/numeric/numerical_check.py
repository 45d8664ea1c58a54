"""The numerical check of a statement: does each step hold at seeded points?"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TypeAlias

from sympy import Expr, S

from softmaxlab.symbolic.notation import B, K, M, N
from softmaxlab.symbolic.numeric.arithmetic import Extreme, Kink, NoValue
from softmaxlab.symbolic.numeric.points import FINE, WHOLE, PointSpec, breaks, points
from softmaxlab.symbolic.scope import Scope, Undecided

Link: TypeAlias = tuple[Expr, str, Expr]  # a line, a relation, and the next line
_LARGER = (
    {None: 2, K: 3, M: 1},
    {None: 3, K: 2, N: 2, M: 2},
    {None: 2, K: 3, N: 3, M: 1},
)
_EDGES = ({None: 1}, {None: 1, M: 3}, {None: 3, K: 4, N: 1, M: 1, B: 2})
# A mistake often shows only where two indices differ, or are equal, or for one label.
POINTS = [
    *(PointSpec(FINE, sizes, "apart", at) for at, sizes in enumerate(_LARGER, 1)),
    PointSpec(FINE, _LARGER[0], "together", first_label=2),
    PointSpec(FINE, _LARGER[1], "together", first_label=1),
    *(PointSpec(FINE, sizes) for sizes in _EDGES),
    *(PointSpec(WHOLE, sizes) for sizes in (*_LARGER, *_EDGES)),
    PointSpec((S.Zero,), {None: 2}),  # where kinks and divisions by 0 tend to be
]


def first_fault(
    links: Sequence[Link], scope: Scope, seed: int
) -> tuple[int, Exception] | None:
    """Return the number of a link that fails, counted from 1, and the reason."""
    passed_over = (Extreme, Kink) if scope.off_kinks else (Extreme,)
    untried = {*range(1, len(links) + 1)}
    for point, at in points(scope, POINTS, seed):
        for number, link in enumerate(links, 1):
            try:
                if breaks(*link, at):
                    return number, Undecided(f"it is false at {point}")
            except passed_over:
                continue
            except (NoValue, ValueError) as reason:
                return number, reason
            untried.discard(number)
    if untried:
        return min(untried), Undecided("no point was found that meets its condition")
    return None


def require_some_value(formulas: Collection[Expr], scope: Scope, seed: int) -> None:
    """Raise Undecided unless there is a point at which all the formulas have values."""
    for _, at in points(scope, POINTS, seed):
        with suppress(NoValue):
            for formula in formulas:
                at(formula)
            return
    raise Undecided("a meaning has no value at any point that was tried")
