"""Read a notebook as plain JSON, in which a text may be a list of lines."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

Json: TypeAlias = Mapping[str, Any]  # a notebook, a cell or an output


def source_of(cell: Json) -> str:
    """Return a cell's text."""
    return "".join(cell.get("source", ""))


def tags_of(cell: Json) -> set[str]:
    """Return a cell's tags."""
    return set(cell.get("metadata", {}).get("tags", []))


def forms_of(output: Json) -> dict[str, str]:
    """Return an output's texts and images by media type. A stream is plain text."""
    data = output.get("data") or {"text/plain": output.get("text", "")}
    kinds = (kind for kind in data if kind.startswith(("text/", "image/")))
    return {kind: "".join(data[kind]) for kind in kinds}


def settings_of(notebook: Json) -> dict[str, Any]:
    """Return the last literal that each name is given, without running any code."""
    values = {}
    code = (source_of(c) for c in notebook["cells"] if c["cell_type"] == "code")
    for line in "\n".join(code).splitlines():
        name, _, value = (part.strip(" ") for part in line.partition("="))
        if name.isupper() and line.startswith(name):
            with suppress(
                SyntaxError, ValueError, TypeError, MemoryError, RecursionError
            ):
                values[name] = ast.literal_eval(value)
    return values
