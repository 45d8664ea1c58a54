"""Each platform's download is sorted into its students."""

import io
import json
from contextlib import ExitStack
from zipfile import ZipFile

import pytest

from softmaxlab.lab.marking.download import UnreadableError, students_in

CODE = "def softmax(Z): pass"
USES_HELPERS = json.dumps(
    {"cells": [{"cell_type": "code", "source": "import helpers"}]}
)


def zipped(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def named(name):
    return json.dumps({"cells": [{"cell_type": "code", "source": f"NAME = {name!r}"}]})


MOODLE = {
    "Li Wei_11_assignsubmission_file/a.py": CODE,
    "Li Wei_11_assignsubmission_onlinetext/onlinetext.html": "",
    "Li Wei_12_assignsubmission_file_/b.py": CODE,
    "李雷_13_assignsubmission_file_my_work.py": CODE,
    "Zip_14_assignsubmission_file/all.zip": zipped(
        {"x/w.ipynb": USES_HELPERS, "x/helpers.py": CODE, "__MACOSX/x/._w.ipynb": ""}
    ),
    "Pad_17_assignsubmission_file/w.ipynb.json": USES_HELPERS,
    "Pdf_15_assignsubmission_file/report.pdf": "",
    "Torn_16_assignsubmission_file/all.zip": "PK",
}
CANVAS = {
    "liwei_101_9001_a.py": CODE,
    "odoe_jr_LATE_102_9002_w.ipynb": USES_HELPERS,
    "odoe_jr_LATE_102_9003_helpers-1.py": CODE,
    "anon_a1B2c_9004_b_2_3_c.py": CODE,
    "roe_104_text.html": "",
}
LAYOUTS = [
    (
        MOODLE,
        {
            ("Li Wei", "11"): ["a.py"],
            ("Li Wei", "12"): ["b.py"],
            ("李雷", "13"): ["my_work.py"],
            ("Zip", "14"): ["x/w.ipynb"],
            ("Pad", "17"): ["w.ipynb"],
            ("Pdf", "15"): [],
            ("Torn", "16"): [],
        },
    ),
    (
        CANVAS,
        {
            ("liwei", "101"): ["a.py"],
            ("odoe_jr", "102"): ["w.ipynb"],
            ("anon_a1B2c", "anon_a1B2c"): ["b_2_3_c.py"],
            ("roe", "104"): [],
        },
    ),
    (
        {"hw_1_2024001_li.py": CODE, "hw_1_2024002_wu.py": CODE},
        {(name, ""): [f"{name}.py"] for name in ("hw_1_2024001_li", "hw_1_2024002_wu")},
    ),
    (
        {
            "class/ann.py": CODE,
            "class/ann.html": "",
            "class/bo/v1.py": CODE,
            "class/bo/v2.py": CODE,
            "class/bo/.ipynb_checkpoints/v1.ipynb": "",
        },
        {("ann", ""): ["ann.py"], ("bo", ""): ["v1.py", "v2.py"]},
    ),
    (
        {"al/1.ipynb": named("Al"), "al/2.ipynb": named("Al Li"), "cy.py": CODE},
        {("al", ""): ["1.ipynb", "2.ipynb"], ("cy", ""): ["cy.py"]},
    ),
    (
        {"Eve_1_assignsubmission_file_Ann_2_assignsubmission_file_a.py": CODE},
        {("Eve", "1"): ["Ann_2_assignsubmission_file_a.py"]},
    ),
    ({"w.ipynb": USES_HELPERS, "helpers.py": "x = 1"}, {("w", ""): ["w.ipynb"]}),
    ({"ann/w.ipynb": USES_HELPERS, "ann/helpers.py": CODE}, {("ann", ""): ["w.ipynb"]}),
]


def sorted_out(root, stack):
    return {(s.name, s.id): s for s in students_in(root, ["softmax"], stack)}


@pytest.mark.parametrize(("files", "expected"), LAYOUTS)
@pytest.mark.parametrize("unpacked", [False, True])
def test_each_student_gets_their_own_works(tmp_path, files, expected, unpacked):
    (root := tmp_path / "download.zip").write_bytes(zipped(files))
    if unpacked:
        with ZipFile(root) as archive:
            archive.extractall(root := tmp_path / "download")
    with ExitStack() as stack:
        students = sorted_out(root, stack)
    found = {who: [str(w.name) for w in s.works] for who, s in students.items()}
    assert found == expected


def test_no_student_gets_anothers_answer_or_a_linked_file(tmp_path):
    (root := tmp_path / "in" / "eve").mkdir(parents=True)
    (tmp_path / "tasks.py").write_text(CODE)
    (root / "work.py").write_text("import ann, tasks")
    (root / "tasks.py").symlink_to(tmp_path / "tasks.py")
    (root.parent / "ann.py").write_text(CODE)
    with ExitStack() as stack:
        eve = sorted_out(root.parent, stack)["eve", ""]
    assert [file.path for file in eve.files] == ["eve/work.py"]


def test_a_huge_file_in_a_zip_is_refused_unread(tmp_path):
    with ZipFile(tmp_path / "in.zip", "w", compression=8) as archive:
        archive.writestr("a.py", b" " * 51_000_000)
    with ExitStack() as stack, pytest.raises(UnreadableError, match="50 MB"):
        sorted_out(tmp_path / "in.zip", stack)["a", ""].works[0].read()
