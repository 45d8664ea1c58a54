"""Weka's ARFF format, in which a file declares the type of each column."""

import re

import pandas as pd

from softmaxlab._support.wording import Note
from softmaxlab.data.reading.files import require_within
from softmaxlab.data.reading.notes import question
from softmaxlab.i18n import tr

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,%{{}}]+")
# Many files leave a value with a space unquoted, or a cell empty. Commas then decide.
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*+((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_EMPTY_CELL = re.compile(r"(?:^|,)\s*+(?:,|$)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = dict.fromkeys(("numeric", "real", "integer"), "numbers")
_KINDS |= {"{": "declared", "string": "declared", "date": "dates"}


def is_arff(text: str) -> bool:
    """Whether the first line that is no comment is an ARFF declaration."""
    return bool(re.match(r"(?:\s|%.*)*+@(relation|attribute)\s", text, re.IGNORECASE))


def read_arff(text: str, notes: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """Return the cells as text, indexed by line, and each column's declared kind.

    A missing value, which is a bare ?, becomes an empty cell.
    """
    lines = enumerate(text.split("\n"), 1)
    names, kinds, allowed = [], [], []
    for number, line in lines:
        keyword, name, kind = [*_tokens(line), "", "", ""][:3]
        if keyword.lower() == "@data":
            break
        if keyword.lower() in ("", "@relation", "@inputs", "@output", "@outputs"):
            continue
        if keyword.lower() != "@attribute" or kind.lower() not in _KINDS:
            finding = tr("Line {n} declares no column of a known type.")
            advice = tr("Put a name with a space in quotes, and @data above the rows.")
            raise question(finding, advice, n=number)
        names.append(_value(name))
        kinds.append(_KINDS[kind.lower()])
        listed = line.split(name, 1)[1].partition("{")[2].rpartition("}")[0]
        values = _tokens(line)[3:-1] + _BETWEEN_COMMAS.findall(listed)
        allowed.append([*dict.fromkeys(map(_value, values))] if kind == "{" else [])

    rows, weighted = {}, False
    for number, line in lines:
        tokens = _tokens(line)
        if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):
            tokens, weighted = tokens[:-3], True
        if tokens[:1] == ["{"]:  # a sparse row leaves out zeros and first values
            given = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=False))
            is_whole = tokens[-1] == "}" and len(tokens) == 2 * len(given) + 2
            zeros = enumerate(repr(each[0]) if each else "0" for each in allowed)
            tokens = [given.pop(str(at), zero) for at, zero in zeros]
            tokens += [*given] if is_whole else ["}"]
        elif tokens and (len(tokens) != len(names) or _EMPTY_CELL.search(line)):
            between = _BETWEEN_COMMAS.findall(re.sub(r"\s%.*", "", line))
            is_better = "" in between or len(tokens) != len(names)
            tokens = between if is_better and len(between) == len(names) else tokens
        if tokens and len(tokens) != len(names):
            finding = tr("Line {n} does not have the {m} values that are declared.")
            advice = tr("Mend it, or put a value in quotes.")
            raise question(finding, advice, n=number, m=len(names))
        if tokens:
            rows[number] = tokens
            require_within(columns=len(names), cells=len(rows) * len(names))
    if not rows:
        finding = tr("The file is empty, or has a header but no rows.")
        raise question(finding, "")
    if weighted:
        notes.append(Note(tr("Ignored the rows' weights: each row counts once.")))

    cells = pd.DataFrame(rows.values(), list(rows), range(len(names)), dtype=object)
    for at, name in enumerate(names):
        cells[at] = cells[at].map({cell: _value(cell) for cell in cells[at].unique()})
        others = cells[at][~cells[at].isin(["", *allowed[at]])]
        if allowed[at] and len(others):
            finding = tr("On {lines}, column {name} holds the undeclared {cells}.")
            advice, odd = tr("Correct or declare the value."), others.unique()
            raise question(finding, advice, lines=others.index, name=name, cells=odd)
    return cells.set_axis(names, axis="columns"), kinds


def _tokens(line: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _value(token: str) -> str:
    token = token.strip(" \t")
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda s: _ESCAPES.get(s[1], s[1]), token[1:-1])
    return "" if token == "?" else token
