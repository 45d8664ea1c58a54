"""The built book on a phone, in Chromium and in Firefox."""

import pytest

from tests.pages.equations import CUT_OR_TINY, OPEN_THE_FOLDS, UNTYPESET

pytestmark = pytest.mark.notebook


# test_chromium.py visits every page. These three have the widest equations.
@pytest.mark.parametrize("name", ["05-gradient", "07-regularisation", "16-newton"])
@pytest.mark.parametrize("phone", ["firefox"], indirect=True)
def test_every_equation_is_whole_and_legible(phone, name):
    phone.open(f"chapters/{name}.html")
    phone.evaluate(OPEN_THE_FOLDS)
    assert phone.evaluate(UNTYPESET) == []
    assert phone.evaluate(CUT_OR_TINY) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_cut_equation_would_be_found(phone):
    phone.open("chapters/04-sgd.html")
    # In one step, since the page would fit the equation again at its next frame.
    widen = "document.querySelector('#equation-eq-unbiased').className = 'math'"
    assert len(phone.evaluate(f"({widen}, {CUT_OR_TINY})")) == 1


def test_a_wide_table_says_that_it_scrolls_and_keeps_its_row_names(phone):
    phone.open("chapters/19-case-studies.html")
    assert phone.sees(".scroll-hint:has(+ .scrolls.scrolling)")
    scrolled, moved = phone.evaluate(
        """(() => {
            const box = document.querySelector(".scrolls.scrolling");
            const name = box.querySelector("tbody th");
            box.scrollLeft = box.scrollWidth;
            const left = (each) => each.getBoundingClientRect().left;
            return [box.scrollLeft, Math.abs(left(name) - left(box))];
        })()"""
    )
    assert scrolled > 20 and moved < 2


def test_a_tap_enlarges_a_figure_and_another_closes_it(phone):
    phone.open("chapters/06-basis-functions.html")
    phone.tap(".book-figure img")
    assert phone.wait_for("document.querySelector('dialog.enlarged img')?.width") > 500
    phone.tap("dialog.enlarged button")
    phone.wait_for("!document.querySelector('dialog.enlarged')")


def test_the_contents_drawer_closes_after_a_tap(phone):
    phone.open("chapters/02-linear-scores.html")
    phone.tap(".bd-header-article .secondary-toggle")
    phone.tap("dialog[open] a[href='#takeaways']")
    phone.wait_for("location.hash && !document.querySelector('dialog[open]')")


def test_thumbs_numbers_and_picture_agree_after_back(phone):
    def state():
        return phone.evaluate(
            """(widget => [
                widget.querySelector("input").value,
                widget.querySelector("input + span").textContent,
                widget.querySelector("img").src,
            ])(document.querySelector(".book-widget"))"""
        )

    phone.open("chapters/04-sgd.html")
    start = state()
    phone.tap(".book-widget input", across=0.02)
    moved = state()
    assert all(map(str.__ne__, start, moved))
    phone.tap(".right-next")
    phone.wait_for("location.href.includes('05-') && document.readyState == 'complete'")
    phone.evaluate("history.back()")
    phone.wait_for(
        "location.href.includes('04-') && 'fitted' in document.documentElement.dataset"
    )
    assert state() in (start, moved)


def test_a_fold_opens_with_one_tap_and_then_offers_to_hide(phone):
    phone.open("chapters/02-linear-scores.html")
    for kind in ("solution", "check"):
        label = f"document.querySelector('details.{kind} summary').innerText"
        assert phone.evaluate(label) == f"Show the {kind}"
        assert not phone.sees(f"details.{kind} p")
        phone.tap(f"details.{kind} summary .when-shut")
        phone.wait_for(f"{label} == 'Hide the {kind}'")
        assert phone.sees(f"details.{kind} p")


def test_the_link_to_the_other_edition_keeps_the_readers_place(phone):
    phone.open("chapters/02-linear-scores.html")
    phone.evaluate("document.querySelector('#takeaways').scrollIntoView()")
    phone.wait_for("document.querySelector('.twin a').hash == '#takeaways'")
    phone.evaluate("document.querySelector('.twin a').click()")
    phone.wait_for(
        "location.href.endsWith('zh/chapters/02-linear-scores.html#takeaways')"
    )


@pytest.mark.parametrize("words", ["Jacobian", "chain rule"])
def test_a_search_result_has_an_excerpt_and_opens_at_the_word(phone, words):
    phone.open(f"search.html?q={words.replace(' ', '+')}")
    result = "#search-results li:has(a[href*='05-gradient'])"
    excerpt = phone.wait_for(f'document.querySelector("{result} .context")?.innerText')
    assert words.lower() in excerpt.lower() and len(excerpt) > 80
    phone.tap(f"{result} a")
    found, top = phone.wait_for(
        """(mark => [mark.textContent, mark.getBoundingClientRect().top])
           (document.querySelector("article .found"))"""
    )
    assert found.lower() == words.lower() and 0 < top < 800
