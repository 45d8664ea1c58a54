"""One softmax classifier that chooses its own basis and λ."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from softmaxlab._support.arrays import Array
from softmaxlab._support.progress import one_bar
from softmaxlab._support.validation import require_count
from softmaxlab.bases import Similarities
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.fitting import inputs
from softmaxlab.solvers import Newton
from softmaxlab.tuning.budget import most_columns
from softmaxlab.tuning.folds import Numbers, read_groups
from softmaxlab.tuning.search import SoftmaxSearch, TunedSoftmax, class_weight

# Each candidate's name and its sharpness. Of equal candidates the first is taken.
_CANDIDATES = {"linear": None, "smooth": 0.0, "blend": 0.5, "sharp": 1.0}
_SOLVER = Newton(tolerance=1e-3)  # far below the noise of cross-validation
_SEARCH_ROWS, _SEARCH_CENTRES = 1500, 300
_ROWS_OF_A_RARE_CLASS = 10  # that the search's sample keeps, if there are so many
_FEWEST_CENTRES = 10
_LAST_FIT_SHARE = 8  # of the budget of work: it is one fit, where a search makes dozens


class AutoSoftmax(SoftmaxSearch):
    """A softmax classifier that picks its basis and λ from the training rows alone.

    It tries the linear model and three :class:`~softmaxlab.bases.Similarities` bases:
    smooth, sharp and their blend. The one with the lowest log-loss on inner folds is
    fitted to all the rows. To bound the work, the search sees about 1,500 rows and 300
    centres at most; only the last fit has them all.

    Parameters
    ----------
    max_centres : int
        The most centres in the last fit. A very long table, or one with many classes,
        gets fewer.
    folds : int
        The number of inner folds.
    random_state : int
        Seeds the sample, the inner folds and the centres.
    scoring : "accuracy", "balanced_accuracy", "log_loss" or None
        What the model is for; :func:`compare` fills in a None. For balanced accuracy
        the classes count equally, in the fits and in the search.

    Attributes
    ----------
    best_estimator_ : SoftmaxClassifier
        The winner, fitted on all the rows given.
    choice_ : "linear", "smooth", "blend" or "sharp"
        Its name.
    validation_losses_ : pandas.DataFrame
        The mean held-out log-loss, with a row for each candidate and a column for each
        λ of the search. NaN marks a λ that the candidate's path did not reach.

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
        random_state: int = 0,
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

        A ``sample_weight`` of 2 counts a row twice, in the fits and in their losses.
        Rows with the same value in ``groups`` stay in one inner fold.
        """
        require_count("max_centres", self.max_centres)
        require_count("random_state", self.random_state, 0)
        values = inputs.read_features(SoftmaxClassifier(), X, reset=True)
        labels = inputs.read_labels(y, len(values))
        counts = inputs.read_sample_weight(sample_weight, len(values))
        codes = inputs.number_labels(labels)[1]
        n_classes = int(codes.max()) + 1
        sample = _sample(codes, counts, self.random_state)
        # Sorted, so that the inner folds do not depend on the order of the rows.
        sample = sample[np.lexsort([codes[sample], *values[sample].T])]
        if groups is not None:
            groups = read_groups(groups, X, len(values))[sample]

        centres = min(_SEARCH_CENTRES, self._centres(len(sample), n_classes, share=1))
        candidates = [self._candidate(name, centres) for name in _CANDIDATES]
        search = TunedSoftmax(
            candidates,
            folds=self.folds,
            random_state=self.random_state,
            scoring=self.scoring,
        )
        with one_bar(None, part=0.5):
            search.fit(values[sample], labels[sample], counts[sample], groups)
        found = search.best_estimator_
        choice = list(_CANDIDATES)[[c.basis for c in candidates].index(found.basis)]

        # The same belief about the weights is a λ in proportion to 1/N. Beyond the
        # sample it may fall faster, as the few centres then keep the model simple.
        inner_share = (self.folds - 1) / self.folds
        sample_share = counts[sample].sum() / counts.sum()
        strength = found.get_params()["penalty__strength"]
        strength *= inner_share * sample_share**2
        centres = self._centres(len(values), n_classes, share=_LAST_FIT_SHARE)
        winner = self._candidate(choice, centres)
        (self.best_estimator_,) = winner.path(X, y, [strength], sample_weight)
        self.choice_ = choice
        self.validation_losses_ = pd.DataFrame(search.validation_losses_).set_axis(
            pd.Index(list(_CANDIDATES), name="candidate")
        )
        return self

    def _centres(self, n_rows: int, n_classes: int, share: float) -> int:
        affordable = max(_FEWEST_CENTRES, most_columns(n_rows, n_classes, share))
        return min(self.max_centres, affordable)

    def _candidate(self, name: str, n_centres: int) -> SoftmaxClassifier:
        sharpness = _CANDIDATES[name]
        return SoftmaxClassifier(
            basis=None if sharpness is None else Similarities(n_centres, sharpness),
            solver=_SOLVER,
            class_weight=class_weight(self.scoring),
            random_state=self.random_state,
        )


def _sample(codes: Numbers, counts: Array, seed: int) -> NDArray[np.intp]:
    """Return the rows that the search sees: a random sample that misses no class."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(counts))
    place_in_class = pd.Series(shuffled).groupby(codes[shuffled]).cumcount().to_numpy()
    drawn = np.arange(len(shuffled)) < _SEARCH_ROWS
    return np.asarray(shuffled[drawn | (place_in_class < _ROWS_OF_A_RARE_CLASS)])
