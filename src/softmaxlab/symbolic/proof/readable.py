"""Write one of the prover's terms in the book's notation again, to be printed."""

from collections.abc import Mapping

from sympy import Dummy, Expr, S, Sum, sign

from softmaxlab.symbolic.notation import LAST
from softmaxlab.symbolic.proof.terms import entry, kink, side, summed


def readable(term: Expr, names: Mapping[Expr, Expr]) -> Expr:
    """Return the term, with ``names`` for the prover's symbols, away from its kinks."""
    if not term.args:
        return names.get(term, term)
    if isinstance(term, summed):
        inside, index, *ends = term.args
        first, last = (readable(end, names) for end in ends)
        usual = (letter for letter in LAST if LAST[letter] == last)
        unused = sorted({*usual} - {*names.values()}, key=_preference)
        letter = unused[0] if unused else Dummy("h", integer=True)
        return Sum(readable(inside, {**names, index: letter}), (letter, first, last))
    parts = [readable(part, names) for part in term.args]
    if isinstance(term, entry):
        return parts[0][tuple(parts[1:])]
    if isinstance(term, side):
        return sign(*parts, evaluate=False)
    if isinstance(term, kink):
        return S.Zero
    return term.func(*parts)


def _preference(letter: Expr) -> tuple[bool, str]:
    """The book sums over the classes with k first."""
    return letter.name not in "kl", letter.name
