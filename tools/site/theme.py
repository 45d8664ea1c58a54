"""A quiet theme, whose buttons appear once the book is published."""

from importlib.metadata import files
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from tools.site.words import word

# Jupyter Book adds these to every page. Thebe needs a server, and its script is faulty.
UNUSED_ASSETS = ("thebe", "THEBE", "sphinx-design", "design-tabs", "togglebutton")
WITH_ASSETS = [
    *("sphinx", "pydata-sphinx-theme", "sphinx-book-theme", "myst-nb"),
    *("sphinx-copybutton", "sphinx-design", "sphinx-thebe", "sphinx-togglebutton"),
]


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


def write_notices(app: Sphinx, error: Exception | None) -> None:
    """Gather the licences of the packages whose scripts and styles the site holds."""
    if not error:
        notices = [
            f"{name}\n\n{file.read_text('utf-8')}"
            for name in WITH_ASSETS
            for file in files(name)
            if file.name.startswith("LICENSE") and "dist-info" in file.parts[0]
        ]
        path = Path(app.outdir, "_static", "licences", "sphinx.txt")
        path.write_text("\n\n".join(notices), "utf-8")


def connect(app: Sphinx) -> None:
    app.connect("build-finished", write_notices)
    app.connect("config-inited", configure)
    app.connect("html-page-context", drop_unused_assets, priority=900)
