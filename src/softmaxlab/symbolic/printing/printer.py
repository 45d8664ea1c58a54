"""TeX for an unevaluated SymPy tree, with its terms in the order they were written."""

import re

from sympy import Add, Basic, Expr, Indexed, Mul, Pow, S, Sum, Symbol, exp, log
from sympy.printing.latex import LatexPrinter

from softmaxlab.symbolic.notation import partial


def tex(expression: Basic) -> str:
    r"""Return the TeX of an expression.

    Examples
    --------
    >>> from sympy import evaluate
    >>> from softmaxlab.symbolic.notation import i, s, y
    >>> with evaluate(False):
    ...     print(tex(-y[i] / s[i] + 1))
    -\frac{y_{i}}{s_{i}} + 1
    """
    return str(_Printer({"order": "none"}).doprint(expression))


def evaluated_tex(expression: Basic) -> str:
    """Return the TeX of an expression that SymPy has already put in its own order."""
    return str(_EvaluatedPrinter().doprint(expression))


def _brackets(text: str) -> str:
    return rf"\left({text}\right)"


def _bare(expression: Expr) -> Expr:
    """Drop the factor of 1 that SymPy puts into an unevaluated sum."""
    if isinstance(expression, Mul) and expression.args[0] == 1:
        return _bare(Mul(*expression.args[1:], evaluate=False))
    return expression


def _ends_open(expression: Expr) -> bool:
    """Whether a factor written after this would seem to belong to its Σ or ln."""
    expression = _bare(expression)
    if isinstance(expression, Mul):
        return _ends_open(expression.args[-1])
    return isinstance(expression, Sum | log)


class _Printer(LatexPrinter):  # type: ignore[misc]
    def _text(self, expression: Basic) -> str:
        return str(self._print(expression))

    def _factor(self, expression: Expr) -> str:
        text = self._text(expression)
        loose = isinstance(_bare(expression), Add) or text.startswith("-")
        return _brackets(text) if loose else text

    def _print_Symbol(self, symbol: Symbol, style: str = "plain") -> str:
        return str(symbol.name)

    def _print_Indexed(self, entry: Indexed) -> str:
        name, indices = entry.base.label.name, [*map(self._text, entry.indices)]
        if "#" in name:  # a template, such as φ_#2(x_#1)
            return re.sub(r"#(\d)", lambda slot: indices[int(slot[1]) - 1], name)
        joint = "" if all(len(index) == 1 for index in indices) else ","
        return f"{name}_{{{joint.join(indices)}}}"

    def _print_KroneckerDelta(self, delta: Expr, exp: None = None) -> str:
        return rf"\delta_{{{' '.join(map(self._text, delta.args))}}}"

    def _print_Add(self, terms: Add, order: None = None) -> str:
        first, *others = map(self._text, terms.args)
        return first + "".join(
            f" - {term[1:]}" if term.startswith("-") else f" + {term}"
            for term in others
        )

    def _print_Mul(self, product: Mul) -> str:
        first, *others = product.args
        rest = Mul(*others, evaluate=False)
        if first == 1 and not _is_reciprocal(rest):
            return self._text(rest)
        if first == -1 and not _is_reciprocal(rest):
            return "-" + self._factor(rest)
        if _is_reciprocal(others[-1]):
            above = Mul(first, *others[:-1], evaluate=False)
            top, bottom = self._text(above), self._text(others[-1].base)
            negative = top.startswith("-") and not isinstance(_bare(above), Add)
            return rf"{'-' * negative}\frac{{{top[negative:]}}}{{{bottom}}}"
        left = (
            self._factor(first) if isinstance(_bare(first), Add) else self._text(first)
        )
        right = self._factor(rest)
        if _ends_open(first):
            left = _brackets(left)
        # Side by side, two numbers would read as one, or as a mixed fraction.
        number_follows = re.match(r"\d|\\frac\{\d", right)
        spaced = right.startswith((r"\left", r"\sum"))  # TeX sets those apart itself
        return (
            left + (r" \cdot " if number_follows else "" if spaced else r"\,") + right
        )

    def _print_Rational(self, number: Expr) -> str:
        if number.q == 1:
            return str(number.p)
        return rf"{'-' * (number.p < 0)}\frac{{{abs(number.p)}}}{{{number.q}}}"

    def _print_Pow(self, power: Pow) -> str:
        base = self._text(power.base)
        if power.exp == -1:
            return rf"\frac{{1}}{{{base}}}"
        if power.exp == S.Half:
            return rf"\sqrt{{{base}}}"
        simple = isinstance(power.base, Symbol | Indexed) and not set("'^") & set(base)
        return f"{base if simple else _brackets(base)}^{{{self._text(power.exp)}}}"

    def _print_exp(self, power: exp, exp: None = None) -> str:
        exponent = self._text(power.args[0])
        return (
            rf"\exp{_brackets(exponent)}" if "frac" in exponent else f"e^{{{exponent}}}"
        )

    def _print_log(self, logarithm: log, exp: None = None) -> str:
        inside = logarithm.args[0]
        text = self._text(inside)
        simple = isinstance(inside, Symbol | Indexed | Sum)
        return rf"\ln {text if simple else _brackets(text)}"

    def _print_Sum(self, total: Sum) -> str:
        signs = "".join(
            rf"\sum_{{{self._text(index)}={first}}}^{{{self._text(_number_last(last))}}}"
            for index, first, last in reversed(total.limits)
        )
        return f"{signs} {self._factor(total.function)}"

    def _print_partial(self, derivative: partial) -> str:
        function, *variables = derivative.args
        order = f"^{len(variables)}" if len(variables) > 1 else ""
        below = r"\,".join(rf"\partial {self._text(each)}" for each in variables)
        if order and len(set(variables)) == 1:
            below = rf"\partial {self._text(variables[0])}{order}"
        text = self._text(function)
        if isinstance(function, Symbol | Indexed) or function.func.__name__ == "whole":
            return rf"\frac{{\partial{order} {text}}}{{{below}}}"
        return rf"\frac{{\partial{order}}}{{{below}}}{_brackets(text)}"

    def _print_expectation(self, mean: Expr) -> str:
        return rf"\mathbb{{E}}\left[{self._text(mean.args[0])}\right]"

    def _print_whole(self, matrix: Expr) -> str:
        name = matrix.args[0].label.name
        return re.sub(r"\\[A-Za-z]+|[A-Za-z]", r"\\mathbf{\g<0>}", name, count=1)

    def _print_transpose(self, matrix: Expr) -> str:
        inside = matrix.args[0]
        text = self._text(inside)
        simple = inside.func.__name__ == "whole"
        return rf"{{{text if simple else _brackets(text)}}}^{{\mathsf{{T}}}}"

    def _print_diag(self, matrix: Expr) -> str:
        return rf"\operatorname{{diag}}({self._text(matrix.args[0])})"


class _EvaluatedPrinter(_Printer):
    _print_Add = LatexPrinter._print_Add  # noqa: SLF001
    _print_Mul = LatexPrinter._print_Mul  # noqa: SLF001

    def _print_Pow(self, power: Pow) -> str:
        if power.exp.is_negative:
            return rf"\frac{{1}}{{{self._text(1 / power)}}}"
        return super()._print_Pow(power)


def _number_last(size: Expr) -> Expr:
    """Write M + 1, which SymPy keeps as 1 + M."""
    return Add(*sorted(Add.make_args(size), key=lambda t: t.is_number), evaluate=False)


def _is_reciprocal(expression: Expr) -> bool:
    return isinstance(expression, Pow) and expression.exp == -1
