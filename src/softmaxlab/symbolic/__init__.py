"""The book's formulas as SymPy objects, and what checks and prints them."""
# ruff: noqa: F401 (these are the package's names)

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.symbolic.derivative import DerivativeCheck, check_derivative
    from softmaxlab.symbolic.matrices import describe, shape
    from softmaxlab.symbolic.notation import (
        W_,
        X_,
        B,
        J,
        K,
        L,
        M,
        N,
        R,
        S,
        W,
        Y,
        Z,
        array,
        b,
        d,
        delta,
        i,
        j,
        k,
        loss,
        m,
        n,
        p,
        partial,
        q,
        rate,
        s,
        strength,
        total,
        transpose,
        whole,
        x,
        x_,
        y,
        z,
    )
    from softmaxlab.symbolic.printing.display import recall, show_checked
    from softmaxlab.symbolic.printing.typesetting import how_checked
    from softmaxlab.symbolic.statements import STATEMENTS

__getattr__, __dir__ = lazy_names(__name__)
__all__ = [name for name in __dir__() if name not in globals()]
