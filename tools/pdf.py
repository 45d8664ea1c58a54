"""Build the site; then print the core in each language, and the whole book."""

import sys
from html import escape
from pathlib import Path
from typing import NamedTuple

import yaml
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader

from softmaxlab.i18n import language, localise, use_language
from tools.book import BUILD, EDITIONS, ROOT, build, core_pages, parser_for, parts
from tools.browser import launch, open_typeset
from tools.site.words import word


class Volume(NamedTuple):
    file: Path
    language: str
    core_only: bool


VOLUMES = [
    Volume(BUILD / "softmaxlab-core.pdf", "en", core_only=True),
    Volume(BUILD / "softmaxlab-core-zh.pdf", "zh", core_only=True),
    Volume(BUILD / "softmaxlab.pdf", "en", core_only=False),
]
FOR_THE_SCREEN = (
    "script, .headerlink, .toctree-wrapper, details.hide, details.check, .stacked, "
    ".twin, a.svg, [hidden], .live-note, #exercises .tag_live"
)


def title_page(config: dict) -> str:
    lines = [
        f'<p class="{field}">{escape(localise(str(config[field])))}</p>'
        for field in ("title", "author", "course", "date")
        if str(config.get(field) or "").strip()
    ]
    if language() == "zh":
        lines.append(f"<p>{word('translated')}</p>")
    return f'<div class="title-page">{"".join(lines)}</div>'


def chapter(name: str, volume: Volume) -> Tag:
    """A page's article, with its folds settled and its links pointing into the PDF."""
    html = (EDITIONS[volume.language] / f"{name}.html").read_text("utf-8")
    article = BeautifulSoup(html, "html.parser").select_one("article.bd-article")
    stem, core = Path(name).name, {Path(page).name for page in core_pages()}
    left_out = FOR_THE_SCREEN + (", details.solution" if volume.core_only else "")
    for unwanted in article.select(left_out):
        unwanted.decompose()
    for solution in article.select("details.solution"):
        solution["open"] = ""
        solution.summary.string = word("solution")
    for target in article.select("[id]"):
        target["id"] = f"{stem}--{target['id']}"
    for link in article.select("a[href]:not([href*='://'])"):
        file, _, anchor = link["href"].partition("#")
        link["href"] = "#" + "--".join(filter(None, [Path(file).stem or stem, anchor]))
        if volume.core_only and (Path(file).stem or stem) not in core:
            link.unwrap()
    article["id"] = stem
    return article


def contents(volume: dict[str, list[Tag]]) -> str:
    rows = []
    for caption, articles in volume.items():
        rows += [f"<h3>{escape(localise(caption))}</h3>"] if caption else []
        rows += [
            f'<a href="#{a["id"]}"><span>{escape(a.h1.get_text())}</span>'
            "<span></span></a>"
            for a in articles
        ]
    return f'<nav class="contents"><h1>{word("contents")}</h1>{"".join(rows)}</nav>'


def write_source(volume: Volume) -> Path:
    config = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
    articles = {
        caption: [chapter(page, volume) for page in pages]
        for caption, pages in parts().items()
        if pages[0] in core_pages() or not volume.core_only
    }
    text = "".join(str(article) for part in articles.values() for article in part)
    style = Path(__file__).with_suffix(".css").read_text("utf-8")
    title = escape(localise(config.get("title") or ""))
    source = BUILD / "printed.html"
    source.write_text(
        f'<!doctype html><html lang="{volume.language}" data-theme="light">'
        f'<meta charset="utf-8"><title>{title}</title>'
        f'<link rel="stylesheet" href="html/_static/pygments.css">'
        f"<style>{style}</style>"
        '<script>MathJax = {options: {processHtmlClass: "math"}}</script>'
        '<script src="html/_static/mathjax/tex-chtml.js"></script>'
        f"<body>{title_page(config)}{contents(articles)}{text}</body></html>",
        encoding="utf-8",
    )
    return source


def print_page(page: Page, file: Path) -> PdfReader:
    page.pdf(
        path=file,
        prefer_css_page_size=True,
        print_background=True,
        outline=True,
        tagged=True,
    )
    return PdfReader(file)


def print_volume(page: Page, volume: Volume) -> None:
    use_language(volume.language)
    open_typeset(page, write_source(volume))
    if raw := page.locator(".math:not(:has(mjx-container))").count():
        sys.exit(f"{raw} formulas of {volume.file.name} were not typeset.")
    # Paper cannot scroll, so whatever is too wide shrinks.
    page.evaluate(
        """const wide = document.querySelectorAll("div.math mjx-container, .scrolls");
           for (const box of wide)
             if (box.scrollWidth > box.clientWidth)
               box.style.fontSize = `${96 * box.clientWidth / box.scrollWidth}%`"""
    )
    draft = print_page(page, volume.file)  # to learn where each chapter starts
    page.evaluate(
        """starts => document.querySelectorAll(".contents a").forEach(
             link => link.lastChild.textContent = starts[link.hash.slice(1)])""",
        {
            name.lstrip("/"): draft.get_destination_page_number(target) + 1
            for name, target in draft.named_destinations.items()
            if "--" not in name
        },
    )
    length = len(print_page(page, volume.file).pages)
    print(f"Wrote {volume.file.relative_to(ROOT)}: {length} pages")


def main() -> None:
    build(not parser_for("pdf", __doc__).parse_args().no_solutions)
    with sync_playwright() as playwright:
        try:
            page = launch(playwright).new_page()
        except FileNotFoundError as error:
            sys.exit(str(error))
        for volume in VOLUMES:
            print_volume(page, volume)


if __name__ == "__main__":
    main()
