"""The key of a stored experiment: its code and its settings, as a short hash."""

import dis
import hashlib
import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab.data import Dataset

_LIBRARIES = "softmaxlab", "sklearn", "numpy", "pandas"  # their code is in no key


def key_of(*call: Any) -> str:
    """Return ten hexadecimal digits for an experiment and its arguments."""
    return hashlib.sha256(describe(call, set()).encode()).hexdigest()[:10]


def describe(value: Any, seen: set[int]) -> str:
    """Return text that changes with the value, and not with the machine."""
    if isinstance(function := inspect.unwrap(value), FunctionType):
        if function.__module__.partition(".")[0] in _LIBRARIES:
            return str(function.__qualname__)
        if id(function) in seen:
            return str(function.__name__)
        names = sorted(
            set(_global_names(function.__code__)) & set(function.__globals__)
        )
        used = [function.__globals__[name] for name in names]
        used += [cell.cell_contents for cell in function.__closure__ or ()]
        used += [function.__defaults__, function.__kwdefaults__]
        source = "\n".join(
            line.rstrip() for line in inspect.getsource(function).splitlines()
        )
        # The decorator goes, because a tolerance is no setting of the experiment.
        source = re.sub(r"(?ms)\A@.*?^(?=def )", "", source)
        return source + describe(used, seen | {id(function)})
    if isinstance(value, ModuleType | type) or inspect.isroutine(value):
        return str(value.__name__)
    if isinstance(value, Dataset):
        return describe((value.X, value.y), seen)
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.to_csv(float_format="%.9g", lineterminator="\n")
    if is_dataclass(value):
        shown = {f.name: getattr(value, f.name) for f in fields(value) if f.repr}
        listed = (f"{name}={each!r}" for name, each in _settings(value, shown).items())
        return f"{type(value).__qualname__}({', '.join(listed)})"
    if hasattr(value, "get_params"):
        return type(value).__name__ + describe(_settings(value, vars(value)), seen)
    if isinstance(value, Mapping):
        return describe(list(value.items()), seen)
    if isinstance(value, np.ndarray | np.generic):
        return describe(value.tolist(), seen)
    if isinstance(value, list | tuple):
        return f"[{', '.join(describe(each, seen) for each in value)}]"
    return f"{value:.9g}" if isinstance(value, float) else repr(value)


def _settings(owner: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out defaults, so that a new argument of the library changes no key."""
    if not type(owner).__module__.startswith("softmaxlab."):
        return dict(values)
    parameters = inspect.signature(type(owner)).parameters
    return {
        name: value
        for name, value in values.items()
        if name not in parameters or repr(value) != repr(parameters[name].default)
    }


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (
        i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"
    )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
