import json
import os
import threading
import time
from contextlib import ExitStack
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.pages.firefox import open_firefox
from tests.pages.student import Student
from tools.browser import BOOK, launch
from tools.serve import Handler


def unavailable(reason):
    (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def built():
    if not (BOOK / "search.html").exists():
        unavailable("The book is not built. Run `python run.py book` first.")


@pytest.fixture(scope="module")
def chromium(built):
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except FileNotFoundError as error:
            unavailable(str(error))
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def firefox(built):
    with ExitStack() as stack:
        try:
            tab = stack.enter_context(open_firefox())
        except FileNotFoundError as error:
            pytest.skip(str(error))
        yield tab


@pytest.fixture
def page(chromium):
    """A page on which an error, or a request that leaves the disk, fails the test."""
    context, faults = chromium.new_context(offline=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on(
        "request",
        lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url),
    )
    yield page
    context.close()
    assert faults == []


class LocalOnly(Handler):
    """Has the browser refuse any other server, to pages and to workers alike."""

    def end_headers(self):
        sources = "'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        self.send_header("Content-Security-Policy", f"default-src {sources}")
        self.server.requested.append(self.path)
        super().end_headers()


@pytest.fixture(scope="session")
def server(built):
    if not json.loads((BOOK / "_live" / "manifest.json").read_text()):
        unavailable("The book was built without Python for the browser.")
    handler = partial(LocalOnly, directory=BOOK)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.requested, server.handle_error = [], lambda *_: None  # after Stop
        server.site = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def new_student(chromium, server):
    """Makes a student with an empty Chromium. An error in a page fails the module."""
    contexts, faults = [], []

    def new(width=820, site=server.site):
        contexts.append(chromium.new_context(viewport={"width": width, "height": 1100}))
        contexts[-1].set_default_timeout(120_000)
        contexts[-1].on("weberror", lambda error: faults.append(str(error.error)))
        contexts[-1].on(
            "console", lambda c: c.type == "error" and faults.append(c.text)
        )
        return Student(contexts[-1].new_page(), site)

    yield new
    for context in contexts:
        context.close()
    assert faults == []


class Phone:
    """What a reader does on a screen 390 px wide, in either browser."""

    def __init__(self, tab, click_at):
        self.tab, self.click_at, self.evaluate = tab, click_at, tab.evaluate
        tab.set_viewport_size({"width": 390, "height": 800})

    def open(self, page):
        self.tab.goto(f"{BOOK.as_uri()}/{page}")
        self.wait_for("'fitted' in document.documentElement.dataset")

    def wait_for(self, expression):
        deadline, problem = time.monotonic() + 60, "it stayed false"
        while time.monotonic() < deadline:
            try:
                if value := self.evaluate(expression):
                    return value
            except (Error, RuntimeError) as error:  # between two pages
                problem = error
            time.sleep(0.1)
        pytest.fail(f"{expression}: {problem}")

    def tap(self, selector, across=0.5):
        """Tap the element, once it lies still and uncovered."""
        self.click_at(*self.wait_for(f"({AIM})({selector!r}, {across})"))

    def sees(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).checkVisibility()")


AIM = """async (selector, across) => {
    const target = document.querySelector(selector);
    target.scrollIntoView({block: "center", behavior: "instant"});
    const place = () => {
      const {x, y, width, height} = target.getClientRects()[0];
      return [x + across * width, y + height / 2].map(Math.round);
    };
    const before = place();
    await new Promise((done) => setTimeout(done, 200));
    const still = `${before}` === `${place()}`;
    return still && target.contains(document.elementFromPoint(...before)) && before;
}"""


@pytest.fixture(params=["chromium", "firefox"])
def phone(request):
    if request.param == "firefox":
        tab = request.getfixturevalue("firefox")
        return Phone(tab, tab.click_at)
    page = request.getfixturevalue("page")
    return Phone(page, page.mouse.click)
