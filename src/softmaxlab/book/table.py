"""Tables whose text stays text and whose HTML is the same on every run."""

import re
from collections.abc import Callable, Hashable, Mapping
from html import escape
from itertools import groupby
from numbers import Integral, Real
from typing import Any

import pandas as pd

from softmaxlab.book.markup import figure_html, inline_html, publish

Format = str | Callable[[Any], str]


def show_table(
    frame: "pd.DataFrame | pd.Series[Any]",
    *,
    caption: str = "",
    formats: Format | Mapping[Any, Format] | None = None,
    index: bool = True,
    maths: bool = False,
    as_typed: bool = False,
) -> None:
    """Show a table, every row of it, scrolling within itself on a narrow screen.

    `formats` is one format for all floats, or a mapping from columns to formats. A
    format is `".1%"`, `"{:.2f} s"` or a function; floats default to `".3f"`. Cells and
    headings appear as typed, unless ``maths=True`` lets them hold ``$maths$`` and
    backquoted code, as the caption always may. With ``as_typed=True`` they are a user's
    own names, which the Chinese edition leaves alone.
    """
    frame = pd.DataFrame(frame)
    text = _formatted(frame, formats)
    markup = inline_html if maths else escape
    sides = [
        "right" if pd.api.types.is_numeric_dtype(kind) else "left"
        for kind in frame.dtypes
    ]
    rows = []
    for name, *values in text.itertuples(name=None):
        names = name if frame.index.nlevels > 1 else (name,)
        cells = [_cell("th", markup(str(each)), "left") for each in names if index]
        for value, side in zip(values, sides, strict=True):
            cells.append(_cell("td", markup(value), side))
        rows.append(f"<tr>{''.join(cells)}</tr>")
    html = (
        f'<div class="scrolls{"" if maths else " mathjax_ignore tex2jax_ignore"}" '
        'style="overflow-x:auto">'
        f"<table{' translate=no' if as_typed else ''}>\n"
        f"<thead>{_heading(frame, sides, index, markup)}</thead>\n"
        "<tbody>\n" + "\n".join(rows) + "\n</tbody></table></div>"
    )
    plain_text = f"{caption}\n{text.to_string(index=index)}".lstrip("\n")
    publish(
        {"text/html": figure_html(html, caption, "table"), "text/plain": plain_text}
    )


def _formatted(
    frame: pd.DataFrame, formats: Format | Mapping[Any, Format] | None
) -> pd.DataFrame:
    by_column: Mapping[Hashable, Format] = {}
    for_floats: Format = ".3f"
    if isinstance(formats, Mapping):
        by_column = formats
    elif formats is not None:
        for_floats = formats
    if unknown := [name for name in by_column if name not in frame.columns]:
        raise ValueError(
            f"formats names {unknown}, but the columns are {list(frame.columns)}"
        )
    columns = {
        position: [_text(value, by_column.get(name), for_floats) for value in column]
        for position, (name, column) in enumerate(frame.items())
    }
    text = pd.DataFrame(columns, index=frame.index)
    return text.set_axis(frame.columns, axis="columns")


def _text(value: Any, chosen: Format | None, for_floats: Format) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "–"
    if not isinstance(value, Real):
        return chosen(value) if callable(chosen) else str(value)
    spec = chosen or ("" if isinstance(value, Integral) else for_floats)
    if callable(spec):
        return spec(value)
    text = spec.format(value) if "{" in spec else format(value, spec)
    # The sign of a value that rounds to zero differs from one CPU to the next.
    if re.fullmatch(r"[+-]0[.0]*\D*", text):
        return text[1:]
    return re.sub("^-", "\N{MINUS SIGN}", text)


def _heading(
    frame: pd.DataFrame, sides: list[str], index: bool, markup: Callable[[str], str]
) -> str:
    """One row for each level of the columns; the last also names the index."""
    levels = frame.columns.nlevels
    corner = list(frame.index.names) if index else []
    rows = []
    for level in range(levels - 1):
        cells = ["<td></td>"] * len(corner)
        for path, group in groupby(tuple(name)[: level + 1] for name in frame.columns):
            cells.append(_cell("th", markup(str(path[-1])), "center", len(list(group))))
        rows.append(cells)
    names = ["" if name is None else name for name in corner]
    names += list(frame.columns.get_level_values(levels - 1))
    aligned = zip(names, ["left"] * len(corner) + sides, strict=True)
    rows.append([_cell("th", markup(str(name)), side) for name, side in aligned])
    return "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)


def _cell(tag: str, html: str, side: str, span: int = 1) -> str:
    tag = tag if html else "td"  # a screen reader would announce an empty heading
    colspan = f' colspan="{span}"' if span > 1 else ""
    return f'<{tag}{colspan} style="text-align:{side}">{html}</{tag}>'
