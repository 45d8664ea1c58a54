"""Run every model on every fold, in parallel."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import Parallel, delayed  # these pass on set_config

from softmaxlab._support.progress import progress
from softmaxlab.evaluation.pipeline import most_features, on_arrays
from softmaxlab.evaluation.trial import Trial, run_trials
from softmaxlab.tuning import budget
from softmaxlab.tuning.folds import Numbers

_TASKS_FOR_A_WORKER = 4  # with fewer, workers would idle while the last ones finish

Trials = dict[str, list[Trial]]  # each model's, by repeat and then by fold


class Protocol(NamedTuple):
    """What all the models of a comparison share."""

    X: pd.DataFrame
    y: NDArray[Any]
    groups: Numbers | None
    splits: Numbers  # each example's fold, with a row for each repeat
    scoring: str


def count_workers(
    n_jobs: int | None, pipelines: Mapping[str, Pipeline], n_rows: int, width: int
) -> int:
    """Return the processes asked for, or as many as the memory limit holds."""
    widths = [width]
    for pipeline in pipelines.values():
        with suppress(TypeError, ValueError):  # its fit will report a bad parameter
            widths.append(most_features(pipeline, width))
    return min(int(effective_n_jobs(n_jobs)), budget.most_workers(n_rows, max(widths)))


def cross_validate(
    pipelines: Mapping[str, Pipeline], protocol: Protocol, workers: int
) -> tuple[dict[str, Pipeline], Trials]:
    """Return the models as they were run, and their trials.

    A scikit-learn estimator gets a DataFrame, since it may pick columns by name. One
    that a user wrote may expect an array instead, so if it fails it is given that.
    """
    models, trials = dict(pipelines), _run(pipelines, protocol, workers)
    failed = [name for name in models if all(trial.error for trial in trials[name])]
    adapted = {name: each for name in failed if (each := on_arrays(models[name]))}
    for name, again in _run(adapted, protocol, workers).items():
        models[name] = adapted[name]
        trials[name] = list(map(_with_both_errors, trials[name], again))
    return models, trials


def _with_both_errors(on_frame: Trial, on_array: Trial) -> Trial:
    if on_array.error in ("", on_frame.error):
        return on_array
    both = f"On a DataFrame: {on_frame.error} On a NumPy array: {on_array.error}"
    return replace(on_array, error=both)


def _run(pipelines: Mapping[str, Pipeline], protocol: Protocol, workers: int) -> Trials:
    if not pipelines:
        return {}
    X, y, groups, splits, scoring = protocol
    folds = [(split, fold) for split in splits for fold in np.unique(split)]
    # The models of one batch share the encoded data.
    batches = [list(pipelines)]
    if workers > 1 and len(folds) < _TASKS_FOR_A_WORKER * workers:
        batches = [[name] for name in pipelines]
    tasks = [(names, *fold) for fold in folds for names in batches]
    calls = (
        delayed(run_trials)(
            [pipelines[name][-1] for name in names], X, y, split == k, groups, scoring
        )
        for names, split, k in tasks
    )
    trials: Trials = {name: [] for name in pipelines}
    with warnings.catch_warnings():  # workers that are threads leave filters behind
        finished = progress(_parallel(workers)(calls), "Comparing", len(tasks))
        for (names, _, _), found in zip(tasks, finished, strict=True):
            for name, trial in zip(names, found, strict=True):
                trials[name].append(trial)
    return trials


def _parallel(workers: int) -> Any:
    try:
        return Parallel(n_jobs=workers, return_as="generator")
    except ValueError:  # the multiprocessing back end returns everything at the end
        return Parallel(n_jobs=workers)
