"""A student does the lab in the page, in Chromium and in Firefox."""

import json
import re
import threading
import time
from functools import partial
from http.server import ThreadingHTTPServer

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error
from sklearn.model_selection import train_test_split

from softmaxlab import L2, SGD, Powers, SoftmaxClassifier, lab, load_dataset
from tools.browser import BOOK
from tools.serve import Handler

pytestmark = [pytest.mark.notebook, pytest.mark.xdist_group("live")]

LAB, MISTAKES = "chapters/10-lab.html", "chapters/14-common-mistakes.html"
ANSWERS = [
    """def softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)""",
    """def loss(W, X, labels):
    Z = X @ W
    return np.mean(np.logaddexp.reduce(Z, axis=1) - Z[np.arange(len(X)), labels])""",
    """def gradient(W, X, labels):
    return X.T @ (softmax(X @ W) - np.eye(W.shape[1])[labels]) / len(X)""",
    """def train(X, labels, rate, batch_size, steps, rng):
    W = np.zeros((X.shape[1], labels.max() + 1))
    for _ in range(steps):
        batch = rng.integers(len(X), size=batch_size)
        W = W - rate * gradient(W, X[batch], labels[batch])
    return W""",
    """def powers(X, degree):
    return np.hstack([X**n for n in range(1, degree + 1)])""",
    """def penalty_gradient(W, kind, strength):
    found = strength * (2 * W if kind == "l2" else np.sign(W))
    found[-1] = 0
    return found""",
]
WRONG_AXIS = "def softmax(Z):\n    return np.exp(Z) / np.exp(Z).sum(axis=0)"


class LocalOnly(Handler):
    """Has the browser refuse any other server, to pages and to workers alike."""

    def end_headers(self):
        sources = "'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        self.send_header("Content-Security-Policy", f"default-src {sources}")
        self.server.requested.append(self.path)
        super().end_headers()


@pytest.fixture(scope="module")
def server(built):
    if not json.loads((BOOK / "_live" / "manifest.json").read_text()):
        pytest.skip("The book was built without Python for the browser.")
    handler = partial(LocalOnly, directory=BOOK)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.requested, server.handle_error = [], lambda *_: None  # after Stop
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


class Student:
    def __init__(self, tab, server):
        self.tab, self.evaluate, self.server = tab, tab.evaluate, server

    def open(self, page):
        self.tab.goto(f"http://127.0.0.1:{self.server.server_port}/{page}")
        self.wait_for("'live' in document.documentElement.dataset")

    def wait_for(self, expression):
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            try:
                if self.evaluate(expression):
                    return
            except (Error, RuntimeError):  # between two pages
                pass
            time.sleep(0.1)
        pytest.fail(f"{expression} stayed false")

    @staticmethod
    def part(selector, number=0):
        return f"[...document.querySelectorAll({selector!r})].at({number})"

    def type(self, number, code):
        editor = self.part(".CodeMirror", number)
        self.evaluate(f"{editor}.CodeMirror.setValue({json.dumps(code)})")

    def code(self, number):
        return self.evaluate(
            f"{self.part('.CodeMirror', number)}.CodeMirror.getValue()"
        )

    def press(self, selector, number=0):
        self.evaluate(f"{self.part(selector, number)}.click()")

    def output(self, number=0, within=""):
        console = self.part(f"{within} .live-console", number)
        self.wait_for(f"{console}.dataset.state === 'idle'")
        return self.evaluate(f"{console}.querySelector('.live-output').textContent")

    def run(self, number, code):
        self.type(number, code)
        self.press(".live-start", number)
        return self.output(number)

    def train(self, **form):
        for name, value in form.items():
            field = self.part(f".live-panel [name={name}]")
            self.evaluate(f"({field}.value = {value!r})")
        self.press(".live-train")
        return self.output(within=".live-panel")


@pytest.fixture(scope="module")
def chrome_tab(chromium):
    context, faults = chromium.new_context(viewport={"width": 390, "height": 800}), []
    tab = context.new_page()
    tab.set_default_timeout(120_000)
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
    yield tab
    context.close()
    assert faults == []


@pytest.fixture(scope="module", params=["chrome_tab", "firefox"])
def student(request, server):
    """One visit to the lab for all the tests, since Python takes seconds to load."""
    student = Student(request.getfixturevalue(request.param), server)
    student.open(LAB)
    return student


@pytest.fixture
def in_chromium(chrome_tab, server):
    student = Student(chrome_tab, server)
    if not chrome_tab.url.endswith(LAB):
        student.open(LAB)
    return student


def test_the_page_gives_the_report_of_lab_check(student):
    names = {}
    exec(f"import numpy as np\n{WRONG_AXIS}", names)
    report = lab.check("softmax", names["softmax"])
    assert not report
    assert student.run(0, WRONG_AXIS).strip() == repr(report)
    assert not any("sympy" in path for path in student.server.requested)


