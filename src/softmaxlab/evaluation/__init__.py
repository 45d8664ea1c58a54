"""Cross-validated comparisons."""

from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.engine import compare
from softmaxlab.evaluation.tuning import TunedSoftmax

__all__ = ["Comparison", "TunedSoftmax", "compare"]
