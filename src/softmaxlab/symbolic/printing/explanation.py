"""Say what the check of a statement did, in the book's own words and symbols."""

from collections.abc import Iterator
from itertools import pairwise

from sympy import Abs, Expr, KroneckerDelta, Max, Min, Piecewise, Sum, sign

from softmaxlab._support.wording import listing_in_english
from softmaxlab.symbolic.matrices import describe, shape
from softmaxlab.symbolic.notation import ONE_HOT, expectation, partial, whole
from softmaxlab.symbolic.numeric.numerical_check import POINTS
from softmaxlab.symbolic.printing.printer import evaluated_tex, tex
from softmaxlab.symbolic.proof import Prover
from softmaxlab.symbolic.scope import Scope
from softmaxlab.symbolic.statement import Statement, Step
from softmaxlab.symbolic.walking import head, parts

_OUTCOMES = {"=": "is 0", r"\ge": "is never negative", r"\le": "is never positive"}
_LONGEST_SHOWN = 150  # characters of TeX
_MOST_DEFINITIONS = 2  # a longer chain expands slowly, and to a page of symbols
_ARITHMETIC = {
    Sum: "It added each sum up term by term.",
    partial: "It took each derivative by finite differences.",
    expectation: "It listed every possible batch.",
}


def explain(statement: Statement) -> str:
    """Return Markdown, with inline maths, for the fold "Show the check".

    A definition has nothing to prove, so it has none unless the library computes it.
    """
    paragraphs = [] if statement.is_definition else _result(statement)
    if statement.library:
        last = "The last line before the inequality"
        if statement.is_definition:
            last = f"The definition of {_maths([*statement.content][-1])}"
        elif all(step.relation == "=" for step in statement.steps):
            last = "The result"
        paragraphs.append(
            f"**The code.** {last} was evaluated on random inputs, and the "
            f"library's `{statement.library.function.__qualname__}` gave the same "
            "numbers to seven digits."
        )
    return "\n\n".join(paragraphs)


def _result(statement: Statement) -> list[str]:
    scope, paragraphs = statement.scope, []
    written = {a: b for each in statement.definitions for a, b in each.items()}
    meanings = [
        f"- {_maths(name)} is {_maths(meaning)}"
        for name, meaning in written.items()
        if head(name) in scope.definitions or name.is_Mul  # as Newton's equation is
    ]
    if meanings:
        paragraphs += [
            "**The names** were replaced by their definitions:",
            "\n".join(meanings),
        ]
    paragraphs += [
        " ".join(["**The proof.**", *_rules(statement, scope)]),
        "\n".join(_links(statement.steps, scope)),
    ]
    numerical = [
        "**The numerical check.** Separate code, which does no algebra, evaluated each "
        f"line at up to {len(POINTS)} random points, with small sizes.",
        *(words for kind, words in _ARITHMETIC.items() if _holds(scope, kind)),
        "Every step held to 20 digits.",
    ]
    return [*paragraphs, " ".join(numerical)]


def _links(steps: list[Step], scope: Scope) -> Iterator[str]:
    done: set[Expr] = set()
    for number, (before, after) in enumerate(pairwise(steps), 1):
        inside = (
            part for step in (before, after) for part, _ in parts(step.formula, {})
        )
        new = dict.fromkeys(
            p for p in inside if isinstance(p, partial) and p not in done
        )
        done.update(new)
        subject = _maths(before.formula) if number == 1 else "That"
        size, difference = shape(before.formula), "The difference"
        if size != (1, 1):
            difference = f"Both are {describe(size)}, and in each entry the difference"
        yield " ".join(
            [
                f"{number}. {subject} was expanded, and compared with",
                f"{_maths(after.formula)}.",
                *(
                    [f"For this, {listing_in_english(map(_differentiation, new))}."]
                    if new
                    else []
                ),
                *(each for derivative in new for each in _found(derivative, scope)),
                f"{difference} {_OUTCOMES[after.relation]}.",
            ]
        )


def _differentiation(derivative: Expr) -> str:
    function, *variables = derivative.args
    each = " and then ".join(map(_maths, variables))
    return f"{_maths(function)} was differentiated with respect to {each}"


def _found(derivative: Expr, scope: Scope) -> Iterator[str]:
    """Yield the derivative as the prover found it, if it is short enough to read."""
    if not derivative.has(whole) and len(scope.definitions) <= _MOST_DEFINITIONS:
        found = evaluated_tex(Prover(scope).expanded(derivative))
        if len(found) <= _LONGEST_SHOWN:
            yield f"SymPy got ${tex(derivative)} = {found}$."


def _rules(statement: Statement, scope: Scope) -> Iterator[str]:
    """Yield what the proof could use beyond the algebra of school."""
    yield "Every line was first shown to have a value: nothing divides by 0."
    for sizes in statement.sizes:
        fixed = listing_in_english(
            f"${tex(name)} = {size}$" for name, size in sizes.items()
        )
        yield f"The sums were written out for {fixed}."
    if statement.condition:
        yield f"The claim is made {statement.condition.removeprefix('and ')}."
    if _holds(scope, Sum) and _holds(scope, partial, KroneckerDelta):
        yield r"In a sum, a Kronecker $\delta$ leaves one term."
    if scope.names & {*ONE_HOT}:
        yield "The entries of a one-hot label sum to 1."
    if _holds(scope, expectation):
        yield (
            r"For the expectation $\mathbb{E}$, one lemma is assumed: it is "
            "linear, and a product of independent draws has the product of their "
            "expectations. Each draw takes every example with probability $1/N$, and "
            "different draws are independent."
        )
    if _holds(scope, Abs, Max, Min, Piecewise, sign):
        yield "Where a formula has cases, each was taken in turn."


def _holds(scope: Scope, *kinds: type) -> bool:
    meanings = (meaning for _, meaning in scope.definitions.values())
    return any(each.has(*kinds) for each in (*scope.subjects, *scope.claims, *meanings))


def _maths(formula: Expr) -> str:
    return f"${tex(formula)}$"
