"""One figure style, set on each figure so that matplotlib's defaults stay untouched."""

import io
import re
import textwrap
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.category import StrCategoryFormatter
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, FuncFormatter

from softmaxlab.i18n import language
from softmaxlab.i18n.paragraphs import FIGURES, has_hanzi, paragraph

# Okabe and Ito's colour-blind-safe set, extended with colours from Paul Tol's.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
RED, SKY, INDIGO, WINE = "#D55E00", "#56B4E9", "#332288", "#882255"
OLIVE, GREY, INK = "#999933", "#777777", "#222222"
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY, INDIGO, WINE, OLIVE, GREY)
# One more marker than colours, so 110 classes all get a different pair.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "*")

SEQUENTIAL = matplotlib.colormaps["viridis"]
DIVERGING = matplotlib.colormaps["RdBu_r"]

# A name takes the colour of the first pattern found in it. Models, penalties and
# solvers each have distinct colours within their own group.
_MODEL_COLOURS = {
    "baseline|majority": GREY,
    "svm|svc|support": INDIGO,
    "forest": OLIVE,
    "radial|rbf": PINK,
    "polynomial|cross": GREEN,
    "powers?|cubic": ORANGE,
    "linear": BLUE,
    "l1": RED,
    "l2": SKY,
    "none|no penalty|plain|ideal|unweighted": GREY,
    "balanced": GREEN,
    "momentum": ORANGE,
    "sgd|recipe": BLUE,
    "adagrad": GREEN,
    "adam": PINK,
    "newton|optimum": INK,
    "neighbour": WINE,
}
_NAMING_FORMATTERS = (FixedFormatter, FuncFormatter, StrCategoryFormatter)
_HANZI_PER_LETTER = 0.6  # in the same width
_FALLBACK = "softmaxlab Chinese"
_WEIGHTS = 400, 700  # normal and bold
_CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",  # the first face of Noto's collection file; it has hanzi too
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "SimHei",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
    "Arial Unicode MS",
)


def class_colour(index: int) -> str:
    """The colour of class `index`, counted from 0."""
    return PALETTE[index % len(PALETTE)]


def class_marker(index: int) -> str:
    """The marker of class `index`, so that colour is never the only cue."""
    return MARKERS[index % len(MARKERS)]


def model_colour(name: str) -> str:
    """The colour of a model, penalty or solver, the same in every figure.

    >>> model_colour("Powers(3), L2") == model_colour("powers")
    True
    """
    for pattern, colour in _MODEL_COLOURS.items():
        if re.search(rf"(?<![a-z])({pattern})", name.lower()):
            return colour
    return PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]


def plain(text: object) -> str:
    r"""Make a user's text appear as typed in a label, title or legend.

    matplotlib reads `$…$` as maths, and drops a legend entry that starts with `_`.

    >>> print(plain("$x^$"))
    \$x^\$
    """
    escaped = str(text).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{escaped}" if escaped.startswith("_") else escaped


@cache
def _font_families() -> list[str]:
    """The Latin font, and the first of the Chinese ones that is installed."""
    installed = font_manager.fontManager.ttflist
    for name in _CHINESE_FONTS:
        if faces := [face for face in installed if face.name == name]:
            # matplotlib logs a warning for each weight that a font lacks, so list the
            # nearest faces again as a family that has them.
            for weight in _WEIGHTS:
                nearest = min(faces, key=lambda face: abs(int(face.weight) - weight))
                installed.append(replace(nearest, name=_FALLBACK, weight=weight))
            return ["DejaVu Sans", _FALLBACK]
    return ["DejaVu Sans"]


@contextmanager
def _in_chinese(figure: "BookFigure") -> Iterator[None]:
    """Translate a figure's labels while it is drawn."""
    # An axis with the id "as-typed" has a user's own names on its ticks.
    axes = {axis: axis.get_gid() == "as-typed" for axis in figure.findobj(Axis)}
    ticks = [tick for axis in axes if axes[axis] for tick in axis.get_major_ticks()]
    typed = {text for tick in ticks for text in (tick.label1, tick.label2)}
    texts = [text for text in figure.findobj(Text) if text not in typed]
    figure.labels = [*dict.fromkeys(text.get_text() for text in texts)]
    with ExitStack() as restore:
        for text in texts:
            label, family = text.get_text(), text.get_fontfamily()
            restore.callback(text.set, text=label, family=family)
            text.set_text(chinese := _translated(label))
            if "$" in chinese and has_hanzi(chinese):  # mathtext has no fallback
                text.set_fontfamily(_font_families()[::-1])
        for axis, as_typed in axes.items():  # a tick's label is made anew at each draw
            names = axis.get_major_formatter()
            if isinstance(names, _NAMING_FORMATTERS) and not as_typed:
                restore.callback(axis.set_major_formatter, names)
                axis.set_major_formatter(lambda *at, of=names: _translated(of(*at)))
        yield


def _translated(label: str) -> str:
    if len(_font_families()) == 1:  # no Chinese font: English beats empty boxes
        return label
    lines = label.split("\n")
    chinese = paragraph(label, FIGURES) or label
    if chinese == label:
        return label
    if len(lines) == 1 or "$" in label:
        return chinese
    return textwrap.fill(
        chinese, max(6, round(_HANZI_PER_LETTER * max(map(len, lines))))
    )


class BookFigure(Figure):
    """A figure that falls back to an installed Chinese font, and shows itself."""

    labels: Sequence[str] = ()  # those that its last drawing looked up in Chinese

    def draw(self, renderer: RendererBase) -> None:
        # Text is added after the figure is made, so its font can only be set here.
        for text in self.findobj(Text):
            if text.get_fontfamily() == matplotlib.rcParams["font.family"]:
                text.set_fontfamily(_font_families())
        with warnings.catch_warnings():
            # Without a suitable font the empty boxes say so, once and in place.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            warnings.filterwarnings("ignore", "Matplotlib currently does not support")
            with _in_chinese(self) if language() == "zh" else nullcontext():
                super().draw(renderer)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def style_axes(axes: Axes) -> None:
    """Give the book's look to axes that `new_figure` did not make."""
    axes.set_prop_cycle(color=PALETTE)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9, color=GREY, grid_color="#E4E4E4")
    if axes.name == "rectilinear":
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(GREY)


def new_figure(
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    **subplots: Any,
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, in the book's style and without pyplot's global state.

    `size` is in inches; the text column is 7.5 wide. Other keywords, such as `sharey`
    or `subplot_kw`, go to `Figure.subplots`.
    """
    if size is None:
        panel_height = {1: 3.6, 2: 3.2, 3: 2.7}.get(columns, 2.2)
        size = (6.0 if columns == 1 else 7.5, panel_height * (1 + 0.85 * (rows - 1)))
    figure = BookFigure(figsize=size, layout="constrained", facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.subplots(rows, columns, **subplots)
    for each in figure.axes:
        style_axes(each)
    return figure, axes
