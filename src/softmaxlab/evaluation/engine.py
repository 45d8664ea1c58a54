"""``compare``: every model on the same folds."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from softmaxlab._support.validation import require_count
from softmaxlab._support.wording import quote, quotes, suggestion, warn
from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.defaults import default_models
from softmaxlab.evaluation.encoding import TableEncoder, as_table
from softmaxlab.evaluation.leakage import label_leak_notes, order_notes
from softmaxlab.evaluation.metrics import metric_named
from softmaxlab.evaluation.notes import (
    category_notes,
    model_notes,
    outlier_notes,
    subject_notes,
)
from softmaxlab.evaluation.outer_folds import split_groups, split_notes, split_rows
from softmaxlab.evaluation.pipeline import with_encoder
from softmaxlab.evaluation.running import Protocol, count_workers, cross_validate
from softmaxlab.fitting import inputs
from softmaxlab.tuning import budget
from softmaxlab.tuning.adapter import require_classifier
from softmaxlab.tuning.folds import Numbers, read_groups, repeat_groups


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

    Within each training fold, missing values are imputed and text is one-hot encoded
    before any model sees it. A model that fails is reported, and the others finish. A
    long run shows a progress bar, unless the environment variable ``TQDM_DISABLE`` is
    set.

    Parameters
    ----------
    X : DataFrame or array-like, N × D
        The features: numbers, text and missing values.
    y : array-like of N
        The labels.
    models : dict, optional
        Classifiers by name: any objects with ``fit(X, y)`` and ``predict(X)``, and
        optionally ``predict_proba(X)``. Each is copied for each fold, so its ``fit``
        must start afresh. It gets a NumPy array of numbers without missing values; a
        scikit-learn estimator gets the same numbers under their column names.
        By default, a :class:`TunedSoftmax` each for "linear", "powers", "cross terms",
        "splines" and "radial", and an :class:`AutoSoftmax` as "automatic". Their sizes
        follow a budget of work, and the notes name any that is left out.
    folds : int
        The number of folds.
    n_jobs : int or None
        The most processes to use; -1 allows one for each core. Fewer are used if they
        would need over 2 GB together. It does not change the result.
    group_repeats : bool
        Whether duplicate rows of X stay in one fold. Pass False if the dataset simply
        has few distinct rows, which new examples will duplicate too.
    random_state : int
        Seeds the folds, and any model whose own ``random_state`` is None.
    groups : array-like of N, or the name of a column, optional
        The patient, speaker or other subject of each example. A group stays in one
        fold, and in one inner fold of any model whose ``fit`` takes ``groups``. A
        column so named is not a feature. It replaces ``group_repeats``.
    repeats : int
        How many times cross-validation is run, each with a new split. The means and
        intervals use every repeat; the predictions, confusion matrix and importances
        use the first.
    scoring : "accuracy", "balanced_accuracy" or "log_loss"
        The metric behind the intervals, the verdict, the figure and ``best_model``.
        For balanced accuracy the default models weight the classes equally.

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
    metric_named(scoring)
    table, groups = _table_and_groups(X, groups)
    labels = inputs.read_labels(y, len(table))
    classes, codes = inputs.number_labels(labels)
    inputs.check_alignment(X, y)
    encoder = TableEncoder().fit(table)  # this refuses bad cells before any fit
    width = len(encoder.sources())
    budget.refuse_oversize_encoding(*table.shape, width)

    n_distinct, doubts = len(table), list(category_notes(table))
    if groups is None:
        distinct = repeat_groups(table) if group_repeats else np.arange(len(table))
        splits = split_rows(distinct, codes, folds, repeats, random_state)
        n_distinct = int(distinct.max()) + 1
        doubts += subject_notes(table, codes)
    else:
        splits = split_groups(groups, codes, folds, repeats, random_state)
    doubts += split_notes(splits, classes, codes, groups, (repeats, folds))

    # These are only suspicions, so they are notes and not warnings.
    advice = list(label_leak_notes(table, codes, splits[0]))
    if groups is None:
        advice += order_notes(table, codes)
    if models is None:
        models, left_out = default_models(
            encoder.transform(table).to_numpy(), len(classes), scoring
        )
        advice += left_out
        if groups is None and not group_repeats:  # nor may the inner folds group them
            groups = np.arange(len(table))
    pipelines = _pipelines(models, random_state, scoring)
    _warn(doubts)

    workers = count_workers(n_jobs, pipelines, len(table), width)
    protocol = Protocol(table, labels, groups, splits, scoring)
    pipelines, trials = cross_validate(pipelines, protocol, workers)
    troubles = [note for name in trials for note in model_notes(name, trials[name])]
    if all(any(trial.error for trial in each) for each in trials.values()):
        raise ValueError("Every model failed.\n" + "\n".join(troubles))
    troubles += outlier_notes(table, trials)
    _warn(troubles)
    return Comparison(
        table,
        labels,
        splits[0],
        pipelines,
        trials,
        (*doubts, *troubles, *advice),
        scoring=scoring,
        later_deals=tuple(splits[1:]),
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
        if not isinstance(name, str | Real) or pd.isna(name):
            raise ValueError(
                f"A model's name must be text or a number, not {name!r}. Write it as "
                f"{str(name)!r}, or use sweep for a grid of hyperparameters."
            )
        require_classifier(f"Model {quote(name)}", model)
    pipelines = {name: with_encoder(m, seed, scoring) for name, m in models.items()}
    without_probabilities = [
        name for name in models if not hasattr(pipelines[name][-1], "predict_proba")
    ]
    if without_probabilities and scoring == "log_loss":
        raise ValueError(
            "The log-loss needs probabilities, and none come from "
            f"{quotes(without_probabilities)}. Add a method predict_proba, wrap the "
            "model in CalibratedClassifierCV, or choose another scoring."
        )
    return pipelines


def _warn(notes: list[str]) -> None:
    for note in notes:
        warn(note)
