"""Markdown, formulas and code as HTML that needs no script and no network."""

import base64
import mimetypes
import re
import sys
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from softmaxlab.book.links import without_dead_links

CODE_STYLE: str = HtmlFormatter().get_style_defs(".highlight")  # type: ignore[no-untyped-call]
_TAG = re.compile(r"\\tag\{(.*?)\}")
_ROW_SPACE = re.compile(r"(?<=\\\\)\[[\d.]+\w\w\]")  # the converter would print it
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align)\}")
_MATHS_IN_HTML = re.compile(
    r'(?s)<span class="math">\\\((.*?)\\\)</span>|<div>\$\$(.*?)\$\$</div>'
)


def formula_html(tex: str, displayed: bool) -> str:
    """Return LaTeX as MathML, which browsers typeset themselves."""
    tag = _TAG.search(tex)
    body = _ALIGNED.sub(r"\1{align*}", _TAG.sub("", _ROW_SPACE.sub("", tex)))
    try:
        tree = convert_to_element(body, display="block" if displayed else "inline")
    except Exception:  # the converter's errors share no base class
        print(f"This formula is shown as typed: {tex!r}", file=sys.stderr)
        return f"<code>{escape(tex)}</code>"
    for element in tree.iter():  # it writes entities as text
        element.text = element.text and unescape(element.text)
    maths = tostring(tree, encoding="unicode")
    number = f"<span>({escape(tag[1])})</span>" if tag else ""
    return f'<span class="equation">{maths}{number}</span>' if displayed else maths


def with_formulas(html: str) -> str:
    """Typeset the formulas in a caption, or in one of the book's equations."""
    return _MATHS_IN_HTML.sub(
        lambda found: formula_html(unescape(found[1] or found[2]), not found[1]), html
    )


def code_html(source: str) -> str:
    """Return highlighted Python."""
    return highlight(source, PythonLexer(), HtmlFormatter())


def markdown_html(
    text: str, folder: Path, attachments: Mapping[str, Mapping[str, str]]
) -> str:
    """Render Markdown with its formulas and images. HTML in it stays text."""

    def image(_: Any, tokens: Any, at: int, *__: Any) -> str:
        address, alt = unquote(tokens[at].attrs["src"]), escape(tokens[at].content)
        if source := _embedded(address, folder, attachments):
            return f'<img alt="{alt}" src="{escape(source)}">'
        print(f"The image {address!r} is not here, and is left out.", file=sys.stderr)
        return alt

    def formula(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return formula_html(tokens[at].content, tokens[at].type != "math_inline")

    parser = MarkdownIt("js-default").use(amsmath_plugin)
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    parser.add_render_rule("image", image)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, formula)
    return str(parser.render(without_dead_links(text, None)))


def _embedded(
    address: str, folder: Path, attachments: Mapping[str, Mapping[str, str]]
) -> str | None:
    """Return an image that was pasted in, or lies beside the notebook, as a URL."""
    if address.startswith("data:"):
        return address
    for kind, data in attachments.get(address.removeprefix("attachment:"), {}).items():
        return f"data:{kind};base64,{data}"
    kind = mimetypes.guess_type(address)[0] or ""
    if kind.startswith("image/") and (file := folder / address).is_file():
        return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return None
