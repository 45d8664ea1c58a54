"""Look up the Chinese of a page's paragraph, or of a figure's label."""

import os
import re
from functools import cache
from pathlib import Path

from softmaxlab.i18n.messages import FOLDER, entries, language
from softmaxlab.i18n.placeholders import filled, with_placeholders

CODE, FIGURES = FOLDER / "code.po", FOLDER / "figures.po"
FOR_THE_SITE = "SOFTMAXLAB_SITE"  # the build sets this variable in its kernels


def localise(text: str) -> str:
    """Return a paragraph in the chosen language; one that has no translation stays.

    The build translates paragraphs later, so that a new one runs no notebook again.
    """
    if language() == "en" or os.environ.get(FOR_THE_SITE):
        return text
    return paragraph(text) or text


def paragraph(text: str, *files: Path) -> str | None:
    """Return a paragraph's translation, or None. By default, from the pages'."""
    if not is_english(text):
        return text
    entry, values = with_placeholders(text)
    translation = entries(*files or _pages()).get(entry)
    return translation and filled(translation, values)


def is_english(text: str) -> bool:
    """Whether it has words to translate. A message is in Chinese from the start.

    An English paragraph that quotes Chinese marks it with ``<span lang="zh">``.
    """
    entry, _ = with_placeholders(re.sub('<span lang="zh">.*?</span>', "", text))
    return bool(re.search("[A-Za-z]{2}", entry)) and not has_hanzi(entry)


def has_hanzi(text: str) -> bool:
    """Whether it has a Chinese character."""
    return bool(re.search("[一-鿿]", text))


@cache
def _pages() -> list[Path]:
    return sorted(set(FOLDER.glob("*.po")) - {CODE, FIGURES})
