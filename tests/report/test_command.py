"""The report of a notebook or a data file, and the handout that leads to it."""

import re
import shlex

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.report.command import main
from softmaxlab.report.notes import finding_of
from softmaxlab.report.terminal import EXAMPLES, options_of, with_flags


def page_of(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.mark.parametrize(
    ("finding", "advice"),
    [
        ("Left out column 'No. If x=1': it counts the rows.", " See keep=."),
        ("Training diverged.", " Lower learning_rate (now 0.5)."),
        ("It has 3.5 times more. That is a lot.", " If so, pass scoring='log_loss'."),
        ("Left out line 9: no label in 'Species'.", ""),
    ],
)
def test_a_note_loses_its_advice_and_nothing_else(finding, advice):
    assert finding_of(finding + advice) == finding


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_advice_can_be_typed_as_it_stands(name):
    (typed,) = re.findall(r'--options (".*?")', with_flags(f"See {name}=."))
    settings = options_of(*shlex.split(typed))
    assert [*settings["READING"], *settings["COMPARING"]] == [name]


def test_a_mistyped_target_is_sent_to_its_own_flag():
    advice = with_flags("target='keep=' names no column.")
    assert "--target" in advice and "options" not in advice
    with pytest.raises(ValueError, match="--target"):
        options_of("target='Class'")


@pytest.mark.parametrize("content", ["", "[1]", '{"cells": '])
def test_a_damaged_notebook_is_named(content, tmp_path, capsys):
    (file := tmp_path / "mine.ipynb").write_text(content)
    assert main([str(file)]) == 1
    assert "mine.ipynb is damaged" in capsys.readouterr().err


@pytest.mark.notebook
def test_a_failing_cell_is_named_and_the_last_report_is_kept(tmp_path, capsys):
    cells = [new_markdown_cell("# Mine"), new_code_cell("share = 1 / 0")]
    nbformat.write(new_notebook(cells=cells), file := tmp_path / "mine.ipynb")
    file.with_suffix(".html").write_text("earlier")
    assert main([str(file)]) == 1
    assert "`share = 1 / 0` raised ZeroDivisionError" in capsys.readouterr().err
    assert file.with_suffix(".html").read_text() == "earlier"


@pytest.mark.notebook
def test_a_chinese_notebook_makes_a_chinese_page(tmp_path, monkeypatch):
    monkeypatch.setenv(LANGUAGE, "en")
    cell = new_code_cell('from softmaxlab.book import use_language\nuse_language("zh")')
    nbformat.write(new_notebook(cells=[cell]), file := tmp_path / "mine.ipynb")
    assert main([str(file)]) == 0
    assert '<html lang="zh">' in file.with_suffix(".html").read_text("utf-8")


@pytest.mark.notebook
def test_a_data_file_gives_a_report_with_its_advice_in_the_terminal(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    rows = range(40)
    table = {"id": rows, "<b>": [n * 1.1 + 9 * (n % 3) for n in rows]}
    pd.DataFrame(table | {"y": [1 + (n > 29) for n in rows]}).to_csv(
        "a.csv", index=False
    )
    options = [
        "--groups=",
        "--scoring=balanced_accuracy",
        "--options=folds=2, n_jobs=1",
    ]
    assert main(["--data=a.csv", "--target=y", "--new=a.csv", *options]) == 0
    assert "--options \"keep=['column']\"" in capsys.readouterr().err

    page = page_of(tmp_path / "_build" / "report.html")
    text = page.main.get_text()
    parts = ["Question", "Data", "Method", "Results", "Conclusion", "Predictions"]
    assert [each.text for each in page.select("h2")] == parts
    assert "Left out column 'id'" in text and "'<b>'" in text
    assert "every class counts equally" in text and "Solved to its optimum" in text
    assert not re.search(r"\w=|np\.|learning_rate|'none'", text) and not page.pre
    assert len(pd.read_csv(tmp_path / "_build" / "predictions.csv")) == 40
