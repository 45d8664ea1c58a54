"""Turn a class's verdicts into marks, feedback, and a page for each question."""

import hashlib
import html
import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from softmaxlab._support.wording import fold
from softmaxlab.i18n import language, tr
from softmaxlab.lab.assignment import Answer, Assignment, read_answers, read_name
from softmaxlab.lab.assignment.rubric import Question
from softmaxlab.lab.assignment.typesetting import markdown_html
from softmaxlab.lab.marking.download import File, Student
from softmaxlab.lab.marking.folder import feedback
from softmaxlab.lab.marking.gradebook import (
    KEY,
    Gradebook,
    Row,
    as_csv,
    as_number,
    as_text,
    write_text,
)
from softmaxlab.lab.marking.submission import NEEDS_LIBRARY, Marked

# What Moodle's grading worksheet must have: mod/assign/feedback/offline.
_MOODLE = ("Identifier", "Grade", "Last modified (grade)")
_PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title><style>{style} section {{ overflow-x: auto }}</style>
<main><h1>{title}</h1>{question}
"""


@dataclass
class Entry:
    """A student, and the one of their files that counts."""

    student: Student
    work: File | None = None
    result: Marked = field(default_factory=Marked)
    name: str = ""  # the notebook's NAME
    answered: frozenset[int] = frozenset()
    label: str = ""  # the student's name, with their number if another has it too
    flags: dict[str, list[str]] = field(default_factory=dict)
    marks: dict[str, float] = field(default_factory=dict)  # those that are settled
    total: float = 0
    comment: str = ""


def write_results(
    out: Path,
    students: Sequence[Student],
    results: Mapping[str, Marked],
    assignment: Assignment,
    tasks: Sequence[str],
) -> list[Row]:
    """Write all that a lecturer gets, and return the students' rows of marks.csv."""
    entries = [_entry(student, results, assignment) for student in students]
    _tell_apart(entries)
    # A class that handed in only the lab was set no questions.
    is_set = any(each.result.is_assignment() or each.answered for each in entries)
    questions = assignment.questions if is_set else []
    worth = {task: assignment.tasks[task] for task in tasks if task in assignment.tasks}
    worth |= {_column(q.number): q.marks for q in questions}
    book = Gradebook(out)
    for entry in entries:
        _enter(book, entry, tasks, worth)
    book.save()
    titles = {_column(q.number): _title(q) for q in questions}
    for entry in entries:
        letter = _letter(entry, tasks, worth, titles)
        book.write_letter(out / "feedback" / _letter_name(entry.student), letter)
    book.remember()
    if any(student.on_moodle for student in students):
        shutil.make_archive(str(out / "feedback"), "zip", out / "feedback")
    write_text(out / "mistakes.csv", _mistakes(entries, tasks, book.separator))
    _write_questions(out / "questions", entries, assignment, questions)
    return book.new_rows


def _entry(student: Student, results: Mapping[str, Marked], a: Assignment) -> Entry:
    """Of several versions, the one with most passes and answers counts, or the last."""
    best = Entry(student)
    for work in student.works:
        name, answers = _written(work, a)
        answered = frozenset(number for number in answers if answers[number].text)
        entry = Entry(student, work, results[work.path], name, answered)
        best = max(entry, best, key=_completeness)
    if not best.result.reports:
        best.flags[tr("nothing to mark in")] = [str(f.name) for f in student.files[:5]]
    others = [str(work.name) for work in student.works[:9] if work != best.work]
    best.flags[tr("other versions, not counted")] = others
    return best


def _tell_apart(entries: Sequence[Entry]) -> None:
    names = Counter(entry.student.name for entry in entries)
    by_name = defaultdict(list)
    for entry in entries:
        name, id_ = entry.student.name, entry.student.id
        entry.label = f"{name} ({id_})" if names[name] > 1 else name
        by_name[fold(entry.name)].append(entry)
    for entry in filter(lambda each: each.name, entries):
        same = (each.label for each in by_name[fold(entry.name)] if each is not entry)
        entry.flags[tr("same NAME as")] = [*same][:9]


def _completeness(entry: Entry) -> tuple[int, bool]:
    reports = entry.result.reports.values()
    return sum(map(bool, reports)) + len(entry.answered), bool(reports)


def _written(work: File | None, a: Assignment) -> tuple[str, dict[int, Answer]]:
    with suppress(Exception):  # a notebook's JSON can hold anything
        if work:
            notebook = work.notebook()
            return read_name(notebook)[:200], read_answers(notebook, a)
    return "", {}


