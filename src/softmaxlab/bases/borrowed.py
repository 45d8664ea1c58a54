"""An adapter that makes a basis of a plain function or a scikit-learn transformer."""

import inspect
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import OneToOneFeatureMixin, TransformerMixin, clone
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, TargetEncoder
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from softmaxlab._support.arrays import Array, Labels
from softmaxlab._support.wording import Note, warn
from softmaxlab.bases.interface import Basis, expand, refuse_wide
from softmaxlab.i18n import tr

_TRIAL_ROWS = 8  # the examples on which the output's shape and repeatability are tested
_PILOT_ROWS = 200  # the examples of a pilot fit, which is run on large datasets only
# Tolerances that allow for single precision: relative to a feature's largest value, and
# to the largest of all.
_COLUMN_ROUNDING, _OVERALL_ROUNDING = 1e-4, 1e-9


@dataclass(frozen=True, eq=False)
class BorrowedFeatures:
    """A function or a fitted transformer, which is kept as ``source``."""

    source: Any
    size: int

    def __call__(self, X: Array) -> Array:
        return _apply(self.source, X)

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the source's own names for the features, or else number them."""
        if hasattr(self.source, "names"):
            return list(self.source.names(features))
        with suppress(AttributeError):  # a pipeline has the method even if it must fail
            return list(self.source.get_feature_names_out(features))
        return [f"basis {m + 1}" for m in range(self.size)]


