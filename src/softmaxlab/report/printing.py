"""Print a page to PDF with headless Chromium."""

import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from softmaxlab.i18n import marktr, tr

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

NO_BROWSER = marktr(
    "Chromium was not found. Install it, Chrome or Edge, name it in the variable "
    "CHROMIUM, or run `python -m playwright install chromium`."
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]


def launch(playwright: "Playwright") -> "Browser":
    """Start the Chromium that is installed, or raise FileNotFoundError."""
    from playwright.sync_api import Error

    chosen = os.environ.get("CHROMIUM")
    names = [chosen] if chosen else [*_NAMES, playwright.chromium.executable_path]
    if path := next(filter(None, map(shutil.which, names)), None):
        return playwright.chromium.launch(executable_path=path, args=_QUIET)
    # macOS and Windows keep a browser off the PATH; Playwright knows where.
    for channel in () if chosen else ("chrome", "msedge"):
        with suppress(Error):
            return playwright.chromium.launch(channel=channel, args=_QUIET)
    raise FileNotFoundError(tr(NO_BROWSER))


def require_browser() -> None:
    """Raise an OSError at once if :func:`print_pdf` could not work."""
    if not find_spec("playwright"):
        raise OSError(tr("A PDF needs Playwright: run `pip install playwright`."))
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launch(playwright).close()


def print_pdf(html: Path, pdf: Path) -> None:
    """Print a page that needs no script."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto(html.resolve().as_uri(), timeout=120_000)
        pdf.write_bytes(page.pdf(prefer_css_page_size=True, print_background=True))
