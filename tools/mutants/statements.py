"""Alter every statement of the book mechanically, and require each mutant's refusal.

    python -m tools.mutants.statements [label ...]

A mistake in a result must fail both the proof and the numerical check, and a lost
restriction the proof. A mistake in a definition must disagree with the library, or
spoil a statement that uses it.
"""

import sys
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from tqdm import tqdm

from softmaxlab.symbolic.printing.printer import tex
from softmaxlab.symbolic.statement import CheckFailed, Statement
from softmaxlab.symbolic.statements import STATEMENTS
from tools.mutants.formulas import altered

_LISTED = tomllib.loads(Path(__file__).with_name("still_true.toml").read_text("utf-8"))
STILL_TRUE = {label: entry["mutants"] for label, entry in _LISTED.items()}
OTHER_RELATIONS = {"=": [], r"\ge": ["=", r"\le"], r"\le": ["=", r"\ge"]}
RESTRICTIONS = ("sizes", "unequal", "given", "symmetric", "off_kinks")


class Mutant(NamedTuple):
    """A statement with one mistake, and that mistake in words and TeX."""

    original: Statement
    change: str
    statement: Statement

    def is_refused(self) -> bool:
        if self.statement.write is self.original.write:  # points may miss a rare case
            return _fails(self.statement.prove)
        if not self.original.is_definition:
            return _fails(self.statement.evaluate) and _fails(self.statement.prove)
        # A definition may be made by substituting into this one's content.
        with mock.patch.dict(vars(self.original), content=self.statement.content):
            users = (e for e in STATEMENTS.values() if _builds_on(e, self.original))
            return any(_fails(self._rebuilt(each).check) for each in users)

    def _rebuilt(self, each: Statement) -> Statement:
        if each is self.original:
            return self.statement
        return replace(each, using=[*map(self._rebuilt, each.using)])


def mutants(original: Statement) -> Iterator[Mutant]:
    """Yield the statement with each mistake, and without each restriction."""
    contents = _meanings(original) if original.is_definition else _steps(original)
    for change, content in contents:
        write = wraps(original.write)(lambda content=content: content)
        yield Mutant(original, change, replace(original, write=write))
    signs = ["condition"] if original.scope.trusted else []  # such as "for τ > 0"
    for restriction in (*RESTRICTIONS, *signs):
        if value := getattr(original, restriction):
            without = replace(original, **{restriction: type(value)()})
            yield Mutant(original, f"without {restriction}", without)


def _meanings(original: Statement) -> Iterator[tuple[str, Any]]:
    for name, meaning in original.content.items():
        for other in altered(meaning):
            yield f"{tex(name)} := {tex(other)}", {**original.content, name: other}


def _steps(original: Statement) -> Iterator[tuple[str, Any]]:
    steps = original.steps
    for at, step in enumerate(steps):
        others = [step._replace(formula=each) for each in altered(step.formula)]
        others += [step._replace(relation=r) for r in OTHER_RELATIONS[step.relation]]
        for other in others:
            first, *rest = [*steps[:at], other, *steps[at + 1 :]]
            line = f"{other.relation * (at > 0)} {tex(other.formula)}".strip()
            yield f"line {at + 1}: {line}", [first.formula, *rest]


def _builds_on(each: Statement, definition: Statement) -> bool:
    return each is definition or any(_builds_on(e, definition) for e in each.using)


def _fails(check: Callable[[], None]) -> bool:
    try:
        check()
    except CheckFailed:
        return True
    return False


def faults(label: str, tried: list[Mutant]) -> list[str]:
    """Return the survivors that are not listed as true, and what is listed wrongly."""
    passed = {mutant.change for mutant in tried if not mutant.is_refused()}
    listed = {*STILL_TRUE.get(label, {})}
    return [
        *(f"{label}: survived: {each}" for each in sorted(passed - listed)),
        *(f"{label}: listed, but no survivor: {e}" for e in sorted(listed - passed)),
    ]


def main(labels: list[str]) -> bool:
    count, found = 0, []
    for label in tqdm(labels):
        STATEMENTS[label].check()
        tried = [*mutants(STATEMENTS[label])]
        count += len(tried)
        found += faults(label, tried)
    true = sum(len(STILL_TRUE.get(label, {})) for label in labels)
    summary = f"{count} mutants, {true} listed as still true, {len(found)} faults"
    print(*found, f"statements: {summary}", sep="\n")
    return not found


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:] or [*STATEMENTS]))
