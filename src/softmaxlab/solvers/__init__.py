"""The optimisers, one per file. Each minimises an :class:`Objective`."""

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.solvers.adagrad import AdaGrad
    from softmaxlab.solvers.adam import Adam
    from softmaxlab.solvers.first_order import FirstOrder
    from softmaxlab.solvers.newton import Newton
    from softmaxlab.solvers.objective import Objective, Solution, Solver
    from softmaxlab.solvers.sgd import SGD

__all__ = [
    "SGD",
    "AdaGrad",
    "Adam",
    "FirstOrder",
    "Newton",
    "Objective",
    "Solution",
    "Solver",
]
__getattr__, __dir__ = lazy_names(__name__)
