"""A classifier behind the encoder, so that it takes raw data."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.evaluation.encoding import TableEncoder
from softmaxlab.fitting import inputs
from softmaxlab.fitting.hyperparameters import read_bases
from softmaxlab.tuning.adapter import ClassifierAdapter
from softmaxlab.tuning.automatic import AutoSoftmax
from softmaxlab.tuning.folds import Numbers
from softmaxlab.tuning.hyperparameters import hyperparameters, with_hyperparameters
from softmaxlab.tuning.search import SoftmaxSearch, TunedSoftmax


class TablePipeline(Pipeline):  # type: ignore[misc]
    """A pipeline whose ``score`` warns of labels never seen, whatever its model."""

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy."""
        return inputs.accuracy(self, X, y, sample_weight)


def with_encoder(model: Any, seed: int, scoring: str = "accuracy") -> Pipeline:
    """Return an unfitted copy that takes raw data.

    It gets the seed and the scoring wherever it has left them as None.
    """
    if isinstance(model, Pipeline) and not _is_scikit_learn_estimator(model[-1]):
        name, last = model.steps[-1]
        model = clone(model).set_params(**{name: with_encoder(last, seed)[-1]})
    if not _is_scikit_learn_estimator(model):
        if hyperparameters(model).get("random_state", seed) is None:
            model = with_hyperparameters(model, {"random_state": seed})
        adapted = clone(ClassifierAdapter(model))
        return Pipeline([("encode", TableEncoder()), ("model", adapted)])
    pipeline = Pipeline([("encode", TableEncoder()), ("model", clone(model))])
    seeds: dict[str, Any] = {}
    for name, value in pipeline.get_params().items():
        if name.endswith("__random_state") and value is None:
            seeds[name] = seed
        if isinstance(value, SoftmaxSearch) and value.scoring is None:
            value.scoring = scoring
    return pipeline.set_params(**seeds)


def on_arrays(pipeline: Pipeline) -> Pipeline | None:
    """Return a user's own estimator behind the adapter; None for a library's."""
    model = pipeline[-1]
    packages = {m.__module__.partition(".")[0] for m in (model.fit, model.predict)}
    if packages <= {"sklearn", "softmaxlab"}:
        return None
    return Pipeline([("encode", TableEncoder()), ("model", ClassifierAdapter(model))])


def fit_model(model: Any, X: Any, y: NDArray[Any], groups: Numbers | None) -> Any:
    """Fit a copy of the model, and give the groups to any inner folds that it has."""
    model = clone(model)
    if groups is not None and _requests_groups(model):
        model.fit(X, y, groups=groups)
    elif groups is not None and (name := _groups_argument(model)):
        with config_context(enable_metadata_routing=False):
            model.fit(X, y, **{name: groups})
    else:
        model.fit(X, y)
    return model


def refit(
    pipeline: Pipeline, X: pd.DataFrame, y: NDArray[Any], groups: Numbers | None
) -> Pipeline:
    """Return a copy of the encoder and the model, both fitted to these examples."""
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


def weight_table(model: Any) -> pd.DataFrame | None:
    """Return a fitted model's weights by feature and class, if it has ``coef_``."""
    model = innermost(model)
    names = list(getattr(model, "feature_names_in_", []))
    if hasattr(model, "weight_table"):
        return pd.DataFrame(model.weight_table())
    if getattr(model, "coef_", None) is None:
        return None
    table = pd.DataFrame(model.coef_)
    classes = list(getattr(model, "classes_", range(len(table))))
    if len(table) in (1, len(classes)):  # K × M is the convention, but W′ is M × K
        table = table.T
    if len(names) != len(table):
        names = [f"feature {m + 1}" for m in range(len(table))]
    # For two classes scikit-learn keeps only the second one's weights.
    if table.shape[1] <= len(classes):
        table.columns = classes[-table.shape[1] :]
    return table.set_axis(names)


def most_features(model: Any, n_features: int) -> int:
    """Return the most columns that a model holds, as far as its parameters tell."""
    if isinstance(model, Pipeline):
        return most_features(model[-1], n_features)
    if isinstance(model, AutoSoftmax):
        return max(n_features, model.max_centres)
    if isinstance(model, TunedSoftmax) and model.candidates:
        return max(most_features(each, n_features) for each in model.candidates)
    sizes = [n_features]
    if isinstance(model, SoftmaxClassifier):
        for basis in read_bases(model.basis):
            sizes.append(basis.size(sizes[-1]))
    return max(sizes)


def _is_scikit_learn_estimator(model: Any) -> bool:
    """Whether it is a BaseEstimator that keeps the conventions which clone needs."""
    if not isinstance(model, BaseEstimator):
        return False
    try:
        clone(model)
    except (AttributeError, RuntimeError, TypeError):
        return False
    return True


def _requests_groups(model: Any) -> bool:
    """Whether metadata routing is on, and some part of the model asks for groups."""
    if not get_config()["enable_metadata_routing"]:
        return False
    return bool(get_routing_for_object(model).consumes("fit", ["groups"]))


def _groups_argument(model: Any) -> str | None:
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        inner = _groups_argument(last)
        return None if inner is None else f"{step}__{inner}"
    takes_groups = isinstance(model, BaseSearchCV) or has_fit_parameter(model, "groups")
    return "groups" if takes_groups else None
