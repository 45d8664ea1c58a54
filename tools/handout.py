"""Write all that a class needs for the assignment into one folder."""

import argparse
import re
import shutil
import sys
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder
from nbformat import NotebookNode

from softmaxlab import load_dataset, read_table
from softmaxlab.data.download import locate
from softmaxlab.data.installed import INSTALLED
from softmaxlab.data.studies import STUDIES
from softmaxlab.data.toys import TOYS
from softmaxlab.i18n import language, localise, use_language
from tools.formulas import add_formulas
from tools.site.downloads import IN_CHINESE, stand_alone

ROOT = Path(__file__).resolve().parent.parent
ASSIGNMENT = ROOT / "chapters" / "13-assignment.ipynb"


def notebook_for(dataset: str, target: str | None) -> NotebookNode:
    """The assignment with its formulas and no outputs, set to this dataset."""
    notebook = nbformat.read(ASSIGNMENT, as_version=4)
    add_formulas(notebook)
    stand_alone(notebook, with_solutions=False)
    values = {"DATASET": dataset, "TARGET": target or -1}
    for cell in (each for each in notebook.cells if each.cell_type == "code"):
        cell.outputs, cell.execution_count = [], None
        if cell.source == IN_CHINESE:
            cell.metadata["tags"] = ["guide"]
        if "settings" in cell.metadata.get("tags", []):
            cell.source = re.sub(
                r"(?m)^(DATASET|TARGET) = \S+",
                lambda found: f"{found[1]} = {values[found[1]]!r}",
                cell.source,
            )
    return notebook


def find_data(name: str, target: str | None) -> tuple[Path | None, str]:
    """A dataset's file, unless the package has the dataset, and its credit."""
    if name in STUDIES:
        return locate(STUDIES[name].file), load_dataset(name).credit
    if name in INSTALLED or name in TOYS:
        return None, load_dataset(name).credit
    if not Path(name).suffix:
        known = ", ".join([*STUDIES, *INSTALLED, *TOYS])
        raise ValueError(f"--data takes a file or one of {known}, not {name!r}.")
    return read_table(name, target or -1).source, ""  # fail here, and not in class


def instructions(wheel: str) -> str:
    chinese = ["--language", "zh"] if language() == "zh" else []
    pip, package = ["python", "-m", "pip"], [f'"./{wheel}[report]"', "jupyterlab"]
    steps = [
        (
            "Install, with Python 3.11 or later. Run every command in this folder.",
            [*pip, "install", *package],
        ),
        (
            "Only that step needs a network. To share one download, run the first "
            "command below on a computer with the same system and Python, copy this "
            "folder, and install with the second.",
            [*pip, "download", "--dest", "packages", *package],
            [*pip, "install", "--no-index", "--find-links", "packages", *package],
        ),
        (
            "Open the notebook, and work through it from the top.",
            ["python", "-m", "jupyterlab", "assignment.ipynb"],
        ),
        (
            "Save it, and make the report. For a PDF, open the report in a browser "
            "and print it.",
            ["python", "-m", "softmaxlab.book.report", "assignment.ipynb", *chinese],
        ),
        ("Hand in the notebook and the report, both renamed with your name.",),
    ]
    return "".join(
        localise(text) + "\n\n" + "".join(f"    {' '.join(c)}\n\n" for c in commands)
        for text, *commands in steps
    )


def write_handout(out: Path, names: list[str], target: str | None) -> None:
    notebook = out / "assignment.ipynb"
    if notebook.exists():  # someone may have worked in it
        raise ValueError(f"{notebook} exists. Remove it, or give another --out.")
    found = {name: find_data(name, target) for name in names}
    (out / "data").mkdir(parents=True, exist_ok=True)
    credits = []
    for name, (file, credit) in found.items():
        if file:
            shutil.copyfile(file, out / "data" / file.name)
        if credit:
            credits.append(f"{name}{f' ({file.name})' if file else ''}\n{credit}\n")
    (out / "data" / "CREDITS.txt").write_text("\n".join(credits), "utf-8")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(out), versions=["standard"])
    (out / "README.txt").write_text(instructions(Path(wheel).name), "utf-8")
    first = Path(names[0])
    dataset = f"data/{first.name}" if first.suffix else first.name
    nbformat.write(notebook_for(dataset, target), notebook)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python run.py handout", description=__doc__)
    parser.add_argument(
        "--data",
        nargs="+",
        default=["dry-bean", "wine-red", "wine-white"],
        help="datasets or files; the notebook is set to the first",
    )
    parser.add_argument("--target", help="the column of labels in a file")
    parser.add_argument("--language", choices=["en", "zh"], default=language())
    parser.add_argument("--out", type=Path, default=Path("handout"))
    given = parser.parse_args(arguments)
    use_language(given.language)
    try:
        write_handout(given.out, given.data, given.target)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    print(f"Wrote {given.out}")


if __name__ == "__main__":
    main()