@dataclass(frozen=True, repr=False)
class Borrowed(Basis):
    """A function from N × D to N × M, or a transformer, which is cloned and fitted."""

    source: Any

    exact_size = True

    def __repr__(self) -> str:
        return repr(self.source)

    def size(self, n_features: int) -> int:
        """Return M where it is known before fitting, and otherwise 1."""
        *_, last = n_features, *_known_widths(self.source, n_features)
        return last or 1

    def workspace(self, X: Array) -> int:
        """Count what a pipeline holds between two steps, as far as that is known."""
        widest = max(filter(None, _known_widths(self.source, X.shape[1])), default=0)
        return super().workspace(X) + len(X) * widest

    def _pilot_size(self, X: Array) -> int:
        """Estimate M from a few examples, before ``fit_transform`` expands them all."""
        if _has_own_fit_transform(self.source) and len(X) >= 10 * _PILOT_ROWS:
            # Whatever goes wrong here, the real fit will report if it matters.
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                pilot = _seeded(self.source, np.random.default_rng(0))
                return int(pilot.fit_transform(X[:_PILOT_ROWS].copy()).shape[1])
        return 1

    def fit(
        self,
        X: Array,
        rng: np.random.Generator,
        labels: Labels | None = None,
        weights: Array | None = None,
    ) -> BorrowedFeatures:
        """Fit a transformer's clone, and measure what it, or the function, returns."""
        return self.fit_transform(X, rng, labels, weights)[0]

    def fit_transform(self, X: Array, *arguments: Any) -> tuple[BorrowedFeatures, Any]:
        """Return the fitted map, and any training features from ``fit_transform``.

        They can differ from what ``transform`` gives: ``TargetEncoder`` cross-fits
        them, so that no example's features contain its own label.
        """
        source, training_features = self.source, None
        if hasattr(source, "transform"):
            refuse_wide(self, len(X), self._pilot_size(X))
            rng, labels, weights = arguments
            source = _seeded(source, rng)
            training_features = _fit(source, X.copy(), labels, weights)
        trial = X[:: max(1, len(X) // _TRIAL_ROWS)][:_TRIAL_ROWS]
        together = _apply(source, trial)
        _warn_if_unrepeatable(source, trial, together)
        return BorrowedFeatures(source, together.shape[1]), training_features


def _known_widths(source: Any, width: int | None) -> Iterator[int | None]:
    """Yield the number of features after each step, or None where only a fit tells."""
    if isinstance(source, Pipeline):
        for _, step in source.steps:
            for width in _known_widths(step, width):  # noqa: B020
                yield width
    elif width and isinstance(source, PolynomialFeatures):
        yield int(clone(source).fit(np.zeros((1, width))).n_output_features_)
    else:
        scaler = isinstance(source, OneToOneFeatureMixin)
        yield width if scaler or source in (None, "passthrough") else None


def _has_own_fit_transform(transformer: Any) -> bool:
    """Whether ``fit_transform`` is more than the inherited ``fit(X).transform(X)``."""
    owners = (c for c in type(transformer).__mro__ if "fit_transform" in vars(c))
    methods = (inspect.unwrap(vars(owner)["fit_transform"]) for owner in owners)
    inherited = inspect.unwrap(TransformerMixin.fit_transform)
    return next(methods, inherited) is not inherited


def _fit(
    transformer: Any, X: Array, labels: Labels | None, weights: Array | None
) -> Any:
    """Fit it, passing the sample weights to every part that takes them."""
    routed = weights is not None and _request_weights(transformer)
    direct = weights is not None and has_fit_parameter(transformer, "sample_weight")
    extra = {"sample_weight": weights} if routed or direct else {}
    with config_context(enable_metadata_routing=routed):
        if _has_own_fit_transform(transformer):
            return transformer.fit_transform(X, labels, **extra)
        transformer.fit(X, labels, **extra)
    return None


def _request_weights(transformer: Any) -> bool:
    """Have the parts of a composite ask for sample weights; return whether any does."""
    if not hasattr(transformer, "get_params"):
        return False
    with config_context(enable_metadata_routing=True):
        for part in transformer.get_params().values():
            if hasattr(part, "set_fit_request") and not isinstance(part, type):
                requests = getattr(get_routing_for_object(part), "fit", None)
                if requests and requests.requests.get("sample_weight", False) is None:
                    part.set_fit_request(sample_weight=True)
        routing = get_routing_for_object(transformer)
        is_composite = isinstance(routing, MetadataRouter)
        return is_composite and bool(routing.consumes("fit", ["sample_weight"]))


def _seeded(transformer: Any, rng: np.random.Generator) -> Any:
    """Return a clone, with the classifier's seed in every part that has none."""
    transformer = clone(transformer, safe=False)
    if hasattr(transformer, "get_params"):
        for name, value in transformer.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                transformer.set_params(**{name: int(rng.integers(2**31))})
        for part in (transformer, *transformer.get_params().values()):
            if _shuffles_without_a_seed(part):
                seed = int(rng.integers(2**31))
                part.cv = StratifiedKFold(part.cv, shuffle=True, random_state=seed)
    return transformer


def _shuffles_without_a_seed(part: Any) -> bool:
    """From scikit-learn 1.9, a TargetEncoder takes its seed only within ``cv``."""
    if not (isinstance(part, TargetEncoder) and isinstance(part.cv, int)):
        return False
    unseeded = getattr(part, "random_state", "deprecated") == "deprecated"
    return unseeded and bool(getattr(part, "shuffle", True))


def _apply(source: Any, X: Array) -> Array:
    return expand(getattr(source, "transform", source), X.copy())


def _warn_if_unrepeatable(source: Any, X: Array, together: Array) -> None:
    """Warn unless an example gets the same features again, and when it is alone."""
    sizes = np.abs(together).max(axis=0, where=np.isfinite(together), initial=0)
    rounding = _COLUMN_ROUNDING * sizes + _OVERALL_ROUNDING * sizes.max()

    def repeats(rows: slice) -> bool:
        try:
            again = _apply(source, X[rows])
        except (ValueError, IndexError):  # it cannot work on so few rows
            return False
        expand(np.asarray, again, together.shape[1])
        return np.allclose(again, together[rows], atol=rounding, equal_nan=True)

    if not repeats(slice(None)):
        finding = tr(
            "The basis gives different features each time for the same examples, so "
            "its predictions will be random."
        )
        advice = tr(
            "Draw its random numbers once, outside the function, or use a "
            "scikit-learn transformer."
        )
        warn(Note(finding, advice))
    elif not all(repeats(slice(row, row + 1)) for row in range(len(X))):
        finding = tr(
            "The basis's features for an example depend on the other examples that "
            "come with it, so predictions will too."
        )
        advice = tr(
            "A statistic such as a mean must come from the training set alone: use "
            "scale_basis=True, or a transformer such as StandardScaler. One that "
            "whitens, as PCA can, may be magnifying rounding error: lower n_components."
        )
        warn(Note(finding, advice))
