"""The assignment: its rubric, its dataset, its figures and its report.

What its notebook calls needs NumPy alone, so it also runs in the browser.
"""

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.lab.assignment.rubric import Assignment, read_assignment
    from softmaxlab.lab.assignment.submission import Answer, read_answers, read_name

__all__ = ["Answer", "Assignment", "read_answers", "read_assignment", "read_name"]
__getattr__, __dir__ = lazy_names(__name__)
