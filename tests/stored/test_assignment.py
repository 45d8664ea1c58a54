"""An assignment that was filled in under the last release still gives its report."""

import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from softmaxlab import lab, load_dataset, sweep
from softmaxlab.lab.assignment import read_answers, read_assignment, read_name
from softmaxlab.report.command import main

STORED = Path(__file__).parent / "v3"
FILE = STORED / "submissions" / "13-assignment.ipynb"
EDITS = {
    'DATASET = "wine"': 'DATASET = "iris"',
    "FOLDS = 10": "FOLDS = 3",
    "steps=1000": "steps=15",
    "[0.001, 0.01, 0.1, 1, 10, 100]": "[0.03, 3]",
    "[1, 2, 3, 4, 5]": "[1, 2]",
    "[1e-4, 1e-3, 1e-2, 1e-1]": "[0.01, 0.1]",
}


def test_its_name_and_answers_are_read():
    notebook = json.loads(FILE.read_bytes())
    assert read_name(notebook) == "Student 1001"
    answers = read_answers(notebook, read_assignment())
    expected = [f"This is answer-{n}, with $\\lambda^2$." for n in range(1, 8)]
    assert [answer.text for answer in answers.values()] == expected


@pytest.mark.notebook
def test_its_report_keeps_the_students_settings_cells_and_images(tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # workers would take longer to start
    notebook = nbformat.read(FILE, 4)
    for cell in notebook.cells:
        for old, new in EDITS.items():
            cell.source = cell.source.replace(old, new)
    image = {"image.png": {"image/png": "AAAA"}}
    notebook.cells += [
        new_code_cell("print('Mine:', by_rate.best, data.X.columns[0])"),
        new_markdown_cell("![sketch](attachment:image.png)", attachments=image),
    ]
    nbformat.write(notebook, file := tmp_path / "mine.ipynb")
    saved = file.read_bytes()
    assert main([str(file)]) == 0 and file.read_bytes() == saved

    page = BeautifulSoup(file.with_suffix(".html").read_text("utf-8"), "html.parser")
    text = page.main.get_text()
    assert page.select_one(".author").text == "Student 1001"
    assert len(page.select(".answer math")) == 7 and page.find(alt="sketch")
    assert [len(page.select(f".book-{kind}")) for kind in ("figure", "table")] == [6, 5]
    assert "skipped" not in text and "migration" not in text

    exec((STORED / "students_code.txt").read_text("utf-8"), names := {})
    iris, model = load_dataset("iris"), lab.classifier(names, steps=15)
    grid = {"learning_rate": [0.03, 3]}
    expected = sweep(iris.X, iris.y, model, grid, folds=3, n_jobs=1)
    rows = page.select(".book-table")[1].select("tr")[1:]
    for row, point in zip(rows, expected.table.itertuples(), strict=True):
        spread = f"{point.validation:.1%} ± {100 * point.validation_sd:.1f}"
        assert row("td")[-1].text == spread
    assert f"Mine: {expected.best} {iris.X.columns[0]}" in text
