import builtins
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from softmaxlab.runtime.cells import Shell


@pytest.fixture(autouse=True)
def leave_the_interpreter_as_it_was(monkeypatch):
    for name in ("display", "get_ipython"):
        monkeypatch.setattr(builtins, name, None, raising=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="module")
def ipython(tmp_path_factory):
    main = sys.modules["__main__"]
    yield InteractiveShell(ipython_dir=str(tmp_path_factory.mktemp("ipython")))
    sys.modules["__main__"] = main


@pytest.mark.parametrize(
    "source",
    [
        "# -*- coding: latin-1 -*-\nx = 'é概'",
        "x = 1\r\nif x:\r\n    x = 2\r\n",
        "    x = 1\n    x += 1",
        "%time x = 3",
        "%%time\nx = 4",
        "x = 1\nif x:\n    %precision 3\nx = 5",
        "x = (7\n% 4)",
        "x = '''\n%time a\n!ls'''",
        "x = 6\nx?",
        "x = __name__",
        "get_ipython().run_cell_magic('time', '', 'x = 8')",
        "x = 9\n",
    ],
)
def test_a_cell_leaves_what_ipython_leaves(ipython, source):
    ipython.user_ns.pop("x", None)
    ipython.run_cell(source).raise_error()
    shell = Shell()
    shell.run(source, "<cell>")
    assert shell.names["x"] == ipython.user_ns["x"]


def test_a_shell_command_or_another_language_does_nothing():
    shell = Shell()
    shell.run("\ufeff!exit 1\nfiles = !ls\nx = 1", "<1>")
    shell.run("%%bash\nx=2", "<2>")
    assert shell.names["x"] == 1


def test_outputs_come_in_order_and_a_semicolon_hides_the_last():
    outputs = []
    shell = Shell(outputs.append)
    shell.run("class A:\n    def _repr_html_(self): return '<b>a</b>'", "<1>")
    assert shell.run("print(1, end=''); display(A()); display(A)\n2", "<2>") == 2
    shell.run("3;", "<3>")
    text, _, rich, plain, last = outputs
    assert text == {"output_type": "stream", "name": "stdout", "text": "1"}
    assert rich["data"]["text/html"] == "<b>a</b>"
    assert [*plain["data"]] == ["text/plain"]
    assert last["data"] == {"text/plain": "2"}


def test_the_cells_are_main_only_while_they_run():
    main = sys.modules["__main__"]
    source = "import pickle\nclass A: pass\ntype(pickle.loads(pickle.dumps(A()))) is A"
    assert Shell().run(source, "<1>")
    assert sys.modules["__main__"] is main


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("%matplotlib inline\nimport json\njson.loads('')", "line 3"),
        ("max(1，2)", "type ','"),
        ("if True：\n    pass", "type ':'"),
        ("x = “a”", "type '\"'"),
        ("def f(:", "SyntaxError"),
    ],
)
def test_a_traceback_has_only_the_cells_lines_and_names_punctuation(source, said):
    shell = Shell()
    with pytest.raises((SyntaxError, ValueError)) as caught:
        shell.run(source, "<cell>")
    text = shell.traceback(caught.value)
    assert said in text
    assert ".py" not in text
    assert ("full-width" in text) == said.startswith("type")
