"""A notebook as a report: ``python -m softmaxlab.book.report FILE``.

The chapter "Your own data" shows its results with the names below. The command runs
that chapter, or a student's notebook, and sets its text and outputs as one page.
"""

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.report.data import show_data, show_predictions, without_groups
    from softmaxlab.report.experiments import show_optimisers, show_penalties
    from softmaxlab.report.notes import Notes, say_as_typed
    from softmaxlab.report.results import (
        show_choice,
        show_comparison,
        show_conclusion,
        show_importances,
        show_method,
        show_scores,
    )

__all__ = [
    "Notes",
    "say_as_typed",
    "show_choice",
    "show_comparison",
    "show_conclusion",
    "show_data",
    "show_importances",
    "show_method",
    "show_optimisers",
    "show_penalties",
    "show_predictions",
    "show_scores",
    "without_groups",
]
__getattr__, __dir__ = lazy_names(__name__)
