"""Cross-validated comparisons."""

from softmaxlab._support.old_names import old_names_of
from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.engine import compare

__all__ = ["Comparison", "compare"]
__getattr__ = old_names_of(__name__)
