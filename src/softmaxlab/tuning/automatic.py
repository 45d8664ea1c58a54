"""One softmax classifier that chooses its own basis and λ."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from softmaxlab._support.progress import one_bar
from softmaxlab._support.validation import require_count
from softmaxlab.bases import Similarities
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.fitting.hyperparameters import read_seed
from softmaxlab.solvers import Newton
from softmaxlab.tuning.budget import most_centres
from softmaxlab.tuning.paths import Examples, fit_at
from softmaxlab.tuning.scoring import class_weight
from softmaxlab.tuning.search import STRENGTHS, SoftmaxSearch, TunedSoftmax

# Each candidate's name and its sharpness. Of equal candidates the first is taken.
_CANDIDATES = {"linear": None, "smooth": 0.0, "sharp": 1.0}
_SOLVER = Newton(tolerance=1e-3)  # far below the noise of cross-validation
# On a large dataset the last steps take most of the time, and change few predictions.
_LARGE, _ROUGH_SOLVER = 10_000, Newton(tolerance=3e-2)
_SEARCH_EXAMPLES, _SEARCH_CENTRES = 1500, 200
_EXAMPLES_PER_CENTRE = 4  # in the final fit, unless that is fewer than the search had
_FINAL_FIT_BUDGETS = 8  # it is one fit, where a search makes dozens


class AutoSoftmax(SoftmaxSearch):
    """A softmax classifier that chooses its basis and λ from the training set alone.

    It tries the linear model and two :class:`~softmaxlab.bases.Similarities` bases: a
    Gaussian kernel, and a Laplacian kernel on ranks. The one with the lowest log-loss
    in an inner cross-validation is fitted to the whole training set. To bound the work,
    the search sees about 1,500 examples and 200 centres at most, and beyond 10,000
    examples a kernel's final fit stops within about 3% of its least objective.

    Parameters
    ----------
    max_centres : int
        The most centres in the final fit. Beyond 200 it takes one for every four
        examples, and fewer if the dataset is very large or has many classes.
    folds : int
        The number of inner folds.
    random_state : int, numpy.random.Generator or None
        Seeds the sample, the inner folds and the centres. None differs every time.
    scoring : "accuracy", "balanced_accuracy", "log_loss" or None
        What the model is for; :func:`compare` fills in a None. For balanced accuracy
        the classes count equally, in the fits and in the search.

    Attributes
    ----------
    best_estimator_ : SoftmaxClassifier
        The winner, fitted on all the examples given.
    choice_ : "linear", "smooth" or "sharp"
        Its name: "smooth" is the Gaussian kernel, and "sharp" the Laplacian.
    validation_losses_ : pandas.DataFrame
        The mean validation log-loss, with a row for each candidate and a column for
        each λ of the search. NaN marks a λ that the candidate's path did not reach.

    Examples
    --------
    >>> from softmaxlab import load_dataset
    >>> xor = load_dataset("xor")
    >>> model = AutoSoftmax().fit(xor.X, xor.y)
    >>> model.choice_ != "linear", model.score(xor.X, xor.y) > 0.95
    (True, True)
    """

    def __init__(
        self,
        max_centres: int = 1000,
        folds: int = 3,
        random_state: Any = 0,
        scoring: str | None = None,
    ) -> None:
        self.max_centres = max_centres
        self.folds = folds
        self.random_state = random_state
        self.scoring = scoring

    @one_bar("Tuning")
    def fit(
        self, X: Any, y: Any, sample_weight: ArrayLike | None = None, groups: Any = None
    ) -> Self:
        """Search, then fit the winner.

        A ``sample_weight`` of 2 counts an example twice, in the fits and the search.
        Examples with the same value in ``groups`` stay in one inner fold.
        """
        require_count("max_centres", self.max_centres)
        seed = _seed(self.random_state)
        examples = Examples.read(X, y, sample_weight, groups)
        values, labels, codes, counts, groups = examples
        n_classes = int(codes.max()) + 1
        sample, sample_fraction = examples.sample(_SEARCH_EXAMPLES, seed)
        # Sorted, so that the inner folds do not depend on the order of the examples.
        sample = sample[np.lexsort([codes[sample], *values[sample].T])]
        groups = None if groups is None else groups[sample]

        wanted = min(_SEARCH_CENTRES, self.max_centres)
        centres = most_centres(wanted, len(sample), n_classes, share=1)
        candidates = [self._candidate(name, centres, seed) for name in _CANDIDATES]
        search = TunedSoftmax(candidates, STRENGTHS, self.folds, seed, self.scoring)
        with one_bar(None, part=0.5):
            search.fit(values[sample], labels[sample], counts[sample], groups)
        found = search.best_estimator_
        choice = list(_CANDIDATES)[[c.basis for c in candidates].index(found.basis)]

        # A fixed prior on the weights means a λ in proportion to 1/N. Beyond the sample
        # λ falls as 1/N², because the limit on the centres then regularises too.
        inner_fraction = (self.folds - 1) / self.folds
        strength = found.get_params()["penalty__strength"]
        strength *= inner_fraction * sample_fraction**2
        wanted = int(np.count_nonzero(counts)) // _EXAMPLES_PER_CENTRE
        wanted = min(max(_SEARCH_CENTRES, wanted), self.max_centres)
        centres = most_centres(wanted, len(values), n_classes, _FINAL_FIT_BUDGETS)
        winner = self._candidate(choice, centres, seed)
        if len(values) > _LARGE and winner.basis is not None:
            winner.solver = _ROUGH_SOLVER
        self.best_estimator_ = fit_at(winner, strength, X, y, sample_weight)
        self.choice_ = choice
        self.validation_losses_ = pd.DataFrame(search.validation_losses_).set_axis(
            pd.Index(list(_CANDIDATES), name="candidate")
        )
        return self

    def _candidate(self, name: str, n_centres: int, seed: int) -> SoftmaxClassifier:
        sharpness = _CANDIDATES[name]
        basis = None
        if sharpness is not None:
            basis = Similarities(n_centres, sharpness, sampling="residual")
        return SoftmaxClassifier(
            basis=basis,
            solver=_SOLVER,
            class_weight=class_weight(self.scoring),
            random_state=seed,
        )


def _seed(random_state: Any) -> int:
    """Return one whole number for the search and the final fit to share."""
    rng = read_seed(random_state)
    is_number = isinstance(random_state, Integral)
    return int(random_state if is_number else rng.integers(2**32))
