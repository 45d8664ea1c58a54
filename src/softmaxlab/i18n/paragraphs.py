"""Look up the Chinese of a page's paragraph, or of a figure's label."""

from functools import cache
from pathlib import Path

from softmaxlab.i18n.messages import FOLDER, entries, language
from softmaxlab.i18n.placeholders import filled, has_words, with_placeholders

FIGURES = FOLDER / "figures.po"


def localise(text: str) -> str:
    """Return a paragraph in the chosen language; one that has no translation stays."""
    return text if language() == "en" else paragraph(text) or text


def paragraph(text: str, *files: Path) -> str | None:
    """Return a paragraph's translation, or None. By default, from the pages'."""
    entry, values = with_placeholders(text)
    if not has_words(entry):
        return text
    translation = entries(*files or _pages()).get(entry)
    return translation and filled(translation, values)


@cache
def _pages() -> list[Path]:
    return sorted(set(FOLDER.glob("*.po")) - {FIGURES})
