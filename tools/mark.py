"""Mark a folder of submissions, and write the marks and each student's feedback.

This is no sandbox: a submission runs with your rights.
"""

import argparse
import runpy
import sys
from pathlib import Path

import pandas as pd

from softmaxlab import lab
from softmaxlab.i18n import use_language


def own_tasks(file: Path) -> list[lab.Task]:
    """Return each lab.Task that the file keeps in a variable, alone or in a list."""
    values = runpy.run_path(str(file)).values()
    lists = (each if isinstance(each, list | tuple) else [each] for each in values)
    tasks = [task for each in lists for task in each if isinstance(task, lab.Task)]
    if not tasks:
        raise ValueError(
            f"{file} makes no task. Add a line such as "
            "task = lab.Task(reference, inputs)."
        )
    return list(dict.fromkeys(tasks))


def as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run as a formula."""
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name


def write(marks: pd.DataFrame, out: Path) -> None:
    """Write marks.csv, and a text file for each submission under feedback/."""
    # Excel needs the byte order mark to read names in any script.
    text = {"encoding": "utf-8-sig", "errors": "backslashreplace"}
    for name, feedback in marks["feedback"].items():
        file = out / "feedback" / f"{name}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(feedback + "\n", **text)
    marks.rename(index=as_text).to_csv(out / "marks.csv", **text)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python run.py mark", description=__doc__)
    parser.add_argument("folder", type=Path, help="the .ipynb and .py submissions")
    parser.add_argument("--tasks", type=Path, help="a .py file with tasks of your own")
    parser.add_argument("--out", type=Path, help="by default, FOLDER-marks")
    parser.add_argument("--seconds", type=float, help="the time limit of one call")
    parser.add_argument("--megabytes", type=float, help="the memory limit")
    parser.add_argument("--language", choices=["en", "zh"], help="of the feedback")
    options = parser.parse_args(arguments)
    if options.language:
        use_language(options.language)
    folder = options.folder.expanduser().resolve()
    out = options.out or folder.parent / f"{folder.name}-marks"
    limits = {name: getattr(options, name) for name in ("seconds", "megabytes")}
    try:
        tasks = own_tasks(options.tasks) if options.tasks else []
        if options.tasks and options.tasks.resolve().is_relative_to(folder):
            raise ValueError(f"Move {options.tasks} out of the folder of submissions.")
        given = {name: limit for name, limit in limits.items() if limit is not None}
        marks = lab.mark(folder, tasks, **given)
        write(marks, out)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    print(f"Of {len(marks)} submissions, this many passed each task:")
    print(marks.drop(columns="feedback").sum().to_string())
    print(f"The marks are in {out / 'marks.csv'}, and the feedback beside them.")


if __name__ == "__main__":
    main()
