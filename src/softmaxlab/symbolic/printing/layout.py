"""Lay a statement's lines out: aligned for a wide page, stacked for a narrow one."""

import re
from html import escape
from typing import NamedTuple

from softmaxlab.symbolic.printing.printer import tex
from softmaxlab.symbolic.statement import Statement

_LONG_SIDE = 75  # characters of TeX: a longer left side gets a line of its own
_BREAKABLE = 45  # characters of TeX: a shorter piece fits any screen
_BRACKET = (
    r"(?P<opens>\\left\\?\W|\\begin\b|[{(])|(?P<closes>\\right\\?\W|\\end\b|[})])"
)
_BETWEEN_TERMS, _BETWEEN_FACTORS = " [+-] ", r"\\,"


class Line(NamedTuple):
    """One line of an equation. Its left side is empty if it continues the last."""

    left: str
    relation: str
    right: str
    reason: str = ""


def lines_of(statement: Statement) -> list[Line]:
    """Return a line for each name that is defined, or for each step."""
    if statement.is_definition:
        return [Line(tex(a), ":=", tex(b)) for a, b in statement.content.items()]
    first, *steps = statement.steps
    lines = [Line("", step.relation, tex(step.formula), step.reason) for step in steps]
    lines[0] = lines[0]._replace(left=tex(first.formula))
    return lines


def aligned(lines: list[Line]) -> str:
    """Return TeX with the relations under each other, and the reasons beside them."""
    rows = []
    for left, relation, right, reason in lines:
        if len(left) > _LONG_SIDE and len(lines) > 1 and relation != ":=":
            rows.append(rf"&\phantom{{{{}}={{}}}} {left}")
            left = ""
        rows.append(f"{left} &{relation} {right}{_aside(reason)}".lstrip())
    return "\\begin{aligned}\n" + " \\\\[3pt]\n".join(rows) + "\n\\end{aligned}"


def stacked(lines: list[Line]) -> str:
    """Return HTML in pieces that a browser can wrap, each reason under its step."""
    rows = []
    for left, relation, right, reason in lines:
        row = _wrappable(f"{relation} {right}")
        if not left:
            rows.append(f'<p class="step">{row}</p>')
        elif len(lines) > 1 and relation != ":=":
            rows.append(f'<p>{_wrappable(left)}</p><p class="step">{row}</p>')
        else:
            rows.append(f"<p>{_wrappable(left)}<wbr>{row}</p>")
        if reason:
            pieces = [escape(piece) for piece in reason.split("$")]
            pieces[1::2] = [_span(piece) for piece in pieces[1::2]]
            rows.append(f'<p class="reason">{"".join(pieces)}</p>')
    return f'<div class="stacked">{"".join(rows)}</div>'


def cut(formula: str, joint: str) -> list[str]:
    r"""Cut TeX before each joint that is outside all brackets.

    >>> cut(r"a - \left(b + c\right) + \frac{d + e}{f}", " [+-] ")
    ['a', ' - \\left(b + c\\right)', ' + \\frac{d + e}{f}']
    """
    depth, cuts = 0, [0]
    for token in re.finditer(f"{_BRACKET}|{joint}", formula):
        if token.lastgroup:
            depth += 1 if token.lastgroup == "opens" else -1
        elif depth == 0:
            cuts.append(token.start())
    ends = [*cuts[1:], len(formula)]
    return [formula[start:end] for start, end in zip(cuts, ends, strict=True)]


def _wrappable(formula: str) -> str:
    """Allow a break between terms, and between the factors of a term that needs it."""
    terms = cut(formula, _BETWEEN_TERMS) if len(formula) > _BREAKABLE else [formula]
    boxes = []
    for term in terms:
        factors = cut(term, _BETWEEN_FACTORS) if len(term) > _BREAKABLE else [term]
        # The empty group has TeX space a leading sign as it would within a line.
        spans = [_span(escape(rf"\displaystyle {{}}{each}")) for each in factors]
        boxes.append(f'<span class="term">{"<wbr>".join(spans)}</span>')
    return "<wbr>".join(boxes)


def _span(maths: str) -> str:
    return rf'<span class="math">\({maths}\)</span>'


def _aside(reason: str) -> str:
    pieces = reason.split("$")
    pieces[::2] = [rf"\textsf{{{words}}}" if words else "" for words in pieces[::2]]
    return rf" &&{{\small {''.join(pieces)}}}" if reason else ""
