"""``compare``: every model on the same folds."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline

from softmaxlab._support.progress import progress
from softmaxlab._support.validation import require_count
from softmaxlab._support.wording import quote, quotes, suggestion, warn
from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.defaults import default_models
from softmaxlab.evaluation.encoding import TableEncoder, as_table
from softmaxlab.evaluation.metrics import measure_named
from softmaxlab.evaluation.notes import (
    category_notes,
    model_notes,
    stray_notes,
    subject_notes,
)
from softmaxlab.evaluation.outer_folds import deal_groups, deal_notes, deal_rows
from softmaxlab.evaluation.pipeline import widest_table, with_encoder
from softmaxlab.evaluation.trial import Trial, run_trials
from softmaxlab.fitting import inputs
from softmaxlab.tuning import budget
from softmaxlab.tuning.folds import Numbers, read_groups, repeat_groups

_TASKS_FOR_A_WORKER = 4  # with fewer, workers would idle while the last ones finish


def compare(
    X: Any,
    y: Any,
    models: Mapping[str, Any] | None = None,
    folds: int = 10,
    n_jobs: int | None = -1,
    *,
    group_repeats: bool = True,
    random_state: int = 0,
    groups: Any = None,
    repeats: int = 1,
    scoring: str = "accuracy",
) -> Comparison:
    """Cross-validate several classifiers on the same stratified folds.

    Within each training fold, gaps are filled and text is encoded before any model
    sees it. A model that fails is reported, and the others finish. A long run shows a
    progress bar, unless the environment variable ``TQDM_DISABLE`` is set.

    Parameters
    ----------
    X : DataFrame or array-like, N × D
        Numbers, text and gaps.
    y : array-like of N
        The labels.
    models : dict, optional
        Any scikit-learn classifiers, by name. By default, a :class:`TunedSoftmax` each
        for "linear", "powers", "cross terms", "splines" and "radial", and an
        :class:`AutoSoftmax` as "automatic". Their sizes follow a budget of work, and
        the notes name any that is left out.
    folds : int
        The number of folds.
    n_jobs : int or None
        The most processes to use; -1 allows one for each core. Fewer are used if they
        would need over 2 GB together. It does not change the result.
    group_repeats : bool
        Whether rows with the same features stay in one fold. Pass False if the table
        simply has few distinct rows, which new rows will repeat.
    random_state : int
        Seeds the folds, and any model whose own ``random_state`` is None.
    groups : array-like of N, or the name of a column, optional
        The patient, speaker or other subject of each row. A group stays in one fold,
        and in one inner fold of any model whose ``fit`` takes ``groups``. A column so
        named is no feature. It replaces ``group_repeats``.
    repeats : int
        How many times the folds are dealt. The means and intervals use every deal;
        the predictions, confusions and importances use the first.
    scoring : "accuracy", "balanced_accuracy" or "log_loss"
        The measure behind the intervals, the verdict, the figure and ``best_model``.
        For balanced accuracy the default models weigh the classes equally.

    Examples
    --------
    >>> from softmaxlab import Powers, SoftmaxClassifier, load_dataset
    >>> rings = load_dataset("rings")
    >>> squares = SoftmaxClassifier(Powers(2))
    >>> models = {"linear": SoftmaxClassifier(), "squares": squares}
    >>> result = compare(rings.X, rings.y, models, n_jobs=1)
    >>> result.table["accuracy"].idxmax(), result.best_name
    ('squares', 'squares')
    """
    require_count("folds", folds, 2)
    require_count("repeats", repeats)
    require_count("random_state", random_state, 0)
    measure_named(scoring)
    table, groups = _table_and_groups(X, groups)
    labels = inputs.read_labels(y, len(table))
    classes, codes = inputs.number_labels(labels)
    inputs.check_alignment(X, y)
    encoder = TableEncoder().fit(table)  # this refuses bad cells before any fit
    width = len(encoder.sources())
    budget.refuse_oversize_encoding(*table.shape, width)

    n_distinct, doubts = len(table), list(category_notes(table))
    if groups is None:
        twins = repeat_groups(table) if group_repeats else np.arange(len(table))
        deals = deal_rows(twins, codes, folds, repeats, random_state)
        n_distinct = int(twins.max()) + 1
        doubts += subject_notes(table, codes)
    else:
        deals = deal_groups(groups, codes, folds, repeats, random_state)
    doubts += deal_notes(deals, classes, codes, groups, (repeats, folds))

    advice: list[str] = []
    if models is None:
        models, advice = default_models(
            encoder.transform(table).to_numpy(), len(classes), scoring
        )
        if groups is None and not group_repeats:  # nor may the inner folds group them
            groups = np.arange(len(table))
    pipelines = _pipelines(models, random_state, scoring)
    _warn(doubts)

    workers = _workers(n_jobs, pipelines, len(table), width)
    trials = _run(pipelines, table, labels, groups, deals, workers)
    troubles = [note for name in trials for note in model_notes(name, trials[name])]
    if all(any(trial.error for trial in each) for each in trials.values()):
        raise ValueError("Every model failed.\n" + "\n".join(troubles))
    troubles += stray_notes(table, trials)
    _warn(troubles)
    return Comparison(
        table,
        labels,
        deals[0],
        pipelines,
        trials,
        (*doubts, *troubles, *advice),
        scoring=scoring,
        later_deals=tuple(deals[1:]),
        groups=groups,
        index=X.index if isinstance(X, pd.DataFrame) else None,
        n_distinct=n_distinct,
    )


def _table_and_groups(X: Any, groups: Any) -> tuple[pd.DataFrame, Numbers | None]:
    table = as_table(X)
    if groups is None:
        return table, None
    if np.isscalar(groups):
        name = str(groups)
        if name not in table:
            raise ValueError(
                f"groups names the column {quote(name)}, which X lacks."
                f"{suggestion(name, table.columns)} If read_table left it out, pass it "
                "there as keep=."
            )
        groups, table = table[name].to_numpy(), as_table(table.drop(columns=name))
    return table, read_groups(groups, X, len(table))


def _pipelines(models: Any, seed: int, scoring: str) -> dict[str, Pipeline]:
    if not isinstance(models, Mapping) or not models:
        raise ValueError(
            "models must be a dict from names to classifiers, and not empty."
        )
    for name, model in models.items():
        if isinstance(model, type) or not hasattr(model, "get_params"):
            raise ValueError(
                f"Model {name!r} is {model!r}, not a scikit-learn classifier. Give one "
                "such as SoftmaxClassifier() or SoftmaxClassifier(basis=Powers(2))."
            )
    mute = [name for name in models if not hasattr(models[name], "predict_proba")]
    if mute and scoring == "log_loss":
        raise ValueError(
            f"The log-loss needs probabilities, and none come from {quotes(mute)}. "
            "Wrap such a model in CalibratedClassifierCV, or choose another scoring."
        )
    return {name: with_encoder(model, seed, scoring) for name, model in models.items()}


def _workers(
    n_jobs: int | None, pipelines: Mapping[str, Pipeline], n_rows: int, width: int
) -> int:
    """Return the processes asked for, or as many as the memory limit holds."""
    widths = [width]
    for pipeline in pipelines.values():
        with suppress(TypeError, ValueError):  # its fit will report a bad setting
            widths.append(widest_table(pipeline, width))
    return min(int(effective_n_jobs(n_jobs)), budget.most_workers(n_rows, max(widths)))


def _run(
    pipelines: Mapping[str, Pipeline],
    table: pd.DataFrame,
    labels: NDArray[Any],
    groups: Numbers | None,
    deals: Numbers,
    workers: int,
) -> dict[str, list[Trial]]:
    """Return each model's trials, by deal and then by fold."""
    splits = [(deal, fold) for deal in deals for fold in np.unique(deal)]
    # The models of one task share an encoded table.
    teams = [list(pipelines)]
    if workers > 1 and len(splits) < _TASKS_FOR_A_WORKER * workers:
        teams = [[name] for name in pipelines]
    tasks = [(names, *split) for split in splits for names in teams]
    finished = Parallel(n_jobs=workers, return_as="generator")(
        delayed(run_trials)(
            [pipelines[name][-1] for name in names], table, labels, deal == fold, groups
        )
        for names, deal, fold in tasks
    )
    trials: dict[str, list[Trial]] = {name: [] for name in pipelines}
    shown = progress(finished, "Comparing", len(tasks))
    for (names, _, _), found in zip(tasks, shown, strict=True):
        for name, trial in zip(names, found, strict=True):
            trials[name].append(trial)
    return trials


def _warn(notes: list[str]) -> None:
    for note in notes:
        warn(note)
