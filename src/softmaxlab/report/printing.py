"""Print a page to PDF with headless Chromium."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

NO_BROWSER = (
    "Chromium was not found. Install it, Chrome or Edge, name it in the variable "
    "CHROMIUM, or run `python -m playwright install chromium`."
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]


def launch(playwright: Playwright) -> Browser:
    """Start the Chromium that is installed, or raise FileNotFoundError."""
    chosen = os.environ.get("CHROMIUM")
    names = [chosen] if chosen else [*_NAMES, playwright.chromium.executable_path]
    if path := next(filter(None, map(shutil.which, names)), None):
        return playwright.chromium.launch(executable_path=path, args=_QUIET)
    # macOS and Windows keep a browser off the PATH; Playwright knows where.
    for channel in () if chosen else ("chrome", "msedge"):
        with suppress(Error):
            return playwright.chromium.launch(channel=channel, args=_QUIET)
    raise FileNotFoundError(NO_BROWSER)


def print_pdf(html: Path, pdf: Path) -> None:
    """Print a page that needs no script."""
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto(html.resolve().as_uri(), timeout=120_000)
        pdf.write_bytes(page.pdf(prefer_css_page_size=True, print_background=True))
