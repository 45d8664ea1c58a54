"""List the text that has no Chinese yet, and add it to the catalogues."""

import argparse
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import polib
import yaml

from softmaxlab.book.pictures import MEDIA_TYPE
from softmaxlab.i18n import use_language
from softmaxlab.i18n.documents import Translate
from softmaxlab.i18n.messages import FOLDER
from softmaxlab.i18n.paragraphs import CODE, FIGURES, is_english
from softmaxlab.i18n.placeholders import with_placeholders
from tools.book import ROOT, core_pages, parts, run_notebooks
from tools.cache import outputs_in
from tools.messages import message_catalogues, save
from tools.site.editions import translate_notebook, translate_page
from tools.site.figures import figures_of
from tools.site.pages import finished


def texts_of(page: str) -> dict[Path, list[str]]:
    """A page's paragraphs, the words in its code, and its figures' labels."""
    paragraphs, code, labels = [], [], []

    def collecting(texts: list[str]) -> Translate:
        return lambda text: texts.append(text) or text

    if (source := ROOT / f"{page}.md").exists():
        translate_page(page, source.read_text("utf-8"), collecting(paragraphs))
    else:
        notebook = finished(outputs_in(ROOT), source.with_suffix(".ipynb"))
        translate_notebook(notebook, collecting(paragraphs), collecting(code))
        for figure in figures_of(notebook):
            labels += figure[MEDIA_TYPE]["labels"]
    return {FOLDER / f"{Path(page).name}.po": paragraphs, CODE: code, FIGURES: labels}


def needed() -> Iterator[tuple[Path, str, list[str]]]:
    """Each entry's catalogue, its text, and what its placeholders stand for."""
    title = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))["title"]
    pages = [texts_of(page) for part in parts().values() for page in part]
    for page in [*pages, {FOLDER / "contents.po": [title, *parts()]}]:
        for file, texts in page.items():
            for text in filter(is_english, texts):
                yield file, *with_placeholders(text)


def page_catalogues() -> dict[Path, list[polib.POEntry]]:
    """The catalogues of today's text. A reworded entry gets its old translation."""
    old = {
        (kind(file), entry.msgid): entry
        for file in FOLDER.glob("*.po")
        for entry in polib.pofile(file)
        if entry.msgstr
    }
    wanted = [*needed()]
    keys = {(kind(file), text) for file, text, _ in wanted}
    outdated = {key[1]: entry.msgstr for key, entry in old.items() if key not in keys}
    catalogues = {file: [] for file in FOLDER.glob("*.po")}
    for file, text, values in wanted:
        if (key := (kind(file), text)) not in keys:
            continue  # an entry stands once, with the first page that has it
        keys.remove(key)
        entry = old.get(key) or polib.POEntry(msgid=text)
        if not entry.msgstr and (similar := get_close_matches(text, outdated, 1, 0.75)):
            entry.msgstr, entry.flags = outdated[similar[0]], ["fuzzy"]
        legend = "; ".join(f"{{{n}}} {value}" for n, value in enumerate(values))
        entry.comment = "" if entry.translated() else legend
        catalogues.setdefault(file, []).append(entry)
    return catalogues


def kind(file: Path) -> str:
    """The pages share their entries; the code and the figures have their own."""
    return file.stem if file in (CODE, FIGURES) else "pages"


def main() -> None:
    parser = argparse.ArgumentParser("python run.py translate", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if the core has any"
    )
    check = parser.parse_args().check
    run_notebooks()
    use_language("zh")
    catalogues = page_catalogues() | message_catalogues()
    missing = [
        (file, entry.msgid)
        for file, entries in catalogues.items()
        for entry in entries
        if not entry.translated()
    ]
    for file, text in missing:
        print(f"{file.name}: {text[:100]}")
    print(f"{len(missing)} entries need translating, in {FOLDER.relative_to(ROOT)}")
    if check:
        pages = {page for part in parts().values() for page in part}
        further = {Path(page).name for page in pages - {*core_pages()}}
        sys.exit(any(file.stem not in further for file, _ in missing))
    for file, entries in catalogues.items():
        save(file, entries)


if __name__ == "__main__":
    main()
