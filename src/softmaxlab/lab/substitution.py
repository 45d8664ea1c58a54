"""Run a student's function with one of the functions that it calls replaced."""

from collections.abc import Callable
from contextlib import suppress
from types import CellType, FunctionType
from typing import Any, TypeAlias

Function: TypeAlias = Callable[..., Any]


def substitute(caller: Function, name: str, old: Function, new: Function) -> Function:
    """Return a copy of ``caller`` that calls ``new`` for ``old``, or for ``name``.

    The functions beside it in its notebook are copied too, since it may call through
    them. The notebook itself is not changed.
    """
    if not isinstance(caller, FunctionType):
        return caller
    namespace: dict[str, Any] = {}

    def swap(value: Any) -> Any:
        return new if value is old else value

    def swap_cell(cell: CellType) -> CellType:
        with suppress(ValueError):  # the variable has no value yet
            return CellType(new) if cell.cell_contents is old else cell
        return cell

    def copy(function: FunctionType) -> FunctionType:
        defaults = tuple(map(swap, function.__defaults__ or ()))
        closure = tuple(map(swap_cell, function.__closure__ or ()))
        copied = FunctionType(function.__code__, namespace, None, defaults, closure)
        keywords = function.__kwdefaults__ or {}
        copied.__kwdefaults__ = {key: swap(value) for key, value in keywords.items()}
        return copied

    for key, value in list(caller.__globals__.items()):
        if key == name or value is old:
            value = new
        elif (
            isinstance(value, FunctionType) and value.__globals__ is caller.__globals__
        ):
            value = copy(value)
        namespace[key] = value
    return copy(caller)
