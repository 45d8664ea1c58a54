"""A classifier behind the encoder, so that it takes raw tables."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.fitting import inputs
from softmaxlab.fitting.settings import read_bases
from softmaxlab.tuning.automatic import AutoSoftmax
from softmaxlab.tuning.folds import Numbers
from softmaxlab.tuning.search import SoftmaxSearch, TunedSoftmax


class TablePipeline(Pipeline):  # type: ignore[misc]
    """A pipeline whose ``score`` warns of labels never seen, whatever its model."""

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy."""
        return inputs.accuracy(self, X, y, sample_weight)


def with_encoder(model: Any, seed: int, scoring: str = "accuracy") -> Pipeline:
    """Return an unfitted copy that takes raw tables, with its open settings filled.

    Those are any seed that is None, and the ``scoring`` of a softmax search.
    """
    pipeline = Pipeline([("encode", TableEncoder()), ("model", clone(model))])
    settings: dict[str, Any] = {}
    for name, value in pipeline.get_params().items():
        if name.endswith("__random_state") and value is None:
            settings[name] = seed
        if isinstance(value, SoftmaxSearch) and value.scoring is None:
            value.scoring = scoring
    return pipeline.set_params(**settings)


def fit_model(model: Any, X: Any, y: NDArray[Any], groups: Numbers | None) -> Any:
    """Fit a copy of the model, and give the groups to any inner folds that it has."""
    name = None if groups is None else _groups_argument(model)
    return clone(model).fit(X, y, **({} if name is None else {name: groups}))


def refit(
    pipeline: Pipeline, X: pd.DataFrame, y: NDArray[Any], groups: Numbers | None
) -> Pipeline:
    """Return a copy of the encoder and the model, both fitted to these rows."""
    encoder = TableEncoder().fit(X)
    model = fit_model(pipeline[-1], encoder.transform(X), y, groups)
    return TablePipeline([("encode", encoder), ("model", model)])


def innermost(model: Any) -> Any:
    """Return the classifier within any pipelines and searches."""
    if isinstance(model, Pipeline):
        return innermost(model[-1])
    if hasattr(model, "best_estimator_"):
        return innermost(model.best_estimator_)
    return model


def widest_table(model: Any, n_columns: int) -> int:
    """Return the most columns that a model holds, as far as its settings tell."""
    if isinstance(model, Pipeline):
        return widest_table(model[-1], n_columns)
    if isinstance(model, AutoSoftmax):
        return max(n_columns, model.max_centres)
    if isinstance(model, TunedSoftmax) and model.candidates:
        return max(widest_table(each, n_columns) for each in model.candidates)
    sizes = [n_columns]
    if isinstance(model, SoftmaxClassifier):
        for basis in read_bases(model.basis):
            sizes.append(basis.size(sizes[-1]))
    return max(sizes)


def _groups_argument(model: Any) -> str | None:
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        inner = _groups_argument(last)
        return None if inner is None else f"{step}__{inner}"
    is_search = isinstance(model, GridSearchCV | RandomizedSearchCV)
    return "groups" if is_search or has_fit_parameter(model, "groups") else None
