"""A student's name, answers and figures are found however the notebook was edited."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from softmaxlab.lab.assignment import read_answers, read_assignment, read_name
from softmaxlab.lab.assignment.submission import without_prompt

ASSIGNMENT = read_assignment()


def pasted(text, data):
    attachments = {"image.png": {"image/png": data}}
    return new_markdown_cell(
        f"{text} ![](attachment:image.png)", attachments=attachments
    )


def test_each_question_gets_its_own_figures_and_tables(finished):
    answers = read_answers(finished[0], ASSIGNMENT)
    assert [len(each.figures) for each in answers.values()] == [0, 0, 2, 2, 2, 1, 0]
    assert not any(each.text for each in answers.values())
    assert "class_1 | 71" in answers[1].results[-1] and not answers[2].results
    assert "confidence interval" in answers[6].results[-1]


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_an_answer_includes_the_cells_added_under_it(finished, keeps_ids):
    notebook = copy.deepcopy(finished[0])
    at = [cell.id for cell in notebook.cells].index("answer-3")
    plot = new_output("display_data", {"image/png": "CCCC"})
    notebook.cells[at].source = "**Answer.** I would use 1."
    added = [pasted("One", "AAAA"), pasted("Two", "BBBB")]
    notebook.cells[at + 1 : at + 1] = [*added, new_code_cell("plot()", outputs=[plot])]
    for cell in () if keeps_ids else notebook.cells:
        del cell["id"]
    answers = read_answers(notebook, ASSIGNMENT)
    assert answers[3].text.split("\n\n") == [
        "I would use 1.",
        "One ![](attachment:0-image.png)",
        "Two ![](attachment:1-image.png)",
        "````\nplot()\n````",
    ]
    assert answers[3].attachments["1-image.png"] == {"image/png": "BBBB"}
    assert answers[3].figures[2:] == ["data:image/png;base64,CCCC"]
    assert [number for number, each in answers.items() if each.text] == [3]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("**Answer.** …", ""),
        ("**回答**：……", ""),
        ("**回答**：……线性", "线性"),
        ("**Answer.** ...", ""),
        ("**Linear.** It is simpler.", "**Linear.** It is simpler."),
    ],
)
def test_the_prompt_is_no_answer(typed, answer):
    assert without_prompt(typed) == answer


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ('NAME = "Li #1"  # mine\nNUMBER=1001', "Li #1 1001"),
        ("NAME = ''\nNAME = '李伟'\nnot Python (", "李伟"),
        ("NAME = input()\ndef f():\n    NAME = 'other'", ""),
    ],
)
def test_the_name_is_read_without_running_anything(source, name):
    assert read_name(new_notebook(cells=[new_code_cell(source)])) == name
