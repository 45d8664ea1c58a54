"""The words of the site and of the PDF that stand in no page's text."""

import json
from pathlib import Path

from sphinx.application import Sphinx

from softmaxlab.i18n import marktr, tr

WORDS = {
    "show solution": marktr("Show the solution"),
    "hide solution": marktr("Hide the solution"),
    "show check": marktr("Show the check"),
    "hide check": marktr("Hide the check"),
    "show code": marktr("Show the code"),
    "hide code": marktr("Hide the code"),
    "show imports": marktr("Show the imports"),
    "hide imports": marktr("Hide the imports"),
    "svg": marktr("Download as SVG"),
    "scroll": marktr("Scroll sideways for more →"),
    "enlarge": marktr("Tap to enlarge"),
    "enlarged": marktr("The figure, enlarged"),
    "close": marktr("Close ✕"),
    "results": marktr("Search results"),
    "nothing": marktr("Nothing was found. Try one word, or look in the glossary."),
    "chapters": marktr("Show or hide the chapters"),
    "sections": marktr("Show or hide this page's sections"),
    "colours": marktr("Light or dark colours"),
    "print": marktr("Print to PDF"),
    "search": marktr("Search this book"),
    "contents": marktr("Contents"),
    "solution": marktr("Solution"),
    "translated": marktr("This edition is model-translated"),
}


def word(name: str) -> str:
    return tr(WORDS[name])


def write_script(app: Sphinx, error: Exception | None) -> None:
    if not error:
        script = f"const WORDS = {json.dumps({name: word(name) for name in WORDS})};\n"
        Path(app.outdir, "_static", "words.js").write_text(script, "utf-8")


def connect(app: Sphinx) -> None:
    app.add_js_file("words.js")
    app.connect("build-finished", write_script)
