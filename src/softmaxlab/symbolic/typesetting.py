"""Print a statement that has passed its checks, for the book and for JupyterLab."""

import re
from html import escape

from sympy import Expr, Sum

from softmaxlab.symbolic.matrices import shape
from softmaxlab.symbolic.notation import LAST, SIZES, whole
from softmaxlab.symbolic.printer import tex
from softmaxlab.symbolic.statement import Statement

_LONG_SIDE = 75  # characters of TeX: a longer left side gets a line of its own


def equation(statement: Statement) -> str:
    """Return the TeX of a statement: one line per step, with the reason beside it."""
    if statement.is_definition:
        lines = [rf"{tex(a)} &:= {tex(b)}" for a, b in statement.content.items()]
    else:
        first, *steps = statement.steps
        lines = [
            f"&{step.relation} {tex(step.formula)}{_aside(step.reason)}"
            for step in steps
        ]
        left = tex(first.formula)
        if len(left) > _LONG_SIDE and len(steps) > 1:
            lines.insert(0, rf"&\phantom{{{{}}={{}}}} {left}")
        else:
            lines[0] = f"{left} {lines[0]}"
    return "\\begin{aligned}\n" + " \\\\[3pt]\n".join(lines) + "\n\\end{aligned}"


def _aside(reason: str) -> str:
    pieces = reason.split("$")
    pieces[::2] = [rf"\textsf{{{words}}}" if words else "" for words in pieces[::2]]
    return rf" &&{{\small {''.join(pieces)}}}" if reason else ""


def how_checked(statement: Statement) -> str:
    """Say what was done for a statement, and no more."""
    if statement.is_definition:
        return "Definition"
    if statement.sizes:
        listed = "; ".join(
            ", ".join(f"{name} = {size}" for name, size in sizes.items())
            for sizes in statement.sizes
        )
        return f"Proved for {listed}"
    present: set[Expr] = set()
    for step in statement.steps:
        formula = statement.unfolded(step.formula)
        lasts = [limit[2] for each in formula.atoms(Sum) for limit in each.limits]
        lasts += [LAST[each] for each in formula.free_symbols if each in LAST]
        present.update(*(last.free_symbols for last in lasts))
    names = [str(size) for size in SIZES if size in present]
    every = re.sub(r", (\w)$", r" and \1", ", ".join(names))
    return f"Proved for every {every}" if names else "Proved"


def forms(statement: Statement) -> dict[str, str]:
    """Return the output of a checked equation, by media type."""
    maths, label = equation(statement), f"eq-{statement.label}"
    mark = how_checked(statement)
    if statement.condition:
        mark += f", {statement.condition}"
    if not statement.is_definition:
        mark = f"✓ {mark}"
        if (last := statement.steps[-1].formula).has(whole) and shape(last) != (1, 1):
            mark += ", shapes included"
    mark = escape(mark) + "."
    if statement.library:
        name = statement.library.function.__qualname__
        mark += f" <code>{name}</code> agrees numerically."
    note = f'<p class="check-mark" style="font-size:85%">{mark}</p>'
    return {
        "text/markdown": f"$$\n{maths}\n$$ ({label})\n\n{note}",
        "text/html": f'<div id="{label}">$${escape(maths)}$$</div>{note}',
        "text/plain": f"{statement.title} ({how_checked(statement)})",
    }