def _enter(
    book: Gradebook, entry: Entry, tasks: Sequence[str], worth: Mapping[str, float]
) -> None:
    """Add a student's row to the gradebook, and settle their marks."""
    student, waiting = entry.student, entry.result.needing_a_library()
    file = entry.work.path if entry.work else ""
    identity = {"student": entry.label, "NAME": entry.name, "file": file}
    row = {column: as_text(text) for column, text in identity.items()}
    for task in tasks:
        passed = bool(entry.result.reports.get(task))
        # A task that the rubric does not have is shown, and earns nothing.
        cell = book.number(passed * worth[task]) if task in worth else str(passed)
        row[task] = "" if task in waiting else cell
    questions = [column for column in worth if column not in tasks]
    row |= dict.fromkeys([*questions, "comment", "total", "flags"], "")
    digest = hashlib.sha256(ascii(student.id or student.name.casefold()).encode())
    row[KEY] = f"k{digest.hexdigest()[:10]}"
    typed = book.typed(row, (each.path for each in student.files))
    # A spreadsheet with decimal commas makes a date of a grade such as 18.5.
    if as_number(typed.get("Grade", "")) is None:
        typed.pop("Grade", None)

    blank = [c for c in questions if c not in map(_column, entry.answered)]
    limits = {**worth, **dict.fromkeys(("total", "Grade"), sum(worth.values()))}
    for column, most in limits.items():
        cell = typed.get(column) or row.get(column) or ("0" if column in blank else "")
        if (mark := as_number(cell)) is not None and 0 <= mark <= most:
            entry.marks[column] = mark
    invalid = [c for c in limits if c in typed and c not in entry.marks]
    unsettled = worth.keys() - entry.marks
    added = sum(entry.marks.get(column, 0) for column in worth)
    entry.total = entry.marks.get("Grade", entry.marks.get("total", added))
    entry.comment, row["total"] = typed.get("comment", ""), book.number(added)

    ours = {c: as_number(row[c]) for c in tasks if row[c]}
    ours |= {"total": round(added, 4), "Grade": round(added, 4)}
    changed = [c for c in ours if c in typed and as_number(typed[c]) != ours[c]]
    flags = entry.flags | {
        tr("needs a library, so mark it"): [c for c in waiting if c in unsettled],
        tr("not a valid mark"): invalid,
        tr("changed by you"): [c for c in changed if c not in invalid],
        tr("blank"): blank if entry.result.reports else [],
    }
    found = [f"{flag}: {', '.join(items)}" for flag, items in flags.items() if items]
    row["flags"] = as_text(" | ".join(found))
    if student.on_moodle:  # it skips an empty grade, so a partial total never gets in
        grade = "" if unsettled or invalid else f"{entry.total:g}"
        row |= dict(zip(_MOODLE, (f"Participant {student.id}", grade, ""), strict=True))
    elif student.id:
        row["ID"] = student.id
    book.add(row, typed, latest_only=tasks)


def _letter(
    entry: Entry,
    tasks: Sequence[str],
    worth: Mapping[str, float],
    titles: Mapping[str, str],
) -> str:
    total = tr("Total") if worth.keys() <= entry.marks.keys() else tr("Total so far")
    lines = [entry.label, f"{total}: {entry.total:g} / {sum(worth.values()):g}"]
    lines += [tr("Marked file: {name}", name=entry.work.name)] if entry.work else []
    lines += ["", entry.comment, ""] if entry.comment else [""]
    for column, most in worth.items():
        mark = f"{entry.marks[column]:g}" if column in entry.marks else "…"
        lines.append(f"  {titles.get(column, column)}: {mark} / {most:g}")
    by_hand = entry.marks.keys() & entry.result.needing_a_library()
    judged = [task for task in tasks if task not in by_hand]
    return "\n".join([*lines, "", feedback(entry.result, judged)])


def _column(number: int) -> str:
    return f"question {number}"


def _letter_name(student: Student) -> str:
    """Moodle gives a file of its zip to the student whose number is in its name."""
    name = student.name[:60].encode(errors="replace").decode()
    safe = "".join(c if c.isalnum() or c in " -._,()" else quote(c, "") for c in name)
    if student.on_moodle:
        name = safe.replace("_", " ")
        return f"{name}_{student.id}_assignsubmission_file_feedback.txt"
    return f"{safe}_{student.id}.txt" if student.id else f"{safe}.txt"


def _mistakes(entries: Sequence[Entry], tasks: Sequence[str], separator: str) -> str:
    counts = Counter(
        (report.task, tr(mistake))
        for entry in entries
        for report in entry.result.reports.values()
        if report.slip and report.slip != NEEDS_LIBRARY.name and report.task in tasks
        for mistake in report.slip.split("; ")
    )
    rows = [
        {"students": n, "task": task, "mistake": mistake}
        for (task, mistake), n in counts.most_common()
    ]
    return as_csv(["students", "task", "mistake"], rows, separator)


def _title(question: Question) -> str:
    return tr("Question {n}", n=question.number)


def _write_questions(
    folder: Path,
    entries: Sequence[Entry],
    assignment: Assignment,
    questions: Sequence[Question],
) -> None:
    """Add one student at a time, so that a large class takes no more memory."""
    pages = {q.number: folder / f"question-{q.number}.html" for q in questions}
    style = (Path(__file__).parents[1] / "assignment" / "page.css").read_text("utf-8")
    for q in questions:
        marks = tr("{n:g} marks: {criterion}", n=q.marks, criterion=q.criterion)
        text = markdown_html(f"{q.text}\n\n{marks}", None, {})
        parts = {"title": _title(q), "question": text, "style": style}
        write_text(pages[q.number], _PAGE.format(language=language(), **parts))
    for entry in entries if questions else []:
        answers = _written(entry.work, assignment)[1]
        for number, file in pages.items():
            with file.open("a", encoding="utf-8", errors="replace") as stream:
                stream.write(_section(entry.label, answers.get(number, Answer())))


def _section(student: str, answer: Answer) -> str:
    text = f"<pre>{html.escape(answer.text)}</pre>"
    with suppress(Exception):  # then it stays as it was typed
        text = markdown_html(answer.text, None, answer.attachments)
    parts = [f"<h2>{html.escape(student)}</h2>"]
    parts += [text if answer.text else f"<p><em>{tr('blank')}</em></p>"]
    alt = tr("The student's own figure")
    parts += [f'<img alt="{alt}" src="{html.escape(each)}">' for each in answer.figures]
    parts += [f"<pre>{html.escape(each[:3000])}</pre>" for each in answer.results[:20]]
    return f"<section>{''.join(parts)}</section>\n"