def test_output_is_text_and_an_error_has_the_students_line(student):
    output = student.run(0, "print('<b>x</b>')\n\n1 / 0")
    assert output.startswith("<b>x</b>\n")
    assert re.findall(r"line \d+", output) == ["line 3"]
    assert "ZeroDivisionError" in output


def test_the_students_code_trains_as_the_library_does(student):
    student.type(0, WRONG_AXIS)
    assert "must pass their checks first: softmax" in student.train()
    for number, answer in enumerate(ANSWERS):
        assert "passed" in student.run(number, answer)
    for name, degree in [("rings", 2), ("digits", 1)]:
        data = load_dataset(name)
        X, X_test, y, y_test = train_test_split(
            data.X, data.y, stratify=data.y, random_state=0
        )
        model = SoftmaxClassifier(
            basis=Powers(degree),
            penalty=L2(0.02),
            solver=SGD(0.1, 100, 2000, start="zeros"),
            scale_basis=True,
        ).fit(X, y)
        form = {"learning_rate": 0.1, "penalty": "l2", "strength": 0.02}
        output = student.train(dataset=name, degree=degree, **form)
        shown = [float(each) / 100 for each in re.findall(r"([\d.]+)%", output)]
        # A 32-bit generator may draw other mini-batches.
        expected = [model.score(X, y), model.score(X_test, y_test)]
        assert shown == pytest.approx(expected, abs=0.015)
        assert student.evaluate(
            "document.querySelectorAll('.live-panel canvas').length"
        )


def test_an_endless_loop_is_stopped_and_the_code_survives_a_reload(student):
    endless = "while True:\n    print('again')"
    student.type(0, endless)
    student.press(".live-start")
    student.wait_for(
        f"{student.part('.live-output')}.textContent.includes('not shown')"
    )
    student.press(".live-stop")
    assert student.output().startswith("again")
    assert "passed" in student.run(0, ANSWERS[0])
    student.type(0, endless)
    student.open(LAB)
    assert student.code(0) == endless


def test_nothing_heavy_loads_before_a_click(in_chromium, server):
    server.requested.clear()
    in_chromium.open(LAB)
    live = {path.rpartition("/")[2] for path in server.requested if "_live" in path}
    assert live <= {"manifest.json", "codemirror.js", "codemirror.css", "python.js"}


def test_the_downloaded_notebook_is_marked(in_chromium, tmp_path):
    for number, answer in enumerate([*ANSWERS[:4], "# 幂\npowers = None", ANSWERS[5]]):
        in_chromium.type(number, answer)
    with in_chromium.tab.expect_download() as download:
        in_chromium.press(".live-download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    nbformat.validate(nbformat.read(file, 4))
    marks = lab.mark(tmp_path).loc["10-lab.ipynb"]
    assert [*marks[["softmax", "train", "powers"]]] == [True, True, False]


def test_the_keyboard_passes_through_an_editor_or_works_in_it(in_chromium):
    student, keys = in_chromium, in_chromium.tab.keyboard
    student.type(0, "")
    student.tab.locator(".live-start").first.focus()
    for _ in range(4):  # the check's code and its copy button lie between
        if student.evaluate("document.activeElement.role") != "textbox":
            keys.press("Shift+Tab")
    keys.type("x")
    for key in ("ArrowLeft", "Tab", "Escape", "Tab"):
        keys.press(key)
    assert student.code(0) == "    x"
    assert student.evaluate("document.activeElement.role") != "textbox"
    assert student.tab.url.endswith(LAB)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_editors_fit_a_phone_and_pass_axe(in_chromium, theme):
    in_chromium.type(0, f"{ANSWERS[5]}  # and a comment")
    in_chromium.evaluate(f"document.documentElement.dataset.theme = {theme!r}")
    parts = [".live-editor", ".live-console", ".live-panel"]
    options = {"preload": False}  # axe would request a style sheet at a wrong address
    found = Axe().run(in_chromium.tab, parts, options).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert in_chromium.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("tab", ["chrome_tab", "firefox"])
def test_a_derivative_is_checked_in_the_page(request, tab, server):
    student = Student(request.getfixturevalue(tab), server)
    student.open(MISTAKES)
    check = "check_derivative(loss, z[i], {})"
    assert student.run(0, check.format("s[i] - y[i]")) == "correct\n"
    assert student.run(0, check.format("y[i] - s[i]")).startswith("wrong")
    assert "use sp.exp" in student.run(0, "np.exp(sp.Symbol('t'))")


def test_a_page_on_disk_says_how_to_serve_it(page):
    page.goto((BOOK / LAB).as_uri())
    assert "python run.py serve" in page.locator(".live-note").inner_text()
