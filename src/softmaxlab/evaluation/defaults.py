"""The models that ``compare`` tries when it is given none."""

from typing import Any

from softmaxlab._support.arrays import Array
from softmaxlab._support.wording import Note
from softmaxlab.bases import Basis, Polynomial, Powers, RadialBasis, Splines
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.i18n import tr
from softmaxlab.solvers import Newton
from softmaxlab.tuning.automatic import AutoSoftmax
from softmaxlab.tuning.budget import most_centres, most_columns
from softmaxlab.tuning.scoring import class_weight
from softmaxlab.tuning.search import TunedSoftmax

# Far below the noise of cross-validation, and a few steps quicker than the default.
_SOLVER = Newton(tolerance=1e-4)
# A search costs in proportion to examples × classes. Beyond this it sees a sample.
_SEARCH_CELLS, _FEWEST_SEARCHED = 40_000, 1500
_ROUGH_SOLVER = Newton(tolerance=1e-2)  # the last 1% of the loss changes few labels
_BUDGETS_OF_AUTOMATIC = 2.5  # less than it takes alone, since every fold fits it anew
_STRETCHES = (1, 2)
_FEW_FEATURES = 5  # whose products of three are still few


def default_models(
    X: Array, n_classes: int, scoring: str = "accuracy"
) -> tuple[dict[str, Any], list[str]]:
    """Return the linear model, each basis that the budget allows, and AutoSoftmax.

    With them comes a note on each kind that was left out. X is the encoded dataset, and
    only its size and its numbers of values count.
    """
    allowed = most_columns(len(X), n_classes)
    models: dict[str, Any] = {"linear": _tuned([None], len(X), n_classes, scoring)}
    notes: list[str] = []
    for name, bases in _kinds(X, n_classes).items():
        sizes = {basis: basis.size_on(X) for basis in bases}
        if fitting := [basis for basis in bases if sizes[basis] <= allowed]:
            models[name] = _tuned(fitting, len(X), n_classes, scoring)
        else:
            finding = tr(
                "{name!r} was left out: it would make {size:,} columns, and the budget "
                "of work allows {allowed:,} on this dataset.",
                name=name,
                size=sizes[bases[0]],
                allowed=allowed,
            )
            code = f"models={{{name!r}: TunedSoftmax([SoftmaxClassifier({bases[0]})])}}"
            notes.append(Note(finding, tr("In Python, pass {code}.", code=code)))
    models["automatic"] = automatic = AutoSoftmax()
    if len(X) > _search_size(n_classes):
        automatic.max_centres = most_centres(
            automatic.max_centres, len(X), n_classes, _BUDGETS_OF_AUTOMATIC
        )
    return models, notes


def _kinds(X: Array, n_classes: int) -> dict[str, list[Basis]]:
    """Return the bases of each kind, the smallest first."""
    n_rows, n_features = X.shape
    centres = most_centres(60 + n_rows // 30, n_rows, n_classes, 1 / len(_STRETCHES))
    kinds: dict[str, list[Basis]] = {
        "powers": [Powers(2), Powers(3)],
        "cross terms": [Polynomial(2)],
        "splines": [Splines()],
        "radial": [RadialBasis(centres, stretch=stretch) for stretch in _STRETCHES],
    }
    if n_features <= _FEW_FEATURES:
        kinds["cross terms"].append(Polynomial(3))
    if Splines().size_on(X) == n_features:  # a curve through two values is a line
        del kinds["powers"], kinds["splines"]
    return kinds


def _search_size(n_classes: int) -> int:
    return max(_FEWEST_SEARCHED, _SEARCH_CELLS // n_classes)


def _tuned(bases: list[Any], n_rows: int, n_classes: int, scoring: str) -> TunedSoftmax:
    size = _search_size(n_classes)
    is_large = n_rows > size
    shared: dict[str, Any] = {
        "solver": _ROUGH_SOLVER if is_large and scoring != "log_loss" else _SOLVER,
        "class_weight": class_weight(scoring),
    }
    candidates = [SoftmaxClassifier(basis, **shared) for basis in bases]
    return TunedSoftmax(candidates, search_size=size if is_large else None)
