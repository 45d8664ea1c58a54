"""The command's options, and the library's advice restated in terms of them."""

import ast
import inspect
import re
from typing import Any

from softmaxlab._support.wording import suggestion
from softmaxlab.data import read_table
from softmaxlab.evaluation import compare
from softmaxlab.report.notes import QUOTED

_OWN_FLAGS = {"target": "COLUMN", "groups": "COLUMN", "scoring": "METRIC"}
_NOT_OPTIONS = {"path", "like", "X", "y", "models", *_OWN_FLAGS}
_TAKES = {
    "READING": set(inspect.signature(read_table).parameters) - _NOT_OPTIONS,
    "COMPARING": set(inspect.signature(compare).parameters) - _NOT_OPTIONS,
}
_OPTIONS = _TAKES["READING"] | _TAKES["COMPARING"]
EXAMPLES = {
    **dict.fromkeys(["keep", "drop", "categorical"], "['column']"),
    **dict.fromkeys(["merge_spellings", "group_repeats"], "False"),
    "missing": "['word']",
    "sheet": "'name'",
    "encoding": "'gb18030'",
    "separator": "';'",
    "decimal": "','",
    "header": "2",
    "folds": "5",
}


def options_of(text: str) -> dict[str, dict[str, Any]]:
    """Read `drop=['a'], folds=5`, and give each to the function that takes it."""
    try:
        call: Any = ast.parse(f"options({text})", mode="eval").body
        given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        if call.args or None in given:
            raise ValueError
    except (SyntaxError, ValueError, AttributeError):
        raise ValueError(
            "The options must be written as in Python, such as "
            f""""drop=['Name'], folds=5", not {text}"""
        ) from None
    for name in given.keys() - _OPTIONS:
        if name in _OWN_FLAGS:
            raise ValueError(f"{name} is not one of the options. {_how_to_give(name)}")
        raise ValueError(
            f"There is no option {name}.{suggestion(name, _OPTIONS)} "
            f"The options are {', '.join(sorted(_OPTIONS))}."
        )
    return {
        setting: {name: given[name] for name in given if name in names}
        for setting, names in _TAKES.items()
    }


def with_flags(message: str) -> str:
    """Add how to give, on the command line, each argument that a message names."""
    if message.startswith("Model "):  # its advice is about a model's arguments
        return f"{message}\n  {_how_to_give('models')}"
    names = re.findall(r"\b([a-z_]+)=", QUOTED.sub("", message))
    hints = filter(None, map(_how_to_give, dict.fromkeys(names)))
    return "\n  ".join([message, *hints])


def _how_to_give(name: str) -> str:
    if value := _OWN_FLAGS.get(name):
        return f"Give it as --{name} {value}, or to make as {name.upper()}={value}."
    if name in _OPTIONS:
        example = f'"{name}={EXAMPLES.get(name, "VALUE")}"'
        return f"Give it as in --options {example}, or to make as OPTIONS={example}."
    if name == "models":
        return 'The command cannot change the models; the notebook "Your own data" can.'
    return ""
