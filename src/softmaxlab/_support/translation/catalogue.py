"""Look up the Chinese of a paragraph, or of one of the library's messages.

A page's paragraph is found whole. A message is made from an f-string, whose values may
be any text, so the entries of ``library.po`` are matched against it as patterns.
"""

import os
import re
from functools import cache
from pathlib import Path

from softmaxlab._support.translation.placeholders import (
    PLACEHOLDER,
    filled,
    has_words,
    sentences,
    with_placeholders,
)

LANGUAGE = "SOFTMAXLAB_LANGUAGE"
FOLDER = Path(__file__).parent / "zh"
LIBRARY, FIGURES = FOLDER / "library.po", FOLDER / "figures.po"
_QUOTED = re.compile(r"(?<!\w)'[^']*'(?!\w)|\"[^\"]*\"|`[^`]*`")
# The default models' names, which a report's tables give in Chinese.
_MODEL_NAME = re.compile(
    r"linear|powers|cross terms|splines|radial|automatic|no penalty|degree \d+"
)
_PRIVATE_USE = 0xF0000  # characters that no text has, to stand for what is quoted


def language() -> str:
    """Return "zh" or "en": the language of pages, figures and the lab's diagnoses."""
    return "zh" if os.environ.get(LANGUAGE, "").startswith("zh") else "en"


def use_language(name: str) -> None:
    """Show text, figures and diagnoses in Chinese ("zh") or English ("en")."""
    if name not in ("en", "zh"):
        raise ValueError(f"The language must be 'en' or 'zh', not {name!r}.")
    os.environ[LANGUAGE] = name


def localise(text: str) -> str:
    """Return finished text in the chosen language; what has no translation stays."""
    return text if language() == "en" else paragraph(text) or message(text)


@cache
def entries(*files: Path) -> dict[str, str]:
    """Return the translations in these catalogues; by default, in the pages'."""
    import polib  # the English edition, and the browser with it, does without

    found = {}
    for file in files or sorted(set(FOLDER.glob("*.po")) - {LIBRARY, FIGURES}):
        for entry in polib.pofile(file, encoding="utf-8").translated_entries():
            if _placeholders(entry.msgid) != _placeholders(entry.msgstr):
                raise ValueError(
                    f"{file.name}, line {entry.linenum}: the translation must have "
                    f"the placeholders of {entry.msgid!r}, each once."
                )
            found[entry.msgid] = entry.msgstr
    return found


def paragraph(text: str, *files: Path) -> str | None:
    """Return a paragraph's translation, or None if it has none."""
    entry, values = with_placeholders(text)
    if not has_words(entry):
        return text
    translation = entries(*files).get(entry)
    return translation and filled(translation, values)


def message(text: str) -> str:
    """Translate a message by sentences. The user's text is quoted, and stays."""
    quoted: dict[int, str] = {}

    def hide(found: re.Match[str]) -> str:
        name = _MODEL_NAME.fullmatch(found[0][1:-1]) and paragraph(found[0][1:-1])
        quoted[code := _PRIVATE_USE + len(quoted)] = f"“{name}”" if name else found[0]
        return chr(code)

    def line(found: re.Match[str]) -> str:
        joined = " ".join(map(_phrase, sentences(found[0])))
        return re.sub("(?<=[。？！]) ", "", joined)

    return re.sub(r"\S(?:.*\S)?", line, _QUOTED.sub(hide, text)).translate(quoted)


def as_pattern(text: str) -> str:
    """Return the entry for a sentence of source code that has {} for each value."""
    parts = _QUOTED.sub("{}", text).split("{}")
    return "".join(f"{part}{{{n}}}" for n, part in enumerate(parts[:-1])) + parts[-1]


def _phrase(text: str) -> str:
    for longest_part, pattern, translation in _patterns() if has_words(text) else ():
        if longest_part in text and (found := pattern.fullmatch(text)):
            return filled(translation, [*map(_phrase, found.groups())])
    return text


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], str]]:
    """Return the library's entries, those with the most words of their own first."""
    parts = {entry: PLACEHOLDER.split(entry)[::2] for entry in entries(LIBRARY)}
    return [
        (
            max(parts[entry], key=len),
            re.compile("(.*?)".join(map(re.escape, parts[entry]))),
            entries(LIBRARY)[entry],
        )
        for entry in sorted(parts, key=lambda entry: -len("".join(parts[entry])))
    ]


def _placeholders(text: str) -> list[str]:
    return sorted(PLACEHOLDER.findall(text))
