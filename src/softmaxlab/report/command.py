"""Write a report of an assignment's notebook, or on a data file.

The notebook is run afresh. For a data file, the chapter "Your own data" is run on it.
"""

import argparse
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from softmaxlab.data.saving import require_own_predictions
from softmaxlab.i18n import marktr, tr, use_language
from softmaxlab.report.files import require_replaceable, write_report
from softmaxlab.report.printing import print_pdf, require_browser
from softmaxlab.tuning.scoring import METRICS

_FOR_DATA = ("target", "groups", "scoring", "new", "options", "experiments")
_NEEDED = ("ipykernel", "latex2mathml", "mdit_py_plugins", "nbclient")
_HOW_TO_PASS = marktr(
    "To pass an argument, write it as in --options \"drop=['Name'], folds=5\", or give "
    "that to make as OPTIONS."
)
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
    add(
        "--experiments",
        action="store_true",
        help="add sections on the degree, the learning rate and the penalty",
    )
    add("--language", choices=["en", "zh"], help="English or Chinese")
    add("--pdf", action="store_true", help="also print the page, with Chrome or Edge")
    add(
        "--output",
        type=Path,
        help="the .html or .pdf to write; by default, beside the notebook, or "
        "_build/report.html",
    )
    return parser


def _outputs(given: argparse.Namespace, default: Path) -> tuple[Path, Path | None]:
    """Return the page and any PDF, once it is sure that they can be written."""
    output = given.output or default
    if output.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise ValueError(tr("--output must end in .html or .pdf: {path}", path=output))
    page, pdf = output, output.with_suffix(".pdf") if given.pdf else None
    if output.suffix.lower() == ".pdf":
        page, pdf = output.with_suffix(".html"), output
    require_replaceable(page)
    if pdf:
        require_replaceable(pdf)
        require_browser()
    page.parent.mkdir(parents=True, exist_ok=True)
    return page, pdf


def _notebook_report(given: argparse.Namespace, file: Path) -> tuple[str, list[str]]:
    """Return the page of a student's notebook, and what is still to be done."""
    from softmaxlab.lab.assignment.migration import migrate
    from softmaxlab.lab.assignment.page import report_html, unfinished
    from softmaxlab.report.running import read_notebook, run

    if unused := [name for name in _FOR_DATA if getattr(given, name)]:
        text = tr("--{flag} is for a data file. Edit the notebook instead.")
        raise ValueError(text.format(flag=unused[0]))
    notebook = migrate(read_notebook(file))
    code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    if not given.language and any(map(_IN_CHINESE.search, code)):
        use_language("zh")  # that cell reaches the kernel, but not the page
    run(notebook, file.parent, is_own=True)
    return report_html(notebook, file.parent), list(unfinished(notebook))


def _data_report(
    given: argparse.Namespace, file: Path, predictions: Path
) -> tuple[str, list[str]]:
    """Return the page on a data file, and the advice that it leaves out."""
    from softmaxlab.lab.assignment.page import kind_of, page_html
    from softmaxlab.report.running import run
    from softmaxlab.report.settings import own_data_notebook

    if given.new:
        require_own_predictions(predictions.resolve(), Path(given.new).resolve())
    try:
        notebook = own_data_notebook(given, file, predictions)
        run(notebook, Path(), is_own=False)
    except ValueError as error:
        raise ValueError(f"{error}\n{tr(_HOW_TO_PASS)}") from None
    outputs = (out for cell in notebook.cells for out in cell.get("outputs", []))
    advice = [out.data["text/plain"] for out in outputs if kind_of(out) == "advice"]
    page = page_html(notebook, file.parent, with_code=False)
    return page, [*advice, tr(_HOW_TO_PASS)] if advice else []


def _write(given: argparse.Namespace, file: Path) -> None:
    """Run the notebook to its end, and only then replace any earlier report."""
    is_notebook = file.suffix.lower() == ".ipynb"
    default = file.with_suffix(".html") if is_notebook else Path("_build/report.html")
    page, pdf = _outputs(given, default)
    predictions = page.with_name("predictions.csv")
    if is_notebook:
        html, advice = _notebook_report(given, file)
    else:
        html, advice = _data_report(given, file, predictions)
    write_report(page, html.encode())
    for line in dict.fromkeys(advice):
        print(line, file=sys.stderr)
    for path in [page, predictions] if given.new else [page]:
        print(tr("Wrote {path}", path=path))
    if pdf:
        with TemporaryDirectory() as folder:
            print_pdf(page, draft := Path(folder, "report.pdf"))
            write_report(pdf, draft.read_bytes())
        print(tr("Wrote {path}", path=pdf))


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    given = _parser().parse_args(arguments)
    if given.language:
        use_language(given.language)
    try:
        if missing := " ".join(name for name in _NEEDED if not find_spec(name)):
            raise ValueError(tr("First run: pip install {names}", names=missing))
        if not (file := given.file or given.data):
            text = tr(
                "Name a notebook or a data file, as in: python run.py report "
                "beans.xlsx --target Class, or make report DATA=beans.xlsx TARGET=Class"
            )
            raise ValueError(text)
        _write(given, Path(file).expanduser())
    except (OSError, ValueError) as error:
        print(tr("The report was not finished. {cause}", cause=error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("", tr("Interrupted."), sep="\n", file=sys.stderr)
        return 130
    return 0
