"""Run the appendix "Your own data" on a table, and write it as one HTML file."""

import argparse
import ast
import inspect
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from markdown_it import MarkdownIt
from traitlets.config import Config

from softmaxlab import compare, read_table
from softmaxlab.evaluation.metrics import MEASURES

ROOT = Path(__file__).resolve().parent.parent
APPENDIX = ROOT / "chapters" / "22-own-data.ipynb"
REPORT = ROOT / "_build" / "report.html"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<main>
<h1>{title}</h1>
{body}
</main>
</html>
"""
# The command sets these itself, or the appendix does.
_NOT_OPTIONS = {"path", "target", "like", "X", "y", "models", "groups", "scoring"}


def options_of(text: str) -> dict[str, dict]:
    """Read `drop=["a"], folds=5`, and give each to the function that takes it."""
    try:
        call = ast.parse(f"options({text})", mode="eval").body
        given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        if call.args:
            raise ValueError
    except (SyntaxError, ValueError, AttributeError):
        raise ValueError(
            "OPTIONS must be written as in Python, such as "
            f"""OPTIONS='drop=["Name"], folds=5', not {text}"""
        ) from None
    takes = {
        setting: set(inspect.signature(function).parameters) - _NOT_OPTIONS
        for setting, function in {"READING": read_table, "COMPARING": compare}.items()
    }
    known = set.union(*takes.values())
    if unknown := [name for name in given if name not in known]:
        raise ValueError(
            f"OPTIONS has no {unknown[0]}. It takes {', '.join(sorted(known))}."
        )
    return {
        setting: {name: given[name] for name in given if name in names}
        for setting, names in takes.items()
    }


def prose_html(markdown: str) -> str:
    """Render a cell's text. Its links lead into the book, so only their words stay."""
    parser = MarkdownIt()
    for rule in ("link_open", "link_close"):
        parser.add_render_rule(rule, lambda *_: "")
    return parser.render(markdown)


def run_appendix(settings: dict) -> Iterator[str]:
    """Yield the appendix's text and outputs as HTML, without its code.

    The cell tagged `settings` is overridden. Cells tagged `guide` are left out, and so
    are those tagged `new` unless there is a second table. The cells run in this
    process, so that settings are passed as values and progress shows in the terminal.
    """
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    left_out = {"guide"} if settings["NEW_PATH"] else {"guide", "new"}
    variables: dict = {"__name__": "report"}
    for number, cell in enumerate(nbformat.read(APPENDIX, as_version=4).cells):
        tags = set(cell.metadata.get("tags", []))
        if tags & left_out:
            continue
        if cell.cell_type == "markdown":
            if cell.source.startswith("## "):
                print(cell.source.splitlines()[0].removeprefix("## "), flush=True)
            yield prose_html(cell.source)
            continue
        name = shell.compile.cache(cell.source, number)
        with capture_output(stdout=False, stderr=False) as captured:
            exec(compile(cell.source, name, "exec"), variables)
        if "settings" in tags:
            variables.update(settings)
        for output in captured.outputs:
            plain = f"<pre>{escape(output.data.get('text/plain', ''))}</pre>"
            yield output.data.get("text/html", plain)


def write_report(settings: dict, path: Path) -> None:
    """Run the appendix to its end, and only then replace any earlier report."""
    path.parent.mkdir(parents=True, exist_ok=True)
    page = PAGE.format(
        title=escape(f"Softmax classifiers on {Path(settings['PATH']).name}"),
        style=Path(__file__).with_suffix(".css").read_text("utf-8"),
        body="\n".join(run_appendix(settings)),
    )
    path.write_text(page, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.report", description=__doc__)
    parser.add_argument("--data", default="", help="the table")
    parser.add_argument("--target", help="its column of labels; by default the last")
    parser.add_argument("--groups", help="its column of patients, speakers or the like")
    parser.add_argument("--scoring", help=f"one of {', '.join(MEASURES)}")
    parser.add_argument("--new", help="a second table, whose labels are predicted")
    parser.add_argument("--options", default="", help="for read_table and compare")
    parser.add_argument("--output", type=Path, default=REPORT, help="the page to write")
    given = parser.parse_args()
    predictions = given.output.resolve().with_name("predictions.csv")
    try:
        if not given.data:
            raise ValueError("Name a table: make report DATA=file TARGET=column")
        settings = {
            "PATH": given.data,
            "TARGET": given.target or -1,
            "GROUPS": given.groups or None,
            "SCORING": given.scoring or "accuracy",
            "NEW_PATH": given.new or None,
            "OUTPUT": predictions,
        }
        write_report(settings | options_of(given.options), given.output)
    except (OSError, ValueError) as error:
        print(f"No report was written. {error}", file=sys.stderr)
        if "=" in str(error) and given.data and "OPTIONS" not in str(error):
            print("Give such an argument as OPTIONS='name=value'.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. No report was written.", file=sys.stderr)
        return 130
    print(f"Wrote {given.output}" + (f" and {predictions}" if given.new else ""))
    return 0


if __name__ == "__main__":
    sys.exit(main())
