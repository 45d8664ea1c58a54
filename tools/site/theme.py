"""A quiet theme, whose buttons appear once the book is published."""

from sphinx.application import Sphinx
from sphinx.config import Config

from tools.site.words import word

# Jupyter Book adds these to every page. Thebe needs a server, and its script is faulty.
UNUSED_ASSETS = ("thebe", "THEBE", "sphinx-design", "design-tabs", "togglebutton")


def configure(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    published = bool(theme.get("repository_url"))
    theme["use_repository_button"] = published
    theme["launch_buttons"] = (
        {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
        if published
        else {}
    )
    theme["search_bar_text"] = word("search")
    theme["navbar_persistent"] = []  # a second search box
    theme["footer_content_items"] = ["author.html"] if config.author else []
    theme["pygments_light_style"] = "a11y-high-contrast-light"
    theme["pygments_dark_style"] = "a11y-high-contrast-dark"
    config.html_context["default_mode"] = "auto"
    config.project = config.html_title


def drop_unused_assets(app: Sphinx, name: str, template: str, context: dict, _) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not any(
                word in f"{asset.filename}{asset.attributes}" for word in UNUSED_ASSETS
            )
        ]


def connect(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.connect("html-page-context", drop_unused_assets, priority=900)
