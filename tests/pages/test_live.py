"""A student does the lab in the page. Python takes seconds to start, so few visits."""

import json
import re
import shutil
import socket
import subprocess
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from sklearn.model_selection import train_test_split

from softmaxlab import L2, SGD, Powers, SoftmaxClassifier, lab, load_dataset
from tests.pages.student import FUNCTIONS, LAB, STORED, Student
from tools.browser import BOOK

pytestmark = pytest.mark.notebook

ANSWERS = FUNCTIONS[:6]
WRONG_AXIS = "def softmax(Z):\n    return np.exp(Z) / np.exp(Z).sum(axis=0)"
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{ listen 127.0.0.1:{port}; location /course/book/ {{ alias "{book}/"; }} }}
}}"""


@pytest.fixture(scope="module")
def visit(new_student, server):
    server.requested.clear()
    student = new_student(width=390).open(LAB)
    student.fetched_unasked = [*server.requested]
    return student


@pytest.fixture
def student(visit):
    """The one visit to the lab, with right answers."""
    for number, answer in enumerate(ANSWERS):
        visit.write(number, answer)
    return visit


def test_python_starts_at_the_first_key_and_not_before(visit, server):
    live = {p.rpartition("/")[2] for p in visit.fetched_unasked if "_live" in p}
    assert live == {"manifest.json", "codemirror.js", "codemirror.css", "python.js"}
    visit.tab.locator(".CodeMirror").first.click()
    visit.tab.keyboard.type("#")
    deadline = time.monotonic() + 60
    while not any(path.endswith("numpy.zip") for path in server.requested):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_clicks_wait_their_turn_and_a_double_click_restarts_nothing(student, server):
    for number in (0, 0, 1, 2):
        student.press(number)
    assert all("passed" in student.output(number) for number in range(3))
    assert sum(path.endswith(".wasm") for path in server.requested) == 1
    assert not any("sympy" in path for path in server.requested)


def test_the_page_gives_the_report_of_lab_check_at_its_own_width(student):
    names = {}
    exec(f"import numpy as np\n{WRONG_AXIS}", names)
    report = lab.check("softmax", names["softmax"])
    assert not report
    output = student.run(0, WRONG_AXIS)
    assert output.split() == repr(report).split()
    assert max(map(len, output.splitlines())) <= 46


def test_output_is_text_and_an_error_has_the_students_line(student):
    output = student.run(0, "print('<b>x</b>')\n\n1 / 0")
    assert output.startswith("<b>x</b>\n")
    assert re.findall(r"line \d+", output) == ["line 3"]
    assert "ZeroDivisionError" in output


def test_a_pass_goes_when_the_code_or_a_task_above_it_changes(student):
    assert "passed" in student.run(2)
    student.write(0, WRONG_AXIS)
    assert student.shown(2) == ""
    assert "has changed" in student.shown(2, "status")
    assert "passed" in student.run(0, ANSWERS[0])
    student.tab.once("dialog", lambda dialog: dialog.accept())
    student.press(0, "reset")
    assert "NotImplementedError" in student.code(0)
    assert student.shown(0) == ""


def test_the_students_code_trains_as_the_library_does(student):
    assert student.tab.input_value("[name=dataset]") == "digits"
    student.write(0, WRONG_AXIS)
    assert "must pass their checks first: softmax" in student.train()
    student.write(0, ANSWERS[0])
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
        assert student.tab.locator(".live-panel canvas").count() == 2
    assert "starts at 2.3 " in student.text(".live-figures")  # ln 10
    assert "diverged" in student.train(dataset="blobs", learning_rate=0.5, strength=2.1)
    assert student.tab.locator(".live-panel canvas").count() == 0


def test_train_agrees_with_the_checks_though_a_later_task_replaces_a_helper(student):
    helper = "def tidy(Z):\n    return {}\n"
    own = ANSWERS[0].replace("exp_Z = np.exp(Z)", "exp_Z = np.exp(tidy(Z))")
    assert "passed" in student.run(0, helper.format("Z") + own)
    assert "replaces the function tidy" in student.run(4, helper.format(0) + ANSWERS[4])
    student.write(2, ANSWERS[2].replace("    return", "    print('step')\n    return"))
    output = student.train(dataset="blobs", penalty="")
    assert float(re.findall(r"([\d.]+)%", output)[-1]) > 80
    assert output.count("step") <= 100


def test_an_endless_loop_is_named_and_stopped_and_the_queue_goes_on(student):
    student.write(0, "while True:\n    print('again')")
    student.press(4)
    student.wait_to_see(4, "Running “1. Softmax”")
    student.press(0)
    student.wait_to_see(0, "Waiting for “5. Basis functions”")
    student.press(4, "stop")
    assert "stopped in “1. Softmax”" in student.shown(4, "status")
    student.wait_to_see(0, "The rest of the output is not shown")
    student.press(0, "stop")
    assert student.output(0).startswith("again")


def test_typing_with_a_second_tab_open_keeps_every_key_and_the_caret(student):
    other = Student(student.tab.context.new_page(), student.site).open(LAB)
    student.tab.bring_to_front()
    student.write(0, "# end")
    other.wait_for(f"{other.editor(0)}.getValue() === '# end'")
    other.evaluate(f"{other.editor(0)}.setCursor(0, 4)")
    student.evaluate(f"{student.editor(0)}.focus()")
    student.tab.keyboard.press("Control+Home")
    student.tab.keyboard.type("x = np.exp(Z) # ", delay=60)
    keyboard = student.tab.context.new_cdp_session(student.tab)
    for text in ("g", "ga", "gai", "gai l", "gai lv"):  # an input method composes
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        keyboard.send("Input.imeSetComposition", {"text": text, **ends})
        time.sleep(0.1)
    keyboard.send("Input.insertText", {"text": "概率"})
    time.sleep(0.2)
    student.tab.keyboard.type(" ok", delay=60)
    expected = "x = np.exp(Z) # 概率 ok# end"
    other.wait_for(f"{other.editor(0)}.getValue().includes('ok')")
    assert student.code(0) == other.code(0) == expected
    assert other.evaluate(f"{other.editor(0)}.getCursor().ch") == len(expected) - 1
    assert other.open(LAB).code(0) == expected
    other.tab.close()


def test_a_download_has_the_work_and_no_false_output_and_opens_again(student):
    name, text = student.download(".btn-download-source-button")  # in the header
    assert name == "10-lab.ipynb"
    assert student.download()[1] == text
    assert "not written" not in str(
        [c.get("outputs") for c in json.loads(text)["cells"]]
    )
    assert "has all your work" in student.text(".live-kept")
    student.write(1, "# newer")
    assert "Changed since your last download" in student.text(".live-kept")
    questions = []
    student.tab.once("dialog", lambda d: (questions.append(d.message), d.dismiss()))
    assert student.drop(text) == "Nothing was changed."
    assert "2. The loss" in questions[0]
    assert "1. Softmax" not in questions[0]
    assert student.code(1) == "# newer"
    student.tab.once("dialog", lambda dialog: dialog.accept())
    assert "Opened mine.ipynb" in student.drop(text)
    assert [student.code(number) for number in range(6)] == ANSWERS


@pytest.mark.parametrize("text", ["", "{", "[1]", '{"cells": [null]}', '{"cells": []}'])
def test_a_file_without_work_changes_nothing(student, text):
    assert "Nothing was changed" in student.drop(text)
    assert student.code(0) == ANSWERS[0]


def test_a_blank_notebook_of_either_edition_replaces_no_work(student):
    blank = (BOOK / "_sources" / "chapters" / "10-lab.ipynb").read_text("utf-8")
    chinese = Student(student.tab.context.browser.new_page(), student.site)
    for text in (blank, chinese.open(f"zh/{LAB}").download()[1]):
        assert "holds no work" in student.drop(text)
    chinese.tab.close()


def test_work_that_the_browser_cannot_save_stays_and_can_be_downloaded(student):
    student.evaluate("void (Storage.prototype.full = Storage.prototype.setItem)")
    student.evaluate("void (Storage.prototype.setItem = () => { throw Error() })")
    student.write(0, "# not saved")
    student.evaluate("dispatchEvent(new Event('focus'))")
    assert "cannot save" in student.text(".live-kept")
    assert "# not saved" in student.download()[1]
    student.evaluate("void (Storage.prototype.setItem = Storage.prototype.full)")
    student.write(0, ANSWERS[0])
    student.download()
    assert "has all your work" in student.text(".live-kept")


def test_the_keyboard_passes_through_an_editor_or_works_in_it(student):
    keys = student.tab.keyboard
    student.write(0, "")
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
def test_the_editors_fit_a_phone_and_pass_axe(student, theme):
    student.write(0, f"{ANSWERS[5]}  # and a comment")
    student.evaluate(f"document.documentElement.dataset.theme = {theme!r}")
    parts = [".live-editor", ".live-console", ".live-panel", ".live-work"]
    options = {"preload": False}  # axe would request a style sheet at a wrong address
    found = Axe().run(student.tab, parts, options).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert student.evaluate("document.documentElement.scrollWidth") <= 390
    word = student.find(".CodeMirror .cm-keyword")
    selected = student.evaluate(f"getComputedStyle({word}, '::selection').background")
    is_dark = int(re.search(r"\d+", selected)[0]) < 128
    assert is_dark == (theme == "dark")


def test_the_last_releases_saved_code_and_notebooks_are_restored(new_student):
    student = new_student()  # who visits many pages, without waiting for their maths
    no_mathjax = "MathJax = {startup: {promise: new Promise(Object)}}"
    student.tab.route("**/mathjax/**", lambda route: route.fulfill(body=no_mathjax))
    for name in ("10-lab", "13-assignment"):
        student.open(f"chapters/{name}.html")
        file = STORED / "submissions" / f"{name}.ipynb"
        student.tab.set_input_files(".live-work input", file)
        student.wait_for(f"{student.find('.live-work')}.textContent.includes('Opened')")
        old, new = (
            {cell["id"]: "".join(cell["source"]) for cell in json.loads(text)["cells"]}
            for text in (file.read_text("utf-8"), student.download()[1])
        )
        functions = re.compile(r"def (?!\w+_solution|hasty|tuned|train_m|show_)")
        work = [k for k, s in old.items() if functions.match(s) or "answer-" in k]
        assert len(work) == (6 if name == "10-lab" else 17)
        assert [new[each] for each in work] == [old[each] for each in work]
        student.evaluate("localStorage.clear()")
    lab_notebook = (STORED / "submissions" / "10-lab.ipynb").read_text("utf-8")
    assert student.drop(lab_notebook).endswith("restored: 6.")  # into the assignment
    assert "NotImplementedError" not in student.code("code-27")
    saved = json.loads((STORED / "local-storage.json").read_text("utf-8"))
    student.evaluate(f"void Object.assign(localStorage, {json.dumps(saved)})")
    for key, code in saved.items():
        page, cell = key.removeprefix("softmaxlab/").rsplit("/", 1)
        if page not in student.tab.url:
            student.open(f"{page}.html")
        assert student.code(cell) == code


@pytest.fixture
def nginx(built, tmp_path):
    if not (program := shutil.which("nginx")):
        pytest.skip("nginx is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, book=BOOK))
    command = [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (tmp_path / "nginx.pid").exists():
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/course/book"
        process.terminate()


def test_exercises_get_verdicts_behind_nginx_under_a_sub_path(new_student, nginx):
    student = new_student(site=nginx).open("chapters/05-gradient.html")
    check = "from softmaxlab.symbolic import *\ncheck_derivative(loss, z[i], {})"
    assert student.run(1, check.format("s[i] - y[i]")) == "correct"
    assert student.run(1, check.format("y[i] - s[i]")).startswith("wrong")
    assert "use sp.exp" in student.run(1, "np.exp(sp.Symbol('t'))")
    step = (
        "def descend(W, X, Y, rate):\n    return W - rate * X.T @ (softmax(X @ W) - Y)"
    )
    assert "descend: wrong" in student.run(2, step)
    assert "descend: passed" in student.run(2, f"{step} / len(X)")


def test_a_page_on_disk_says_how_to_serve_it(page):
    page.goto((BOOK / LAB).as_uri())
    assert "python run.py serve" in page.locator(".live-note").inner_text()
