"""Write a report of an assignment's notebook, or on a data file.

The notebook is run afresh. For a data file, the chapter "Your own data" is run on it.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from softmaxlab.evaluation.metrics import METRICS, metric_named
from softmaxlab.i18n import use_language
from softmaxlab.report.terminal import options_of, with_flags

if TYPE_CHECKING:
    from nbformat import NotebookNode

_FOR_DATA = ("target", "groups", "scoring", "new", "options")
_NEEDED = ("ipykernel", "latex2mathml", "mdit_py_plugins", "nbclient")
_IN_CHINESE = re.compile(r"""(?m)^use_language\(["']zh["']\)""")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="report", description=__doc__)
    add = parser.add_argument
    add("file", nargs="?", help="a notebook (.ipynb), or a data file")
    add("--data", help="the same as the file")
    add("--target", help="the data's column of labels; by default the last")
    add("--groups", help="its column of patients, speakers or the like")
    add("--scoring", help=f"one of {', '.join(METRICS)}")
    add("--new", help="a second file, whose labels are predicted")
    add("--options", default="", help="arguments of read_table and compare")
    add("--language", choices=["en", "zh"], help="English or Chinese")
    add("--pdf", action="store_true", help="also print the page, with Chrome or Edge")
    add(
        "--output",
        type=Path,
        help="the .html or .pdf to write; by default, beside the notebook, or "
        "_build/report.html",
    )
    return parser


def _settings(given: argparse.Namespace, file: Path, page: Path) -> dict[str, Any]:
    return {
        "PATH": str(file),
        "TARGET": given.target or -1,
        "GROUPS": given.groups or None,
        "SCORING": metric_named(given.scoring or "accuracy").name,
        "NEW_PATH": given.new or None,
        "OUTPUT": str(page.resolve().with_name("predictions.csv")),
        **options_of(given.options),
    }


def _advice(notebook: "NotebookNode", is_notebook: bool) -> Iterator[str]:
    from softmaxlab.lab.assignment.page import kind_of, unfinished

    for output in (out for cell in notebook.cells for out in cell.get("outputs", [])):
        if kind_of(output) == "advice":
            yield with_flags(output.data["text/plain"])
    yield from unfinished(notebook) if is_notebook else ()


def _write(given: argparse.Namespace, file: Path) -> None:
    """Run the notebook to its end, and only then replace any earlier report."""
    from softmaxlab.lab.assignment.migration import migrate
    from softmaxlab.lab.assignment.page import page_html, report_html
    from softmaxlab.report import running

    is_notebook = file.suffix.lower() == ".ipynb"
    default = file.with_suffix(".html") if is_notebook else Path("_build/report.html")
    output = given.output or default
    if output.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise ValueError(f"--output must end in .html or .pdf, but it is {output}.")
    as_pdf = output.suffix.lower() == ".pdf"
    page = output.with_suffix(".html") if as_pdf else output
    if not is_notebook:
        notebook = running.own_data_notebook(_settings(given, file, page))
    elif unused := [name for name in _FOR_DATA if getattr(given, name)]:
        raise ValueError(
            f"--{unused[0]} is for a data file. Edit the notebook instead."
        )
    else:
        notebook = migrate(running.read_notebook(file))
        code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
        if not given.language and any(map(_IN_CHINESE.search, code)):
            use_language("zh")  # that cell reaches the kernel, but not the page
    page.parent.mkdir(parents=True, exist_ok=True)
    try:
        running.run(notebook, file.parent if is_notebook else Path())
    except running.CellError as error:
        raise error if is_notebook else ValueError(with_flags(error.cause)) from None
    if is_notebook:
        page.write_text(report_html(notebook, file.parent), encoding="utf-8")
    else:
        page.write_text(page_html(notebook, file.parent, False), encoding="utf-8")
    for advice in dict.fromkeys(_advice(notebook, is_notebook)):
        print(advice, file=sys.stderr)
    predictions = f" and {page.with_name('predictions.csv')}" if given.new else ""
    print(f"Wrote {page}{predictions}")
    if as_pdf or given.pdf:
        _print(page)


def _print(page: Path) -> None:
    by_hand = f"Or open {page} in a browser, and print it to a PDF."
    if not find_spec("playwright"):
        sys.exit(f"No PDF was written: run `pip install playwright`. {by_hand}")
    from softmaxlab.report.printing import print_pdf

    try:
        print_pdf(page, page.with_suffix(".pdf"))
    except OSError as error:
        sys.exit(f"No PDF was written. {error} {by_hand}")
    print(f"Wrote {page.with_suffix('.pdf')}")


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    given = _parser().parse_args(arguments)
    if given.language:
        use_language(given.language)
    try:
        if missing := [name for name in _NEEDED if not find_spec(name)]:
            raise ValueError(f"First run: pip install {' '.join(missing)}")
        if not (file := given.file or given.data):
            raise ValueError(
                "Name a notebook or a data file, as in: python run.py report "
                "beans.xlsx --target Class, or make report DATA=beans.xlsx TARGET=Class"
            )
        _write(given, Path(file).expanduser())
    except (OSError, ValueError) as error:
        print(f"No report was written. {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. No report was written.", file=sys.stderr)
        return 130
    return 0
