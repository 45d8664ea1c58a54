"""Figures that the reader can move.

The library draws every frame beforehand; the browser only swaps pictures.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import product
from math import prod
from typing import Any

from matplotlib.figure import Figure

from softmaxlab.book.markup import encode_png, figure_html, image_html, publish
from softmaxlab.book.pictures import site_forms

_DPI = 120
_MAX_FRAMES = 64  # about 2 MB, which keeps a page under 3 MB


@dataclass(frozen=True)
class Slider:
    """One control: its label, its stops, and the stop that the still picture shows.

    `start` is one of `values` (default: the first). `format` writes a value as plain
    text, and is a specification such as `".0e"` or a function.
    """

    label: str
    values: Sequence[Any]
    start: Any = None
    format: str | Callable[[Any], str] | None = None

    def __post_init__(self) -> None:
        if len(self.values) < 2:
            raise ValueError(f"slider {self.label!r} needs at least two values")
        if self.start is not None and self.start not in list(self.values):
            raise ValueError(
                f"slider {self.label!r} starts at {self.start!r}, "
                f"which is not among its values {list(self.values)}"
            )

    @property
    def position(self) -> int:
        """The index of the starting value."""
        return 0 if self.start is None else list(self.values).index(self.start)

    def text(self, value: Any) -> str:
        """`value` as the reader sees it."""
        if callable(self.format):
            return self.format(value)
        return format(value, self.format or ("g" if isinstance(value, float) else ""))


def show_widget(
    draw: Callable[..., Figure], *sliders: Slider, caption: str, alt: str
) -> None:
    """Show `draw(*values)` under one or two sliders.

    Keep the figure's size, panels and axis limits the same in every frame. In print,
    and in a notebook that is not yet trusted, the starting frame stands alone.
    """
    if len(sliders) not in (1, 2):
        raise ValueError(f"a widget takes one or two sliders, not {len(sliders)}")
    if (count := prod(len(slider.values) for slider in sliders)) > _MAX_FRAMES:
        raise ValueError(
            f"{count} frames would make the page too heavy: "
            f"use fewer values, for at most {_MAX_FRAMES} frames"
        )
    start = tuple(slider.position for slider in sliders)

    def draw_at(positions: tuple[int, ...]) -> Figure:
        return draw(*(s.values[at] for s, at in zip(sliders, positions, strict=True)))

    still = draw_at(start)
    still_png = encode_png(still, _DPI)
    figures = [
        still if positions == start else _laid_out_like(still, draw_at(positions))
        for positions in product(*(range(len(slider.values)) for slider in sliders))
    ]
    pngs = [still_png if each is still else encode_png(each, _DPI) for each in figures]
    frames = [f"data:image/png;base64,{png}" for png in pngs]

    html = figure_html(
        image_html(still, still_png, alt) + _controls(sliders, frames),
        caption,
        "figure book-widget",
    )
    bundle = {"text/html": html, "image/png": still_png, "text/plain": caption}
    publish(bundle | site_forms([still, *figures]))


def _laid_out_like(model: Figure, figure: Figure) -> Figure:
    """Reuse a layout: it halves the drawing time, and the axes stop jumping."""
    if len(figure.axes) == len(model.axes) and not figure.subfigs:
        figure.set_layout_engine(None)
        for axes, placed in zip(figure.axes, model.axes, strict=True):
            axes.set_position(placed.get_position(original=True))
    return figure


def _controls(sliders: Sequence[Slider], frames: list[str]) -> str:
    settings = ", ".join(f"{s.label} = {s.text(s.values[s.position])}" for s in sliders)
    controls = [
        {"label": s.label, "stops": list(map(s.text, s.values)), "start": s.position}
        for s in sliders
    ]
    # "<" is escaped so that no label can close the script element.
    data = json.dumps({"sliders": controls, "frames": frames}).replace("<", r"\u003c")
    script = files(__package__).joinpath("widget.js").read_text(encoding="utf-8")
    return (
        f'<p class="widget-still mathjax_ignore">Shown for {escape(settings)}.</p>'
        f"<script>{{\n{script}\n"
        f"addSliders(document.currentScript.parentElement, {data});\n}}</script>"
    )
