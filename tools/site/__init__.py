"""The book's Sphinx extension. Each module hooks itself into the build."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def setup(app: "Sphinx") -> dict:
    from tools.live import page as live
    from tools.site import downloads, editions, pages, search, theme, words

    for module in (theme, words, editions, pages, downloads, search, live):
        module.connect(app)
    return {"parallel_read_safe": True}
