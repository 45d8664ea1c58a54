"""Seeded identities, true by construction, and their slightly altered copies.

Whether an altered copy is really false is decided by plain SymPy, at K = 3.
"""

from itertools import islice, product
from random import Random

import pytest
from sympy import (
    Abs,
    Add,
    Max,
    Mul,
    Rational,
    S,
    Sum,
    Symbol,
    exp,
    log,
    sqrt,
    tanh,
)

from softmaxlab.symbolic import check_derivative
from softmaxlab.symbolic.notation import K, delta, i, j, k, l, s, total, w, y, z
from softmaxlab.symbolic.statement import CheckFailed, Statement
from softmaxlab.symbolic.statements import STATEMENTS
from tools.mutants.formulas import altered

SEEDS, ALTERATIONS = range(6), 3
v = Symbol("v", real=True)
SMOOTH = [exp, lambda u: log(1 + u**2), lambda u: 1 / (1 + u**2), lambda u: u**2]


def grow(rng, leaves, functions=SMOOTH, depth=2):
    """A random formula that has a value everywhere."""
    if depth == 0:
        return rng.choice(leaves) * rng.choice([1, 1, -1, 2])
    if rng.random() < 0.3:
        return rng.choice(functions)(grow(rng, leaves, functions, depth - 1))
    parts = (grow(rng, leaves, functions, d) for d in (depth - 1, 0))
    return rng.choice([Add, Mul])(*parts)


def term(rng, *indices, depth=2):
    leaves = [array[at] for array in (z, s, y) for at in indices]
    return grow(rng, [*leaves, w], depth=depth)


def linearity(rng):
    f, g, factor = term(rng, k), term(rng, k, i, depth=1), term(rng, i, depth=1)
    return total(factor * f - g, k), factor * total(f.subs(k, l), l) - total(g, k)


def a_delta(rng):
    f = term(rng, k, j)
    return total((1 - delta(i, k)) * f, k), total(f, k) - f.subs(k, i)


def swapped_sums(rng):
    f, g = term(rng, k, depth=1), term(rng, k, l, depth=1)
    return total(f * total(g, l), k), total(total(f * g, k), l)


def a_first_term(rng):
    f = term(rng, k, i)
    return Sum(f, (k, 2, K)), total(f, k) - f.subs(k, 1)


def a_total_of_one(rng):
    f, g, share = term(rng, k), term(rng, i, depth=1), rng.choice([s, y])[k]
    return total(share * (f + g), k), total(share * f, k) + g


def cases(rng):
    f, g = (grow(rng, [w, v, S.One], [Abs, lambda u: Max(u, 0)]) for _ in "fg")
    return 2 * Max(f, g), f + g + Abs(f - g)


def of_numbers(rng):
    f = grow(rng, [w, w, v], [*SMOOTH, tanh, lambda u: sqrt(1 + u**2)], depth=3)
    return f, w, f.diff(w)


def through_softmax(rng):
    """The chain rule, applied here to plain symbols, with the Jacobian by hand."""
    score, share, label = (Symbol(name, real=True) for name in "abc")
    f = grow(rng, [score, share, share, label])
    by_score, by_probability = f.diff(score), f.diff(share)

    def at(formula, index):
        return formula.xreplace({score: z[index], share: s[index], label: y[index]})

    derivative = at(by_score, i) + total(
        at(by_probability, j) * s[j] * (delta(i, j) - s[i]), j
    )
    return total(at(f, j), j), z[i], derivative


def written_out(term, *limits):
    for index, first, last in limits:
        values = range(int(first.doit()), int(last.subs(K, 3).doit()) + 1)
        term = Add(*(term.xreplace({index: S(at)}) for at in values))
    return term


def differ(first, second):
    """Whether two formulas differ at one of a few points, or one has no value there."""
    difference = Add(first, Mul(-1, second, evaluate=False), evaluate=False)
    difference = difference.replace(Sum, written_out)
    scores = [Rational(3, 10), Rational(-7, 10), Rational(11, 10)]
    point = {z[at + 1]: score.evalf(40) for at, score in enumerate(scores)}
    whole = sum(map(exp, point.values()))
    point |= {s[at]: exp(point[z[at]]) / whole for at in (1, 2, 3)}
    numbers = [(0.7, -1.3), (-0.4, 0.9), (1.6, 0.2), (-2.1, -0.6)]
    for indices, (true, pair) in product(
        [(1, 2, 3, 1), (2, 2, 2, 2)], enumerate(numbers)
    ):
        known = {y[at]: S(int(at == true % 3 + 1)) for at in (1, 2, 3)}
        known |= {w: Rational(pair[0]), v: Rational(pair[1])}
        placed = difference.xreplace(
            dict(zip((i, j, k, l), map(S, indices), strict=True))
        )
        value = placed.xreplace(point | known).evalf(30)
        if not value.is_real or abs(value) > 1e-12:
            return True
    return False


def false_copies(rng, formula):
    copies = altered(formula)
    rng.shuffle(copies)
    found = (each for each in copies if differ(each, formula))
    return [*islice(found, ALTERATIONS)]


def equation(left, right):
    return Statement(lambda: [left, (right,)], using=[STATEMENTS["probability"]])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "kind", [linearity, a_delta, swapped_sums, a_first_term, a_total_of_one, cases]
)
def test_an_identity_passes_and_the_prover_alone_refuses_its_alterations(kind, seed):
    rng = Random(f"{kind.__name__} {seed}")
    left, right = kind(rng)
    assert not differ(left, right)
    equation(left, right).check()
    for wrong in false_copies(rng, right):
        with pytest.raises(CheckFailed):
            equation(left, wrong).prove()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [of_numbers, through_softmax])
def test_a_derivative_is_correct_and_none_of_its_alterations_is(kind, seed):
    rng = Random(f"{kind.__name__} {seed}")
    function, variable, derivative = kind(rng)
    assert check_derivative(function, variable, derivative).verdict == "correct"
    for wrong in false_copies(rng, derivative):
        assert not check_derivative(function, variable, wrong), wrong
