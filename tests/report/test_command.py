"""The command that reports on a notebook or a data file."""

import os
import re
import signal
import subprocess
import sys
import time

import nbformat
import numpy as np
import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.report.command import main
from softmaxlab.report.files import write_report


def page_of(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture
def notebook(tmp_path):
    def write(source):
        cells = [new_markdown_cell("# Mine"), new_code_cell(source)]
        nbformat.write(new_notebook(cells=cells), file := tmp_path / "mine.ipynb")
        return file

    return write


@pytest.mark.parametrize(
    ("options", "message"),
    [("fold=5", "Did you mean 'folds'"), ("drop=[a]", "written as in Python")],
)
def test_a_bad_option_is_named(options, message, tmp_path, capsys):
    assert main(["a.csv", f"--output={tmp_path}/a.html", f"--options={options}"]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_an_unrelated_file_stops_the_command_before_the_run(suffix, notebook, capsys):
    file = notebook("open('ran', 'w')")
    file.with_suffix(suffix).write_text("my own")
    assert main([str(file), "--pdf"]) == 1
    assert f"mine{suffix} is not a report" in capsys.readouterr().err
    assert file.with_suffix(suffix).read_text() == "my own"
    assert not file.with_name("ran").exists()


def test_a_pdf_without_a_browser_fails_before_the_run(notebook, monkeypatch, capsys):
    monkeypatch.setenv("CHROMIUM", "no-such-browser")
    file = notebook("open('ran', 'w')")
    assert main([str(file), "--pdf"]) == 1
    assert re.search("Chromium was not found|needs Playwright", capsys.readouterr().err)
    assert [*file.parent.iterdir()] == [file]


@pytest.mark.parametrize("content", ["", "[1]", '{"cells": '])
def test_a_damaged_notebook_is_named(content, tmp_path, capsys):
    (file := tmp_path / "mine.ipynb").write_text(content)
    assert main([str(file)]) == 1
    assert "mine.ipynb is damaged" in capsys.readouterr().err


@pytest.mark.notebook
def test_a_failing_cell_is_named_and_the_last_report_is_kept(notebook, capsys):
    file = notebook("share = 1 / 0")
    write_report(file.with_suffix(".html"), b"earlier")
    assert main([str(file)]) == 1
    assert "`share = 1 / 0` raised ZeroDivisionError" in capsys.readouterr().err
    assert file.with_suffix(".html").read_text().startswith("earlier")


@pytest.mark.notebook
def test_a_chinese_notebook_makes_a_chinese_page(notebook, monkeypatch):
    monkeypatch.setenv(LANGUAGE, "en")
    file = notebook('from softmaxlab.i18n import use_language\nuse_language("zh")')
    assert main([str(file)]) == 0
    assert '<html lang="zh">' in file.with_suffix(".html").read_text("utf-8")


@pytest.mark.notebook
@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_ctrl_c_ends_the_command_and_its_kernel_without_a_traceback(notebook):
    file = notebook("import time; open('ran', 'w'); time.sleep(600)")
    command = [sys.executable, "-m", "softmaxlab.book.report", file]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not file.with_name("ran").exists():
            time.sleep(0.1)
        (kernel,) = psutil.Process(run.pid).children()
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=120)[1].strip() == "Interrupted."
    assert run.returncode == 130 and not kernel.is_running()
    assert not file.with_suffix(".html").exists()


@pytest.fixture
def visits(tmp_path, monkeypatch):
    """Twenty patients, with a column that repeats the label and one that has gaps."""
    monkeypatch.chdir(tmp_path)
    rows = np.arange(40)
    y = np.where(rows % 20 > 12, "linear", "weights")
    table = {"no": rows, "patient_id": 100 + rows % 20, "label": y, "ward": y}
    table["<b>"] = np.where(rows % 10, np.sin(rows**2), np.nan)
    pd.DataFrame(table).to_csv("a.csv", index=False)
    return ["--data=a.csv", "--new=a.csv", "--groups=", "--scoring=balanced_accuracy"]


def test_changed_predictions_stop_the_command_before_the_run(visits, tmp_path, capsys):
    (mine := tmp_path / "predictions.csv").write_text("line,prediction\n2,mine\n")
    assert main([*visits, "--output=a.html"]) == 1
    printed = capsys.readouterr()
    assert "you have made or changed it" in printed.err and not printed.out
    assert mine.read_text().endswith("mine\n")


@pytest.mark.notebook
def test_a_data_file_gives_a_report_with_its_advice_in_the_terminal(
    visits, tmp_path, capsys
):
    assert main([*visits, "--options=target='label', folds=2, n_jobs=1"]) == 0
    advice = capsys.readouterr().err
    assert "drop=['ward']" in advice and advice.count("--options") == 1

    page = page_of(tmp_path / "_build" / "report.html")
    text, headings = page.main.get_text(), page.select("h2")
    parts = ["Question", "Data", "Method", "Results", "Conclusion", "Predictions"]
    assert [each.text for each in headings] == parts and "learning rate" not in text
    conclusion = [each.text for each in headings[4].find_next_siblings("p")]
    assert conclusion[0].startswith("Column 'ward' gives the label away")
    assert "each of the 20 subjects in column 'patient_id'" in conclusion[3]
    rows = [[cell.text for cell in row] for row in page.select("tbody tr")]
    assert ["<b>", "4", "10.0%"] in rows and "every class counts equally" in text
    assert not re.search(r"\w=|np\.", text) and not page.pre
    assert len(pd.read_csv(tmp_path / "_build" / "predictions.csv")) == 40


@pytest.mark.notebook
def test_a_chinese_report_keeps_the_users_names_and_no_other_english(
    visits, tmp_path, monkeypatch
):
    monkeypatch.setenv(LANGUAGE, "en")
    options = ["--target=label", "--options=folds=2, n_jobs=1", "--language=zh"]
    assert main([*visits, *options, "--experiments"]) == 0
    page = page_of(tmp_path / "_build" / "report.html")
    assert len(page.select("h2")) == 7
    assert [each.text for each in page.tbody.select("th")] == ["weights", "linear"]
    text = re.sub("'.*?'|“.*?”", "", page.main.get_text(" ")).replace("cross terms", "")
    assert not re.findall(r"\b[a-z]{2,} (?:the|of|is|and|a|to|in) ", text)
