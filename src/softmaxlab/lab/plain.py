"""Arguments and results as JSON. Reading it runs no code, unlike a pickle."""

import base64
import json
from typing import Any

import numpy as np


def dumps(value: object) -> str:
    """Write numbers, text, arrays, generators and their containers on one line.

    >>> loads(dumps({"given": (np.eye(1), "l1", None)}))
    {'given': (array([[1.]]), 'l1', None)}
    """
    return json.dumps(_encoded(value))


def loads(text: str | bytes) -> Any:
    """Read what :func:`dumps` wrote."""
    return json.loads(text, object_hook=_decoded)


def _encoded(value: object) -> object:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        content = base64.b64encode(value.tobytes()).decode()
        return {"array": [value.dtype.str, value.shape, content]}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.random.Generator):
        return {"generator": _encoded(value.bit_generator.state)}
    if isinstance(value, dict):
        return {"dict": [[_encoded(k), _encoded(v)] for k, v in value.items()]}
    if isinstance(value, list | tuple):
        items = [_encoded(each) for each in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, str | int | float | None):
        return value
    raise ValueError(
        "A task's inputs must be numbers, text, NumPy arrays, or lists, tuples and "
        f"dictionaries of them, and not a {type(value).__name__}."
    )


def _decoded(record: dict[str, Any]) -> object:
    match record:
        case {"array": [dtype, shape, content]}:
            array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
            # Pyodide's own integers have 32 bits, and np.bincount takes no wider ones.
            return array.astype(int if dtype == "<i8" else dtype)
        case {"generator": state}:
            rng = np.random.default_rng(0)
            rng.bit_generator.state = state
            return rng
        case {"tuple": items}:
            return tuple(items)
    return dict(record["dict"])
