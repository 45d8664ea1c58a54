"""Read the classifier's hyperparameters, and get and set the nested ones."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from softmaxlab._support.wording import listing
from softmaxlab.bases import Basis
from softmaxlab.penalties import L1, L2, Penalty
from softmaxlab.solvers import SGD, AdaGrad, Adam, Newton, Solver

_NAMED: dict[str, dict[str, Any]] = {
    "penalty": {"l2": L2(), "l1": L1()},
    "solver": {"newton": Newton(), "sgd": SGD(), "adagrad": AdaGrad(), "adam": Adam()},
    "basis": {},
}


def read_bases(given: Any) -> list[Basis]:
    """Return the bases to be applied in turn: none, one, or a list's."""
    if given is None:
        return []
    if isinstance(given, list | tuple):
        return [basis for each in given for basis in read_bases(each)]
    if isinstance(given, Basis):
        return [given]
    if _has_methods(given, "fit", "transform") or _has_methods(given, "__call__"):
        from softmaxlab.bases.borrowed import Borrowed  # slow to import

        return [Borrowed(given)]
    raise ValueError(
        "basis must be None, a Basis such as Powers(3), Splines() or RadialBasis(100), "
        "a scikit-learn transformer, a function from an N × D array to an N × M array, "
        f"or a list of these, not {given!r}."
    )


def read_penalty(given: Any) -> Penalty:
    """Return the penalty itself; None is a strength of 0."""
    penalty = L2(0.0) if given is None else _unnamed("penalty", given)
    if _has_methods(penalty, "value", "gradient"):
        return penalty
    raise ValueError(
        "penalty must be L2(strength), L1(strength), 'l2', 'l1', None or an object "
        f"with the methods value(W) and gradient(W), not {given!r}."
    )


def penalties_along(given: Any, strengths: Iterable[float]) -> list[Penalty]:
    """Return the penalty at each strength."""
    if given is None:
        raise ValueError("A path varies the penalty: set penalty='l1' or 'l2'.")
    penalty = read_penalty(given)
    if "strength" not in parameters_of(penalty):
        raise ValueError(
            f"A path varies the penalty's strength, so {type(penalty).__name__} must "
            "be a dataclass with a field strength."
        )
    return [
        with_parameters("penalty", penalty, {"strength": each}) for each in strengths
    ]


def read_solver(given: Any) -> Solver:
    """Return the solver itself."""
    solver: Solver = _unnamed("solver", given)
    if _has_methods(solver, "minimise"):
        return solver
    raise ValueError(
        "solver must be Newton(), SGD(…), AdaGrad(…), Adam(…), one of "
        f"{list(_NAMED['solver'])} or an object with the method minimise(objective, "
        f"rng, start), not {given!r}."
    )


def read_seed(given: Any) -> np.random.Generator:
    """Return a generator of its own, so that one seed gives the same model twice."""
    try:
        return np.random.default_rng(copy.deepcopy(given))
    except (TypeError, ValueError) as error:
        raise ValueError(
            "random_state must be a whole number of at least 0, a NumPy generator "
            f"or None, not {given!r}."
        ) from error


def nested(params: Mapping[str, Any]) -> dict[str, Any]:
    """Return the hyperparameters of the basis, penalty and solver, as ``a__b``."""
    return {
        f"{name}__{inner}": value
        for name in _NAMED
        for inner, value in parameters_of(_unnamed(name, params.get(name))).items()
    }


def flattened(current: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Turn each change to ``a__b`` into a changed copy of ``a``."""
    plain, inner = _split(changes)
    for name, within in inner.items():
        given = plain.get(name, current.get(name))
        part = _unnamed(name, given)
        changed = with_parameters(name, part, within)
        plain[name] = given if changed is part else changed
    return plain


def _has_methods(given: Any, *names: str) -> bool:
    return not isinstance(given, type) and all(hasattr(given, name) for name in names)


def _unnamed(name: str, given: Any) -> Any:
    return _NAMED.get(name, {}).get(given, given) if isinstance(given, str) else given


def _split(changes: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the plain changes, and for each ``a`` those given as ``a__b``."""
    inner: dict[str, Any] = {}
    for name, _, rest in (key.partition("__") for key in changes if "__" in key):
        inner.setdefault(name, {})[rest] = changes[f"{name}__{rest}"]
    return {key: value for key, value in changes.items() if "__" not in key}, inner


def parameters_of(part: Any) -> dict[str, Any]:
    """Return those of an estimator, a dataclass or a list of them; else none."""
    if isinstance(part, type):
        return {}
    if hasattr(part, "get_params"):
        return dict(part.get_params())
    if is_dataclass(part):
        return {f.name: getattr(part, f.name) for f in fields(part) if f.init}
    found: dict[str, Any] = {}
    if isinstance(part, list | tuple):
        for place, each in enumerate(part):
            found[str(place)] = each
            found |= {
                f"{place}__{key}": value for key, value in parameters_of(each).items()
            }
    return found


def with_parameters(name: str, part: Any, changes: Mapping[str, Any]) -> Any:
    """Return a copy of a part with other values; the part itself is unchanged."""
    known = parameters_of(part)
    if all(key in known and known[key] is value for key, value in changes.items()):
        return part
    plain, inner = _split(changes)
    for key in (*plain, *inner):
        if key not in known:
            others = f"It has {listing(known, 20)}." if known else "Set it as a whole."
            raise ValueError(
                f"Invalid parameter {name}__{key}: {name}={part!r} has no parameter "
                f"{key!r}. {others}"
            )
    if hasattr(part, "get_params"):
        return clone(part).set_params(**changes)
    for key, within in inner.items():
        plain[key] = with_parameters(
            f"{name}__{key}", plain.get(key, known[key]), within
        )
    if isinstance(part, list | tuple):
        return [plain.get(str(place), each) for place, each in enumerate(part)]
    return replace(part, **plain)
