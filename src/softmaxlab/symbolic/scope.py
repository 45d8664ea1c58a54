"""What a formula claims: what its names mean, and which values they range over.

This is all that the prover and the numerical check share. It neither rewrites nor
evaluates.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from sympy import Basic, Expr, Ge, Indexed, Le, Product, S, Sum

from softmaxlab.i18n import tr
from softmaxlab.symbolic.notation import (
    INPUTS,
    LAST,
    MADE_FROM,
    B,
    N,
    drawn,
    expectation,
)
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.walking import (
    Bound,
    Graph,
    Range,
    head,
    names,
    parts,
    reach,
    slots,
    sources,
)

Axis: TypeAlias = tuple[Expr, int]
_CHAIN = {*MADE_FROM, *INPUTS}


class Undecided(Exception):
    """Something stands in the way of a verdict. The message says what."""


@dataclass(frozen=True, eq=False)
class Scope:
    """The setting of some formulas.

    Attributes
    ----------
    subjects, claims : sequence of Expr
        The formulas. An index ranges as far as the subjects have entries for it.
    meanings : dict
        Definitions, from a symbol, a typical entry or a whole array to its meaning.
    conditions : sequence of Relational
        What is taken to hold.
    trusted : set or None
        The names whose declared properties count, such as a sign; None for all.
    fixed : dict
        Sizes that are numbers.
    symmetric : set
        Matrices that are taken to be symmetric.
    off_kinks : bool
        Whether to leave out the points where a differentiated function has a kink.
    elsewhere : dict
        What names are made from by definitions that are not among ``meanings``.
    """

    subjects: Sequence[Expr]
    claims: Sequence[Expr] = ()
    meanings: Mapping[Expr, Expr] = field(default_factory=dict)
    conditions: Sequence[Expr] = ()
    trusted: Collection[Expr] | None = None
    fixed: Mapping[Expr, int] = field(default_factory=dict)
    symmetric: Collection[Expr] = ()
    off_kinks: bool = False
    elsewhere: Graph = field(default_factory=dict)

    @cached_property
    def definitions(self) -> dict[Expr, tuple[Expr, Expr]]:
        """The two sides of each definition that the formulas come to use."""
        return {
            head(a): (a, b) for a, b in self.meanings.items() if head(a) in self.names
        }

    @cached_property
    def names(self) -> set[Expr]:
        """Every array and free symbol, those within the definitions included."""
        formulas = (*self.subjects, *self.claims, *self.conditions)
        return reach(set().union(*map(names, formulas)), self._sources)

    @cached_property
    def axes(self) -> dict[Axis, Range]:
        """The range of each axis of the arrays that have a shape."""
        shapes = {name: getattr(name, "shape", None) or () for name in self.names}
        return {
            (name, axis): (S.One, length.doit())
            for name, shape in shapes.items()
            for axis, length in enumerate(shape)
        }

    @cached_property
    def ranges(self) -> dict[Expr, Range]:
        """The range of each free index, and of the entries of an array of indices."""
        return {index: ranges[0] for index, ranges in self._all_ranges.items()}

    @cached_property
    def given(self) -> list[Expr]:
        """The conditions, and the further limits of an index that serves two axes."""
        limits = [
            limit
            for index, ranges in self._all_ranges.items()
            for first, last in ranges[1:]
            for limit in (Ge(index, first), Le(index, last))
            if index.is_Symbol
        ]
        return [*self.conditions, *limits]

    @cached_property
    def sizes(self) -> dict[Expr, int]:
        """Each size, and its least value: 1, or what an entry such as z₂ needs."""
        ends = [end for pair in self.ranges.values() for end in pair]
        found = self._lengths.union(*(end.free_symbols for end in ends))
        least = {size: 1 for size in found - {*self.ranges} if size.is_positive}
        for axis, at, _ in self._places([*self.subjects, *self.claims]):
            if at.is_Integer and axis in self._spans:
                extra, size = self._spans[axis][1].as_coeff_Add()
                if size in least:
                    least[size] = max(least[size], int(at - extra))
        return least

    @cached_property
    def declared(self) -> set[Expr]:
        """The names, other than indices and sizes, whose declared properties count."""
        free = self.names - {*self.definitions, *self._indices, *self.sizes}
        return free if self.trusted is None else free & {*self.trusted}

    @cached_property
    def whole_numbers(self) -> set[Expr]:
        """The symbols and the arrays that hold whole numbers."""
        found = {*self._indices, *self._lengths, *self.sizes, *self.declared, drawn}
        return {name for name in found if name.assumptions0.get("integer")}

    def require_followable(
        self, function: Expr, variable: Expr, loose: Collection[Expr] = ()
    ) -> None:
        """Raise Undecided if the definitions may miss a way that the variable acts."""
        name = head(variable)
        if not (variable.is_Symbol or isinstance(variable, Indexed)):
            raise Undecided(
                tr("{variable} is not one symbol or one entry", variable=variable)
            )
        if name in self.whole_numbers or name in self.fixed:
            raise Undecided(
                tr(
                    "{name} is a whole number, so it has no derivative",
                    name=spelt(name),
                )
            )
        followed = {a: b for a, b in self._sources.items() if a not in {name, *loose}}
        met = reach(names(function), followed)
        for other in sorted(met, key=str):
            if name in reach([other], followed):
                continue
            known: list[Graph] = [MADE_FROM, self._sources]
            known += [] if other in followed else [self.elsewhere]
            if name in reach([other], *known):
                raise Undecided(
                    tr(
                        "{other} depends on {name}, but no formula here says how",
                        other=spelt(other),
                        name=spelt(name),
                    )
                )
            # In a chain rule the data and the weights stay as they are; z does not.
            is_inner = other not in INPUTS or name in INPUTS
            is_source = other in reach([name], MADE_FROM, self._sources)
            if is_source and other in _CHAIN and (is_inner or name not in met):
                raise Undecided(
                    tr(
                        "{name} is made from {other}, and not the other way round",
                        name=spelt(name),
                        other=spelt(other),
                    )
                )

    @cached_property
    def _sources(self) -> dict[Expr, set[Expr]]:
        return sources(self.meanings)

    def _parts(self, formulas: Iterable[Expr]) -> Iterator[tuple[Basic, Bound]]:
        """Yield the parts of the formulas, and of the definitions that they use."""
        for formula in formulas:
            yield from parts(formula, {})
        used = reach(set().union(*map(names, formulas)), self._sources)
        for name, meaning in self.meanings.items():
            if head(name) in used:
                yield from parts(meaning, dict.fromkeys(slots(name)))

    def _places(self, formulas: Sequence[Expr]) -> Iterator[tuple[Axis, Expr, Bound]]:
        """Yield what stands at each axis of each entry."""
        for part, bound in self._parts(formulas):
            if isinstance(part, Indexed):
                for axis, at in enumerate(part.indices):
                    yield (part.base, axis), at.doit(), bound

    @cached_property
    def _lengths(self) -> set[Expr]:
        """The symbols in the arrays' shapes and in the limits of sums."""
        found = {size for _, last in self.axes.values() for size in last.free_symbols}
        for part, bound in self._parts([*self.subjects, *self.claims]):
            if isinstance(part, Sum | Product):
                ends = [end for limit in part.limits for end in limit[1:]]
                found.update(*(names(end, [*bound, *part.variables]) for end in ends))
            elif isinstance(part, expectation):
                found |= {N, B}
        return found

    @cached_property
    def _indices(self) -> set[Expr]:
        places = self._places([*self.subjects, *self.claims])
        found = {name for _, at, bound in places for name in names(at, bound)}
        return (found - self._lengths) | (self.names & {*LAST})

    @cached_property
    def _spans(self) -> dict[Axis, Range]:
        """Each axis's range: its shape, or else as far as the sums run along it."""
        spans: dict[Axis, Range] = {}
        for formulas in (self.claims, self.subjects):  # the subjects have the last word
            found = defaultdict(list)
            for axis, at, bound in self._places(formulas):
                shift, index = at.as_coeff_Add()
                if (ends := bound.get(index)) and not any(e.has(*bound) for e in ends):
                    found[axis].append((ends[0] + shift, ends[1] + shift))
            for axis in found.keys() - self.axes.keys():
                spans[axis] = _widest(axis, found[axis])
        return spans | self.axes

    @cached_property
    def _all_ranges(self) -> dict[Expr, list[Range]]:
        """The ranges that each index must lie in, with none that another implies."""
        by_subjects = self._needs(self.subjects)
        found = {**self._needs(self.claims), **by_subjects}
        for index in self._indices & {*LAST}:
            usual, needs = (S.One, LAST[index]), by_subjects.get(index, [])
            if not needs or any((last - usual[1]).is_number for _, last in needs):
                found[index] = [usual, *needs]
        if drawn in self.names:
            found[drawn] = [(S.One, N)]
        return {index: _narrowest(ranges) for index, ranges in found.items()}

    def _needs(self, formulas: Sequence[Expr]) -> dict[Expr, list[Range]]:
        needs = defaultdict(list)
        for axis, at, bound in self._places(formulas):
            shift, index = at.as_coeff_Add()
            if head(index) in self._indices - {*bound} and axis in self._spans:
                first, last = self._spans[axis]
                needs[head(index)].append((first - shift, last - shift))
        return needs


def _widest(axis: Axis, ranges: list[Range]) -> Range:
    firsts, lasts = zip(*ranges, strict=True)
    if not all((end - ends[0]).is_number for ends in (firsts, lasts) for end in ends):
        raise Undecided(
            tr("the sums disagree about the length of {axis}", axis=spelt(axis[0]))
        )
    return min(firsts, key=lambda e: e - firsts[0]), max(
        lasts, key=lambda e: e - lasts[0]
    )


def _narrowest(ranges: list[Range]) -> list[Range]:
    kept: list[Range] = []
    for first, last in ranges:
        for at, (low, high) in enumerate(kept):
            if (first - low).is_number and (last - high).is_number:
                kept[at] = low + max(first - low, 0), high + min(last - high, 0)
                break
        else:
            kept.append((first, last))
    return kept
