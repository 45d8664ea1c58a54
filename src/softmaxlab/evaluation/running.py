"""Step 3 of a comparison: run every model on every fold, in parallel."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import Parallel, delayed  # these pass on set_config

from softmaxlab._support.progress import progress
from softmaxlab._support.wording import Note, quote, quotes
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.evaluation.pipeline import most_features, on_arrays, with_encoder
from softmaxlab.evaluation.preparing import Prepared
from softmaxlab.evaluation.trial import Trial, quiet_fit, run_trials
from softmaxlab.fitting.scaling import warn_of_outliers
from softmaxlab.i18n import tr, trn
from softmaxlab.tuning import budget
from softmaxlab.tuning.adapter import require_classifier
from softmaxlab.tuning.folds import Numbers

_TASKS_FOR_A_WORKER = 4  # with fewer, workers would idle while the last ones finish
_MOST_WARNINGS = 3  # for one model

Pipelines = Mapping[str, Pipeline]
Trials = dict[str, list[Trial]]  # each model's, by repeat and then by fold


def read_models(models: Any, seed: int, scoring: str) -> Pipelines:
    """Check the models, and put each behind an encoder."""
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
    lacking = [
        n for n, each in pipelines.items() if not hasattr(each[-1], "predict_proba")
    ]
    if lacking and scoring == "log_loss":
        raise ValueError(
            f"The log-loss needs probabilities, and none come from {quotes(lacking)}. "
            "Add a method predict_proba, wrap the model in CalibratedClassifierCV, or "
            "choose another scoring."
        )
    return pipelines


def count_workers(
    n_jobs: int | None, pipelines: Pipelines, n_rows: int, width: int
) -> int:
    """Return the processes asked for, or as many as the memory limit holds."""
    widths = [width]
    for pipeline in pipelines.values():
        with suppress(TypeError, ValueError):  # its fit will report a bad parameter
            widths.append(most_features(pipeline, width))
    return min(int(effective_n_jobs(n_jobs)), budget.most_workers(n_rows, max(widths)))


def cross_validate(
    pipelines: Pipelines, data: Prepared, splits: Numbers, scoring: str, workers: int
) -> tuple[Pipelines, Trials]:
    """Return the models as they were run, and their trials.

    A scikit-learn estimator gets a DataFrame, since it may pick columns by name. One
    that a user wrote may expect an array instead, so if it fails it is given that.
    """
    trials = _run(pipelines, data, splits, scoring, workers)
    failed = [name for name in trials if all(trial.error for trial in trials[name])]
    adapted = {name: each for name in failed if (each := on_arrays(pipelines[name]))}
    for name, again in _run(adapted, data, splits, scoring, workers).items():
        trials[name] = list(map(_with_both_errors, trials[name], again))
    if all(any(trial.error for trial in each) for each in trials.values()):
        failures = model_notes(trials, data.X)
        raise ValueError("\n".join([tr("Every model failed."), *failures]))
    return {**pipelines, **adapted}, trials


def model_notes(trials: Trials, table: pd.DataFrame) -> Iterator[str]:
    """Report each model's failure, or else its first few warnings, each just once."""
    warned, advice = defaultdict(list), dict[str, str]()
    for name, each in trials.items():
        if errors := [Note.of(trial.error) for trial in each if trial.error]:
            finding = tr(
                "Model {name} failed on {n} of {folds} folds. {reason}",
                name=quote(name),
                n=len(errors),
                folds=len(each),
                reason=errors[0].finding,
            )
            yield Note(finding, errors[0].advice)
            continue
        notes = {note.finding: note for t in each for note in map(Note.of, t.warnings)}
        for finding in list(notes)[:_MOST_WARNINGS]:
            warned[finding].append(name)
            advice.setdefault(finding, notes[finding].advice)
    for text, names in warned.items():
        finding = trn(
            "Model {names} warned: {text}",
            "Models {names} warned: {text}",
            len(names),
            names=quotes(names, 4),
            text=text,
        )
        yield Note(finding, advice[text])
    if any(trial.met_outliers for each in trials.values() for trial in each):
        X = TableEncoder().fit_transform(table.select_dtypes(["number", "bool"]))
        with quiet_fit() as caught:  # again, with the row numbers of the whole table
            warn_of_outliers(X.to_numpy(), np.ones(len(X)), X.columns.__getitem__)
        yield from (Note.of(each.message) for each in caught)


def _with_both_errors(on_frame: Trial, on_array: Trial) -> Trial:
    if on_array.error in ("", on_frame.error):
        return on_array
    both = f"On a DataFrame: {on_frame.error} On a NumPy array: {on_array.error}"
    return replace(on_array, error=both)


def _run(
    pipelines: Pipelines, data: Prepared, splits: Numbers, scoring: str, workers: int
) -> Trials:
    if not pipelines:
        return {}
    X, y, groups = data.X, data.y, data.groups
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
