"""An earlier release's class keeps its marks, and what its lecturer typed."""

import csv
import shutil
from pathlib import Path

import pytest

from tools.mark import main

V3 = Path(__file__).parent / "v3"


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.slow
def test_old_notebooks_get_their_marks_and_an_old_gradebook_loses_nothing(tmp_path):
    folder = shutil.copytree(V3 / "submissions", tmp_path / "submissions")
    (out := tmp_path / "submissions-marks").mkdir()
    lab, assignment = rows_of(V3 / "marks.csv")
    lab |= {"essay": "31", "comment": "Hand in the assignment.", "train": "1.5"}
    assignment |= {"essay": "50", "comment": "", "feedback": "Typed over."}
    with (out / "marks.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, list(lab))
        writer.writeheader()
        writer.writerows([lab, assignment, {"file": "gone.ipynb", "essay": "7"}])
    before = (out / "marks.csv").read_bytes()

    for _ in range(2):
        main([str(folder)])
        found = [
            (row["file"], row["total"], row["essay"], row["comment"])
            for row in rows_of(out / "marks.csv")
        ]
        assert found == [
            ("10-lab.ipynb", "16.5", "31", "Hand in the assignment."),
            ("13-assignment.ipynb", "42", "50", ""),
            ("gone.ipynb", "", "7", ""),
        ]
    assert (out / "earlier" / "marks-1.csv").read_bytes() == before
