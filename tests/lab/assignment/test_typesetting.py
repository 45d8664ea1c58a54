"""A student's text stays text."""

import pytest
from bs4 import BeautifulSoup

from softmaxlab.lab.assignment.typesetting import markdown_html


def typeset(text, folder=None, attachments=None):
    return BeautifulSoup(markdown_html(text, folder, attachments or {}), "html.parser")


def test_an_answer_has_formulas_and_images_but_no_markup():
    text = r"<b>x</b> $\frac{a<b}{\text{<i>}}$ ![proof](attachment:p.png)"
    page = typeset(text, attachments={"p.png": {"image/png": ["AA", "AA"]}})
    assert page.select("b, i") == []
    assert page.mfrac.get_text() == "a<b<i>"
    assert page.img["src"] == "data:image/png;base64,AAAA"


@pytest.mark.parametrize("command", ["href", "style", "class", "cssId"])
@pytest.mark.parametrize("around", ["${}$", "$$\\frac{{1}}{{{}}}$$"])
def test_a_formula_sets_no_link_style_or_name(command, around):
    page = typeset(around.format(rf"\{command}{{position:fixed}}{{x}}"))
    assert "x" in page.math.get_text()
    assert "fixed" not in str([element.attrs for element in page.select("*")])


def test_a_typed_line_stays_a_line():
    assert len(typeset("1、第一点\n2、第二点")("br")) == 1


def test_a_formula_keeps_its_layout():
    page = typeset(
        r"$$\begin{aligned} a &= \binom{n}{k} \\ &= \mathrm{d} \end{aligned}$$"
    )
    assert page.mtd["columnalign"] == "right" and page.mfrac["linethickness"] == "0"


def test_only_a_given_folder_is_read(tmp_path, monkeypatch):
    (tmp_path / "own.png").write_bytes(b"own")
    monkeypatch.chdir(tmp_path)
    assert typeset("![](own.png)", tmp_path).img and not typeset("![](own.png)").img


def test_only_links_to_the_web_stay():
    page = typeset("[a](03-softmax.ipynb) [b](https://example.org/)")
    assert [link.get("href") for link in page("a")] == [None, "https://example.org/"]
