"""Links between pages, for a notebook that may have no neighbours."""

import re
from pathlib import Path

_LINK = re.compile(r"\[([^\]]+)\]\(((\d+)-([\w-]+)\.(ipynb|md))(#[^)]*)?\)")
_NAMED_PAGES = {"api": "API reference", "abstract": "abstract"}


def without_dead_links(markdown: str, folder: Path | None) -> str:
    """Turn each link to a page that is not in the folder into words that name it.

    Examples
    --------
    >>> text = "the [loss](03-softmax.ipynb) of a [row](26-glossary.md#row)"
    >>> without_dead_links(text, None)
    'the loss (chapter 3) of a row (see the glossary)'
    """

    def in_words(link: re.Match[str]) -> str:
        words, file, number, name, kind, anchor = link.groups("")
        if folder is not None and (folder / file).is_file():
            return link[0]
        page = _NAMED_PAGES.get(name, name if kind == "md" else "")
        if "eq-" in anchor or (page and page.lower() in words.lower()):
            return words  # an equation's number starts with its chapter's
        return (
            f"{words} (see the {page})" if page else f"{words} (chapter {int(number)})"
        )

    return _LINK.sub(in_words, markdown)
