"""Read a reader's three formulas as one question, with the book's meanings."""

from collections import defaultdict
from typing import Any, NamedTuple

from sympy import (
    Basic,
    Dummy,
    Expr,
    Float,
    Indexed,
    Piecewise,
    Symbol,
)

from softmaxlab.i18n import tr
from softmaxlab.symbolic import notation as book
from softmaxlab.symbolic.definitions import gather
from softmaxlab.symbolic.derivative.own_symbols import (
    CHAIN,
    COUNTS,
    exactly,
    scalar,
    typed_names,
)
from softmaxlab.symbolic.notation import W_, X_, M, W, b, d, k, m, n, partial, x, x_, z
from softmaxlab.symbolic.scope import Scope, Undecided
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.statement import defined_elsewhere
from softmaxlab.symbolic.statements import penalties, probabilities, scores
from softmaxlab.symbolic.walking import head, names, reach

_ONE_EXAMPLE = {x, x_, z, book.s, book.y, book.loss}
_ALL_EXAMPLES = {X_, book.Z, book.S, book.Y, book.L, book.J}


class Question(NamedTuple):
    """Is ``claimed`` the derivative? ``rounded`` says that decimals were given."""

    derivative: Expr
    claimed: Expr
    scope: Scope
    rounded: bool


def read(function: Any, variable: Any, claimed: Any) -> Question:
    """Raise TypeError for what is no formula, and Undecided for what is ambiguous."""
    formulas = [scalar(each) for each in (function, variable, claimed)]
    if not isinstance(formulas[1], Symbol | Indexed):
        raise TypeError(
            tr(
                "The variable must be one symbol or one entry, such as z[i], and "
                "not {variable}.",
                variable=variable,
            )
        )
    decimals = {each for formula in formulas for each in formula.atoms(Float)}
    exact = {each: exactly(each) for each in decimals}
    _require_a_link(*formulas)
    typed = typed_names(formulas)
    function, variable, claimed = (each.xreplace(typed | exact) for each in formulas)
    used = names(function) | names(variable) | names(claimed)
    if used & _ONE_EXAMPLE and used & _ALL_EXAMPLES:
        one, every = (
            min(map(spelt, used & each)) for each in (_ONE_EXAMPLE, _ALL_EXAMPLES)
        )
        raise Undecided(
            tr(
                "{one} belongs to one example and {every} to all of them, and "
                "nothing says which example that is; keep to one kind",
                one=one,
                every=every,
            )
        )
    if _is_primed(used) and head(variable) in (x, W, b):
        variable = _primed(variable)
    derivative = partial(function, variable)
    scope = Scope(
        [function, formulas[1].xreplace(typed), variable],
        [claimed],
        _meanings(used, variable),
        off_kinks=True,
        elsewhere=defined_elsewhere(),
    )
    _require_distinct(scope)
    for formula in (derivative, claimed):
        _require_followable(formula, scope, frozenset())
    return Question(derivative, claimed, scope, bool(decimals))


def _is_primed(used: set[Expr]) -> bool:
    """Whether the weights are to be W′, with W and b as its parts, or W and b."""
    return bool(used & {x_, W_, X_} or (used & _ALL_EXAMPLES and used & {W, b}))


def _primed(part: Expr) -> Expr:
    if part.base == b:
        return W_[M + 1, part.indices[0]]
    return (x_ if part.base == x else W_)[part.indices]


def _meanings(used: set[Expr], variable: Expr) -> dict[Expr, Expr]:
    """Return the chain as far back as the formulas go, so that a point stays small."""
    definitions = [
        probabilities.probability.content,
        probabilities.row_loss.content,
        probabilities.mean_loss.content,
        penalties.l1.content,
        penalties.l2.content,
    ]
    # No penalty depends on a bias, so there R may be any number.
    is_bias = head(variable) == W_ and variable.indices[0] == M + 1
    penalty = Dummy("R", real=True) if is_bias else book.R
    definitions.append({book.J: book.L + book.strength * penalty})
    if is_bias:
        definitions.append({book.R: penalty})
    if _is_primed(used):
        features = book.array("x'", M), book.array("X'", book.N, M)
        definitions += [
            scores.all_scores.content,
            {part: _primed(part) for part in (x[d], W[d, k], b[k])},
            {z[k]: book.total(x_[m] * W_[m, k], m)},
            {x_[m]: Piecewise((features[0][m], m <= M), (1, True))},
            {X_[n, m]: Piecewise((features[1][n, m], m <= M), (1, True))},
        ]
    elif used & {x, W, b, penalties.R1, penalties.R2}:
        definitions.append(scores.score.content)
    return gather(definitions)


def _require_a_link(function: Expr, variable: Expr, claimed: Expr) -> None:
    """Refuse to answer 0 where the reader plainly has a dependence in mind."""
    name, used = head(variable), names(function)
    if name in used:
        return
    if name not in {*CHAIN, *COUNTS.values(), book.rate} and (
        inner := used & {*book.MADE_FROM}
    ):
        raise Undecided(
            tr(
                "{name} is not one of the symbols that {inner} is made from; import "
                "those from softmaxlab.symbolic",
                name=spelt(name),
                inner=min(map(spelt, inner)),
            )
        )
    books = {spelt(each): each for each in CHAIN} | {"loss": book.loss}
    for other in sorted(used - CHAIN, key=str):
        sources = reach([books.get(spelt(other), other)], book.MADE_FROM)
        if books.get(spelt(name)) in sources and (claimed != 0 or not other.is_Symbol):
            raise Undecided(
                tr(
                    "your own {other} is not made from {name}; write its formula out, "
                    "or import both from softmaxlab.symbolic",
                    other=spelt(other),
                    name=spelt(name),
                )
            )


def _require_distinct(scope: Scope) -> None:
    """Refuse two different symbols that look alike, which is never meant."""
    alike = defaultdict(set)
    for name in scope.names - scope.whole_numbers:
        alike[spelt(name), name.is_Symbol].add(name)
    for (spelling, _), found in sorted(alike.items()):
        if len(found) > 1 and not found & {x_, X_}:
            raise Undecided(
                tr(
                    "two different symbols are called {spelling}; make it once, or "
                    "import it from softmaxlab.symbolic",
                    spelling=spelling,
                )
            )


def _require_followable(formula: Basic, scope: Scope, loose: frozenset[Expr]) -> None:
    if isinstance(formula, partial):
        function, *variables = formula.args
        for variable in reversed(variables):
            scope.require_followable(function, variable, loose)
            loose |= {head(variable)}
    for part in formula.args:
        _require_followable(part, scope, loose)
