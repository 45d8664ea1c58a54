"""Markdown, formulas and code as HTML that needs no script and no network."""

import base64
import mimetypes
import re
import sys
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

from softmaxlab._support.wording import quote
from softmaxlab.i18n import tr
from softmaxlab.lab.assignment.cells import Json

CODE_STYLE: str = HtmlFormatter().get_style_defs(".highlight")  # type: ignore[no-untyped-call]
_TAG = re.compile(r"\\tag\{(.*?)\}")
_ON_THE_WEB = re.compile(r"https?://")
_ROW_SPACE = re.compile(r"(?<=\\\\)\[[\d.]+\w\w\]")  # the converter would print it
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align)\}")
# A formula may not link, style or name an element, as \href, \style and \class would.
_LAYOUT_ATTRIBUTE = re.compile(
    r"xmlns|display(style)?|math(variant|size|color)|accent(under)?|fence|form|stretchy"
    r"|(column|row)(align|lines|spacing)|[lr]space|(min|max)size|width|height|depth"
    r"|largeop|linebreak|linethickness|movablelimits|notation|scriptlevel|separator"
)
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
        _warn(tr("This formula is shown as typed: {formula}", formula=quote(tex)))
        return f"<code>{escape(tex)}</code>"
    for element in tree.iter():
        element.text = element.text and unescape(element.text)  # entities come as text
        kept = filter(_LAYOUT_ATTRIBUTE.fullmatch, element.attrib)
        element.attrib = {name: element.attrib[name] for name in kept}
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


def markdown_html(text: str, folder: Path | None, attachments: Json) -> str:
    """Render Markdown with its formulas and images. HTML in it stays text.

    An image is one of the ``attachments``, or a file in ``folder``, if one is given.
    """

    def image(_: Any, tokens: Any, at: int, *__: Any) -> str:
        address, alt = unquote(tokens[at].attrs["src"]), escape(tokens[at].content)
        if source := _embedded(address, folder, attachments):
            return f'<img alt="{alt}" src="{escape(source)}">'
        _warn(tr("The image {name} is not here, and is left out.", name=quote(address)))
        return alt

    def formula(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return formula_html(tokens[at].content, tokens[at].type != "math_inline")

    def link(_: Any, tokens: Any, at: int, *__: Any) -> str:
        address = tokens[at].attrs["href"]  # the book's pages are not beside a report
        return f'<a href="{escape(address)}">' if _ON_THE_WEB.match(address) else "<a>"

    parser = MarkdownIt("js-default", {"breaks": True}).use(amsmath_plugin)
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    parser.add_render_rule("image", image)
    parser.add_render_rule("link_open", link)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, formula)
    return str(parser.render(text))


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


def _embedded(address: str, folder: Path | None, attachments: Json) -> str | None:
    """Return an image that was pasted in, or lies beside the notebook, as a URL."""
    if address.startswith("data:"):
        return address
    for kind, data in attachments.get(address.removeprefix("attachment:"), {}).items():
        return f"data:{kind};base64,{''.join(data)}"
    kind = mimetypes.guess_type(address)[0] or ""
    if folder and kind.startswith("image/") and (file := folder / address).is_file():
        return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return None
