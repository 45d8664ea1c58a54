"""From a platform's download to final marks, losing nothing that a lecturer typed."""

import csv
import io
import json
import re
import shutil
from zipfile import ZipFile

import pytest

from benchmarks.marking import ASSIGNMENT, filled_in, right_answers
from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.lab.marking import sandbox
from tools.mark import main

pytestmark = pytest.mark.slow

# Few functions are written, which keeps the sandboxes' work short.
WRITTEN = {task: right_answers()[task] for task in ("powers", "cross_terms")}
QUESTIONS = [f"question {n}" for n in range(1, 8)]
HOSTILE = "=1+1;@SUM(A1),-2"


def notebook(name, answer, figure=None, **functions):
    content = json.loads(filled_in(WRITTEN | functions, ASSIGNMENT))
    for cell in content["cells"]:
        source = "".join(cell["source"]).replace('NAME = ""', f"NAME = {name!r}")
        is_answer = "answer" in cell["metadata"].get("tags", [])
        cell["source"] = answer if is_answer and cell["id"] != "answer-2" else source
        if cell["cell_type"] == "code":
            shown = {"output_type": "display_data", "data": {"image/png": figure}}
            cell["outputs"] = [shown] if figure and cell["id"] == "data" else []
    return json.dumps(content)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    needs_scipy = (
        "import scipy\ndef loss(W, X, y): return scipy.special.logsumexp(X @ W)"
    )
    files = {
        "Zoë Ann_1": {
            "final.ipynb": notebook(HOSTILE, "<script>x</script> $s_k$", "QU5O"),
            "old.ipynb": notebook(HOSTILE, "", powers=""),
        },
        "李雷_2": {"a.ipynb": notebook(HOSTILE, "因为", "TEVJ", loss=needs_scipy)},
        "007_3": {"report.pdf": ""},
    }
    with ZipFile(root / "class.zip", "w") as archive:
        for student, own in files.items():
            for name, text in own.items():
                archive.writestr(f"{student}_assignsubmission_file/{name}", text)
    main([str(root / "class.zip")])
    return root


