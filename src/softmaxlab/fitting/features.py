"""From a user's features to X′: scale, apply each basis, append the ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from softmaxlab._support.arrays import Array, dense, row_blocks, sum_of_squares
from softmaxlab._support.memory import FIT_LIMIT, refuse_oversize
from softmaxlab.bases.interface import (
    SMALLER_BASIS,
    Basis,
    Expansion,
    expand,
    refuse_wide,
)
from softmaxlab.fitting.inputs import TrainingSet
from softmaxlab.fitting.scaling import SCALINGS, Scaler, standard
from softmaxlab.softmax import add_bias_column

SizeCheck: TypeAlias = Callable[[int], None]

_LARGEST_FEATURE = 1e100  # the Hessian sums squares, and those must not overflow
_TINY = 1e-8  # a feature this small beside the largest value may be rounding error
_PERTURBATION = 1e-12  # relative: a few thousand units in the last place
_PROBED_ROWS = 100  # the examples that are perturbed


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """The scaling and the bases, all fitted to the training set.

    ``sizes`` holds the number of features that each basis is given, and then M.
    """

    scaler: Scaler | None
    bases: tuple[Expansion, ...]
    sizes: tuple[int, ...]
    basis_scaler: Scaler | None = None

    @property
    def size(self) -> int:
        """M, the number of features that it makes."""
        return self.sizes[-1]

    def blocks(self, X: Any, n_classes: int = 1) -> Iterator[tuple[slice, Array]]:
        """Yield the features in blocks of rows, which bounds the memory used."""
        for rows in row_blocks(X.shape[0], max(*self.sizes, n_classes)):
            block = dense(X[rows])
            if self.scaler is not None:
                block = self.scaler(block)
            _refuse_huge(block, "X holds a value")
            for basis, size in zip(self.bases, self.sizes[1:], strict=True):
                block = _finite(expand(basis, block, size))
            if self.basis_scaler is not None:
                block = self.basis_scaler(block)
            yield rows, block

    def design(self, X: Array) -> Array:
        """Return the design matrix X′, whose last column is ones."""
        design = np.empty((len(X), self.size + 1))
        design[:, -1] = 1
        for rows, block in self.blocks(X):
            design[rows, :-1] = block
        return design

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each of the M features."""
        for basis in self.bases:
            features = basis.names(features)
        return list(features)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state if "bases" in state else _from_released(**state))


def fit_features(
    rows: TrainingSet,
    scaling: str | None,
    bases: Sequence[Basis],
    scale_basis: bool,
    rng: np.random.Generator,
    check_size: SizeCheck,
) -> tuple[FeatureMap, Array]:
    """Learn the scaling and each basis in turn; return the map and the training X′.

    ``check_size`` is told M as soon as it is known, and may refuse it.
    """
    X, scaler = rows.X, None
    if not bases:
        check_size(X.shape[1])
    if scaling is not None:
        _refuse_huge(X, "X holds a value")
        scaler = SCALINGS[scaling](X, rows.sample_weights)
    features = FeatureMap(scaler, (), (X.shape[1],))
    design = features.design(X)
    for place, basis in enumerate(bases):
        given = design[:, :-1]
        _check_memory(X, given, bases[place:], basis.size_on(given), check_size)
        try:
            fitted, made = basis.fit_transform(
                given, rng, rows.codes, rows.loss_weights
            )
            size = expand(fitted, given[:2]).shape[1]
            _check_memory(X, given, bases[place:], size, check_size)
            if made is None:
                design = FeatureMap(None, (fitted,), (given.shape[1], size)).design(
                    given
                )
            else:
                block = _finite(expand(lambda _: made, given, size))  # noqa: B023
                design = np.ascontiguousarray(add_bias_column(block))
        except MemoryError as error:
            raise ValueError(
                f"{basis!r} ran out of memory on {given.shape[1]:,} features of "
                f"{len(X):,} examples. {SMALLER_BASIS}"
            ) from error
        features = FeatureMap(
            scaler, (*features.bases, fitted), (*features.sizes, size)
        )
    if scale_basis:
        basis_scaler = _basis_scaler(features, rows, design[:, :-1])
        design[:, :-1] -= basis_scaler.origin
        design[:, :-1] /= basis_scaler.unit
        features = replace(features, basis_scaler=basis_scaler)
    return features, design


def _basis_scaler(features: FeatureMap, rows: TrainingSet, expanded: Array) -> Scaler:
    """Standardise the basis's features, except those that are only rounding error.

    PCA beyond the rank of the data makes such features. Being tiny is no proof, since
    x⁵ can be tiny too. So the input is perturbed in its last digits: a feature that
    then moves by more than its standard deviation is noise, and is not magnified.
    """
    scaler = standard(expanded, rows.sample_weights)
    noise = scaler.unit < _TINY * max(expanded.max(), -expanded.min())
    if noise.any() and features.bases:
        sample = rows.X[:: max(1, len(rows.X) // _PROBED_ROWS)]
        draws = np.random.default_rng(0).standard_normal(sample.shape)
        perturbed = sample + _PERTURBATION * np.abs(sample).max(axis=0) * draws
        with suppress(ValueError):  # an encoder may refuse values that it has not seen
            change = features.design(perturbed) - features.design(sample)
            noise &= np.abs(change[:, :-1]).mean(axis=0) > scaler.unit
        return Scaler(scaler.origin, np.where(noise, 1.0, scaler.unit))
    return scaler


def _check_memory(
    X: Array, given: Array, bases: Sequence[Basis], size: int, check_size: SizeCheck
) -> None:
    """Check the first basis, which makes ``size`` features, and look ahead."""
    (basis, *later), n_rows = bases, len(X)
    refuse_wide(basis, n_rows, size)
    refuse_oversize(
        X.size + given.size + max(n_rows * size, basis.workspace(given)),
        FIT_LIMIT,
        f"{basis!r} would be given {given.shape[1]:,} features of {n_rows:,} examples",
        SMALLER_BASIS,
    )
    if not later:
        check_size(size)
    elif basis.exact_size:
        # Stands in for features that do not exist yet, and takes no memory.
        made = np.broadcast_to(np.arange(float(n_rows))[:, None], (n_rows, size))
        _check_memory(X, made, later, later[0].size_on(made), check_size)


def _finite(block: Array) -> Array:
    if not (sum_of_squares(block) < np.inf or np.isfinite(block).all()):
        raise ValueError(
            "The basis returned NaN or infinity. It sees the features after scaling, "
            "so they can be 0 or negative: change the basis, its degree or the scaling."
        )
    _refuse_huge(block, "The basis returned a value")
    return block


def _refuse_huge(values: Array, subject: str) -> None:
    small = sum_of_squares(values) < _LARGEST_FEATURE**2
    if not small and np.abs(values).max() > _LARGEST_FEATURE:
        raise ValueError(
            f"{subject} beyond ±{_LARGEST_FEATURE:g}, which would overflow. Change the "
            "column's unit, scale the features, or lower the degree."
        )


def _from_released(scaler: Any, basis: Any, size: int) -> dict[str, Any]:
    """Translate a released pickle, which holds a scikit-learn scaler and one basis."""
    from softmaxlab.bases.borrowed import BorrowedFeatures

    if hasattr(scaler, "mean_"):
        scaler = Scaler(scaler.mean_, scaler.scale_)
    elif scaler is not None:
        scaler = Scaler(scaler.data_min_, 1 / scaler.scale_)
    if basis is None:
        return {"scaler": scaler, "bases": (), "sizes": (size,)}
    bases = (BorrowedFeatures(basis, size),)
    return {"scaler": scaler, "bases": bases, "sizes": (size, size)}
