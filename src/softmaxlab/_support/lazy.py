"""Import a package's names on first use (PEP 562).

The browser has NumPy and SymPy alone, so importing a package must not import all of it.
"""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def lazy_names(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return ``__getattr__`` and ``__dir__`` for a package.

    The names are those that its ``__init__.py`` imports under ``if TYPE_CHECKING``, so
    they are listed once, where editors and mypy see them too.
    """
    module = sys.modules[package]
    source = ast.parse(Path(str(module.__file__)).read_text("utf-8"))
    homes = {
        alias.name: str(node.module)
        for node in ast.walk(source)
        if isinstance(node, ast.ImportFrom) and node not in source.body
        for alias in node.names
    }

    def find(name: str) -> Any:
        if name in homes and homes[name] != package:
            setattr(module, name, getattr(import_module(homes[name]), name))
            return getattr(module, name)
        if not name.startswith("_") and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: sorted({*vars(module), *homes})
