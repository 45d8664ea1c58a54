"""Linear and nonlinear softmax classifiers, derived, checked and compared."""

from typing import TYPE_CHECKING

from softmaxlab._support import old_names  # noqa: F401  (for stored pickles)
from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.bases import (
        HiddenLayer,
        Polynomial,
        Powers,
        RadialBasis,
        Similarities,
        Splines,
    )
    from softmaxlab.classifier import SoftmaxClassifier
    from softmaxlab.data import Dataset, load_dataset, read_table, save_predictions
    from softmaxlab.evaluation import Comparison, Sweep, compare, sweep
    from softmaxlab.gradient_check import centred_differences, check_gradient
    from softmaxlab.penalties import L1, L2
    from softmaxlab.solvers import SGD, AdaGrad, Adam, FirstOrder, Newton, Objective
    from softmaxlab.tuning.automatic import AutoSoftmax
    from softmaxlab.tuning.search import TunedSoftmax

__all__ = [
    "L1",
    "L2",
    "SGD",
    "AdaGrad",
    "Adam",
    "AutoSoftmax",
    "Comparison",
    "Dataset",
    "FirstOrder",
    "HiddenLayer",
    "Newton",
    "Objective",
    "Polynomial",
    "Powers",
    "RadialBasis",
    "Similarities",
    "SoftmaxClassifier",
    "Splines",
    "Sweep",
    "TunedSoftmax",
    "centred_differences",
    "check_gradient",
    "compare",
    "load_dataset",
    "read_table",
    "save_predictions",
    "sweep",
]
__getattr__, __dir__ = lazy_names(__name__)
