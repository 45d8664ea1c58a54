"""Step 4 of a comparison: what it found, as a table, a verdict and a model."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import Pipeline

from softmaxlab._support.arrays import Array
from softmaxlab._support.progress import progress
from softmaxlab._support.validation import require_count
from softmaxlab._support.wording import Note, sentences
from softmaxlab.evaluation import verdict
from softmaxlab.evaluation.importances import fold_losses, summarise
from softmaxlab.evaluation.intervals import (
    Interval,
    against_the_best,
    corrected_interval,
    joint_interval,
)
from softmaxlab.evaluation.metrics import (
    baseline_scores,
    class_counts,
    pooled_balanced_accuracy,
)
from softmaxlab.evaluation.pipeline import refit, weight_table
from softmaxlab.evaluation.splitting import describe
from softmaxlab.evaluation.trial import Split, Trial
from softmaxlab.tuning.folds import Numbers
from softmaxlab.tuning.scoring import METRICS, Metric

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ByRow = TypeVar("ByRow", "pd.Series[Any]", pd.DataFrame)


class Comparison:
    """The result of :func:`compare`.

    Attributes
    ----------
    scores : pandas.DataFrame
        Each finished model's scores on each ``fold`` of each ``repeat``.
    folds : ndarray of N
        The fold in which each example was held out, in the first repeat.
    notes : tuple of str
        The warnings and failures of the run, and any signs of data leakage or class
        imbalance. A note gives its finding, and then any advice.
    scoring : str
        The metric behind the intervals, the verdict, the figure and ``best_model``.
    """

    # A comparison that was pickled without these was made with these values.
    scoring = "accuracy"
    _later_deals: tuple[Numbers, ...] = ()  # ``folds`` for each further repeat
    _groups: Numbers | None = None
    _index: "pd.Index[Any] | None" = None
    _n_distinct: int | None = None
    _grouping: tuple[str, str | None] | None = None  # by what, and by which column
    _leak: Note | None = None

    def __init__(
        self,
        X: pd.DataFrame,
        y: NDArray[Any],
        folds: Numbers,
        models: Mapping[str, Pipeline],
        trials: Mapping[str, Sequence[Trial]],
        notes: tuple[str, ...],
        *,
        scoring: str = "accuracy",
        later_splits: tuple[Numbers, ...] = (),
        groups: Numbers | None = None,
        grouping: tuple[str, str | None] | None = None,
        index: "pd.Index[Any] | None" = None,
        n_distinct: int | None = None,
        leak: Note | None = None,
    ) -> None:
        self._X, self._y, self._index = X.copy(), y.copy(), index
        self._groups, self._n_distinct = groups, n_distinct
        self._models, self._trials, self._later_deals = models, trials, later_splits
        self._grouping, self._leak = grouping, leak
        self._errors = {
            name: next((trial.error for trial in each if trial.error), "")
            for name, each in trials.items()
        }
        self.folds, self.notes, self.scoring = folds, notes, scoring
        n_folds = self._n_folds
        self.scores = pd.DataFrame(
            {"model": name, "fold": n % n_folds, **trial.scores, "repeat": n // n_folds}
            for name, each in trials.items()
            if not self._errors[name]
            for n, trial in enumerate(each)
        )
        if self._a_fold_lacks_a_class:
            pooled = [self._pooled(name) for name in self._finished_names]
            self.scores["balanced_accuracy"] = np.ravel(pooled)
        self.notes += (leak,) if leak else ()
        if scoring == "accuracy":
            self.notes += (*verdict.imbalance_note(self.confusion(), self.best_name),)

    def __repr__(self) -> str:
        return "\n".join(self._paragraphs)

    def _repr_html_(self) -> str:
        paragraphs = map(escape, self._paragraphs)
        return "".join(f'<p class="mathjax_ignore">{text}</p>' for text in paragraphs)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row per model, by name.

        ``accuracy``, ``balanced_accuracy`` and ``log_loss`` are means over the folds,
        each with a standard deviation (``…_sd``). ``weights`` counts the biases and the
        weights that are not 0. A model without probabilities or weights has NaN there;
        one that failed has NaN throughout, and says why under ``error``.

        The rest is in the metric of ``scoring``. ``difference`` is the model's score
        minus the best one's. ``low`` to ``high`` is its *joint* confidence interval:
        it is widened so that those of all pairs of models hold together with 95%
        confidence. ``baseline`` is the score of always predicting the majority class,
        or for the log-loss the class proportions.

        If some fold lacks a class, the balanced accuracy is that of all the held-out
        predictions together.
        """
        columns = [*METRICS, "training_accuracy", "weights"]
        by_model = self.scores.groupby("model", sort=False)[columns]
        table, spread = by_model.mean(), by_model.std()
        for name in METRICS:
            table.insert(list(table).index(name) + 1, f"{name}_sd", spread[name])
        scores = np.array([self._fold_scores(name) for name in table.index])
        best = list(table.index).index(self.leader)
        table[["difference", "low", "high"]] = against_the_best(scores, best)
        table = table.reindex(pd.Index(self._models, name="model"))
        return table.assign(
            baseline=self._baseline.mean(), error=pd.Series(self._errors)
        )

    @property
    def seconds(self) -> "pd.Series[float]":
        """The processor time that each model took on a fold, tuning included."""
        times = {n: [t.seconds for t in each] for n, each in self._trials.items()}
        return pd.DataFrame(times).mean().rename("seconds")

    def difference(self, first: str, second: str) -> Interval:
        """Return the first model's score minus the second's, paired fold by fold.

        The result has ``mean``, ``low``, ``high`` and ``significant``. Its 95%
        confidence interval is that of the corrected resampled t-test (Nadeau and
        Bengio, 2003), for one pair that was chosen beforehand. The joint intervals of
        :attr:`table` and :attr:`verdict` cover all pairs at once, and take no credit
        for repeats. They are wider, so a difference can be significant here alone.

        Parameters
        ----------
        first : str
            The name of the model whose lead is measured.
        second : str
            The name of the model that it is compared with.
        """
        return corrected_interval(self._fold_scores(first) - self._fold_scores(second))

    @cached_property
    def leader(self) -> Any:
        """The name of the model with the best mean score."""
        means = self.scores.groupby("model", sort=False)[self.scoring].mean()
        return (self._metric.sign * means).idxmax()

    @property
    def best_name(self) -> Any:
        """The model with the fewest weights of those close to the best.

        A model is close unless its :meth:`difference` from the best is significant.
        """
        by = ["weights", self.scoring]
        ascending = [True, not self._metric.higher_is_better]
        return self._contenders.sort_values(by, ascending=ascending).index[0]

    @cached_property
    def best_model(self) -> Pipeline:
        """That model, refitted on all the data. It takes raw columns, by name."""
        return self._refit(self.best_name)

    @property
    def beats_guessing(self) -> bool:
        """Whether the best model is significantly better than the ``baseline``."""
        gain = self._metric.sign * (self._fold_scores(self.leader) - self._baseline)
        return bool(joint_interval(gain, len(self._finished_names)).low > 0)

    @property
    def verdict(self) -> str:
        """The finding, in plain words. It opens with any :attr:`cautions`.

        It uses the joint intervals of :attr:`table`. Among equally good models, however
        many, it therefore finds a significant difference at most 5% of the time.
        """
        metric, leader = self._metric, self.leader
        alone = {name: self.difference(leader, name) for name in self._finished_names}
        return sentences(
            *self.cautions,
            verdict.finding(self.table, metric, leader, self.beats_guessing),
            *verdict.joint_caveats(self.table, metric, alone),
            verdict.choice(self.best_name, leader, self._contenders, len(alone)),
            self.splitting,
        )

    @property
    def cautions(self) -> tuple[Note, ...]:
        """A column that gives the label away, and any class that is never predicted."""
        ignored = verdict.never_predicted(self.confusion(), self.best_name)
        return tuple(filter(None, [self._leak, ignored]))

    @property
    def splitting(self) -> Note:
        """How the examples were split into folds, in plain words."""
        n_rows = len(self._y)
        notes = [*verdict.duplicates_caveat(n_rows, self._n_distinct or n_rows)]
        if self._grouping:
            notes.insert(0, describe(*self._grouping, self._groups, self.folds))
        findings, advice = (n.finding for n in notes), (n.advice for n in notes)
        return Note(sentences(*findings), sentences(*advice))

    def predictions(self, name: str | None = None) -> "pd.Series[Any]":
        """Return each example's predicted label, from the fit that held it out.

        The index is that of X.

        Parameters
        ----------
        name : str, optional
            The model. By default ``best_name``.
        """
        parts = [trial.predictions for trial in self._finished(name)]
        return self._by_row([part for part in parts if part is not None])

    def probabilities(self, name: str | None = None) -> pd.DataFrame:
        """Return each example's held-out probabilities, with a column for each class.

        Parameters
        ----------
        name : str, optional
            The model. By default ``best_name``.
        """
        parts = [trial.probabilities for trial in self._finished(name)]
        if any(part is None for part in parts):
            raise ValueError(f"{name or self.best_name!r} gives no probabilities.")
        return self._by_row([part for part in parts if part is not None])

    def confusion(self, name: str | None = None) -> pd.DataFrame:
        """Return the held-out confusion matrix: true classes down, predicted across.

        Parameters
        ----------
        name : str, optional
            The model. By default ``best_name``.
        """
        codes, labels = pd.factorize(self._y, sort=True)
        classes = pd.Index(labels)
        counts = confusion_matrix(codes, classes.get_indexer(self.predictions(name)))
        return pd.DataFrame(counts, classes.rename("true"), classes.rename("predicted"))

    def weights(self, name: str | None = None) -> pd.DataFrame:
        """Return a model's weights by feature name, refitted on all the data.

        Parameters
        ----------
        name : str, optional
            The model. By default ``best_name``.
        """
        self._finished(name)
        model = self.best_model if name is None else self._refit(name)
        if (table := weight_table(model)) is None:
            raise ValueError(
                f"{name or self.best_name!r} has no weights to show: it has no coef_. "
                "Try importances(), which takes any model."
            )
        return table

    def importances(self, name: str | None = None, shuffles: int = 5) -> pd.DataFrame:
        """Return each column's permutation importance on held-out data.

        The model is fitted to each training fold again. Then one held-out column at a
        time is filled with values drawn at random from that column. Columns that carry
        the same information share their importance, or hide each other's.

        Parameters
        ----------
        name : str, optional
            The model, of any kind. By default ``best_name``.
        shuffles : int
            The number of draws for each row and column.

        Returns
        -------
        pandas.DataFrame
            A row for each column of X, the most important first. ``importance`` is the
            mean worsening of ``scoring``, ``sd`` its standard deviation over the folds,
            and ``low`` to ``high`` its 95% interval. ``plots.importances_figure`` draws
            it.

        Examples
        --------
        >>> from softmaxlab import SoftmaxClassifier, compare, load_dataset
        >>> iris = load_dataset("iris")
        >>> result = compare(iris.X, iris.y, {"linear": SoftmaxClassifier()}, n_jobs=1)
        >>> sorted(result.importances().index[:2])
        ['petal length (cm)', 'petal width (cm)']
        """
        require_count("shuffles", shuffles)
        self._finished(name)
        model = self._models[self.best_name if name is None else name][-1]
        losses, rng = [], np.random.default_rng(0)
        weights = None
        if self.scoring == "balanced_accuracy" and self._a_fold_lacks_a_class:
            sizes = np.bincount(self._codes)
            weights = self._n_folds / (len(sizes) * sizes[self._codes])
        for fold in progress(range(self._n_folds), "Shuffling"):
            split = Split(self._X, self._y, self.folds == fold, self._groups)
            losses.append(
                fold_losses(model, split, self._metric, shuffles, rng, weights)
            )
        table = summarise(pd.DataFrame(losses))
        table.attrs["scoring"] = self.scoring
        return table

    def plot(self) -> "Figure":
        """The same as :func:`softmaxlab.plots.comparison_figure`."""
        from softmaxlab.plots import comparison_figure  # which imports this module

        return comparison_figure(self)

    @property
    def _metric(self) -> Metric:
        return METRICS[self.scoring]

    @property
    def _n_folds(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def _paragraphs(self) -> list[str]:
        return [self.verdict, *(note for note in self.notes if note != self._leak)]

    @cached_property
    def _contenders(self) -> pd.DataFrame:
        # One pair's interval: the wider ones would trade real accuracy for simplicity.
        finished = self.table.dropna(subset=self.scoring)
        behind = [self.difference(name, self.leader) for name in finished.index]
        return finished[[not each.significant for each in behind]]

    @cached_property
    def _baseline(self) -> Array:
        return np.array(
            [baseline_scores(self._codes, each, self.scoring) for each in self._splits]
        )

    @cached_property
    def _codes(self) -> Numbers:
        return pd.factorize(self._y, sort=True)[0]

    @property
    def _splits(self) -> tuple[Numbers, ...]:
        return (self.folds, *self._later_deals)

    @property
    def _finished_names(self) -> list[Any]:
        return [name for name, error in self._errors.items() if not error]

    @cached_property
    def _a_fold_lacks_a_class(self) -> bool:
        return not all(class_counts(self._codes, each).all() for each in self._splits)

    def _fold_scores(self, name: str) -> Array:
        """Return the scores behind a model's intervals, with a row for each repeat."""
        if self.scoring == "balanced_accuracy" and self._a_fold_lacks_a_class:
            return self._pooled(name, for_intervals=True)
        scores = [trial.scores[self.scoring] for trial in self._finished(name)]
        return np.reshape(scores, (-1, self._n_folds))

    def _pooled(self, name: str, *, for_intervals: bool = False) -> Array:
        parts, scores = [trial.predictions for trial in self._finished(name)], []
        for repeat, split in enumerate(self._splits):
            own = parts[repeat * self._n_folds :][: self._n_folds]
            right = pd.concat(own).sort_index().to_numpy() == self._y
            scores.append(
                pooled_balanced_accuracy(
                    self._codes, right, split, for_intervals=for_intervals
                )
            )
        return np.array(scores)

    def _by_row(self, parts: list[ByRow]) -> ByRow:
        first: ByRow = pd.concat(parts[: self._n_folds]).sort_index()
        return first if self._index is None else first.set_axis(self._index)

    def _refit(self, name: str) -> Pipeline:
        return refit(self._models[name], self._X, self._y, self._groups)

    def _finished(self, name: str | None) -> Sequence[Trial]:
        name = self.best_name if name is None else name
        if name not in self._trials:
            raise ValueError(f"No model is named {name!r}. Try {list(self._trials)}.")
        if self._errors[name]:
            raise ValueError(f"Model {name!r} failed. {self._errors[name]}")
        return self._trials[name]
