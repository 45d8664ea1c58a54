"""Each built page is typeset, accessible, light and well linked, in Chromium."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.pages.equations import CUT_OR_TINY, OPEN_THE_FOLDS, UNTYPESET
from tools.browser import BOOK, open_typeset
from tools.execution import CHAPTERS

pytestmark = pytest.mark.notebook
PAGES = sorted(path.stem for path in CHAPTERS.glob("[0-9]*"))
# Colours come from shared style sheets, and take axe half a minute a page. These pages
# have every kind of element: equations, sliders, exercises, tables, notes, signatures.
CHECKED_FOR_COLOUR = ("04", "10", "21", "22", "25")
RULES_OF_COLOUR_AND_SIZE = [
    *("color-contrast", "link-in-text-block", "scrollable-region-focusable"),
    *("button-name", "link-name", "aria-hidden-focus"),
]
VISIBLE_PROSE = """() => {
    const article = document.querySelector("article.bd-article").cloneNode(true);
    for (const e of article.querySelectorAll("pre, code, .sig, script, mjx-container"))
      e.remove();
    return article.textContent;
}"""


def visit(page, name):
    open_typeset(page, BOOK / "chapters" / f"{name}.html")


def serious_faults(page, **options):
    # Contrast is judged on the final colours, not halfway through a fade.
    page.evaluate("document.getAnimations().forEach(fade => fade.finish())")
    # Preloading would have axe itself request the style sheets, which file: forbids.
    # MathJax makes an element of each character, on which axe would spend minutes.
    scope, options = {"exclude": ["mjx-container"]}, options | {"preload": False}
    options["resultTypes"] = ["violations"]
    found = Axe().run(page, scope, options).response["violations"]
    return [
        (fault["id"], [node["html"][:200] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_typeset_accessible_and_fits_a_phone(page, name):
    visit(page, name)
    page.wait_for_function("'fitted' in document.documentElement.dataset")
    page.evaluate(OPEN_THE_FOLDS)
    prose = page.evaluate(VISIBLE_PROSE)
    assert re.findall(r"\\[a-zA-Z(\[]+|\$|\*\*|\]\(|```|:::", prose) == []
    assert (
        page.locator("mjx-merror, mjx-mtext[style*='red'], .problematic").count() == 0
    )
    assert page.locator("article img:not(figure:has(figcaption) img[alt])").count() == 0
    assert page.locator(".search-button-field:visible").count() == 1
    colours = name.startswith(CHECKED_FOR_COLOUR)
    assert serious_faults(page, rules={"color-contrast": {"enabled": colours}}) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.set_viewport_size({"width": 390, "height": 800})
    if colours:
        assert serious_faults(page, runOnly=RULES_OF_COLOUR_AND_SIZE) == []
    page.evaluate(OPEN_THE_FOLDS)  # which waits for the new layout
    assert page.evaluate(UNTYPESET) == page.evaluate(CUT_OR_TINY) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert (
        page.evaluate(
            "(e => e.scrollWidth - e.clientWidth)"
            "(document.querySelector('.bd-article-container'))"
        )
        <= 0
    )


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_light_and_its_links_lead_somewhere(built, name):
    path = BOOK / "chapters" / f"{name}.html"
    soup = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    assets = {
        urlsplit(tag.get("src") or tag["href"]).path
        for tag in soup.select("script[src], link[rel=stylesheet]")
    }
    files = [path, *(path.parent / asset for asset in assets if "mathjax" not in asset)]
    assert sum(file.stat().st_size for file in files) < 3_000_000
    for link in {urlsplit(tag["href"]) for tag in soup.select("a[href]")}:
        if not link.scheme:
            target = path.parent / unquote(link.path) if link.path else path
            assert target.is_file(), link
            assert (
                not link.fragment
                or f'id="{unquote(link.fragment)}"' in target.read_text("utf-8")
            ), link


@pytest.mark.parametrize(
    ("name", "count"), [("03-softmax", 1), ("04-sgd", 1), ("07-regularisation", 1)]
)
def test_widgets_move_by_keyboard_and_print_as_stills(page, name, count):
    visit(page, name)
    expect(page.locator(".book-widget")).to_have_count(count)
    for widget in page.locator(".book-widget").all():
        for slider in widget.get_by_role("slider").all():
            before = widget.locator("img").get_attribute("src")
            slider.press("ArrowLeft")
            assert widget.locator("img").get_attribute("src") != before
    assert page.url.endswith(f"{name}.html")  # the theme turns pages on the same keys
    page.emulate_media(media="print")
    expect(page.get_by_role("slider")).to_have_count(0)
    expect(page.locator(".widget-still").first).to_be_visible()


def test_the_front_page_leads_to_a_search_that_finds(page):
    page.goto((BOOK / "index.html").as_uri())
    page.wait_for_url("**/00-abstract.html")
    page.locator(".search-button-field:visible").click()
    page.locator("input[type=search]:visible").fill("Jacobian")
    page.keyboard.press("Enter")
    first = page.locator("#search-results a").first
    expect(first).to_have_attribute("href", re.compile("05-gradient"), timeout=60_000)
