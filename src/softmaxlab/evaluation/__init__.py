"""Cross-validated comparisons of classifiers, and sweeps of their hyperparameters."""

from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.engine import compare
from softmaxlab.evaluation.sweeps import Sweep, sweep

__all__ = ["Comparison", "Sweep", "compare", "sweep"]
