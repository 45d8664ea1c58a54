"""The Chinese edition changes the words of a page, and nothing else."""

import re

import polib
import pytest
from markdown_it import MarkdownIt

from softmaxlab.i18n.documents import in_html, in_markdown
from softmaxlab.i18n.messages import FOLDER, entries
from softmaxlab.i18n.paragraphs import paragraph
from tools.site.editions import NOT_TRANSLATED, marked

CATALOGUES = sorted(FOLDER.glob("*.po"))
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
