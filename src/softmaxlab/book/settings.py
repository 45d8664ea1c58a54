"""Check the values that a reader can change in a chapter, and name the one at fault.

The chapters' own NumPy stays free of checks, so that it is short enough to copy.
"""

from collections.abc import Iterable
from typing import Any

from softmaxlab._support import validation
from softmaxlab._support.wording import listing
from softmaxlab.i18n import tr


def require_counts(**values: Any) -> None:
    """Refuse any value that is not a whole number of at least 1.

    Examples
    --------
    >>> require_counts(DEGREE=3, STEPS=1e3)
    Traceback (most recent call last):
    ValueError: STEPS must be a whole number with no point or exponent: write 1000.
    """
    for name, value in values.items():
        if isinstance(value, float) and value >= 1 and value.is_integer():
            raise ValueError(
                tr(
                    "{name} must be a whole number with no point or exponent: "
                    "write {number}.",
                    name=name,
                    number=int(value),
                )
            )
        validation.require_count(name, value)


def require_positive(**values: float) -> None:
    """Refuse any value that is not a finite number above 0."""
    for name, value in values.items():
        validation.require_positive(name, value)


def require_non_negative(**values: float) -> None:
    """Refuse any value that is not a finite number of at least 0."""
    for name, value in values.items():
        validation.require_non_negative(name, value)


def require_one_of(choices: Iterable[object], **values: object) -> None:
    """Refuse any value that is not among the choices.

    Examples
    --------
    >>> require_one_of(["l1", "l2"], KIND="L2")
    Traceback (most recent call last):
    ValueError: KIND must be 'l1' or 'l2', not 'L2'.
    """
    allowed = list(choices)
    for name, value in values.items():
        if not any(type(value) is type(each) and value == each for each in allowed):
            names = listing([repr(each) for each in allowed], joint="or")
            given = repr(value)
            raise ValueError(
                tr("{name} must be {any}, not {x}.", name=name, any=names, x=given)
            )