class Course:
    def __init__(self, root):
        self.zip, self.out = root / "class.zip", root / "class-marks"
        self.file = self.out / "marks.csv"

    def run(self, *options):
        main([str(self.zip), *options])

    def rows(self, separator=","):
        text = io.StringIO(self.file.read_bytes().decode("utf-8-sig"), newline="")
        return list(csv.DictReader(text, delimiter=separator))

    def save(self, rows, separator=",", encoding="utf-8"):
        columns = dict.fromkeys(column for row in rows for column in row)
        with self.file.open("w", encoding=encoding, errors="replace", newline="") as f:
            writer = csv.DictWriter(f, list(columns), delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def letter(self, number):
        (file,) = self.out.glob(f"feedback/*_{number}_assignsubmission_file_*.txt")
        return file


@pytest.fixture
def course(first_run, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "started", None)  # a second run needs no sandbox
    return Course(shutil.copytree(first_run, tmp_path / "course"))


def test_each_student_has_a_row_with_marks_flags_and_moodles_columns(course):
    nothing, ann, lei = course.rows()
    assert [row["student"] for row in (nothing, ann, lei)] == ["007", "Zoë Ann", "李雷"]
    assert [ann[c] for c in ("softmax", "powers", "cross_terms", "total")] == [*"0369"]
    assert not any(ann[question] for question in QUESTIONS)
    assert ann["file"].endswith("final.ipynb")
    for flag in ("not counted: old.ipynb", "same NAME as: 李雷", "blank: question 2"):
        assert flag in ann["flags"]
    assert lei["loss"] == "" and "needs a library, so mark it: loss" in lei["flags"]
    assert nothing["flags"] == "nothing to mark in: report.pdf"
    assert (ann["Identifier"], ann["Grade"], nothing["Grade"]) == (
        "Participant 1",
        "",
        "0",
    )
    assert "Last modified (grade)" in ann
    with ZipFile(course.out / "feedback.zip") as archive:
        assert course.letter(2).name in archive.namelist()
    first = (course.out / "mistakes.csv").read_text("utf-8-sig").splitlines()[1]
    assert first == "2,softmax,not written yet"


def test_a_students_text_stays_text(course):
    assert not re.search(r'(^|[,;])[\s"]*[=+@-]', course.file.read_text("utf-8-sig"))
    page = (course.out / "questions" / "question-1.html").read_text("utf-8-sig")
    _, nothing, ann, lei = page.split("<section>")
    assert "<script" not in page and "&lt;script&gt;" in ann and "<math" in ann
    assert "base64,QU5O" in ann and "base64,TEVJ" in lei and "因为" in lei
    assert "blank" in nothing


@pytest.mark.parametrize(
    ("separator", "encoding", "half", "comment"),
    [
        (",", "utf-8-sig", "2.5", "Clear,\nbut short."),
        (";", "cp1252", "2,5", "Très bien; schön"),
        (",", "gbk", "2.5", "推导清楚，结论过强。"),
        ("\t", "utf-16", "2.5", "好"),
    ],
)
def test_what_was_typed_survives_excel_and_counts(
    course, separator, encoding, half, comment
):
    nothing, ann, lei = course.rows()
    ann |= dict.fromkeys(QUESTIONS, "5") | {"question 7": half, "softmax": "1"}
    ann["question 1"] = " 5" if encoding == "cp1252" else "５"
    ann |= {"comment": comment, "tutor": "JS"}
    lei |= {"question 1": "60", "loss": "3"}
    nothing["student"] = "7"
    course.save(
        [lei, {"student": "Absent", "total": "0"}, ann, nothing], separator, encoding
    )
    letter = course.letter(1)
    text = letter.read_text("utf-8-sig").replace("powers: passed", "powers: neat!")
    letter.write_text(f"Dear Zoë,\n{text}See me.\n", "utf-8")
    for _ in range(2):
        course.run()
        nothing, ann, lei, absent = course.rows(separator)
        assert [row["student"] for row in (nothing, lei, absent)] == [
            "007",
            "李雷",
            "Absent",
        ]
        assert (ann["total"], ann["Grade"]) == ("4" + half, "42.5")
        assert (ann["softmax"], ann["comment"], ann["tutor"]) == ("1", comment, "JS")
        assert "changed by you: softmax" in ann["flags"]
        assert (lei["question 1"], lei["total"], lei["Grade"]) == ("60", "12", "")
        assert "not a valid mark: question 1" in lei["flags"]
        text = letter.read_text("utf-8-sig")
        assert text.startswith("Dear Zoë,\nZoë Ann\nTotal: 42.5 / 100\n")
        assert text.endswith("See me.\n") and text.count("See me.") == 1
        assert "powers: neat!" in text and "powers: passed" not in text
        assert comment in text and "Question 7: 2.5 / 10" in text
    assert len([*(course.out / "earlier").iterdir()]) == 1


def test_a_total_follows_the_marks_unless_it_was_typed(course):
    still_open = course.rows()
    for mark, total in (("1", "10"), ("4", "13")):
        still_open[1]["question 1"], still_open[0]["total"] = mark, "20"
        course.save(still_open)
        course.run()
        nothing, ann, _ = course.rows()
        assert (ann["total"], nothing["total"], nothing["Grade"]) == (total, "20", "20")
    (course.out / ".written.json").unlink()
    course.save([ann | {"question 1": "6"}])
    course.run()
    assert course.rows()[1]["total"] == "15"


def test_moodle_gets_the_total_that_the_student_reads_and_no_impossible_one(course):
    nothing, ann, lei = course.rows()
    answers = dict.fromkeys(QUESTIONS, "1")
    nothing["total"] = "740"
    course.save([nothing, ann | answers | {"Grade": "18. Mai"}, lei | {"Grade": "50"}])
    course.run()
    nothing, ann, lei = course.rows()
    assert [row["Grade"] for row in (nothing, ann, lei)] == ["", "16", "50"]
    assert nothing["total"] == "740" and "not a valid mark: total" in nothing["flags"]
    assert "changed by you: Grade" in lei["flags"]
    for number, total in ((3, 0), (1, 16), (2, 50)):
        assert f": {total} / 100" in course.letter(number).read_text("utf-8-sig")


def test_a_task_that_was_marked_by_hand_is_no_longer_promised(course):
    promise = "not marked automatically"
    assert promise in course.letter(2).read_text("utf-8-sig")
    assert promise not in (course.out / "mistakes.csv").read_text("utf-8-sig")
    course.save([row | {"loss": "3"} for row in course.rows()])
    course.run()
    letter = course.letter(2).read_text("utf-8-sig")
    assert "loss: 3 / 3" in letter and promise not in letter


def test_the_marks_are_the_assignments_own(course, tmp_path):
    text = ASSIGNMENT.read_text("utf-8").replace(
        "`cross_terms` | 6", "`cross_terms` | 2"
    )
    (tmp_path / "mine.ipynb").write_text(text, "utf-8")
    course.run("--assignment", str(tmp_path / "mine.ipynb"))
    assert course.rows()[1]["total"] == "5"
    assert "5 / 84" in course.letter(1).read_text("utf-8-sig")


def test_a_file_without_its_columns_is_left_alone(course):
    course.file.write_text("my own notes")
    with pytest.raises(SystemExit, match="nothing was changed"):
        course.run()
    assert course.file.read_text() == "my own notes"


def test_chinese_feedback_has_no_english_but_code(tmp_path, monkeypatch):
    monkeypatch.setenv(LANGUAGE, "en")  # so that it is restored
    (tmp_path / "in").mkdir()
    softmax = "def softmax(Z): return np.exp(Z) / np.exp(Z).sum(axis=0)"
    (tmp_path / "in" / "李.ipynb").write_text(notebook("李", "", softmax=softmax))
    main([str(tmp_path / "in"), "--language", "zh"])
    text = (tmp_path / "in-marks" / "feedback" / "李.txt").read_text("utf-8-sig")
    words = set(re.findall(r"[A-Za-z_]{4,}", re.sub(r"`[^`]*`", "", text)))
    assert words == {*right_answers(), "ipynb"}
