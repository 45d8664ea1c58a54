"""The search's index: each section's heading, terms and prose, as a script.

Sphinx ranks whole pages and cannot split Chinese into words, so `search.js` ranks these
in its place. It is a script because a page opened from disk may fetch nothing.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from docutils import nodes
from docutils.utils import new_document
from docutils.utils.math.tex2unichar import mathalpha as LETTERS
from sphinx import addnodes
from sphinx.application import Sphinx

# How much a page's sections count. The reference names every term and teaches none;
# the rest apply what the chapters teach.
WEIGHTS = {
    **dict.fromkeys(["abstract", "checked-results", "api", "glossary"], 0.15),
    **dict.fromkeys(["bibliography", "licences"], 0.15),
    **dict.fromkeys(["lab", "assignment", "common-mistakes", "own-data"], 0.6),
    "instructors": 0.4,
}
CHECK = '<details class="check"'
NOT_PROSE = nodes.math_block, nodes.literal_block, nodes.system_message, nodes.section
# A term of the glossary, its Chinese names, any synonym, and where it is taught.
ENTRY = re.compile(
    r'## (.+)\n\n<span lang="zh">(.+?)</span>.*?(?:; (?:an? |the )?([^;.]+))?\. '
    r"\[Chapter \d+\]\((.+)\.\w+#(.+)\)"
)


def prose_of(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return str(node)
    if isinstance(node, nodes.math):
        return as_text(node.astext())
    if isinstance(node, nodes.raw):
        return caption_of(node.astext())
    is_code = node.get("nb_element") == "cell_code_source" or "hide" in node["classes"]
    is_check = any(
        isinstance(each, nodes.raw) and each.astext().startswith(CHECK)
        for each in node.children
    )
    # No page shows an output's plain form where it has another.
    is_plain = node.get("mime_type") == "text/plain"
    if is_code or is_check or is_plain or isinstance(node, NOT_PROSE):
        return " "
    text = "".join(map(prose_of, node.children))
    return text if isinstance(node, nodes.Inline) else f"{text} "


def as_text(tex: str) -> str:
    """A few letters read well as text; a formula does not."""
    text = re.sub(r"\\mathbf\{(\w)\}", r"\1", tex)
    text = re.sub(r"\\(\w+)", lambda name: LETTERS.get(name[1], name[0]), text)
    return "…" if re.search(r"[\\{^_]", text) else text.replace("'", "′")


def caption_of(html: str) -> str:
    caption = html.partition("<figcaption")[2].partition("</figcaption>")[0]
    if not caption:
        return " "
    soup = BeautifulSoup(f"<p{caption}</p>", "html.parser")
    for formula in soup.select(".math"):
        formula.string = as_text(formula.get_text()[2:-2])
    for link in soup.select("a.svg"):
        link.decompose()
    return f"{soup.get_text()} "


def sections_of(doctree: nodes.document) -> Iterator[dict]:
    for section in doctree.findall(nodes.section):
        body = [each for each in section[1:] if not isinstance(each, nodes.section)]
        inside = [node for each in body for node in each.findall()]
        defined = (nodes.strong, addnodes.desc_name)
        code = (
            node.astext() for node in inside if isinstance(node, nodes.literal_block)
        )
        yield {
            "anchor": section["ids"][0],
            "heading": prose_of(section[0]).strip(),
            "terms": [prose_of(t).strip() for t in inside if isinstance(t, defined)],
            "text": " ".join("".join(map(prose_of, body)).split()),
            "code": " ".join(sorted({*re.findall(r"[A-Za-z_]{3,}", " ".join(code))})),
        }


def glossary_of(app: Sphinx) -> dict[str, list[str]]:
    """The names of the terms that each section teaches, in both languages."""
    names = defaultdict(list)
    for file in Path(app.srcdir).glob("chapters/*-glossary.md"):
        for term, chinese, synonym, page, slug in ENTRY.findall(
            file.read_text("utf-8")
        ):
            address = f"chapters/{page}#{nodes.make_id(slug)}"
            names[address] += [term, synonym, *re.findall("[^、（）]+", chinese)]
    return names


def keep_sections(app: Sphinx, doctree: nodes.document) -> None:
    vars(app.env).setdefault("sections", {})[app.env.docname] = [*sections_of(doctree)]


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    pages = [
        {
            "page": name,
            "weight": WEIGHTS.get(name.partition("-")[2], 1),
            "sections": sections,
        }
        for name, sections in sorted(app.env.sections.items())
        if name in app.env.found_docs
    ]
    index = {"pages": pages, "glossary": glossary_of(app)}
    script = f"const PROSE = {json.dumps(index, ensure_ascii=False)};\n"
    Path(app.outdir, "_static", "prose.js").write_text(script, "utf-8")


def add_scripts(app: Sphinx, name: str, *_: object) -> None:
    if name == "search":
        app.add_js_file("prose.js")


def index_only_titles(app: Sphinx) -> None:
    """The theme loads Sphinx's index with every page, and our search never reads it."""
    index, blank = app.builder.index_page, new_document("")
    app.builder.index_page = lambda name, _, title: index(name, blank, title)


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", index_only_titles)
    app.connect("doctree-read", keep_sections)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_index)
