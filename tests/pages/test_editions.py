"""The two editions agree, and the files that they offer are whole."""

import re
from collections import Counter
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tools.book import BUILD, EDITIONS, parts
from tools.execution import execute

pytestmark = [pytest.mark.notebook, pytest.mark.usefixtures("built")]
PAGES = [page for pages in parts().values() for page in pages]
HANZI = re.compile("[一-鿿]")


def article(edition, page):
    html = (EDITIONS[edition] / f"{page}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").select_one("article.bd-article")


@pytest.mark.parametrize("page", PAGES)
def test_twins_link_to_each_other_and_have_the_same_code_formulas_and_figures(page):
    twins = {edition: article(edition, page) for edition in EDITIONS}
    for edition, other in [("en", "zh"), ("zh", "en")]:
        folder = (EDITIONS[edition] / page).parent
        link = twins[edition].select_one(".twin a")["href"]
        assert (folder / link).resolve() == EDITIONS[other] / f"{page}.html"
        for figure in twins[edition].select(".book-figure"):
            svg = ElementTree.parse(folder / figure.select_one("a.svg")["href"])
            assert svg.getroot().tag.endswith("svg")
    english, chinese = (
        Counter(
            each.get_text()
            for each in twin.select(".cell_input pre, span.math:not(.stacked *), .eqno")
        )
        for twin in twins.values()
    )
    assert english == chinese
    assert len({len(twin.select("img, table, h2, h3")) for twin in twins.values()}) == 1


def test_a_chinese_notebook_runs_and_then_speaks_chinese(tmp_path):
    path = EDITIONS["zh"] / "_sources" / "chapters" / "02-linear-scores.ipynb"
    notebook = execute(nbformat.read(path, as_version=4), tmp_path)
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
    shown = [out.data.get("text/markdown") for out in outputs if "data" in out]
    assert HANZI.search(notebook.cells[0].source)
    assert any(shown) and all(map(HANZI.search, filter(None, shown)))


@pytest.mark.parametrize("name", ["softmaxlab-core.pdf", "softmaxlab-core-zh.pdf"])
def test_the_core_is_a_short_report_with_its_fonts_embedded(name):
    if not (BUILD / name).exists():
        pytest.skip("The PDF is not built. Run `python run.py pdf` first.")
    pages = PdfReader(BUILD / name).pages
    assert 30 < len(pages) <= 60
    fonts = [f for page in pages for f in page["/Resources"].get("/Font", {}).values()]
    for font in (each.get_object() for each in fonts):
        font = font.get("/DescendantFonts", [font])[0].get_object()
        assert "/CharProcs" in font or any("File" in k for k in font["/FontDescriptor"])
