"""Write all that a class needs for the assignment into one folder."""

import argparse
import re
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
from softmaxlab.i18n import language, tr, use_language
from softmaxlab.lab.assignment import read_assignment
from softmaxlab.lab.assignment.cells import settings_of, tags_of
from tools.formulas import add_formulas
from tools.site.downloads import stand_alone

ROOT = Path(__file__).resolve().parent.parent
ASSIGNMENT = ROOT / "chapters" / "13-assignment.ipynb"
OWN_FOLDER = 'import os\n\nos.environ.setdefault("SOFTMAXLAB_DATA", "data")'
# In the home folder: a deeper one passes Windows' limit on the length of a path.
ENVIRONMENTS = {
    "Windows (cmd)": (
        "python",
        r'"%USERPROFILE%\smlab"',
        r'"%USERPROFILE%\smlab\Scripts\activate"',
    ),
    "macOS, Linux": ("python3", "~/smlab", ". ~/smlab/bin/activate"),
}


def for_students(file: Path) -> NotebookNode:
    """A chapter with the formulas that it cites, and without its solutions."""
    notebook = nbformat.read(file, as_version=4)
    add_formulas(notebook)
    stand_alone(notebook, with_solutions=False)
    return notebook


def notebook_for(dataset: str, target: str | int) -> NotebookNode:
    """The assignment with no outputs, set to this dataset."""
    notebook, values = for_students(ASSIGNMENT), {"DATASET": dataset, "TARGET": target}
    for cell in (each for each in notebook.cells if each.cell_type == "code"):
        cell.outputs, cell.execution_count = [], None
        if "imports" in tags_of(cell):
            cell.source += f"\n\n{OWN_FOLDER}"
        if "settings" in tags_of(cell):
            cell.source = re.sub(
                r"(?m)^(DATASET|TARGET) *=.*",
                lambda found: f"{found[1]} = {values[found[1]]!r}",
                cell.source,
            )
    return notebook


def find_data(name: str, target: str | int) -> tuple[Path | None, str]:
    """A dataset's file, unless the package has the dataset, and its credit."""
    if Path(name).suffix:
        return read_table(name, target).source, ""  # fail here, and not in class
    if name not in (known := [*STUDIES, *INSTALLED, *TOYS]):
        raise ValueError(f"--data takes a file or one of {known}, not {name!r}.")
    file = locate(STUDIES[name].file) if name in STUDIES else None
    return file, load_dataset(name).credit


def instructions(wheel: str) -> str:
    pip, package = "python -m pip", f'"./{wheel}[report]" jupyterlab'
    systems = ENVIRONMENTS.items()
    steps = {
        tr(
            "Open a terminal in this folder. Make a virtual environment, with Python "
            "3.11 or later. Debian and Ubuntu first need the package python3-venv."
        ): [f"{name:16}{python} -m venv {at}" for name, (python, at, _) in systems],
        tr("Activate it, now and in every new terminal."): [
            f"{name:16}{activate}" for name, (*_, activate) in systems
        ],
        tr("Install."): [f"{pip} install {package}"],
        tr(
            "Only that step needs a network. To share one download, run the first "
            "command below on a computer with the same system and Python, copy this "
            "folder, and install with the second."
        ): [
            f"{pip} download --dest packages {package}",
            f"{pip} install --no-index --find-links packages {package}",
        ],
        tr(
            "Open the notebook, and work through it from the top. The chapters that "
            "it refers to are in the folder chapters."
        ): ["python -m jupyterlab assignment.ipynb"],
        tr(
            "Save it, and make the report. For a PDF, open the report in a browser "
            "and print it."
        ): ["python -m softmaxlab.book.report assignment.ipynb"],
        tr("Hand in the notebook and the report."): [],
    }
    return "".join(
        f"{text}\n\n" + "".join(f"    {command}\n\n" for command in commands)
        for text, commands in steps.items()
    )


def write_handout(out: Path, names: list[str] | None, target: str | int | None) -> None:
    """Without ``names``, the dataset is the one that the assignment sets."""
    if (notebook := out / "assignment.ipynb").exists():  # someone may have worked in it
        raise ValueError(f"{notebook} exists. Remove it, or give another --out.")
    assignment = read_assignment(ASSIGNMENT)
    if not names:
        settings = settings_of(assignment.notebook)
        name, target = settings["DATASET"], target or settings["TARGET"]
        names = [str(ASSIGNMENT.parent / name) if Path(name).suffix else name]
    target = -1 if target is None else target
    files, credits = assignment.practice_files(), []
    for name in names:
        file, credit = find_data(name, target)
        files |= {f"data/{file.name}": file.read_bytes()} if file else {}
        credits += [f"{name}\n{credit}\n"] if credit else []
    files["data/CREDITS.txt"] = "\n".join(credits).encode()
    for name in re.findall(r"\]\((\d\d-[\w-]+\.ipynb)", ASSIGNMENT.read_text("utf-8")):
        chapter = for_students(ROOT / "chapters" / name)
        files[f"chapters/{name}"] = nbformat.writes(chapter).encode()
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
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
        help="datasets or files in place of the assignment's; it is set to the first",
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
