"""The book's formulas as SymPy objects, and what checks and prints them."""

from IPython.display import display

from softmaxlab.symbolic.derivative import DerivativeCheck, check_derivative
from softmaxlab.symbolic.statements import STATEMENTS
from softmaxlab.symbolic.typesetting import forms

__all__ = ["DerivativeCheck", "check_derivative", "show_checked"]


def show_checked(label: str) -> None:
    """Check the definition or derivation with this label, then print what was checked.

    The appendix "Checked results" lists the labels.
    """
    if label not in STATEMENTS:
        raise ValueError(f"No statement is labelled {label!r}. Try {list(STATEMENTS)}.")
    STATEMENTS[label].check()
    display(forms(STATEMENTS[label]), raw=True)  # type: ignore[no-untyped-call]
