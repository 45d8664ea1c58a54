"""A notebook as a report: ``python -m softmaxlab.book.report FILE``.

The assignment and "Your own data" show their results with the names below. The command
runs either notebook, and sets its text and outputs as one page.
"""

from softmaxlab.report import sentences
from softmaxlab.report.data import show_data, show_reading, show_title
from softmaxlab.report.notes import Notes, say_as_typed
from softmaxlab.report.results import (
    show_comparison,
    show_confusion,
    show_importances,
    show_models,
    show_predictions,
    show_scores,
    show_sweep,
    show_weights,
)

__all__ = [
    "Notes",
    "say_as_typed",
    "sentences",
    "show_comparison",
    "show_confusion",
    "show_data",
    "show_importances",
    "show_models",
    "show_predictions",
    "show_reading",
    "show_scores",
    "show_sweep",
    "show_title",
    "show_weights",
]
