"""What a definition must be, so that using it can prove nothing false."""

from collections.abc import Iterable, Mapping

from sympy import Expr, Indexed, Mul

from softmaxlab.symbolic.matrices import require_same_shape
from softmaxlab.symbolic.notation import LAST, ONE_HOT, whole
from softmaxlab.symbolic.scope import Undecided
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.walking import head, names, reach, slots, sources


def gather(definitions: Iterable[Mapping[Expr, Expr]]) -> dict[Expr, Expr]:
    """Return all the names with their meanings, or raise Undecided for a faulty one."""
    found: dict[Expr, tuple[Expr, Expr]] = {}
    for each in definitions:
        for sides in each.items():
            name, meaning = _solved(*sides)
            _require_sound(name, meaning)
            if found.setdefault(head(name), (name, meaning)) != (name, meaning):
                raise Undecided(f"{spelt(head(name))} has two definitions")
    meanings = dict(found.values())
    made_from = sources(meanings)
    for name, used in made_from.items():
        if name in reach(used, made_from):
            raise Undecided(f"{spelt(name)} is defined by means of itself")
    return meanings


def _solved(name: Expr, meaning: Expr) -> tuple[Expr, Expr]:
    """Read a linear system, such as HΔ = −g, as a formula for its right side."""
    is_system = name.is_Mul and all(isinstance(part, whole) for part in name.args)
    if (
        is_system
        and meaning.is_Mul
        and meaning.args[0] == -1
        and len(meaning.args) == 2
    ):
        return meaning.args[1], Mul(-1, name, evaluate=False)
    return (meaning, name) if is_system else (name, meaning)


def _require_sound(name: Expr, meaning: Expr) -> None:
    if not (name.is_Symbol or isinstance(name, Indexed | whole)):
        raise Undecided(f"{name} is not a name, so it cannot be defined")
    if head(name).assumptions0.get("integer") or head(name) in ONE_HOT:
        raise Undecided(f"{spelt(head(name))} already has a meaning")
    require_same_shape(name, meaning)
    indices = slots(name)
    lengths = (name.base.shape or [None] * len(indices)) if indices else []
    is_typical = len({*indices}) == len(indices) and all(
        index.is_Symbol and index.is_integer and _runs_along(index, length)
        for index, length in zip(indices, lengths, strict=True)
    )
    if not is_typical:
        raise Undecided(f"{spelt(name)} is not every entry of {spelt(head(name))}")
    if unbound := names(meaning, indices) & {*LAST}:
        first = min(map(str, unbound))
        raise Undecided(
            f"the meaning of {spelt(name)} has an index {first} that it lacks"
        )


def _runs_along(index: Expr, length: Expr | None) -> bool:
    if length is None:
        return True
    if index not in LAST:
        return not length.has(index)
    # A letter of the book may serve an axis of another kind, but not a longer one.
    shortfall = length.doit() - LAST[index]
    return bool(not shortfall.is_number or shortfall <= 0)
