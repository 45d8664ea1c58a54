"""When a run of gradient descent has diverged, for every loop that takes such steps."""

import numpy as np

from softmaxlab._support.arrays import Array
from softmaxlab._support.wording import Note
from softmaxlab.i18n import tr

_LARGEST_WEIGHT = 1e15  # beyond it, rounding alone moves a score by about 1
_LARGEST_RISE = 1.25  # of J, as a factor: mini-batch noise can cause a smaller one


class DivergenceError(ValueError):
    """Training left weights that mean nothing."""


def refuse_overflow(name: str, learning_rate: float, *results: Array | float) -> None:
    """Refuse weights, or values of the objective, that are huge, infinite or NaN."""
    if not all(np.all(np.abs(each) < _LARGEST_WEIGHT) for each in results):
        finding = tr("{name} diverged: the weights blew up or became NaN.", name=name)
        advice = tr(
            "Lower learning_rate (now {rate:g}), or scale the features. In code of "
            "your own, look for a division by 0.",
            rate=learning_rate,
        )
        raise DivergenceError(Note(finding, advice))


def divergence_note(
    name: str, learning_rate: float, first: float, last: float, n_classes: int
) -> str:
    """Return a note if J ended well above both its start and ln K, and else ""."""
    if last <= _LARGEST_RISE * max(first, np.log(n_classes)):
        return ""
    return Note(
        tr("{name} diverged: it ended worse than it began.", name=name),
        tr("Lower learning_rate (now {rate:g}).", rate=learning_rate),
    )
