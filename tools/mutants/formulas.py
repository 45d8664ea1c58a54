"""The rules that turn a SymPy formula, as it is written, into slightly wrong ones."""

from collections.abc import Iterator

from sympy import (
    Abs,
    Add,
    Basic,
    Indexed,
    KroneckerDelta,
    Max,
    Mul,
    Pow,
    Rational,
    Sum,
    Symbol,
    Tuple,
    evaluate,
    exp,
    log,
    sign,
)
from sympy.core.relational import Relational

from softmaxlab.symbolic.notation import (
    LAST,
    SIZES,
    diag,
    expectation,
    partial,
    transpose,
    whole,
)

DROPPED = (Abs, exp, log, sign, diag, transpose, expectation, partial, Sum)


def altered(formula: Basic) -> list[Basic]:
    """Return the formula with each single mistake that the rules know."""
    letters = sorted(formula.atoms(Symbol) & {*LAST, *SIZES}, key=str)
    with evaluate(False):
        whole_line = [] if formula == 0 else [Mul(-1, formula), Mul(2, formula)]
        found = dict.fromkeys([*whole_line, *_anywhere(formula, letters)])
    return [each for each in found if each != formula]


def _anywhere(node: Basic, letters: list[Symbol]) -> Iterator[Basic]:
    yield from _here(node, letters)
    if isinstance(node, whole):
        return
    for place, part in enumerate(node.args):
        is_name = type(node) in (Indexed, Tuple) and place == 0  # or a sum's index
        for other in () if is_name else _anywhere(part, letters):
            yield _with(node, place, other)


def _here(node: Basic, letters: list[Symbol]) -> Iterator[Basic]:
    if node.is_Rational:
        yield Rational(node.p + 1 or -2, node.q)  # a factor of 0 drops the term
    elif node in letters:  # an index for another of its range, or a size for a size
        yield from (e for e in letters if e != node and LAST.get(e) == LAST.get(node))
    elif isinstance(node, Add | Mul):
        for place, part in enumerate(node.args):
            if part != 1 or node.is_Add:
                yield _with(node, place)
            if node.is_Add:
                yield _with(node, place, Mul(-1, part))
        if node.is_Mul and all(part.has(whole) for part in node.args):
            yield Mul(*reversed(node.args))
    elif isinstance(node, Pow):
        yield node.base
    elif isinstance(node, DROPPED):
        yield node.args[0]
    elif isinstance(node, Max):
        yield from node.args
    elif isinstance(node, KroneckerDelta):
        yield Add(1, Mul(-1, node))
    elif isinstance(node, Indexed) and len(node.indices) > 1:
        yield node.base[node.indices[::-1]]
    elif isinstance(node, Relational):
        yield node.negated


def _with(node: Basic, place: int, *parts: Basic) -> Basic:
    """Return the node with one argument replaced, or left out."""
    return node.func(*node.args[:place], *parts, *node.args[place + 1 :])
