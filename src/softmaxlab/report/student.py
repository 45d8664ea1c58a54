"""The assignment's helpers for a classifier that may be unfinished."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import pandas as pd

from softmaxlab import plots
from softmaxlab._support.wording import count
from softmaxlab.book.display import show
from softmaxlab.data import Dataset, load_dataset
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.lab import LabClassifier
from softmaxlab.report.notes import say_as_typed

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
            f"{count(window, 'mini-batch', 'mini-batches')}.",
            alt="One curve of loss against steps for each learning rate.",
        )


def show_penalties(model: LabClassifier, data: Dataset, strength: float) -> None:
    """Train on the whole dataset under each penalty, and draw the weights."""
    X, tables = TableEncoder().fit_transform(data.X), []
    for penalty in ("l1", "l2"):
        run = copy(model).set_params(penalty=penalty, strength=strength, degree=1)
        try:
            run.fit(X, pd.Series(data.y))
        except ValueError:
            say_as_typed(f"Training failed at λ = {strength:g}.", kind="note")
            return
        tables.append(pd.DataFrame(run.coef_.T, X.columns, run.classes_))
    show(
        plots.weights_figure(*tables, titles=("L1", "L2")),
        caption=f"The weights under each penalty, at λ = {strength:g}. A dot marks a "
        "weight that is exactly 0.",
        alt="Two heat maps of the weights by feature and class, for L1 and for L2.",
    )
