"""The sentences of the source code that reach a page, a report or the lab."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from softmaxlab._support.translation.catalogue import as_pattern
from softmaxlab._support.translation.placeholders import has_words, sentences
from tools.site import live_words, words

ROOT = Path(__file__).resolve().parent.parent
# Errors are for the terminal and stay in English, except where they are diagnoses.
DIAGNOSES = ["lab", "symbolic/derivative/check.py"]
NOTES = [
    *("book/claims.py", "book/report", "book/results.py", "data/reading"),
    *("evaluation", "fitting/scaling.py", "plots", "solvers"),
]
NOT_ON_A_PAGE = ["__main__.py", "terminal.py", "running.py", "printing.py", "style.py"]
_LEAD, _TIE = "{0} (the true lead could be up to {1})", "{0} (they tie on every fold)"
# Too short to be told from the names and keys in the code.
PHRASES = [
    *("{0} and {1}", "{0} or {1}", "{0} more", "line {0}", "lines {0}"),
    *("chapter {0}", "see the {0}", "overview", "glossary", "bibliography"),
    *("API reference", "highest", "lowest", "{0} random point", "{0} random points"),
    *("accuracy", "log-loss", "training", "validation", "weights", "model", "class"),
    *("examples", "proportion", "degree", "penalty", "difference", "linear", "basis"),
    *("nonlinear", "correct", "passed", "expected", "found", "shapes"),
    *("logarithms", "overflow", "stub", "transposed"),
    "{0} (cell {1}, line {2})",
    # In a list, the pattern of one item would run on to the last item's bracket.
    *(f"{_LEAD}, {{2}} or {{3}}", f"{_LEAD}, {{2}}", f"{_LEAD} or {{2}}"),
    *(f"{_TIE}, {{1}}", f"{_TIE} or {{1}}"),
]
# A value before a capital, or after a full stop, is a sentence with its own entry.
_WHOLE_SENTENCES = re.compile(r"^(\{\} ?)+(?=[A-Z][a-z]* )|(?<=[.?])(\{\})+$")
_FIELD = re.compile(r"\{\w*(?:[:!][^}]*)?\}")
_CODE = re.compile(r"[<>\\|]|\[\^|\(\?|^\W*[a-z_]+\(")


def library_entries() -> Iterator[str]:
    yield from PHRASES
    for text in [*words.WORDS.values(), *live_words.WORDS.values()]:
        yield from map(as_pattern, sentences(_FIELD.sub("{}", text)))
    package = ROOT / "src" / "softmaxlab"
    places = [package / each for each in DIAGNOSES + NOTES]
    for place in [*places, ROOT / "tools" / "handout.py"]:
        with_errors = place in places[: len(DIAGNOSES)]
        for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            if file.name in NOT_ON_A_PAGE:
                continue
            for text in strings_in(ast.parse(file.read_text("utf-8")), with_errors):
                yield from entries_of(text)


def strings_in(node: ast.AST, with_errors: bool) -> Iterator[str]:
    """Each string that is no docstring, with {} for each of its values."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Raise() if not with_errors:
            return
        case ast.Constant(value=str(text)):
            yield _FIELD.sub("{}", text)
        case ast.JoinedStr(values=parts):
            yield "".join(p.value if is_text(p) else "{}" for p in parts)
            for part in (each for each in parts if not is_text(each)):
                yield from strings_in(part.value, with_errors)
        case ast.Call(func=ast.Name(id="count"), args=[_, ast.Constant(noun), *rest]):
            plural = rest[0].value if rest and is_text(rest[0]) else f"{noun}s"
            yield from (f"{{}} {noun}", f"{{}} {plural}")
        case _:
            for child in ast.iter_child_nodes(node):
                yield from strings_in(child, with_errors)


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant)


def entries_of(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", text):
        for sentence in sentences(" ".join(paragraph.split())):
            entry = as_pattern(_WHOLE_SENTENCES.sub("", sentence))
            if has_words(entry) and " " in text and not _CODE.search(entry):
                yield entry
