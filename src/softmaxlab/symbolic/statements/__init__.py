"""Every numbered equation of the book, in its order, one module for each topic.

A function's name is its label and part of a page's address, so it never changes.
"""

from softmaxlab.symbolic.statement import Statement
from softmaxlab.symbolic.statements import (
    backpropagation,
    bases,
    curvature,
    descent,
    gradient,
    intervals,
    kernels,
    optimisers,
    penalties,
    probabilities,
    scores,
)

STATEMENTS = {
    each.label: each
    for module in (
        scores,
        probabilities,
        descent,
        gradient,
        bases,
        penalties,
        optimisers,
        curvature,
        backpropagation,
        intervals,
        kernels,
    )
    for name, each in vars(module).items()
    if isinstance(each, Statement) and not name.startswith("_")
}
