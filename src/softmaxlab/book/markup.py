"""The HTML that figures, tables and widgets share.

Styles are inline because plain JupyterLab does not load the book's style sheet.
"""

import base64
import io
import re
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image

from softmaxlab.i18n import language, localise
from softmaxlab.i18n.documents import in_output

_CSS_PIXELS_PER_INCH = 96
_MATHS_OR_CODE = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$|`(.+?)`", re.DOTALL)


def publish(bundle: Mapping[str, Any]) -> None:
    """Show one output, given in several forms keyed by media type."""
    if language() == "zh" and "text/html" in bundle:
        bundle = in_output(bundle, localise)
    display(bundle, raw=True)  # type: ignore[no-untyped-call]


def inline_html(text: str) -> str:
    r"""Escape `text`, keeping `$maths$` and backquoted code; `\$` is a dollar sign.

    >>> print(inline_html("$a<b$ & `c`"))
    <span class="math">\(a&lt;b\)</span> &amp; <code>c</code>
    """
    pieces = []
    for position, piece in enumerate(_MATHS_OR_CODE.split(text)):
        if not piece:
            continue
        if position % 3 == 1:
            pieces.append(rf'<span class="math">\({escape(piece)}\)</span>')
        elif position % 3 == 2:
            pieces.append(f"<code>{escape(piece)}</code>")
        else:
            # MathJax cannot pair delimiters that stand in elements of their own.
            literal = escape(piece.replace(r"\$", "$"))
            pieces.append(re.sub(r"[$\\]", r"<span>\g<0></span>", literal))
    return "".join(pieces)


def encode_png(figure: Figure, dpi: int) -> str:
    """The figure as a base64 PNG of 256 colours, a third of the full-colour size."""
    pixels = io.BytesIO()
    figure.savefig(pixels, format="tiff", dpi=dpi, facecolor="white")
    image = Image.open(pixels).convert("RGB")
    image = image.quantize(method=Image.Quantize.MAXCOVERAGE)
    palette = np.array(image.getpalette(), dtype=np.uint8).reshape(-1, 3)
    palette[palette.sum(axis=1).argmax()] = 255  # the ground stays pure white
    image.putpalette(palette.tobytes())
    png = io.BytesIO()
    image.save(png, format="png")
    return base64.b64encode(png.getvalue()).decode("ascii")


def image_html(figure: Figure, png: str, alt: str) -> str:
    """An image that keeps its white ground in a dark theme and shrinks to fit."""
    if not alt.strip():
        raise ValueError("alt is empty: describe the figure for those who can't see it")
    width, height = (round(x * _CSS_PIXELS_PER_INCH) for x in figure.get_size_inches())
    return (
        f'<img alt="{escape(alt)}" width="{width}" height="{height}" '
        f'style="max-width:100%;height:auto" src="data:image/png;base64,{png}">'
    )


def figure_html(body: str, caption: str, kind: str) -> str:
    """`body` with its caption: above a table, below anything else."""
    label = (
        f'<figcaption style="margin:0.5em 0">{inline_html(caption)}</figcaption>'
        if caption
        else ""
    )
    content = label + body if kind == "table" else body + label
    return f'<figure class="book-{kind}" style="margin:1em 0">{content}</figure>'
