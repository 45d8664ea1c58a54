"""Run a student's function with one of the functions that it calls replaced."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import CellType, FunctionType
from typing import Any, TypeAlias

Function: TypeAlias = Callable[..., Any]


def substitute(caller: Function, name: str, old: object, new: Function) -> Function:
    """Return a copy of ``caller`` that calls ``new`` for ``old``, or for ``name``.

    The functions beside it in its notebook are copied too, since it may call through
    them. The notebook itself is not changed.
    """
    if not isinstance(caller, FunctionType):
        return caller
    notebook, namespace = caller.__globals__, dict(caller.__globals__)
    copies: dict[FunctionType, FunctionType] = {}

    def swap(value: Any) -> Any:
        if value is old and callable(old):
            return new
        beside = isinstance(value, FunctionType) and value.__globals__ is notebook
        return (copies.get(value) or copy(value)) if beside else value

    def copy(function: FunctionType) -> FunctionType:
        originals = function.__closure__ or ()
        cells = tuple(CellType() for _ in originals)
        copied = FunctionType(function.__code__, namespace, None, None, cells)
        copies[function] = copied
        for cell, original in zip(cells, originals, strict=True):
            with suppress(ValueError):  # the variable has no value yet
                cell.cell_contents = swap(original.cell_contents)
        copied.__defaults__ = tuple(map(swap, function.__defaults__ or ()))
        keywords = function.__kwdefaults__ or {}
        copied.__kwdefaults__ = {key: swap(value) for key, value in keywords.items()}
        vars(copied).update(vars(function))
        return copied

    namespace.update({key: swap(value) for key, value in namespace.items()})
    namespace[name] = new
    return copies.get(caller) or copy(caller)


def called_like(old: object, names: Sequence[str], new: Function) -> Function:
    """Return a function that is called as ``old`` is, and passes on only ``names``.

    A student may rename the skeleton's arguments, or add options of their own.
    """
    own = signature_of(old) or inspect.Signature()
    kinds = [each.kind for each in own.parameters.values()]
    if len(kinds) < len(names) or inspect.Parameter.VAR_POSITIONAL in kinds:
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        own = inspect.Signature([inspect.Parameter(name, kind) for name in names])
    renamed = not set(names) <= set(own.parameters)
    chosen = list(own.parameters)[: len(names)] if renamed else names

    def replacement(*arguments: Any, **keywords: Any) -> Any:
        given = own.bind(*arguments, **keywords)
        given.apply_defaults()
        return new(*(given.arguments[name] for name in chosen))

    return replacement


def signature_of(function: Any) -> inspect.Signature | None:
    """Return a function's signature. Some built-in functions show none."""
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):
        return None
