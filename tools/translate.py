"""List the text that has no Chinese yet, and add it to the catalogues."""

import argparse
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import polib
import yaml

from softmaxlab.book.pictures import MEDIA_TYPE
from softmaxlab.i18n.messages import FOLDER
from softmaxlab.i18n.paragraphs import FIGURES
from softmaxlab.i18n.placeholders import has_words, with_placeholders
from tools.book import ROOT, core_pages, parts, run_notebooks
from tools.cache import outputs_in
from tools.site.editions import translate_notebook, translate_page
from tools.site.figures import figures_of
from tools.site.pages import finished

HEADER = {"Content-Type": "text/plain; charset=UTF-8", "Language": "zh_CN"}


def texts_of(page: str) -> tuple[list[str], list[str]]:
    """A page's paragraphs, and its figures' labels."""
    paragraphs: list[str] = []

    def collect(text: str) -> str:
        paragraphs.append(text)
        return text

    if (source := ROOT / f"{page}.md").exists():
        translate_page(page, source.read_text("utf-8"), collect)
        return paragraphs, []
    notebook = finished(outputs_in(ROOT), source.with_suffix(".ipynb"))
    translate_notebook(notebook, collect)
    figures = (each[MEDIA_TYPE]["labels"] for each in figures_of(notebook))
    return paragraphs, [label for labels in figures for label in labels]


def needed() -> Iterator[tuple[Path, str, list[str], bool]]:
    """Each entry's catalogue, text and values, and whether it is in the core."""
    title = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))["title"]
    for entry in [title, *filter(None, parts())]:
        yield FOLDER / "contents.po", entry, [], False
    for page in (page for pages in parts().values() for page in pages):
        files = FOLDER / f"{Path(page).name}.po", FIGURES
        for file, texts in zip(files, texts_of(page), strict=True):
            for entry, values in map(with_placeholders, texts):
                if has_words(entry):
                    yield file, entry, values, page in core_pages()


def updated_catalogues() -> tuple[dict[Path, polib.POFile], set[str]]:
    """The catalogues of today's text, and the entries that the core has."""
    old = {
        (kind(file), entry.msgid): entry
        for file in FOLDER.glob("*.po")
        for entry in polib.pofile(file)
        if entry.msgstr
    }
    wanted = [*needed()]
    keys = {(kind(file), text) for file, text, *_ in wanted}
    outdated = {key[1]: entry.msgstr for key, entry in old.items() if key not in keys}
    catalogues: dict[Path, polib.POFile] = {}
    for file, text, values, _ in wanted:
        if (key := (kind(file), text)) not in keys:
            continue  # an entry stands once, with the first page that has it
        keys.remove(key)
        entry = old.get(key) or polib.POEntry(msgid=text)
        if not entry.msgstr and (similar := get_close_matches(text, outdated, 1, 0.75)):
            entry.msgstr, entry.flags = outdated[similar[0]], ["fuzzy"]
        legend = "; ".join(f"{{{n}}} {value}" for n, value in enumerate(values))
        entry.comment = "" if entry.translated() else legend
        catalogues.setdefault(file, polib.POFile(wrapwidth=0)).append(entry)
    return catalogues, {text for _, text, _, in_core in wanted if in_core}


def kind(file: Path) -> str:
    """The pages share their entries; the figures and the library have their own."""
    return file.stem if file == FIGURES else "pages"


def main() -> None:
    parser = argparse.ArgumentParser("python run.py translate", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if the core has any"
    )
    check = parser.parse_args().check
    run_notebooks()
    catalogues, core = updated_catalogues()
    missing = [
        (file, entry.msgid)
        for file, catalogue in catalogues.items()
        for entry in catalogue
        if not entry.translated()
    ]
    for file, text in missing:
        print(f"{file.name}: {text[:100]}")
    print(f"{len(missing)} entries need translating, in {FOLDER.relative_to(ROOT)}")
    if check:
        in_core = sum(text in core for _, text in missing)
        sys.exit(f"{in_core} of them are in the core." if in_core else 0)
    for file in set(FOLDER.glob("*.po")) - set(catalogues):
        file.unlink()
    for file, catalogue in catalogues.items():
        catalogue.metadata = HEADER
        catalogue.save(file, newline="\n")


if __name__ == "__main__":
    main()
