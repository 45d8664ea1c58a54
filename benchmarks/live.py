"""The lab in Chromium, from a local server, beside the same code in native Python.

Build the book first. Python starts at the first key, so a first verdict is timed after
15 s of typing, and also at once after a paste. The native time includes the imports.
"""

import json
import re
import sys
import threading
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks import print_heading
from tools.browser import BOOK, launch
from tools.execution import CHAPTERS
from tools.serve import Handler

TYPING_SECONDS = 15
# Keeps each request that the page sends, so that native Python can be given the same.
RECORD = """const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (data) {
  window.lastRequest = data.request ?? window.lastRequest;
  post.call(this, data);
};"""
NATIVE = """import json, sys, time
start = time.perf_counter()
from tools.live import session
for request in json.load(sys.stdin):
    session.run(request, len)
    print(time.perf_counter() - start)
    start = time.perf_counter()"""


class Counting(Handler):
    def copyfile(self, source, output):
        if "/_live/" in self.path:
            self.server.sent += Path(source.name).stat().st_size
        super().copyfile(source, output)


def solutions():
    """The lab's worked solutions, under the tasks' names."""
    cells = nbformat.read(CHAPTERS / "10-lab.ipynb", 4).cells
    sources = (c.source for c in cells if re.match(r"def \w+_solution", c.source))
    return [each.split("\n\n\n")[0].replace("_solution", "") for each in sources]


def type_for_a_while(page, number):
    """Type a comment at the end of an editor, at five keys a second."""
    page.locator(".CodeMirror").nth(number).click()
    page.keyboard.press("Control+End")
    page.keyboard.type("\n#".ljust(5 * TYPING_SECONDS, "x"), delay=200)


def fill_in_the_lab(page):
    editors = page.locator(".CodeMirror").all()
    for editor, code in zip(editors, solutions(), strict=False):
        editor.evaluate("(e, code) => e.CodeMirror.setValue(code)", code)


def pasting_steps(page):
    fill_in_the_lab(page)
    yield "lab: first verdict, pasted", page.locator(".live-console").nth(0), "passed"


def lab_steps(page):
    type_for_a_while(page, 0)
    fill_in_the_lab(page)
    consoles = page.locator(".live-console")
    yield "lab: first verdict, after typing", consoles.nth(0), "passed"
    yield "lab: a later verdict (gradient)", consoles.nth(2), "passed"
    yield "lab: a later verdict (train)", consoles.nth(3), "passed"
    yield "lab: digits, linear", page.locator(".live-panel .live-console"), "%"
    page.fill("[name=degree]", "3")
    page.select_option("[name=penalty]", "l2")
    yield "lab: digits, degree 3, L2", page.locator(".live-panel .live-console"), "%"


def derivative_steps(page):
    type_for_a_while(page, 0)
    consoles = page.locator(".live-console")
    yield "derivative: first verdict, after typing", consoles.nth(0), "correct"
    yield "derivative: a later one", consoles.nth(3), "correct"


def native_seconds(requests):
    with (
        TemporaryDirectory() as folder,
        ZipFile(BOOK / "_live/softmaxlab.zip") as files,
    ):
        files.extractall(folder)
        options = {"cwd": folder, "capture_output": True, "text": True, "check": True}
        done = run(
            [sys.executable, "-c", NATIVE], input=json.dumps(requests), **options
        )
    return map(float, done.stdout.split())


def visit(browser, server, chapter, steps):
    """Time each step, starting with an empty cache."""
    page, server.sent, rows, requests = browser.new_page(), 0, [], []
    page.add_init_script(RECORD)
    page.goto(f"http://127.0.0.1:{server.server_port}/chapters/{chapter}.html")
    page.wait_for_selector("html[data-live][data-fitted]", timeout=120_000)
    print(f"| {chapter}: before a key | | | | {server.sent / 1e6:.1f} |")
    for name, console, expected in steps(page):
        seconds = console.evaluate("""async (console) => {
          const start = performance.now();
          console.querySelector(".live-start").click();
          while (console.dataset.state !== "idle") await new Promise((go) => setTimeout(go, 10));
          return (performance.now() - start) / 1000;
        }""")  # noqa: E501
        if expected not in (output := console.locator(".live-output").inner_text()):
            sys.exit(f"{name}: {output}")
        rows.append((name, seconds, server.sent / 1e6))
        requests.append(page.evaluate("lastRequest"))
    page.close()
    for (name, took, size), peer in zip(rows, native_seconds(requests), strict=True):
        print(f"| {name} | {took:.2f} | {peer:.2f} | {took / peer:.1f} | {size:.1f} |")


def main():
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Counting, directory=BOOK))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print_heading("Step", "Page (s)", "Native (s)", "Ratio", "Downloaded so far (MB)")
    with server, sync_playwright() as playwright:
        browser = launch(playwright)
        visit(browser, server, "10-lab", pasting_steps)
        visit(browser, server, "10-lab", lab_steps)
        visit(browser, server, "14-common-mistakes", derivative_steps)
        server.shutdown()


if __name__ == "__main__":
    main()
