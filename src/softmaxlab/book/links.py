"""Links between pages, for a notebook that may have no neighbours."""

import re
from pathlib import Path

from softmaxlab.i18n import marktr, tr

_LINK = re.compile(r"\[([^\]]+)\]\(((\d+)-([\w-]+)\.(?:ipynb|md))(#[^)]*)?\)")
_NAMED_PAGES = {
    "abstract": marktr("overview"),
    "api": marktr("API reference"),
    "glossary": marktr("glossary"),
    "bibliography": marktr("bibliography"),
}


def without_dead_links(markdown: str, folder: Path | None) -> str:
    """Turn each link to a page that is not in the folder into words that name it.

    Examples
    --------
    >>> text = "the [loss](03-softmax.ipynb) of a [row](26-glossary.md#row)"
    >>> without_dead_links(text, None)
    'the loss (chapter 3) of a row (see the glossary)'
    """

    def in_words(link: re.Match[str]) -> str:
        words, file, number, name, anchor = link.groups("")
        if folder is not None and (folder / file).is_file():
            return link[0]
        page = _NAMED_PAGES.get(name, "")
        if "eq-" in anchor or (page and page.lower() in words.lower()):
            return words  # an equation's number starts with its chapter's
        if page:
            return tr("{words} (see the {page})", words=words, page=tr(page))
        return tr("{words} (chapter {number})", words=words, number=int(number))

    return _LINK.sub(in_words, markdown)
