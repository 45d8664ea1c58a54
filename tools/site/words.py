"""The words of the site and of the PDF that stand in no page's text."""

import json
from pathlib import Path

from sphinx.application import Sphinx

from softmaxlab._support.translation import localise

WORDS = {
    "show solution": "Show the solution",
    "hide solution": "Hide the solution",
    "show check": "Show the check",
    "hide check": "Hide the check",
    "show code": "Show the code",
    "hide code": "Hide the code",
    "show imports": "Show the imports",
    "hide imports": "Hide the imports",
    "svg": "Download as SVG",
    "scroll": "Scroll sideways for more →",
    "enlarge": "Tap to enlarge",
    "enlarged": "The figure, enlarged",
    "close": "Close ✕",
    "results": "Search results",
    "nothing": "Nothing was found. Try one word, or look in the glossary.",
    "contents": "Contents",
    "solution": "Solution",
    "translated": "This edition is model-translated",
}


def word(name: str) -> str:
    return localise(WORDS[name])


def write_script(app: Sphinx, error: Exception | None) -> None:
    if not error:
        script = f"const WORDS = {json.dumps({name: word(name) for name in WORDS})};\n"
        Path(app.outdir, "_static", "words.js").write_text(script, "utf-8")


def connect(app: Sphinx) -> None:
    app.add_js_file("words.js")
    app.connect("build-finished", write_script)
