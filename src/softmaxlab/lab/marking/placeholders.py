"""Let a submission import what the sandbox lacks, and note whatever it uses of that."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from softmaxlab.lab.limits import in_library, package_of

PROVIDED: dict[str, Any] = {}  # the few real things among them, by their full names
USED: dict[str, None] = {}  # an ordered set


class Placeholder(ModuleType):
    """A module, or anything got from one. It does nothing."""

    __path__ = ()  # type: ignore[assignment]
    __iter__ = None

    def __getattr__(self, name: str) -> Any:
        full_name = f"{self.__name__}.{name}"
        if name == "__all__":
            parts = (each.rpartition(".") for each in PROVIDED)
            return [last for module, _, last in parts if module == self.__name__]
        if name.startswith("_"):
            raise AttributeError(full_name)
        return PROVIDED.get(full_name) or Placeholder(full_name)

    def __call__(self, *arguments: object, **keywords: object) -> "Placeholder":
        USED[self.__name__] = None
        return self

    __getitem__ = __setitem__ = __call__


class Finder:
    """The last place where an import looks. Libraries' optional imports still fail."""

    def find_spec(self, name: str, *rest: object) -> ModuleSpec | None:
        """Return a placeholder's description, if the student asked for the module."""
        frame = sys._getframe(1)  # noqa: SLF001
        while frame.f_back and "importlib" in package_of(frame):
            frame = frame.f_back
        return None if in_library(frame) else ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> Placeholder:
        """Return the placeholder."""
        return Placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """A placeholder has no code."""
