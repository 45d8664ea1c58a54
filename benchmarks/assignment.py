"""The assignment's four experiments in Chromium, and in native Python.

Build the book first. The beans are added to its files, as a lecturer's build adds them.
"""

import ast
import io
import threading
import time
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import nbformat
import psutil
from nbformat import NotebookNode

from benchmarks import print_heading
from softmaxlab.lab.assignment import page_files
from softmaxlab.runtime.cells import Shell
from tools.serve import Handler

ROOT = Path(__file__).parent.parent
ASSIGNMENT = ROOT / "chapters" / "13-assignment.ipynb"
STUDENTS_CODE = ROOT / "tests" / "stored" / "v3" / "students_code.txt"


def filled_in(edits: dict[str, str], file: Path = ASSIGNMENT) -> NotebookNode:
    """The assignment with its ten functions written, and these texts replaced."""
    code, notebook = STUDENTS_CODE.read_text("utf-8"), nbformat.read(file, 4)
    for node in ast.parse(code).body:
        for cell in notebook.cells:
            if cell.source.startswith(f"def {getattr(node, 'name', '')}("):
                cell.source = ast.get_source_segment(code, node)
    for old, new in edits.items():
        (cell,) = (each for each in notebook.cells if old in each.source)
        cell.source = cell.source.replace(old, new)
    return notebook


class WithData(Handler):
    def do_GET(self):
        if "softmaxlab.zip" not in self.path:
            return super().do_GET()
        package = io.BytesIO(Path(self.translate_path(self.path)).read_bytes())
        with ZipFile(package, "a") as archive:
            for name in self.server.files.keys() - set(archive.namelist()):
                archive.writestr(name, self.server.files[name])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(package.getvalue())


def in_native_python(cells):
    """The CPU seconds of the experiments, and the rows of their tables."""
    outputs, start = [], time.process_time()
    shell = Shell(outputs.append)
    for cell in (each for each in cells if "check" not in each.metadata.tags):
        shell.run(cell.source, cell.id)
    texts = (output["data"]["text/plain"] for output in outputs if "data" in output)
    rows = [row for text in texts for row in text.splitlines() if " | " in row]
    return time.process_time() - start, rows


def in_chromium(browser, site, cells):
    """The seconds on the clock and of CPU, Python's start included, and the rows."""
    from tests.pages.student import ASSIGNMENT as PAGE
    from tests.pages.student import Student

    def cpu():
        children = psutil.Process().children(recursive=True)
        return sum(sum(each.cpu_times()[:2]) for each in children)

    student = Student(browser.new_page(), site).open(PAGE)
    start, start_of_cpu = time.perf_counter(), cpu()
    for cell in (each for each in cells if "live" in each.metadata.tags):
        student.write(cell.id, cell.source)
        if "experiment" in cell.metadata.tags:
            student.run(cell.id)
    seconds = time.perf_counter() - start, cpu() - start_of_cpu
    rows = student.tab.locator(".live-rich tr").all_inner_texts()
    student.tab.close()
    return *seconds, [row.replace("\t", " | ") for row in rows]


def main() -> None:
    from playwright.sync_api import sync_playwright

    from tools.browser import BOOK, launch

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(WithData, directory=BOOK))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}"
    print_heading("dataset", "Chromium, s", "CPU s", "× native", "equal rows of tables")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for dataset in ("wine", "dry-bean"):
            edits = {'DATASET = "wine"': f'DATASET = "{dataset}"'}
            notebook = filled_in(edits | {'NUMBER = ""': 'NUMBER = "1001"'})
            cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
            server.files = page_files(notebook)
            clock, cpu, rows = in_chromium(browser, site, cells)
            native, expected = in_native_python(cells)
            equal = sum(a == b for a, b in zip(rows, expected, strict=True))
            print(
                f"| {dataset} | {clock:.0f} | {cpu:.0f} | {cpu / native:.1f} | "
                f"{equal} of {len(rows)} |"
            )


if __name__ == "__main__":
    main()
