"""A definition or a derivation, and the checks that it must pass to be printed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any, NamedTuple, TypeAlias

from sympy import Expr, Ne, S, evaluate

from softmaxlab.symbolic.definitions import gather
from softmaxlab.symbolic.matrices import require_same_shape, shape
from softmaxlab.symbolic.notation import MADE_FROM, partial
from softmaxlab.symbolic.numeric.compiling import Library as Library
from softmaxlab.symbolic.numeric.compiling import require_agreement
from softmaxlab.symbolic.numeric.numerical_check import (
    Link,
    first_fault,
    require_some_value,
)
from softmaxlab.symbolic.proof import Prover
from softmaxlab.symbolic.restrictions import declaration, says
from softmaxlab.symbolic.scope import Scope, Undecided
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.walking import head, names, reach, sources

Sizes: TypeAlias = Mapping[Expr, int]
Meanings: TypeAlias = dict[Expr, Expr]
Steps: TypeAlias = list[Any]  # a formula, then the fields of each Step
RELATIONS = ("=", r"\ge", r"\le")
# What the book's definitions are made from, so that a forgotten one is missed.
_WRITTEN: list["Statement"] = []


class CheckFailed(AssertionError):
    """A formula did not pass its check."""


class Step(NamedTuple):
    """The next line of a derivation, and why it follows, which may contain $maths$."""

    formula: Expr
    reason: str = ""
    relation: str = "="  # one of RELATIONS


@dataclass(frozen=True, eq=False)
class Statement:
    """One numbered equation.

    A proof takes every symbol for any real number, unless ``condition`` says otherwise.
    So it must spell out each restriction below, and any declared sign that is needed.

    Attributes
    ----------
    write : callable
        Returns a dict from names to meanings (a definition), or a formula followed by
        its steps (a result). It runs with SymPy's simplification off.
    using : sequence of Statement
        The definitions that give the abbreviations their meaning.
    library : Library or None
        The function that must give the same numbers.
    sizes : sequence of dict
        Check at these sizes only. By default the sizes stay symbolic.
    unequal : sequence of KroneckerDelta
        Pairs of indices that are taken to differ.
    condition : str
        What the reader is told of the restrictions, such as "where i ≠ j".
    given : sequence of Relational
        Inequalities that are taken to hold, such as ``beta < 1``.
    symmetric : sequence of IndexedBase
        Matrices that are taken to be symmetric.
    off_kinks : bool
        Whether to leave out the kinks of a function that is differentiated.
    """

    write: Callable[[], Any]
    using: Sequence["Statement"] = ()
    library: Library | None = None
    sizes: Sequence[Sizes] = ()
    unequal: Sequence[Expr] = ()
    condition: str = ""
    given: Sequence[Expr] = ()
    symmetric: Sequence[Expr] = ()
    off_kinks: bool = False

    @property
    def label(self) -> str:
        return self.write.__name__.replace("_", "-")

    @property
    def title(self) -> str:
        return str(self.write.__doc__).rstrip(".")

    @cached_property
    def content(self) -> Any:
        with evaluate(False):
            written = self.write()
        if isinstance(written, dict):
            return {S(name): S(meaning) for name, meaning in written.items()}
        return written

    @property
    def is_definition(self) -> bool:
        return isinstance(self.content, dict)

    @property
    def steps(self) -> list[Step]:
        """A result's forms, from first to last."""
        first, *others = self.content
        return [Step(S(first)), *(Step(S(step[0]), *step[1:]) for step in others)]

    @property
    def links(self) -> list[Link]:
        """Each form of a result, with its relation to the next."""
        return [(a.formula, b.relation, b.formula) for a, b in pairwise(self.steps)]

    @property
    def definitions(self) -> list[Meanings]:
        """The definitions that it builds on, and then its own."""
        found = [meanings for each in self.using for meanings in each.definitions]
        return [*found, self.content] if self.is_definition else found

    @cached_property
    def scope(self) -> Scope:
        """What the names mean, and what the printed condition lets a proof assume."""
        meanings = gather(self.definitions)
        if self.is_definition:
            sides = [side for pair in self.content.items() for side in pair]
            return Scope(sides[::2], sides[1::2], meanings, self._conditions)
        first, *others = (step.formula for step in self.steps)
        scope = Scope([first], others, meanings, self._conditions)
        return replace(
            scope,
            trusted={n for n in scope.names if says(self.condition, declaration(n))},
            symmetric=self.symmetric,
            off_kinks=self.off_kinks,
            elsewhere=defined_elsewhere(),
        )

    def check(self) -> None:
        """Evaluate and prove every step, and compare the result with the library."""
        self.evaluate()
        self.prove()
        self.compare()

    def evaluate(self, seed: int = 0) -> None:
        """Check every step numerically, at seeded points."""
        for scope in self._scopes():
            if self.is_definition:
                with self._failing_as("Its formulas cannot be evaluated"):
                    require_some_value(self.content.values(), scope, seed)
                continue
            if fault := first_fault(self.links, scope, seed):
                number, reason = fault
                with self._failing_at(number):
                    raise reason

    def prove(self) -> None:
        """Prove that every form has a value, and that every step is true."""
        for scope in self._scopes():
            with self._failing_as(f"{self.label!r} is not shown to make sense"):
                prover = Prover(scope)
                if self.is_definition:
                    for formula in (*scope.subjects, *scope.claims):
                        prover.require_entries(formula)
                    continue
                for step in self.steps:
                    _require_variables(step.formula, scope)
                    prover.require_defined(step.formula)
            for number, link in enumerate(self.links, 1):
                with self._failing_at(number):
                    if not prover.proves(*link):
                        raise Undecided("no proof was found")

    def compare(self) -> None:
        """Compare the last definition, or the last equal form, with the library."""
        if not self.library:
            return
        if self.is_definition:
            last = [*self.content.values()][-1]
        else:
            equal = [*takewhile(lambda step: step.relation == "=", self.steps)]
            last = equal[-1].formula
        for scope in self._scopes():
            with self._failing_as(f"{self.label!r} is not what the library computes"):
                require_agreement(last, self.library, scope)

    @property
    def _conditions(self) -> list[Expr]:
        unequal = [Ne(*delta.args) for delta in self.unequal if delta.args]
        return [each for each in map(S, (*self.given, *unequal)) if each is not S.true]

    def _scopes(self) -> list[Scope]:
        with self._failing_as(f"{self.label!r} is not well formed"):
            self._require_well_formed()
            return [replace(self.scope, fixed=s) for s in self.sizes] or [self.scope]

    def _require_well_formed(self) -> None:
        if not self.content or not (self.is_definition or self.content[1:]):
            raise Undecided("it has no step")
        for sizes in self.sizes:
            least = self.scope.sizes
            fit = (n in least and v == int(v) >= least[n] for n, v in sizes.items())
            if not sizes or not all(fit):
                raise Undecided(f"{sizes} are not sizes that it can have")
        restrictions = [spelt(each) for each in self._conditions]
        restrictions += [f"{spelt(name)} is symmetric" for name in self.symmetric]
        for words in restrictions:
            if not says(self.condition, words):
                raise Undecided(f"its condition must say {words!r}")
        if self.off_kinks and "kink" not in self.condition:
            raise Undecided("its condition must say that the kinks are left out")
        if self.is_definition:
            return
        for before, after in pairwise(self.steps):
            if after.relation not in RELATIONS:
                raise Undecided(f"{after.relation!r} is none of {RELATIONS}")
            require_same_shape(before.formula, after.formula)
            if after.relation != "=" and shape(after.formula) != (1, 1):
                raise Undecided("matrices have no order")

    def _failing_at(self, step: int) -> AbstractContextManager[None]:
        return self._failing_as(f"Step {step} of {self.label!r} does not follow")

    @contextmanager
    def _failing_as(self, fault: str) -> Iterator[None]:
        try:
            yield
        except (Undecided, ArithmeticError, ValueError) as reason:
            message = f"{fault}: {str(reason).rstrip('.')}."
            if not self.is_definition and "formed" not in fault:
                trusting = replace(self.scope, trusted=None)
                unsaid = trusting.declared - self.scope.declared
                if words := ", ".join(sorted(filter(None, map(declaration, unsaid)))):
                    message += f" To assume {words}, say so in its condition."
            raise CheckFailed(message) from reason


