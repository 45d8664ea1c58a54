"""A message is a gettext template with its values, translated where it is made."""

import os
import re
from functools import cache
from pathlib import Path

LANGUAGE = "SOFTMAXLAB_LANGUAGE"
FOLDER = Path(__file__).parent / "zh"
MESSAGES = FOLDER / "messages"
_FIELD = re.compile(r"\{\w+(?:[:!][^{}]*)?\}")


def language() -> str:
    """Return "zh" or "en": the language of pages, figures and the lab's diagnoses."""
    return "zh" if os.environ.get(LANGUAGE, "").startswith("zh") else "en"


def use_language(name: str) -> None:
    """Show text, figures and diagnoses in Chinese ("zh") or English ("en")."""
    if name not in ("en", "zh"):
        raise ValueError(f"The language must be 'en' or 'zh', not {name!r}.")
    os.environ[LANGUAGE] = name


def tr(template: str, /, **values: object) -> str:
    """Translate a template for ``str.format``, and fill in its values if it has any.

    >>> tr("{task} scores {score:.0%}.", task="train", score=0.5)
    'train scores 50%.'
    """
    if language() == "zh":
        template = _messages().get(template, template)
    return template.format(**values) if values else template


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Like :func:`tr`, for a message about ``n`` things. Chinese has only one form.

    >>> trn("{n:,} row", "{n:,} rows", 1200)
    '1,200 rows'
    """
    return tr(singular if n == 1 else plural, n=n, **values)


def marktr(template: str) -> str:
    """Mark a constant for the catalogue. Pass it to :func:`tr` where it is used."""
    return template


@cache
def entries(*files: Path) -> dict[str, str]:
    """Return the translations in these catalogues, by their English."""
    import polib  # the English edition does without

    found = {}
    for file in files:
        for entry in polib.pofile(file, encoding="utf-8").translated_entries():
            english = entry.msgid_plural or entry.msgid
            chinese = entry.msgstr or entry.msgstr_plural[0]
            if sorted(_FIELD.findall(english)) != sorted(_FIELD.findall(chinese)):
                raise ValueError(
                    f"{file.name}, line {entry.linenum}: the translation must have "
                    f"the placeholders of {english!r}, each as often."
                )
            found[entry.msgid] = found[english] = chinese
    return found


@cache
def _messages() -> dict[str, str]:
    return entries(*sorted(MESSAGES.glob("*.po")))
