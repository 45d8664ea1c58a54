"""The prover's interface: is this formula defined, and is this step true?"""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Dummy, Expr, KroneckerDelta, S

from softmaxlab.symbolic import matrices
from softmaxlab.symbolic.notation import ONE_HOT, K, N, drawn, k, total, y
from softmaxlab.symbolic.proof.cases import has_sign
from softmaxlab.symbolic.proof.definedness import Inspector
from softmaxlab.symbolic.proof.domain import ANY, NON_NEGATIVE, POSITIVE, ZERO, Domain
from softmaxlab.symbolic.proof.readable import readable
from softmaxlab.symbolic.proof.terms import entry, kink
from softmaxlab.symbolic.proof.tidying import tidy
from softmaxlab.symbolic.proof.unfolding import Indices, Unfolder
from softmaxlab.symbolic.scope import Scope, Undecided

_SIGNS_OF_DIFFERENCE = {"=": ZERO, r"\ge": NON_NEGATIVE, r"\le": ANY - POSITIVE}


class Prover:
    """Proves relations between the formulas of one scope.

    Examples
    --------
    >>> from softmaxlab.symbolic.notation import delta, i, k, total, z
    >>> picked = total(delta(i, k) * z[k], k)
    >>> prover = Prover(Scope([picked], [z[i]]))
    >>> prover.proves(picked, "=", z[i]), prover.proves(picked, r"\\ge", 2 * z[i])
    (True, False)
    """

    def __init__(self, scope: Scope) -> None:
        self._scope, self._unfold = scope, Unfolder(scope)
        self._inspector = Inspector(self._unfold)
        self._domain = self._whole_domain()

    def proves(self, left: Expr, relation: str, right: Expr) -> bool:
        """Whether the relation is shown to hold, wherever both sides are defined."""
        (first, second), indices, domain = self._typical_entries(left, right)
        difference = self._unfold(first, indices) - self._unfold(second, indices)
        term, domain = self._by_true_class(difference, domain)
        signs = _SIGNS_OF_DIFFERENCE[relation]
        return has_sign(term, signs, domain, self._scope.off_kinks)

    def expanded(self, formula: Expr) -> Expr:
        """Return a scalar formula with its definitions and derivatives written out."""
        names = {self._unfold.plain(name): name for name in self._scope.names}
        found = readable(tidy(self._unfold(formula, {}), self._domain), names)
        return found.xreplace({total(y[k], k): S.One})

    def require_entries(self, formula: Expr) -> None:
        """Raise Undecided unless each index is in range, and no sum runs backwards."""
        Inspector(self._unfold, arithmetic=False).inspect(formula, {}, self._domain)

    def require_defined(self, formula: Expr) -> None:
        """Raise Undecided unless the formula has a real value everywhere."""
        self._inspector.inspect(formula, {}, self._domain)
        (typical,), indices, domain = self._typical_entries(formula)
        term = self._unfold(typical, indices)
        if self._scope.off_kinks or not term.has(kink):
            return
        if tidy(term, domain).has(kink):
            raise Undecided("a derivative is taken where there may be a kink")

    def _typical_entries(self, *formulas: Expr) -> tuple[list[Expr], Indices, Domain]:
        places, indices, domain = [], {}, self._domain
        for length in matrices.shape(formulas[0]):
            places.append(S.One if length == 1 else Dummy(integer=True))
            if length != 1:
                indices[places[-1]] = domain.fresh
                domain = domain.within(domain.fresh, S.One, self._unfold(length, {}))
        return [matrices.entry(each, *places) for each in formulas], indices, domain

    def _whole_domain(self) -> Domain:
        scope, plain = self._scope, self._unfold.plain
        ranges = {
            plain(name): (self._unfold(first, {}), self._unfold(last, {}))
            for name, (first, last) in scope.ranges.items()
        }
        domain = Domain(
            facts=tuple(
                (plain(size) - least, NON_NEGATIVE)
                for size, least in scope.sizes.items()
            ),
            declared={
                plain(name): frozenset(_signs_of(name)) for name in scope.declared
            },
            ranges=ranges | {plain(name): (S.Zero, S.One) for name in ONE_HOT},
            rows=plain(N),
            drawn=plain(drawn),
        )
        for condition in scope.given:
            domain = domain.given(*self._inspector.facts(condition, {}, domain))
        return domain

    def _by_true_class(self, term: Expr, domain: Domain) -> tuple[Expr, Domain]:
        """Write a one-hot yⱼ as δ(j, its class), which needs no rule of its own."""
        plain = self._unfold.plain
        classes = {plain(name): Dummy("class", integer=True) for name in ONE_HOT}

        def is_label(part: Expr) -> bool:
            return isinstance(part, entry) and part.args[0] in classes

        def as_delta(label: Expr) -> Expr:
            name, *row, column = label.args
            true_class = entry(classes[name], *row) if row else classes[name]
            return KroneckerDelta(column, true_class)

        ranges = dict.fromkeys(classes.values(), (S.One, plain(K)))
        domain = replace(domain, ranges={**domain.ranges, **ranges})
        return term.replace(is_label, as_delta), domain


def _signs_of(name: Expr) -> Iterator[int]:
    declared = name.assumptions0
    for sign, word in ((-1, "negative"), (0, "zero"), (1, "positive")):
        if declared.get(word) is not False:
            yield sign