def statement(**settings: Any) -> Callable[[Callable[[], Any]], Statement]:
    """Make a function into a :class:`Statement`; its docstring is the title."""

    def make(write: Callable[[], Any]) -> Statement:
        made = Statement(write, **settings)
        if write.__module__.startswith(f"{__package__}."):
            _WRITTEN.append(made)
        return made

    return make


def defined_elsewhere() -> dict[Expr, set[Expr]]:
    """Return what each name is made from, by any definition of the book."""
    found: dict[Expr, set[Expr]] = {}
    for each in _WRITTEN:
        for name, used in sources(each.content if each.is_definition else {}).items():
            found.setdefault(name, set()).update(used)
    return found


def _require_variables(formula: Expr, scope: Scope) -> None:
    """Refuse a derivative that is 0 only because a name was given no meaning."""
    made_from = sources(scope.meanings)
    for derivative in formula.atoms(partial):
        function, *variables = derivative.args
        met = reach(names(function), made_from)
        undefined = (
            met - scope.whole_numbers - {*made_from} - reach(MADE_FROM, MADE_FROM)
        )
        for variable in variables:
            if undefined and head(variable) not in met:
                raise Undecided(
                    f"nothing says how {spelt(function)} depends on "
                    f"{spelt(head(variable))}: add a definition to `using`"
                )
