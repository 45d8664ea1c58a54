"""``compare``: every model on the same folds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.validation import require_choice, require_count
from softmaxlab._support.wording import warn
from softmaxlab.evaluation import running
from softmaxlab.evaluation.comparison import Comparison
from softmaxlab.evaluation.defaults import default_models
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.evaluation.leakage import find_leak
from softmaxlab.evaluation.preparing import category_notes, prepare
from softmaxlab.evaluation.splitting import split_data, split_notes
from softmaxlab.tuning.budget import refuse_oversize_encoding
from softmaxlab.tuning.scoring import metric_named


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
    split: str = "auto",
) -> Comparison:
    """Cross-validate several classifiers on the same folds.

    The folds are stratified and random, unless the examples depend on each other. If a
    column names subjects that recur, each subject stays in one fold. If the rows follow
    each other in time, by a column of dates or by their order, the folds are blocks of
    time. Such a column is no feature, and the verdict says how the data were split.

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
    split : "auto" or "random"
        "random" looks for neither subjects nor time. ``groups`` overrides both.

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
    require_choice("split", split, ("auto", "random"))

    # 1. Prepare the table.
    data = prepare(X, y, groups, split, folds)
    encoder = TableEncoder().fit(data.X)  # this refuses bad cells before any fit
    width = len(encoder.sources())
    refuse_oversize_encoding(*data.X.shape, width)

    # 2. Split it.
    splits, n_distinct = split_data(data, folds, repeats, random_state, group_repeats)
    doubts = [*category_notes(data.X), *split_notes(data, splits, folds, repeats)]

    # 3. Run the models.
    left_out: list[str] = []
    if models is None:
        encoded = encoder.transform(data.X).to_numpy()
        models, left_out = default_models(encoded, len(data.classes), scoring)
        if data.groups is None and not group_repeats:  # nor may inner folds group them
            data = data._replace(groups=np.arange(len(data.y)))
    pipelines = running.read_models(models, random_state, scoring)
    for note in doubts:
        warn(note)
    workers = running.count_workers(n_jobs, pipelines, len(data.y), width)
    pipelines, trials = running.cross_validate(
        pipelines, data, splits, scoring, workers
    )
    for note in (troubles := list(running.model_notes(trials, data.X))):
        warn(note)

    # 4. Judge them.
    return Comparison(
        data.X,
        data.y,
        splits[0],
        pipelines,
        trials,
        (*doubts, *troubles, *left_out),
        scoring=scoring,
        later_splits=tuple(splits[1:]),
        groups=data.groups,
        grouping=(data.grouped_by, data.column),
        index=X.index if isinstance(X, pd.DataFrame) else None,
        n_distinct=n_distinct,
        leak=find_leak(data.X, data.codes, splits[0]),
    )
