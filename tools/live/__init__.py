"""Python in the page: see docs/browser.md."""
