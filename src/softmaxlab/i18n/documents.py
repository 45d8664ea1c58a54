"""Find each paragraph of Markdown, of HTML or of a cell's output, and translate it."""

import json
import re
from collections.abc import Callable, Mapping
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt

Translate = Callable[[str], str]
_DISPLAYED_MATHS = re.compile(r"(?s)(^\$\$.*?\$\$[^\n]*)", re.MULTILINE)
_ELEMENT = re.compile(
    r"(?s)(<(figcaption|p|th|td|li|h[1-6]|title|table(?= translate=no))\b[^>]*>)"
    r'(?!<span class="term">|\s*<p)(.*?)(</\2>)'
)
_REASON = re.compile(r"(?m)(?<=\{\\small ).*(?=\}(?: \\\\.*)?$)")
_CASE_WORD = re.compile(r"(?<=\\text\{)(?:for|otherwise)(?=\})")
_SLIDERS = re.compile(r'(?<="sliders": ).*?(?=, "frames")')


def in_markdown(text: str, translate: Translate) -> str:
    """Translate each heading, paragraph, list item and table cell."""
    pieces = _DISPLAYED_MATHS.split(text)
    pieces[::2] = (_in_prose(each, translate) for each in pieces[::2])
    pieces[1::2] = (_in_reasons(each, translate) for each in pieces[1::2])
    return "".join(pieces)


def in_html(html: str, translate: Translate) -> str:
    """Translate each caption, paragraph, table cell, alternative text and slider."""

    def element(found: re.Match[str]) -> str:
        if "translate=no" in found[1]:  # a user's own text, or a finished message
            return found[0]
        words = found[3].replace("&#x27;", "'").replace("&quot;", '"')
        return found[1] + translate(words) + found[4]

    def sliders(found: re.Match[str]) -> str:
        controls = json.loads(found[0])
        for each in controls:
            each["label"] = translate(each["label"])
            each["stops"] = [*map(translate, each["stops"])]
        return json.dumps(controls).replace("<", r"\u003c")

    html = _SLIDERS.sub(sliders, _ELEMENT.sub(element, html))
    html = _in_cases(html, translate)
    html = re.sub(
        r'(?<= alt=")[^"]*', lambda alt: escape(translate(unescape(alt[0]))), html
    )
    return re.sub(
        r"(?s)(?<=<div>\$\$).*?(?=\$\$</div>)",
        lambda maths: escape(_in_reasons(unescape(maths[0]), translate)),
        html,
    )


def in_output(bundle: Mapping[str, Any], translate: Translate) -> dict[str, Any]:
    """Translate the Markdown and the HTML form of a cell's output."""
    readers = {"text/markdown": in_markdown, "text/html": in_html}
    return {
        kind: readers[kind](form, translate) if kind in readers else form
        for kind, form in bundle.items()
    }


def _in_prose(text: str, translate: Translate) -> str:
    lines, done = text.split("\n"), 0
    pieces = []
    for token in MarkdownIt().enable("table").parse(text):
        if token.type not in ("inline", "html_block") or not token.content:
            continue
        first, *rest = token.content.strip().split("\n")
        line = token.map[0] if token.map else 0
        start = text.find(first, max(done, len("\n".join(lines[:line]))))
        if start < 0:  # the parser unescapes a table's \|
            continue
        end = start + len(first)
        if rest:
            end = len("\n".join(lines[: line + len(rest) + 1]))
        is_html = token.type == "html_block"
        new = (
            in_html(text[start:end], translate) if is_html else translate(token.content)
        )
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def _in_reasons(tex: str, translate: Translate) -> str:
    """Translate the reason beside each step of a derivation."""

    def reason(found: re.Match[str]) -> str:
        parts = re.split(r"\\textsf\{(.*?)\}", found[0])
        parts[::2] = (f"${maths}$" if maths else "" for maths in parts[::2])
        parts = translate("".join(parts)).split("$")
        parts[::2] = (rf"\textsf{{{words}}}" if words else "" for words in parts[::2])
        return "".join(parts)

    return _in_cases(_REASON.sub(reason, tex), translate)


def _in_cases(tex: str, translate: Translate) -> str:
    return _CASE_WORD.sub(lambda word: translate(word[0]), tex)
