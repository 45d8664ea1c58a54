"""A new student does the assignment on a tablet, and changes browser half-way."""

import json
import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from softmaxlab import lab
from tests.pages.student import ASSIGNMENT, FUNCTIONS, LAB, Student

pytestmark = pytest.mark.notebook

OWN_TASKS = ["code-30", "code-33", "code-38", "code-41"]
ANSWER = "Answer {}: 基线 is $a_1 * b_1 * c < 1$, and <b>not</b> *more*."
PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
WORDS = {
    "en": {"stale": "out of date", "lab": "from the lab", "unfinished": "question 7"},
    "zh": {"stale": "已过时", "lab": "写的函数", "unfinished": "问题7"},
}


def change(student, cell, old, new):
    code = student.code(cell)
    assert old in code
    student.write(cell, code.replace(old, new))


def first_half(student, edition, words):
    """The lab's six functions, a name, an answer and one experiment."""
    student.open(edition + LAB)
    for number, function in enumerate(FUNCTIONS[:6]):
        student.write(number, function)
    student.open(edition + ASSIGNMENT)
    assert student.code("code-18") == FUNCTIONS[2]
    assert words["lab"] in student.shown("code-19", "status")
    change(student, "code-4", 'NAME = ""', 'NAME = "A. Student"')
    change(student, "number", 'NUMBER = ""', 'NUMBER = "20270001"')
    change(student, "training", '"steps": 1000', '"steps": 20')
    change(student, "training", "FOLDS = 5", "FOLDS = 2")
    for cell, function in zip(OWN_TASKS, FUNCTIONS[6:], strict=True):
        student.write(cell, function)
    box = student.find(".live-answer textarea")
    student.evaluate(f"({box}.value = {json.dumps(ANSWER.format(1))})")
    student.evaluate(f"{box}.dispatchEvent(new Event('input'))")
    student.run("rates")
    figures = "document.querySelectorAll('.tag_id-rates .live-rich img').length"
    student.wait_for(figures)
    code = student.code("rates")
    student.write("rates", "while True: print('\\r3/10', end='')")
    student.press("rates")
    student.wait_for(f"{student.find('.tag_id-rates progress')}.position === 0.3")
    student.press("rates", "stop")
    student.write("rates", code)
    student.open(edition + ASSIGNMENT).wait_for(figures)
    return student.download()[1]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_assignment_ends_in_a_report_and_full_marks(
    language, new_student, server, request, tmp_path
):
    edition, words = "zh/" if language == "zh" else "", WORDS[language]
    if language == "en":
        first = Student(request.getfixturevalue("firefox"), server.site)
        first.tab.set_viewport_size({"width": 820, "height": 1100})
    else:
        first = new_student()
    text = first_half(first, edition, words)
    assert "<img " in text
    halfway = tmp_path / "halfway.json"  # an opened file's HTML may hold no script
    halfway.write_text(text.replace("<img ", "<img onerror=x() "), "utf-8")
    first.tab.goto("about:blank")

    student = new_student().open(edition + ASSIGNMENT)
    tab = student.tab
    with tab.expect_file_chooser() as chooser:
        tab.click(".live-open")
    chooser.value.set_files(halfway)
    tab.wait_for_selector(".tag_id-rates .live-rich img")
    assert tab.locator(".live-rich [onerror]").count() == 0
    assert words["stale"] not in student.shown("rates", "status")
    change(student, "training", '"steps": 20', '"steps": 21')
    assert words["stale"] in student.shown("rates", "status")
    boxes = tab.locator(".live-answer textarea").all()
    assert boxes[0].input_value() == ANSWER.format(1)
    for number, box in enumerate(boxes[1:-1], start=2):
        box.fill(ANSWER.format(number))
    preview = tab.locator(".live-preview").first
    preview.locator("mjx-container").wait_for()
    assert preview.locator("em").all_inner_texts() == ["more"]
    assert "<b>not</b>" in preview.inner_text()

    server.requested.clear()
    student.download(".live-report .live-start")
    assert words["unfinished"] in tab.inner_text(".live-made ul")
    assert tab.locator(".live-made li").count() == 1
    assert sum(path.endswith("report.zip") for path in server.requested) == 1
    boxes[-1].fill(ANSWER.format(7))
    with tab.expect_download() as download:
        tab.click(".live-report .live-start")
    report = download.value.path().read_text("utf-8")
    assert tab.locator(".live-made li").count() == 0
    assert "A. Student" in report
    assert re.findall(r"Answer (\d): 基线", report) == [*"1234567"]
    assert report.count("<img") == tab.locator(".live-rich img").count() > 4
    assert f'lang="{language}' in report
    assert student.evaluate("document.documentElement.scrollWidth") <= 820

    with tab.expect_download() as download:
        tab.click(".live-report .live-download")
    download.value.save_as(file := tmp_path / "in" / download.value.suggested_filename)
    nbformat.validate(nbformat.read(file, 4))
    marks = lab.mark(file.parent).loc[file.name]
    assert all(marks[re.match(r"def (\w+)", each)[1]] for each in FUNCTIONS)
    tab.close()


def test_what_was_added_in_jupyterlab_is_kept_or_named(new_student):
    student = new_student().open(ASSIGNMENT)
    notebook = nbformat.reads(student.download()[1], 4)
    cells = {cell.id: cell for cell in notebook.cells}
    images = {"my proof.gif": {"image/gif": PIXEL}}
    cells["answer-2"].source = "**Answer.** ![proof](attachment:my%20proof.gif)"
    cells["answer-2"].attachments = images
    assert student.drop(json.dumps(notebook)).endswith("restored: 1.")
    student.open(ASSIGNMENT)
    student.wait_for(f"{student.find('.live-preview img')}?.naturalWidth")
    again = nbformat.reads(student.download()[1], 4)
    assert [c.attachments for c in again.cells if "attachments" in c] == [images]

    cells["question-3"].source += " I would use 1."
    for tags in ([], ["answer"]):  # a new cell, and half of one that was split
        notebook.cells.append(new_markdown_cell("More.", metadata={"tags": tags}))
    assert "no place for: 3." in student.drop(json.dumps(notebook))
    images["my proof.gif"] = {"image/png": "AAAA"}
    cells["answer-2"].attachments = images
    student.tab.once("dialog", lambda dialog: dialog.dismiss())
    assert student.drop(json.dumps(notebook)) == "Nothing was changed."
