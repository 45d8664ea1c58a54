"""Read and change the hyperparameters of any classifier, also by a short name."""

import inspect
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from softmaxlab._support.wording import listing, quote, quotes, suggestion


def hyperparameters(model: Any) -> dict[str, Any]:
    """Return the result of ``get_params``, or else the public attributes."""
    if _has_params(model):
        return dict(model.get_params())
    names = (name for name in dir(model) if name == name.strip("_"))
    # Statically, since a property may need a fitted model.
    found = {name: inspect.getattr_static(model, name, None) for name in names}
    return {name: value for name, value in found.items() if not callable(value)}


def with_hyperparameters(model: Any, values: Mapping[str, Any]) -> Any:
    """Return a copy of the model with these values.

    A short name finds a nested one: ``degree`` sets ``basis__degree``.
    """
    changes = {_full_name(model, name): value for name, value in values.items()}
    if _has_params(model):
        changed = deepcopy(model)
        changed.set_params(**changes)
        return changed
    arguments = {k: v for k, v in changes.items() if k in _arguments(model)}
    changed = _rebuilt(model, arguments) if arguments else deepcopy(model)
    for name in changes.keys() - arguments.keys():
        setattr(changed, name, changes[name])
    return changed


def _has_params(model: Any) -> bool:
    try:
        model.get_params()
    except AttributeError:  # also from a BaseEstimator that renames its arguments
        return False
    return hasattr(model, "set_params")


def _arguments(model: Any) -> list[str]:
    """Return the names that the model's constructor takes."""
    _, *parameters = inspect.signature(type(model).__init__).parameters.values()
    return [
        p.name
        for p in parameters
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    ]


def _full_name(model: Any, name: str) -> str:
    known = list(dict.fromkeys([*hyperparameters(model), *_arguments(model)]))
    if name in known or ("__" in name and _has_params(model)):
        return name
    nested = [each for each in known if each.endswith(f"__{name}")]
    if len(nested) > 1:
        raise ValueError(
            f"The name {quote(name)} fits {quotes(nested)}. Give one of those in full."
        )
    if not nested:
        short = list(dict.fromkeys(each.rpartition("__")[2] for each in known))
        raise ValueError(
            f"This {type(model).__name__} has no hyperparameter {quote(name)}."
            f"{suggestion(name, short)} It has {listing(short, 20) or 'none'}."
        )
    return nested[0]


def _rebuilt(model: Any, changes: Mapping[str, Any]) -> Any:
    """Call the constructor again, since it may derive attributes from its arguments."""
    names = _arguments(model)
    stored = {n: deepcopy(getattr(model, n)) for n in names if hasattr(model, n)}
    if lost := [name for name in names if name not in {*stored, *changes}]:
        raise ValueError(
            f"This {type(model).__name__} cannot be rebuilt with other values, since "
            f"it does not keep {quotes(lost)} under that name. Add self.{lost[0]} = "
            f"{lost[0]} to its __init__."
        )
    rebuilt = type(model)(**{**stored, **changes})
    if len(stored) == len(names):  # keep what was set afterwards: model.epochs = 5
        fresh = hyperparameters(type(model)(**stored))
        for name, value in hyperparameters(model).items():
            is_plain = isinstance(value, int | float | str)
            if is_plain and name not in names and fresh.get(name) != value:
                setattr(rebuilt, name, value)
    return rebuilt
