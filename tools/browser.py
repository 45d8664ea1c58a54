"""The built pages in headless Chromium, for the PDF and for the tests."""

from pathlib import Path

from playwright.sync_api import Page

from softmaxlab.report.printing import launch

__all__ = ["BOOK", "launch", "open_typeset"]
BOOK = Path(__file__).resolve().parent.parent / "_build" / "html"


def open_typeset(page: Page, path: Path) -> None:
    """Open a page from disk, and wait until its maths and its fonts are in place."""
    page.goto(path.as_uri(), timeout=120_000)
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate("document.fonts.ready.then(() => null)")
