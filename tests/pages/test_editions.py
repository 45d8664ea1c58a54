"""The two editions agree, and the files that they offer are whole."""

import ast
import re
from collections import Counter
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tools.book import BUILD, EDITIONS, ROOT, core_pages, parts
from tools.execution import execute

pytestmark = [pytest.mark.notebook, pytest.mark.usefixtures("built")]
PAGES = [page for pages in parts().values() for page in pages]
NOTEBOOKS = [page for page in PAGES if (ROOT / f"{page}.ipynb").exists()]
FOR_STUDENTS = [*core_pages(), *parts()["Your turn"], "chapters/26-glossary"]
DECIMAL = re.compile(r"\d+\.\d+")
# A sentence has a small word beside another. A term's English, in brackets, has none.
SMALL_WORD = "(?:[Tt]he|an?|of|is|are|and|for|with|to|in|not|from|your?|no|at|on)"
ENGLISH = re.compile(
    rf"\b(?:{SMALL_WORD} [a-z]{{2,}}|[A-Za-z]{{2,}} {SMALL_WORD})\b.*"
    rf"|^[a-z]+: [a-z]{{4,}}.*",  # such as a check's verdict
    re.MULTILINE,
)
HANZI = re.compile("[一-鿿]")


def article(edition, page):
    html = (EDITIONS[edition] / f"{page}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").select_one("article.bd-article")


@pytest.mark.parametrize("page", PAGES)
def test_twins_link_to_each_other_and_have_the_same_formulas_and_figures(page):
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
            each.get_text() for each in twin.select("span.math:not(.stacked *), .eqno")
        )
        for twin in twins.values()
    )
    assert english == chinese
    assert len({len(twin.select("img, table, h2, h3")) for twin in twins.values()}) == 1


def download(edition, page):
    return nbformat.read(EDITIONS[edition] / "_sources" / f"{page}.ipynb", as_version=4)


def logic_of(source):
    """The code without its words: every string is blank, and values keep no order."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            values = (v for v in node.values if isinstance(v, ast.FormattedValue))
            node.values = sorted(values, key=ast.dump)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


def printed(cell):
    outputs = cell.get("outputs", [])
    plain = (out.data for out in outputs if [*out.get("data", ())] == ["text/plain"])
    return "\n".join(
        [*(o.get("text", "") for o in outputs), *(p["text/plain"] for p in plain)]
    )


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_the_chinese_code_has_the_same_logic_and_prints_the_same_numbers(page):
    chinese = {cell.id: cell for cell in download("zh", page).cells}
    for cell in download("en", page).cells:
        if cell.cell_type == "code":
            twin = chinese[cell.id]
            assert logic_of(twin.source) == logic_of(cell.source)
            numbers = [sorted(DECIMAL.findall(printed(each))) for each in (cell, twin)]
            assert numbers[0] == numbers[1]


def english_in(page):
    """The sentences of a page that are English, its outputs and comments included."""
    # Names in code stay, as do the titles of English books and the folded layout code.
    for kept in page.select("code, .math, script, #further-reading, details.hide"):
        kept.decompose()
    for code in page.select(".highlight-ipython3 pre, .highlight-python pre"):
        code.string = "\n".join(each.get_text() for each in code.select(".c1, .sd"))
    texts = [page.get_text("\n"), *(image["alt"] for image in page.select("img"))]
    return ENGLISH.findall("\n".join(texts))


@pytest.mark.parametrize("page", FOR_STUDENTS)
def test_a_student_needs_no_english(page):
    assert english_in(article("zh", page)) == []
    assert len(english_in(article("en", page))) > 5  # so it would be found


def test_the_chinese_glossary_is_in_the_order_of_its_pinyin():
    terms = [
        h.get_text()[0] for h in article("zh", "chapters/26-glossary").select("h2")
    ]
    places = [terms.index(start) for start in "白超过交梯学准"]
    assert places == sorted(places)


def test_the_site_is_ready_for_any_host():
    assert (EDITIONS["en"] / ".nojekyll").exists()
    assert not [*EDITIONS["en"].rglob("jupyter_execute")]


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
    assert 30 < len(pages) < 56
    fonts = [f for page in pages for f in page["/Resources"].get("/Font", {}).values()]
    for font in (each.get_object() for each in fonts):
        font = font.get("/DescendantFonts", [font])[0].get_object()
        assert "/CharProcs" in font or any("File" in k for k in font["/FontDescriptor"])
