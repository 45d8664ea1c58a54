"""The search's index: each section's heading, terms and prose, as a script.

Sphinx ranks whole pages and cannot split Chinese into words, so `search.js` ranks these
in its place. It is a script because a page opened from disk may fetch nothing.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

# These pages name every term, and teach none.
REFERENCE = ("abstract", "checked-results", "api", "glossary", "bibliography")


def prose_of(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return str(node)
    if isinstance(node, nodes.math):  # a letter reads well as text; a formula does not
        return node.astext() if node.astext().isalnum() else "…"
    if isinstance(node, nodes.raw):
        return caption_of(node.astext())
    if isinstance(node, nodes.math_block | nodes.system_message | nodes.section):
        return " "
    if node.get("mime_type") == "text/plain":  # a form of an output that no page shows
        return " "
    text = "".join(map(prose_of, node.children))
    return text if isinstance(node, nodes.Inline) else f"{text} "


def caption_of(html: str) -> str:
    caption = html.partition("<figcaption")[2].partition("</figcaption>")[0]
    if not caption:
        return " "
    soup = BeautifulSoup(f"<p{caption}</p>", "html.parser")
    for formula in soup.select(".math"):
        formula.string = "…"
    for link in soup.select("a.svg"):
        link.decompose()
    return f"{soup.get_text()} "


def sections_of(doctree: nodes.document) -> Iterator[dict]:
    for section in doctree.findall(nodes.section):
        body = [each for each in section[1:] if not isinstance(each, nodes.section)]
        defined = (nodes.strong, addnodes.desc_name)
        terms = [t for each in body for t in each.findall() if isinstance(t, defined)]
        yield {
            "anchor": section["ids"][0],
            "heading": prose_of(section[0]).strip(),
            "terms": [prose_of(term).strip() for term in terms],
            "text": " ".join("".join(map(prose_of, body)).split()),
        }


def keep_sections(app: Sphinx, doctree: nodes.document) -> None:
    vars(app.env).setdefault("sections", {})[app.env.docname] = [*sections_of(doctree)]


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    pages = [
        {"page": name, "teaches": not name.endswith(REFERENCE), "sections": sections}
        for name, sections in sorted(app.env.sections.items())
        if name in app.env.found_docs
    ]
    script = f"const PROSE = {json.dumps(pages, ensure_ascii=False)};\n"
    Path(app.outdir, "_static", "prose.js").write_text(script, "utf-8")


def add_scripts(app: Sphinx, name: str, *_: object) -> None:
    if name == "search":
        app.add_js_file("prose.js")


def connect(app: Sphinx) -> None:
    app.connect("doctree-read", keep_sections)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_index)
