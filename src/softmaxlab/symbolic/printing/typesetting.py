"""Print a statement that has passed its checks, for the book and for JupyterLab."""

from html import escape

from softmaxlab._support.wording import listing_in_english
from softmaxlab.symbolic.matrices import shape
from softmaxlab.symbolic.notation import SIZES, whole
from softmaxlab.symbolic.printing.layout import Line, aligned, lines_of, stacked
from softmaxlab.symbolic.spelling import spelt
from softmaxlab.symbolic.statement import Statement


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
    sizes = statement.scope.sizes
    own = sorted(sizes.keys() - {*SIZES}, key=str)
    names = [spelt(size) for size in (*SIZES, *own) if size in sizes]
    every = listing_in_english(names)
    return f"Proved for every {every}" if names else "Proved"


def forms(statement: Statement, number: str = "") -> dict[str, str]:
    """Return the output of a checked equation: Markdown for the book, HTML for Lab."""
    lines, label = lines_of(statement), f"eq-{statement.label}"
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
    maths, note = aligned(lines), _note(mark)
    return {
        "text/markdown": f"$$\n{maths}\n$$ ({label})\n\n{stacked(lines)}\n\n{note}",
        "text/html": _numbered(maths, number) + note,
        "text/plain": f"{statement.title} ({how_checked(statement)})",
    }


def recalled_forms(statement: Statement, number: str = "") -> dict[str, str]:
    """Return the output that repeats a definition, or a result without its steps."""
    lines = lines_of(statement)
    if not statement.is_definition:
        relation = next((line.relation for line in lines if line.relation != "="), "=")
        lines = [Line(lines[0].left, relation, lines[-1].right)]
    condition = f", {statement.condition}" if statement.condition else ""
    kind = "definition" if statement.is_definition else "result"
    maths, link = aligned(lines), f"This is {kind} [](#eq-{statement.label})"
    return {
        "text/markdown": f"$$\n{maths}\n$$\n\n{stacked(lines)}\n\n"
        f'<span class="recalled">{link}{escape(condition)}.</span>',
        "text/html": _numbered(maths, number)
        + _note(escape(f"This is an earlier {kind}{condition}.")),
        "text/plain": statement.title,
    }


def _numbered(maths: str, number: str) -> str:
    tag = rf"\tag{{{number}}}" if number else ""
    return f"<div>$${escape(maths + tag)}$$</div>"


def _note(html: str) -> str:
    return f'<p class="check-mark" style="font-size:85%">{html}</p>'
