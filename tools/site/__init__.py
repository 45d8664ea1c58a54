"""The book's Sphinx extension. Each module hooks itself into the build."""

from sphinx.application import Sphinx

from tools.live import page as live
from tools.site import downloads, editions, pages, search, theme, words


def setup(app: Sphinx) -> dict:
    for module in (theme, words, editions, pages, downloads, search, live):
        module.connect(app)
    return {"parallel_read_safe": True}
