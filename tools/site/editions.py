"""A notebook as one edition shows it, and the link from each page to its twin."""

import os
import re
from pathlib import Path

from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode, from_dict
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config

from softmaxlab.i18n import language, localise
from softmaxlab.i18n.documents import Translate, in_markdown, in_output
from softmaxlab.i18n.paragraphs import paragraph
from tools.cache import code_in_chinese
from tools.site.code import in_code, translate_cells
from tools.site.words import word

IN_ENGLISH = "api", "bibliography", "licences"  # only their titles are translated
NOT_TRANSLATED = "〔未翻译〕"
_HEADING = re.compile(r"(?m)^#+ (.+)")
_LISTING = re.compile(r"(?s)(?<=```python\n).*?(?=```)")
_ENGLISH_HEADINGS: dict[str, str] = {}


def marked(text: str) -> str:
    """A paragraph in Chinese, or else in English with a mark."""
    chinese = paragraph(text)
    return text + NOT_TRANSLATED if chinese is None else chinese


def translate_page(name: str, text: str, translate: Translate) -> str:
    if name.endswith(IN_ENGLISH):
        title, rest = text.split("\n", 1)
        return f"{translate_markdown(title, translate)}\n{rest}"
    if name.endswith("glossary"):
        start, *entries = re.split(r"(?m)^(?=## )", translate_markdown(text, translate))
        # This encoding has the common hanzi in the order of their pinyin.
        return start + "\n".join(
            sorted(entries, key=lambda e: e.lower().encode("gb18030"))
        )
    return translate_markdown(text, translate)


def translate_markdown(text: str, translate: Translate) -> str:
    chinese = in_markdown(text, translate)
    headings = (_HEADING.findall(each) for each in (chinese, text))
    _ENGLISH_HEADINGS.update(zip(*headings, strict=True))
    return chinese


def translate_notebook(
    notebook: NotebookNode, translate: Translate, in_cells: Translate = code_in_chinese
) -> None:
    """Translate its paragraphs and its code. What it prints follows from the code."""

    def listing(found: re.Match[str]) -> str:
        return in_code(found[0], in_cells)

    translate_cells(notebook, in_cells)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = translate_markdown(cell.source, translate)
        for output in (each for each in cell.get("outputs", []) if "data" in each):
            output.data = from_dict(in_output(output.data, translate))
            if text := output.data.get("text/markdown"):
                output.data["text/markdown"] = _LISTING.sub(listing, text)


def slug(heading: str) -> str:
    """A Chinese heading keeps the English one's anchor, which the links name."""
    for chinese, english in reversed(_ENGLISH_HEADINGS.items()):
        if re.sub(r"\$.*?\$|`", "", chinese) == heading:
            return default_slugify(re.sub(r"\$.*?\$", "", english))
    return default_slugify(heading)


def configure(app: Sphinx, config: Config) -> None:
    if language() == "zh":
        config.myst_heading_slug_func = f"{__name__}.slug"
        config.html_title = config.project = localise(config.html_title)


def translate_navigation(app: Sphinx, doctree: nodes.document) -> None:
    if language() == "en":
        return
    for part in doctree.findall(addnodes.toctree):
        part["caption"] = part["caption"] and localise(part["caption"])
    for section in doctree.findall(nodes.section):
        anchor = nodes.make_id(section.get("slug", ""))
        if anchor and anchor not in doctree.ids:
            section["ids"].insert(0, anchor)
            doctree.ids[anchor] = section
    _ENGLISH_HEADINGS.clear()


def link_to_twin(app: Sphinx, name: str, template: str, context: dict, _) -> None:
    if not (app.config.has_twin and "body" in context):
        return
    chinese = language() == "zh"
    twin = Path("..") if chinese else Path("zh")
    address = Path(os.path.relpath(".", Path(name).parent), twin, f"{name}.html")
    code, label = ("en", "English") if chinese else ("zh-CN", "中文")
    link = f'<a href="{address.as_posix()}" lang="{code}" hreflang="{code}">{label}</a>'
    notice = f"{word('translated')} " if chinese else ""
    body = context["body"]
    if chinese:  # the editions share the files that run Python
        body = body.replace('href="../_live/', 'href="../../_live/')
    context["body"] = f'<p class="twin">{notice}{link}</p>{body}'


def connect(app: Sphinx) -> None:
    app.add_config_value("has_twin", False, "html")
    app.connect("config-inited", configure, priority=600)
    app.connect("doctree-read", translate_navigation, priority=100)
    app.connect("html-page-context", link_to_twin, priority=900)
