"""The report of the assignment."""

import copy
import json
import re

import nbformat
from bs4 import BeautifulSoup

from benchmarks.assignment import filled_in
from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.lab.assignment.page import report_html, unfinished


def page_of(notebook):
    as_saved = json.loads(nbformat.writes(nbformat.from_dict(notebook)))
    return BeautifulSoup(report_html(as_saved), "html.parser")


def test_it_has_the_work_and_none_of_the_instructions(finished):
    notebook = copy.deepcopy(finished[0])
    next(c for c in notebook.cells if c.id == "answer-1").source += "\nIt is $1/3$."
    page = page_of(notebook)
    text = page.main.get_text()
    assert page.h1.text.endswith("on 'wine'")
    assert page.select_one(".author").text == "A. <Student> 007"
    labels = [each.text for each in page.select(".book-figure b")]
    assert labels == [f"Figure {n}." for n in range(1, 8)]
    first, second, *_ = page.select(".answer")
    assert first.math and "…" not in first.text and "No answer." in second.text
    assert re.search(r"linear one's is [-+]\d.* from [-+]\d", text)
    assert "1. Softmax" in text and "keepdims" in text and "gradient: passed" in text
    assert not re.search(r"skipped|Hand in|It must work|marks|/100|\$|\\frac", text)
    assert list(unfinished(notebook)) == ["Questions with no answer yet: 6 of 7."]


def test_what_is_missing_is_said():
    notebook = filled_in({'NAME = ""': 'NAME = "A. Student"'})
    advice = list(unfinished(notebook))
    assert "student number" in advice[0] and "was skipped" in advice[1]
    cells = {cell.id: cell for cell in notebook.cells}
    cells["rates"].outputs = []
    error = nbformat.v4.new_output("error", ename="KeyError", evalue="<b>")
    cells["degrees"].outputs = [error]
    text = page_of(notebook).main.get_text()
    assert "has not been run" in text and "KeyError: <b>" in text


def test_a_chinese_report_has_no_english_of_ours(run, monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")
    notebook = run({}, until="never")[0]
    notebook.cells = [
        c for c in notebook.cells if "experiment" in c.metadata.get("tags", [])
    ]
    page = page_of(notebook)
    assert page.select_one(".book-figure b").text == "图1"
    assert "置信区间" in page.select(".finding")[-1].text
    for element in page.select(".highlight, .note"):  # code, and the dataset's credit
        element.decompose()
    assert set(re.findall(r"[a-z]{3,}", page.main.get_text(" "))) == {
        "softmax",
        "class",
    }
