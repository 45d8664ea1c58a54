"""Bring the messages' catalogues up to date: `python -m tools.messages [FOLDER…]`.

Babel finds the templates. Each folder of source code has a catalogue of its own.
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

from softmaxlab.i18n.messages import MESSAGES

ROOT = Path(__file__).resolve().parent.parent
# The calls that hold templates, and in which arguments. A Mistake has two apart.
KEYWORDS = [
    {"tr": None, "marktr": None, "trn": (1, 2), "Mistake": (1,)},
    {"Mistake": (2,)},
]
METHODS = {".py": "python", ".js": "javascript"}
HEADER = {
    "Content-Type": "text/plain; charset=UTF-8",
    "Language": "zh_CN",
    "Plural-Forms": "nplurals=1; plural=0;",
}


def source_folders() -> list[Path]:
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("tools/**/*.py")]
    return sorted({file.parent for file in files})


def catalogue_of(folder: Path) -> Path:
    """src/softmaxlab/lab/tasks has lab.tasks.po, and tools/site has tools.site.po."""
    name = ".".join(folder.relative_to(ROOT).parts).removeprefix("src.")
    return MESSAGES / f"{name.removeprefix('softmaxlab.')}.po"


def templates_in(folder: Path) -> Iterator[polib.POEntry]:
    files = sorted([*folder.glob("*.py"), *folder.glob("static/*.js")])
    found = (
        each
        for file, keywords in product(files, KEYWORDS)
        for each in extract_from_file(METHODS[file.suffix], file, keywords)
    )
    for template in dict.fromkeys(template for _, template, *_ in found):
        if isinstance(template, str):
            yield polib.POEntry(msgid=template)
        else:
            one, many = template
            yield polib.POEntry(msgid=one, msgid_plural=many, msgstr_plural={0: ""})


def message_catalogues() -> dict[Path, list[polib.POEntry]]:
    """Today's templates. One that moved to another folder keeps its translation."""
    known = {
        (entry.msgid, entry.msgid_plural): entry
        for file in MESSAGES.glob("*.po")
        for entry in polib.pofile(file).translated_entries()
    }
    return {
        catalogue_of(folder): [
            known.get((entry.msgid, entry.msgid_plural), entry)
            for entry in templates_in(folder)
        ]
        for folder in source_folders()
    }


def save(file: Path, entries: list[polib.POEntry]) -> None:
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = HEADER
    catalogue.extend(entries)
    file.unlink(missing_ok=True)
    if entries:
        catalogue.save(file, newline="\n")


if __name__ == "__main__":
    chosen = {catalogue_of(Path(each).resolve()) for each in sys.argv[1:]}
    for file, entries in message_catalogues().items():
        if file in chosen or not chosen:
            save(file, entries)
            if missing := sum(not entry.translated() for entry in entries):
                print(f"{file.name}: {missing} entries need translating")
