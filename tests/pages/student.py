"""What a student does in a live page, in Chromium or in Firefox."""

import json
import time
from pathlib import Path

import pytest
from playwright.sync_api import Error

STORED = Path(__file__).parents[1] / "stored" / "v3"
LAB, ASSIGNMENT = "chapters/10-lab.html", "chapters/13-assignment.html"
FUNCTIONS = [  # right answers to the ten tasks
    each.strip()
    for each in (STORED / "students_code.txt").read_text("utf-8").split("\n\n\n")
    if each.startswith("def ")
]


class Student:
    """A cell is named by its id, or by the number of its editor, from 0."""

    def __init__(self, tab, site):
        self.tab, self.evaluate, self.site = tab, tab.evaluate, site

    def open(self, page):
        self.tab.goto(f"{self.site}/{page}")
        self.wait_for("'live' in document.documentElement.dataset")
        return self

    def wait_for(self, expression):
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            try:
                if value := self.evaluate(expression):
                    return value
            except (Error, RuntimeError):  # between two pages
                pass
            time.sleep(0.1)
        pytest.fail(f"{expression} stayed false")

    @staticmethod
    def find(selector, number=0):
        return f"document.querySelectorAll({selector!r})[{number}]"

    def text(self, selector):
        return self.evaluate(f"{self.find(selector)}.textContent")

    def editor(self, cell):
        if isinstance(cell, int):
            return f"{self.find('.CodeMirror', cell)}.CodeMirror"
        return f"{self.find(f'.tag_id-{cell} .CodeMirror')}.CodeMirror"

    def console(self, cell):
        if isinstance(cell, int):
            return self.find(".live-console", cell)
        within = cell if cell.startswith(".") else f".tag_id-{cell}"
        return self.find(f"{within} .live-console")

    def write(self, cell, code):
        self.evaluate(f"{self.editor(cell)}.setValue({json.dumps(code)})")

    def code(self, cell):
        return self.evaluate(f"{self.editor(cell)}.getValue()")

    def press(self, cell, button="start"):
        self.evaluate(f"{self.console(cell)}.querySelector('.live-{button}').click()")

    def shown(self, cell, part="output"):
        element = f"{self.console(cell)}.querySelector('.live-{part}')"
        return self.evaluate(f"{element}.textContent")

    def wait_to_see(self, cell, words):
        self.wait_for(f"{self.console(cell)}.textContent.includes({words!r})")

    def output(self, cell):
        self.wait_for(f"{self.console(cell)}.dataset.state === 'idle'")
        return self.shown(cell)

    def run(self, cell, code=None):
        if code is not None:
            self.write(cell, code)
        self.press(cell)
        return self.output(cell)

    def train(self, **form):
        for name, value in form.items():
            self.evaluate(f"({self.find(f'[name={name}]')}.value = {value!r})")
        return self.run(".live-panel")

    def download(self, selector=".live-download"):
        """Return the name and the text of the file that a click saves."""
        return self.evaluate(f"""new Promise((resolve) => {{
          HTMLAnchorElement.prototype.click = async function () {{
            delete HTMLAnchorElement.prototype.click;
            resolve([this.download, await (await fetch(this.href)).text()]);
          }};
          HTMLElement.prototype.click.call({self.find(selector)});
        }})""")

    def drop(self, text, name="mine.ipynb"):
        """Drop a file on the first editor, and return what the page says."""
        status = self.find(".live-work .live-status")
        self.evaluate(f"""(() => {{
          {status}.textContent = "";
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([{json.dumps(text)}], {name!r}));
          const options = {{dataTransfer, bubbles: true, cancelable: true}};
          {self.find(".CodeMirror-code")}.dispatchEvent(new DragEvent("drop", options));
        }})()""")
        return self.wait_for(f"{status}.textContent")
