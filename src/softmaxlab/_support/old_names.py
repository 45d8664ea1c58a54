"""The one table of old names, which released notebooks and pickles still use.

It is also the one exception to the direction of imports. Each name is given without the
leading ``softmaxlab.``, and is imported only when it is asked for.
"""

import pkgutil
import sys
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PREFIX = "softmaxlab."

# A module that no longer exists, and the one that has its names.
MODULES = {
    "basis": "bases",
    "book.experiments.page": "book.released.report_page",
    "book.experiments.sentences": "book.released.report_sentences",
    "book.findings": "book.released.unchosen.findings",
    "book.stored": "book.results",
    "book.unchosen": "book.released.unchosen",
    "book.unchosen.analysis": "book.released.unchosen.analysis",
    "book.unchosen.figures": "book.released.unchosen.figures",
    "book.unchosen.halves": "book.released.unchosen.halves",
    "book.unchosen.running": "book.released.unchosen.running",
    "book.unchosen.summaries": "book.released.unchosen.summaries",
    "evaluation.automatic": "tuning.automatic",
    "evaluation.budget": "tuning.budget",
    "evaluation.findings": "book.released.v1",
    "evaluation.folds": "tuning.folds",
    "evaluation.measures": "evaluation.metrics",
    "evaluation.stored": "book.released.v1",
    "evaluation.tuning": "tuning.search",
    "features": "fitting.features",
    "inputs": "fitting.inputs",
    "problem": "fitting.problem",
    "scaling": "fitting.scaling",
    "settings": "fitting.hyperparameters",
    "solvers.damped_newton": "solvers.newton.damped",
    "symbolic.typesetting": "symbolic.printing.typesetting",
}

# A single name. If its module still exists, that module sets
# ``__getattr__ = old_names_of(__name__)``; a lazy package needs nothing more.
NAMES = {
    "bases.similarities.Views": "bases.similarities.KernelCoordinates",
    "bases.similarities.fit_views": "bases.similarities.fit_coordinates",
    "basis.RadialFeatures": "bases.radial.RadialFeatures",
    "basis.gaussian_kernel": "bases.radial.gaussian_kernel",
    "book.experiments.by_table": "book.released.experiments.by_table",
    "book.experiments.degree_contest": "book.released.experiments.degree_contest",
    "book.experiments.method_sweep": "book.released.experiments.method_sweep",
    "book.experiments.on_each": "book.released.experiments.on_each",
    "book.experiments.penalty_contest": "book.released.experiments.penalty_contest",
    "book.experiments.rate_sweep": "book.released.experiments.rate_sweep",
    "book.experiments.strength_sweep": "book.released.experiments.strength_sweep",
    "book.experiments.with_levels": "book.released.experiments.with_levels",
    "book.experiments.with_training": "book.released.experiments.with_training",
    "book.figures.sparsity_figure": "book.released.figures.sparsity_figure",
    "book.stored.stored": "book.results.stored_result",
    "book.stored.stored_table": "book.released.v2.stored_table",
    "evaluation.AutoSoftmax": "AutoSoftmax",
    "evaluation.Comparison.plot": "plots.comparison_figure",
    "evaluation.TunedSoftmax": "TunedSoftmax",
    "evaluation.stored.stored": "book.results.stored_result",
    "plots.Slider": "book.Slider",
    "plots.balls_figure": "book.figures.balls_figure",
    "plots.confusions_figure": "book.figures.confusions_figure",
    "plots.descent_figure": "book.figures.descent_figure",
    "plots.folds_figure": "book.figures.folds_figure",
    "plots.lift_figure": "book.figures.lift_figure",
    "plots.plane_figure": "book.figures.plane_figure",
    "plots.say": "book.say",
    "plots.show": "book.show",
    "plots.show_source": "book.show_source",
    "plots.show_table": "book.show_table",
    "plots.show_widget": "book.show_widget",
    "plots.simplex_figure": "book.figures.simplex_figure",
    "plots.surface_of": "book.figures.surface_of",
    "plots.templates_figure": "book.figures.templates_figure",
    "plots.views_figure": "book.figures.views_figure",
}


def old_names_of(module: str) -> Callable[[str], Any]:
    """Return the function that finds a module's old names in their new places."""
    old = module.removeprefix(_PREFIX)

    def find(name: str) -> Any:
        if f"{old}.{name}" in NAMES:
            return pkgutil.resolve_name(_PREFIX + NAMES[f"{old}.{name}"])
        if old in MODULES and (name == "__all__" or not name.startswith("__")):
            return getattr(pkgutil.resolve_name(_PREFIX + MODULES[old]), name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _OldModules(MetaPathFinder, Loader):
    """Let ``import`` and ``pickle`` find a module that has no file any more."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        old = name.removeprefix(_PREFIX)
        if old == name or old not in MODULES:
            return None
        is_package = any(each.startswith(f"{old}.") for each in MODULES)
        return ModuleSpec(name, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = old_names_of(module.__name__)


sys.meta_path.insert(0, _OldModules())
