"""The old addresses of classes, which stored pickles name.

Importing ``softmaxlab`` lets ``pickle`` find them. A class that was renamed within its
module keeps its old name there.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each module that has no file any more, and the modules that hold its classes.
MOVED = {
    "softmaxlab.basis": ["bases.polynomial", "bases.powers", "bases.radial"],
    "softmaxlab.evaluation.automatic": ["tuning.automatic"],
    "softmaxlab.evaluation.tuning": ["tuning.search"],
    "softmaxlab.features": ["fitting.features"],
    "softmaxlab.scaling": ["fitting.scaling"],
}


class _MovedModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        for home in MOVED[module.__name__]:
            names = vars(import_module(f"softmaxlab.{home}"))
            vars(module).update(
                {name: each for name, each in names.items() if isinstance(each, type)}
            )


sys.meta_path.append(_MovedModules())
