"""Mark a class's download in a sandbox, and write the gradebook and the feedback.

Run it again after you have typed marks: they stay, and the totals follow them.
"""

import argparse
import io
import json
import runpy
import sys
from contextlib import ExitStack
from pathlib import Path

from softmaxlab import lab
from softmaxlab.i18n import tr, trn, use_language
from softmaxlab.lab.assignment import read_assignment
from softmaxlab.lab.checking import SECONDS_PER_CALL
from softmaxlab.lab.marking.folder import MEGABYTES, Marking
from softmaxlab.lab.marking.gradebook import read_json, write_text
from softmaxlab.lab.marking.results import write_results


def own_tasks(file: Path) -> list[lab.Task]:
    """Return each lab.Task that the file keeps in a variable, alone or in a list."""
    values = runpy.run_path(str(file)).values()
    lists = (each if isinstance(each, list | tuple) else [each] for each in values)
    tasks = [task for each in lists for task in each if isinstance(task, lab.Task)]
    if not tasks:
        raise ValueError(tr("{path} makes no lab.Task.", path=file))
    return tasks


def mark(options: argparse.Namespace) -> None:
    root = options.download.expanduser().resolve()
    out = options.out or root.with_name(f"{root.name.removesuffix('.zip')}-marks")
    for path in filter(None, [out, options.tasks]):
        if path.resolve().is_relative_to(root):
            raise ValueError(tr("Keep {path} outside the submissions.", path=path))
    assignment = read_assignment(options.assignment)
    own = assignment.own_tasks + (own_tasks(options.tasks) if options.tasks else [])
    own = [*{task.name: task for task in own}.values()]
    known = read_json(out / ".verdicts.json")
    marking = Marking(own, options.seconds, options.megabytes, known)
    with ExitStack() as stack:
        students = marking.students_in(root, stack)
        try:
            results = marking.run(students)
        finally:  # so that a run which is interrupted goes on where it stopped
            write_text(out / ".verdicts.json", json.dumps(known))
        wanted = {*assignment.tasks, *(task.name for task in own)}
        tasks = [name for name in marking.tasks_set(results.values()) if name in wanted]
        rows = write_results(out, students, results, assignment, tasks)
    for row in rows:
        if row["flags"]:
            print("".join(filter(str.isprintable, f"{row['student']}: {row['flags']}")))
    for task in set(tasks) - set(assignment.tasks):
        print(tr("`{task}` is not in the rubric, and so not in the totals.", task=task))
    if (out / "marks.xlsx").exists():
        print(tr("marks.xlsx is not read. Save your marks as marks.csv."))
    print(trn("{n:,} student: {path}", "{n:,} students: {path}", len(rows), path=out))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python run.py mark", description=__doc__)
    add = parser.add_argument
    add("download", type=Path, help="Moodle's or Canvas's zip, or a folder")
    add("--out", type=Path, help="by default, DOWNLOAD-marks")
    add("--assignment", type=Path, help="the notebook with your rubric and questions")
    add("--tasks", type=Path, help="a .py file with further tasks of your own")
    add("--seconds", type=float, help="the CPU time of one call or statement")
    add("--megabytes", type=float, help="the memory of a submission")
    add("--language", choices=["en", "zh"], help="of the feedback")
    parser.set_defaults(seconds=SECONDS_PER_CALL, megabytes=MEGABYTES)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a name's script
        sys.stdout.reconfigure(errors="replace")
    if options.language:
        use_language(options.language)
    try:
        mark(options)
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
