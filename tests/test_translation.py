"""The Chinese edition changes the words of a page, and nothing else."""

import itertools
import re

import polib
import pytest
import sympy as sp
from markdown_it import MarkdownIt

from softmaxlab._support.translation import catalogue, localise, use_language
from softmaxlab._support.translation.catalogue import LANGUAGE, entries, paragraph
from softmaxlab._support.translation.documents import in_html, in_markdown
from softmaxlab._support.wording import listing
from softmaxlab.symbolic import check_derivative
from tools.site.editions import NOT_TRANSLATED, marked
from tools.site.live import interface_words

CATALOGUES = sorted(catalogue.FOLDER.glob("*.po"))
PAGE = """\
# A title

> One line
> and another, with $x$.

1. First, 96.5% of it.
   - Inner [link](03-softmax.ipynb#loss)

| name | meaning |
|---|---|
| `N` | the size |

```python
print("code stays")
```

$$
a &= b &&{\\small \\textsf{by }\\ln s\\textsf{ alone}}
$$ (eq-label)
"""


def write_catalogue(path, translations):
    file = polib.POFile()
    file.extend(polib.POEntry(msgid=a, msgstr=b) for a, b in translations.items())
    file.save(path)
    return path


def test_each_paragraph_is_found_whole_and_the_structure_stays():
    assert in_markdown(PAGE, lambda text: f"«{' '.join(text.split())}»") == (
        PAGE.replace("A title", "«A title»")
        .replace(
            "One line\n> and another, with $x$.", "«One line and another, with $x$.»"
        )
        .replace("First, 96.5% of it.", "«First, 96.5% of it.»")
        .replace(
            "Inner [link](03-softmax.ipynb#loss)",
            "«Inner [link](03-softmax.ipynb#loss)»",
        )
        .replace("| name | meaning |", "| «name» | «meaning» |")
        .replace("| `N` | the size |", "| «`N`» | «the size» |")
        .replace("{by }", "{«by }")
        .replace("{ alone}", "{ alone»}")
    )


def test_captions_cells_and_alternative_text_are_found_in_html():
    html = (
        '<img alt="A &quot;dot&quot;"><figcaption class="x">It</figcaption><td>no</td>'
    )
    assert in_html(html, str.upper) == (
        '<img alt="A &quot;DOT&quot;"><figcaption class="x">IT</figcaption><td>NO</td>'
    )


def test_the_numbers_come_from_the_english_whatever_they_are(tmp_path):
    file = write_catalogue(tmp_path / "a.po", {"{0} beats {1}.": "{1}不如{0}。"})
    assert paragraph("96.5% beats $x$.", file) == "$x$不如96.5%。"
    assert paragraph("−1,200 beats\n1e-4.", file) == "1e-4不如−1,200。"


@pytest.mark.parametrize("chinese", ["{0}更好。", "{0}{0}{1}", "{0}{2}"])
def test_unequal_placeholders_are_refused(chinese, tmp_path):
    file = write_catalogue(tmp_path / "a.po", {"{0} beats {1}.": chinese})
    with pytest.raises(ValueError, match=r"a\.po, line \d+.*placeholders"):
        paragraph("1 beats 2.", file)


def test_a_changed_paragraph_is_shown_in_english_with_a_mark():
    assert (
        marked("Nobody translated this.") == f"Nobody translated this.{NOT_TRANSLATED}"
    )
    assert marked("96.5%") == "96.5%" and marked("") == ""


@pytest.mark.parametrize("file", CATALOGUES, ids=lambda file: file.stem)
def test_each_translation_keeps_its_links_and_has_no_stray_space_or_mark(file):
    for english, chinese in entries(file).items():
        assert chinese.count("]({") == english.count("]({"), chinese
        assert "*" not in MarkdownIt().renderInline(chinese) or "*" in (
            MarkdownIt().renderInline(english)
        ), chinese
        assert not re.search(r"[一-鿿，。：；] [{\[]|[})] [一-鿿，。：；]", chinese), (
            chinese
        )


def test_english_is_the_default_and_an_unknown_language_is_refused(monkeypatch):
    monkeypatch.delenv(LANGUAGE, raising=False)
    assert localise("Show the solution") == "Show the solution"
    with pytest.raises(ValueError, match="'en' or 'zh'"):
        use_language("fr")


@pytest.mark.parametrize("n_rivals", [1, 2, 3, 5])
def test_each_rival_in_a_list_is_translated(n_rivals, monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")
    kinds = [
        "'a' (the true lead could be up to 1.5 points)",
        "'b' (they tie on every fold)",
    ]
    for rivals in itertools.product(kinds, repeat=n_rivals):
        chinese = localise(listing(rivals, joint="or"))
        assert not re.search("[a-z]{2}|[(),]", chinese), chinese
        assert chinese.count("（") == chinese.count("）") == n_rivals


def test_a_message_keeps_the_users_names_and_translates_the_default_models():
    text = catalogue.message("Model 'powers' warned: 'the class. A weight'")
    assert "“幂”" in text and "'the class. A weight'" in text and "Model" not in text


def test_the_labs_controls_are_not_named_by_the_glossary(monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")
    words = interface_words()
    assert (words["dataset"], words["check"]) == ("数据集", "检查")


def test_a_verdict_on_a_derivative_is_printed_in_chinese(monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")
    t = sp.Symbol("t")
    right, wrong = (check_derivative(t**2, t, each) for each in (2 * t, t))
    assert (repr(right), right.verdict) == ("正确", "correct")
    assert repr(wrong).startswith("错误") and not re.search("[a-z]{2}", repr(wrong))
    assert repr(check_derivative(t**2, t, sp.oo)).startswith("无法判定：")
