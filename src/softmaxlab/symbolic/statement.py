"""A definition or a derivation, and the checks that it must pass to be printed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sympy import Expr, S, evaluate

from softmaxlab.symbolic.compiling import Sample, compile_formula
from softmaxlab.symbolic.matrices import describe, entry, shape
from softmaxlab.symbolic.notation import LAST, B, K, M, N, P, whole
from softmaxlab.symbolic.prover import is_non_negative, is_zero
from softmaxlab.symbolic.unfolding import Definitions, unfold, write_out

Sizes: TypeAlias = Mapping[Expr, int]
Meanings: TypeAlias = dict[Expr, Expr]
Steps: TypeAlias = list[Any]  # a formula, then the fields of each Step
RANGES = {index: (S.One, last) for index, last in LAST.items()}
_SAMPLE_SIZES = [{N: 5, M: 2, K: 4, B: 2, P: 3}, {N: 2, M: 4, K: 3, B: 3, P: 5}]
_SEEDS = range(6)


class CheckFailed(AssertionError):
    """A formula did not pass its check."""


class Step(NamedTuple):
    """The next form in a derivation, and why it follows. A reason may hold $maths$."""

    formula: Expr
    reason: str = ""
    relation: str = "="  # or r"\ge"


class Library(NamedTuple):
    """The function that implements a formula, and how to call it on a Sample.

    ``indices`` are the formula's free indices, in the order of the result's axes.
    """

    function: Callable[..., Any]
    call: Callable[[Sample], Any]
    indices: Sequence[Expr] = ()


@dataclass(frozen=True, eq=False)
class Statement:
    """One numbered equation.

    Attributes
    ----------
    write : callable
        Returns a dict from names to meanings (a definition), or a formula followed by
        its steps (a result). It runs with SymPy's simplification off.
    using : sequence of Statement
        The definitions that give the abbreviations their meaning.
    sizes : sequence of dict
        Check at these sizes only. By default the sizes stay symbolic.
    cases : sequence of dict
        Substitutions that together cover the domain; each is checked.
    unequal : sequence of KroneckerDelta
        Pairs of indices that are taken to differ.
    condition : str
        What the reader must be told of those restrictions.
    """

    write: Callable[[], Any]
    using: Sequence["Statement"] = ()
    library: Library | None = None
    sizes: Sequence[Sizes] = ()
    cases: Sequence[Mapping[Expr, Expr]] = ({},)
    unequal: Sequence[Expr] = ()
    condition: str = ""

    @property
    def label(self) -> str:
        return self.write.__name__.replace("_", "-")

    @property
    def title(self) -> str:
        return str(self.write.__doc__).rstrip(".")

    @cached_property
    def content(self) -> Any:
        with evaluate(False):
            return self.write()

    @property
    def is_definition(self) -> bool:
        return isinstance(self.content, dict)

    @property
    def steps(self) -> list[Step]:
        """A result's forms, from first to last."""
        first, *others = self.content
        return [Step(first), *(Step(S(step[0]), *step[1:]) for step in others)]

    @cached_property
    def definitions(self) -> Definitions:
        """The meaning of every abbreviation, this statement's own included."""
        found = {a: b for each in self.using for a, b in each.definitions.items()}
        if self.is_definition:
            for name, meaning in self.content.items():
                _same_shape(name, meaning)
                found[_lowered(name)] = _lowered(meaning)
        return found

    def check(self) -> None:
        """Verify every link, and hold the last form against the library."""
        if self.is_definition:
            last = [*self.content.values()][-1]
        else:
            for number, (before, after) in enumerate(pairwise(self.steps), 1):
                if not self._follows(before.formula, after):
                    raise CheckFailed(
                        f"Step {number} of {self.label!r} does not follow."
                    )
            last = [step.formula for step in self.steps if step.relation == "="][-1]
        if self.library:
            self._compare(self.unfolded(last), self.library)

    def unfolded(self, formula: Expr) -> Expr:
        """Return a formula's typical entry, with no abbreviation left."""
        return unfold(_lowered(formula), self.definitions)

    def _follows(self, before: Expr, step: Step) -> bool:
        _same_shape(before, step.formula)
        gap = self.unfolded(before) - self.unfolded(step.formula)
        gaps = [write_out(gap, sizes) for sizes in self.sizes] or [gap]
        gaps = [each.xreplace(case) for each in gaps for case in self.cases]
        if step.relation == "=":
            return all(is_zero(each, RANGES, self.unequal) for each in gaps)
        return all(map(is_non_negative, gaps))

    def _compare(self, formula: Expr, library: Library) -> None:
        compiled = compile_formula(formula, library.indices)
        for sizes, seed in product(self.sizes or _SAMPLE_SIZES, _SEEDS):
            sample = Sample({**_SAMPLE_SIZES[0], **sizes}, seed)
            expected, found = compiled(sample), np.asarray(library.call(sample))
            if self.unequal:  # the diagonal is no part of the claim
                expected, found = (
                    each - np.diag(np.diag(each)) for each in (expected, found)
                )
            if found.shape != expected.shape or not np.allclose(
                found, expected, 1e-7, 1e-10
            ):
                raise CheckFailed(
                    f"{library.function.__qualname__} disagrees with {self.label!r}: "
                    f"it gives {found}, where the formula gives {expected}."
                )


def statement(**settings: Any) -> Callable[[Callable[[], Any]], Statement]:
    """Make a function into a :class:`Statement`; its docstring is the title."""
    return lambda write: Statement(write, **settings)


def _same_shape(first: Expr, second: Expr) -> None:
    if shape(first) != shape(second):
        sides = f"{describe(shape(first))} and {describe(shape(second))}"
        raise CheckFailed(f"The two sides have different shapes: {sides}.")


def _lowered(formula: Expr) -> Expr:
    """Return a matrix formula's entry, at the first spare index of each side."""
    if not formula.has(whole):
        return formula
    indices: list[Expr] = []
    for side in shape(formula):
        spare = (at for at, last in LAST.items() if last == side and at not in indices)
        indices.append(S.One if side == 1 else next(spare))
    return entry(formula, *indices)
