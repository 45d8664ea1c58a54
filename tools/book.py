"""Build the site in both languages: `python run.py book`.

Each notebook runs in each language. Then Sphinx builds the two editions side by side.
"""

import argparse
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import yaml

from softmaxlab.i18n.messages import LANGUAGE
from tools.cache import outputs_in
from tools.execution import CHAPTERS

ROOT = CHAPTERS.parent
BUILD = ROOT / "_build"
EDITIONS = {"en": BUILD / "html", "zh": BUILD / "html" / "zh"}


@cache
def parts() -> dict[str, list[str]]:
    """The pages under each caption of the contents. The front page has no caption."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    return {"": [toc["root"]]} | {
        part["caption"]: [each["file"] for each in part["chapters"]]
        for part in toc["parts"]
    }


def core_pages() -> list[str]:
    """The course report: every page up to the end of the last part called "Core"."""
    captions = [*parts()]
    last = max(n for n, caption in enumerate(captions) if caption.startswith("Core"))
    return [page for caption in captions[: last + 1] for page in parts()[caption]]


def run_notebooks() -> None:
    outputs = outputs_in(ROOT)
    stale = outputs.stale(sorted(CHAPTERS.glob("[0-9]*.ipynb")))
    print(f"Running {len(stale)} notebooks", flush=True)
    if errors := outputs.run(stale):
        sys.exit("\n".join(f"{path.name} failed:\n{e}" for path, e in errors.items()))


def build_edition(name: str) -> bool:
    from jupyter_book.sphinx import build_sphinx

    overrides = {
        "external_toc_path": (ROOT / "_toc.yml").as_posix(),
        "latex_individualpages": False,
        "has_twin": True,
    }
    if name == "zh":
        overrides |= {"language": "zh_CN", "html_search_language": "en"}
    failure = build_sphinx(
        ROOT,
        EDITIONS[name],
        noconfig=True,
        path_config=ROOT / "_config.yml",
        confoverrides=overrides,
        doctreedir=BUILD / f"doctrees-{name}",
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    return not failure


def build(with_solutions: bool = True) -> None:
    run_notebooks()
    variables = os.environ | ({} if with_solutions else {"SOLUTIONS": "0"})
    command = [sys.executable, "-m", "tools.book", "--edition"]
    editions = [
        subprocess.Popen([*command, name], env=variables | {LANGUAGE: name}, cwd=ROOT)
        for name in EDITIONS
    ]
    if any([each.wait() for each in editions]):
        sys.exit("The book was not built: see the warnings above.")
    for folder in EDITIONS.values():
        print(f"Wrote {Path(folder, 'index.html').relative_to(ROOT)}")


def parser_for(task: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python run.py {task}", description=description)
    parser.add_argument("--no-solutions", action="store_true", help="leave them out")
    return parser


if __name__ == "__main__":
    parser = parser_for("book", __doc__)
    parser.add_argument("--edition", choices=EDITIONS, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.edition:
        sys.exit(not build_edition(given.edition))
    build(not given.no_solutions)
