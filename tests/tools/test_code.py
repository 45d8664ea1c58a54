"""Translating a cell changes its words, and never what it does."""

import io
from contextlib import redirect_stdout

from nbformat.v4 import new_code_cell, new_notebook

from tools.site.code import in_code, translate_cells

CELL = '''\
η = 0.5  # the rate


def half(x):
    """Return half."""
    return x / 2  # noqa: SIM


checks = {"first loss": half(η), "kept": 1}
print(f"rate {η:.2f} of {checks['kept']!r}\\n" "steps", [*checks], sep=" # ")
'''
CHINESE = {
    "the rate": "学习率",
    "Return half.": "返回一半。",
    "first loss": "初始损失",
    "kept": "不可翻译",
    "rate <v1> of <v3>": "<v3>的{学习率}<v1>",
    "steps": "步",
}


def test_comments_docstrings_and_printed_words_are_translated():
    code = in_code(CELL, lambda text: CHINESE.get(text, text), CELL)
    assert "η = 0.5  # 学习率\n" in code and "# noqa: SIM" in code
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, names := {})
    assert printed.getvalue() == "1的{学习率}0.50\n步 # ['初始损失', 'kept']\n"
    assert names["half"].__doc__ == "返回一半。"


def test_code_without_a_translation_stays_as_it_was_typed():
    assert in_code(CELL, str, CELL) == CELL
    assert in_code("%time x  # slow", str.upper) == "%time x  # slow"


def test_the_functions_of_a_stored_experiment_keep_their_source():
    sources = ["@stored_result()\ndef run():\n    return 1  # one", "run()  # go"]
    notebook = new_notebook(cells=[*map(new_code_cell, sources)])
    translate_cells(notebook, str.upper)
    assert [cell.source for cell in notebook.cells] == [sources[0], "run()  # GO"]
