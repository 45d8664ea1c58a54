"""Check the functions that a student writes, make a classifier of them, and mark them.

Only marking needs more than NumPy, so the rest also runs in the browser.
"""

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.lab.checking import check
    from softmaxlab.lab.estimator import LabClassifier, classifier
    from softmaxlab.lab.marking.folder import mark
    from softmaxlab.lab.own_task import Task
    from softmaxlab.lab.report import Report

__all__ = ["LabClassifier", "Report", "Task", "check", "classifier", "mark"]
__getattr__, __dir__ = lazy_names(__name__)
