"""The assignment's helpers for a classifier that may be unfinished."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import pandas as pd

from softmaxlab import plots
from softmaxlab.book.display import show
from softmaxlab.book.report.notes import say_as_typed
from softmaxlab.data import Dataset, load_dataset
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.lab import LabClassifier

_POINTS_ON_A_CURVE = 50


def can_train(model: LabClassifier, **hyperparameters: Any) -> bool:
    """Try two steps on a small dataset. If they fail, say why, and return False."""
    iris = load_dataset("iris")
    trial = copy(model).set_params(steps=2, **hyperparameters)
    try:
        trial.fit(iris.X, pd.Series(iris.y)).predict_proba(iris.X)
    except Exception as error:  # the student's code can raise anything
        cause = str(error) if type(error) is ValueError else repr(error)
        say_as_typed(f"This experiment was skipped. {cause}", kind="skipped")
        return False
    return True


def show_losses(model: LabClassifier, data: Dataset, rates: Iterable[float]) -> None:
    """Train on the whole dataset at each learning rate, and draw the loss."""
    X, curves = TableEncoder().fit_transform(data.X), {}
    window = max(1, model.steps // _POINTS_ON_A_CURVE)
    for rate in rates:
        try:
            run = copy(model).set_params(learning_rate=rate).fit(X, pd.Series(data.y))
        except ValueError:
            say_as_typed(f"Training failed at the learning rate {rate:g}.", kind="note")
            continue
        curves[f"η = {rate:g}"] = pd.Series(run.loss_history_).rolling(window).mean()
    if curves:
        show(
            plots.loss_figure(curves, log="y"),
            caption="The training loss at each learning rate η, averaged over "
            f"{window} mini-batches.",
            alt="One curve of loss against steps for each learning rate.",
        )
