"""The assignment: its rubric, its dataset, its figures and its report.

What its notebook calls needs NumPy alone, so it also runs in the browser.
"""

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab._support.divergence import DivergenceError
    from softmaxlab.lab.assignment.examples import load, page_files
    from softmaxlab.lab.assignment.results import (
        Fold,
        can_train,
        progress,
        show_accuracies,
        show_comparison,
        show_data,
        show_losses,
        show_rare_class,
        show_weights,
    )
    from softmaxlab.lab.assignment.rubric import Assignment, read_assignment
    from softmaxlab.lab.assignment.submission import Answer, read_answers, read_name

__all__ = [
    "Answer",
    "Assignment",
    "DivergenceError",
    "Fold",
    "can_train",
    "load",
    "page_files",
    "progress",
    "read_answers",
    "read_assignment",
    "read_name",
    "show_accuracies",
    "show_comparison",
    "show_data",
    "show_losses",
    "show_rare_class",
    "show_weights",
]
__getattr__, __dir__ = lazy_names(__name__)
