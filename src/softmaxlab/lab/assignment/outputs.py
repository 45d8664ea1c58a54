"""Paragraphs, tables and SVG line charts, for JupyterLab and the page alike.

Styles are inline, since JupyterLab loads no style sheet of ours.
"""

import base64
import builtins
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from softmaxlab._support.arrays import Array

# Okabe and Ito's colours. Dashes tell the lines apart in black and white too.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#222222", "#56B4E9")
_DASHES = ("none", "7 3", "2 2", "9 3 2 3")
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 330, 12, 176  # the axes, in pixels
_WIDTH, _HEIGHT = 490, 220
_NO_MATHS = "mathjax_ignore tex2jax_ignore"


@dataclass(frozen=True, repr=False)
class Output:
    """One output of a cell, as HTML and as plain text."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text

    def show(self) -> None:
        """Show it with the ``display`` of IPython or of the page, or else print it."""
        names = vars(builtins) | vars(sys.modules["__main__"])
        names.get("display", print)(self)


def say(text: str, kind: str = "finding") -> None:
    """Show a paragraph in which no character is Markdown, HTML or maths."""
    Output(f'<p class="{kind} {_NO_MATHS}">{escape(text)}</p>', text).show()


def show_table(
    head: Sequence[str], rows: Sequence[Sequence[str]], caption: str
) -> None:
    """Show a table of texts under its caption."""
    lines = [[f"<th>{escape(name)}</th>" for name in head]]
    lines += [[f"<td>{escape(cell)}</td>" for cell in row] for row in rows]
    table = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    body = (
        f'<div style="overflow-x:auto"><table class="dataframe">{table}</table></div>'
    )
    text = "\n".join([caption, *(" | ".join(row) for row in [head, *rows])])
    Output(_figure("table", _caption(caption) + body), text).show()


def show_lines(
    lines: Mapping[str, ArrayLike],
    ticks: Mapping[float, str],
    labels: tuple[str, str],
    caption: str,
    log: bool = False,
) -> None:
    """Draw equally long series, spread evenly from 0 to 1, where the ``ticks`` lie.

    NaN is left out. With ``log`` so is 0, and a wide range gets a logarithmic axis.
    """
    values = np.array([*lines.values()], dtype=float)
    values[np.isinf(values) | (log & (values <= 0))] = np.nan
    if np.isnan(values).all():
        return
    log = log and np.nanmax(values) > 30 * np.nanmin(values)
    values = np.log10(values) if log else values
    levels = _levels(values[np.isfinite(values)], log)
    heights = np.interp(values, levels[[0, -1]], [_BOTTOM, _TOP])
    parts = [_text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, labels[0])]
    middle = (_TOP + _BOTTOM) / 2
    parts += ['<g transform="rotate(-90)">', _text(-middle, 14, labels[1]), "</g>"]
    for level, y in zip(levels, np.linspace(_BOTTOM, _TOP, len(levels)), strict=True):
        parts.append(f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 6, y + 4, f"{10**level if log else level:g}", "end"))
    parts += [_text(_across(at), _BOTTOM + 18, name) for at, name in ticks.items()]
    for index, name in enumerate(lines):
        parts += _line(heights[index], name, index, len(lines))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        'font-family="sans-serif" font-size="13" style="background:white">'
        f"{''.join(parts)}</svg>"
    )
    image = (
        f'<img alt="{escape(caption)}" width="{_WIDTH}" style="max-width:100%" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
    )
    Output(_figure("figure", image + _caption(caption)), caption).show()


def _levels(values: Array, log: bool) -> Array:
    """Return a few round numbers, evenly spaced, that enclose the values."""
    rough = max(np.ptp(values) / 5, 1 if log else 0.01)
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = steps[steps >= rough][0]
    high = np.ceil(values.max() / step)
    low = min(np.floor(values.min() / step), high - 1)
    return np.asarray(step * np.arange(low, high + 1))


def _across(fraction: float) -> float:
    return _LEFT + 12 + fraction * (_RIGHT - _LEFT - 24)


def _line(heights: Array, name: str, index: int, n_lines: int) -> list[str]:
    """Return one series, and its entry in the legend."""
    colour = _COLOURS[index % len(_COLOURS)]
    path, dots, pen = "", [], "M"
    for fraction, y in zip(np.linspace(0, 1, len(heights)), heights, strict=True):
        if np.isfinite(y):
            x = _across(fraction)
            path += f"{pen}{x:.1f} {y:.1f}"
            dots.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>')
        pen = "L" if np.isfinite(y) else "M"
    y = _TOP + 8 + index * min(20, (_HEIGHT - 2 * _TOP) / n_lines)
    return [
        f'<path d="{path}M{_RIGHT + 12} {y:.1f}h26" fill="none" stroke="{colour}" '
        f'stroke-width="1.8" stroke-dasharray="{_DASHES[index % len(_DASHES)]}"/>',
        _text(_RIGHT + 44, y + 4, name, "start"),
        *(dots if len(heights) <= 12 else []),
    ]


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _caption(text: str) -> str:
    return f'<figcaption style="margin:0.5em 0">{escape(text)}</figcaption>'


def _figure(kind: str, content: str) -> str:
    figure = f'<figure class="book-{kind}" style="margin:1em 0">{content}</figure>'
    return f'<div class="{_NO_MATHS}">{figure}</div>'
