"""Rules that every chapter keeps, read from the notebooks as they are stored."""

import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import softmaxlab
from softmaxlab.book.results import FOLDER
from softmaxlab.symbolic.printing.typesetting import forms, recalled_forms
from softmaxlab.symbolic.statements import STATEMENTS
from tools.solutions import SOLUTION_HEADING, is_solution

ROOT = Path(__file__).parents[2]
CELLS = {
    path.stem: nbformat.read(path, as_version=4).cells
    for path in sorted((ROOT / "chapters").glob("*.ipynb"))
}
TEACHING = [
    name for name in CELLS if int(name[:2]) in {*range(2, 10), 11, *range(15, 22)}
]
PUBLIC_MODULES = {
    "softmaxlab",
    *(f"softmaxlab.{name}" for name in ("softmax", "loss", "penalties")),
    *(f"softmaxlab.{name}" for name in ("book", "symbolic", "plots", "lab")),
}
DISPLAYED_MATHS = re.compile(r"\$\$|\\begin\{|\\\[|\{math\}")


def unchecked_equations(cells):
    """Displayed maths that is anything but a statement's present, checked form.

    An exercise and its solution may have formulas of their own.
    """
    for cell in cells:
        if {"exercise", "solution"} & set(cell.metadata.get("tags", [])):
            continue
        if cell.cell_type == "markdown" and DISPLAYED_MATHS.search(cell.source):
            yield cell.source
        call = re.fullmatch(r'(\w+)\("([\w-]+)"(?:, "([\d.]+)")?\)', cell.source)
        write = call and {"show_checked": forms, "recall": recalled_forms}.get(call[1])
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if write and data == write(STATEMENTS[call[2]], call[3] or ""):
                continue
            if "text/latex" in data or DISPLAYED_MATHS.search(
                data.get("text/markdown", "")
            ):
                yield cell.source


@pytest.mark.parametrize("name", CELLS)
def test_every_displayed_equation_is_a_definition_or_a_checked_result(name):
    assert list(unchecked_equations(CELLS[name])) == []


def test_no_other_page_displays_an_equation():
    pages = (ROOT / "chapters").glob("*.md")
    assert not [
        page for page in pages if DISPLAYED_MATHS.search(page.read_text("utf-8"))
    ]


def test_a_typed_or_altered_equation_would_be_found():
    output = new_output("display_data", {"text/markdown": "$$x = 1$$ (eq-jacobian)"})
    cells = [
        new_markdown_cell("$$x = 1$$ (eq-typed)"),
        new_code_cell('show_checked("jacobian")', outputs=[output]),
        new_code_cell("say(typed)", outputs=[output]),
    ]
    assert len(list(unchecked_equations(cells))) == 3


def test_an_exercise_may_have_a_formula_of_its_own():
    cell = new_markdown_cell("Show that $$x = 1$$", metadata={"tags": ["exercise"]})
    assert list(unchecked_equations([cell])) == []


@pytest.mark.parametrize("name", CELLS)
def test_a_notebook_imports_only_from_the_public_modules(name):
    code = "\n".join(cell.source for cell in CELLS[name] if cell.cell_type == "code")
    modules = re.findall(r"(?m)^ *(?:from|import) (softmaxlab[\w.]*)", code)
    assert set(modules) <= PUBLIC_MODULES


def test_every_statement_is_shown_once_and_is_listed_in_that_order():
    sources = "\n".join(cell.source for cells in CELLS.values() for cell in cells)
    assert re.findall(r'(?m)^show_checked\("(.+?)"', sources) == [*STATEMENTS]


@pytest.mark.parametrize("name", TEACHING)
def test_a_teaching_chapter_has_its_question_takeaways_and_solved_exercises(name):
    cells = CELLS[name]
    tags = [cell.metadata.get("tags", []) for cell in cells]
    exercises = [at for at, each in enumerate(tags) if "exercise" in each]
    assert re.search(r"> \*\*.+\?\*\* You need .+ By the end", cells[0].source)
    assert any("## Takeaways" in cell.source for cell in cells)
    assert cells[-1].source.startswith("## Further reading")
    assert len(exercises) >= 3
    for start, end in zip(exercises, [*exercises[1:], len(cells) - 1], strict=True):
        allowed = {"solution", "live", "live-check"}
        assert all(allowed & set(each) for each in tags[start + 1 : end])
        assert end - start > 2, "an exercise has no solution"


@pytest.mark.parametrize("name", CELLS)
def test_a_folded_heading_covers_each_solution_and_nothing_else(name):
    for before, cell in pairwise(CELLS[name]):
        if is_solution(cell) and not is_solution(before):
            assert cell.source == SOLUTION_HEADING
            assert cell.metadata["jp-MarkdownHeadingCollapsed"]
        if is_solution(before) and not is_solution(cell):
            assert re.match("#{2,3} ", cell.source)


@pytest.mark.parametrize("name", CELLS)
def test_a_notebook_has_claims_and_no_asserts(name):
    code = (cell.source for cell in CELLS[name] if cell.cell_type == "code")
    assert re.findall(r"(?m)^ *(?:assert |np\.testing).*", "\n".join(code)) == []


@pytest.mark.parametrize("name", CELLS)
def test_no_link_leads_to_an_anchor_that_only_the_book_has(name):
    prose = (cell.source for cell in CELLS[name] if cell.cell_type == "markdown")
    assert re.findall(r"\]\(#(?!cell-id=).*?\)", "\n".join(prose)) == []


def test_the_stored_tables_are_exactly_those_that_the_chapters_read():
    text = str(list(CELLS.values()))
    read = set(re.findall(r"read from `chapters/results/(.+?)/?`", text))
    kept = {path.name for path in FOLDER.iterdir()}
    assert read == kept - {"README.md", "superseded"}
    assert "**Fresh run.**" not in text


def test_the_reference_covers_the_public_names():
    page = (ROOT / "chapters" / "25-api.md").read_text("utf-8")
    listed = re.findall(r"(?<!automodule):: softmaxlab\.(\w+)\n", page)
    assert set(listed) == set(softmaxlab.__all__)


def test_the_readme_gives_the_abstracts_findings():
    outputs = (out for cell in CELLS["00-abstract"] for out in cell.get("outputs", []))
    findings = next(
        out.data["text/markdown"] for out in outputs if "text/markdown" in out.data
    )
    assert " ".join(findings.split()) in " ".join(
        (ROOT / "README.md").read_text("utf-8").split()
    )
