"""From a user's columns to X′: scale, apply each basis, append the ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from softmaxlab._support.arrays import Array, dense, row_blocks
from softmaxlab._support.memory import BASIS_LIMIT, FIT_LIMIT, refuse_oversize
from softmaxlab.bases import Basis, Expansion, FixedBasis
from softmaxlab.bases.borrowed import BorrowedFeatures, require_columns
from softmaxlab.fitting.inputs import TrainingRows
from softmaxlab.fitting.scaling import SCALINGS, Scaler, standard

_LARGEST_FEATURE = 1e100  # the Hessian sums squares, and those must not overflow
_COPIES_TO_LEARN = 3  # of its input, that a basis may hold while it is fitted


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """The scaling and the bases, all fitted to the training rows.

    ``sizes`` holds the number of columns that each basis is given, and then M.
    """

    scaler: Scaler | None
    bases: tuple[Expansion, ...]
    sizes: tuple[int, ...]
    basis_scaler: Scaler | None = None

    @property
    def size(self) -> int:
        """M, the number of columns that it makes."""
        return self.sizes[-1]

    def blocks(self, X: Any, n_classes: int = 1) -> Iterator[tuple[slice, Array]]:
        """Yield some rows at a time with their M columns, which bounds memory."""
        for rows in row_blocks(X.shape[0], max(*self.sizes, n_classes)):
            block = dense(X[rows])
            if self.scaler is not None:
                block = self.scaler(block)
            _refuse_huge(block, "X holds a value")
            for basis, size in zip(self.bases, self.sizes[1:], strict=True):
                block = _expand(basis, block)
                _check_columns(block, size)
            if self.basis_scaler is not None:
                block = self.basis_scaler(block)
            yield rows, block

    def design(self, X: Array) -> Array:
        """Return X′, whose last column is ones."""
        design = np.empty((len(X), self.size + 1))
        design[:, -1] = 1
        for rows, block in self.blocks(X):
            design[rows, :-1] = block
        return design

    def names(self, features: Sequence[str]) -> list[str]:
        """Return the name of each of the M columns."""
        for basis in self.bases:
            features = basis.names(features)
        return list(features)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state if "bases" in state else _from_released(**state))


def fit_features(
    rows: TrainingRows,
    scaling: str | None,
    bases: Sequence[Basis],
    scale_basis: bool,
    rng: np.random.Generator,
    check_size: Callable[[int], None],
) -> tuple[FeatureMap, Array]:
    """Learn the scaling and each basis in turn; return the map and the rows' X′.

    ``check_size`` is told M as soon as it is known, and may refuse it.
    """
    X, scaler = rows.X, None
    if not bases:
        check_size(X.shape[1])
    _refuse_huge(X, "X holds a value")
    if scaling is not None:
        scaler = SCALINGS[scaling](X, rows.counts)
    features = FeatureMap(scaler, (), (X.shape[1],))
    design = features.design(X)
    for place, basis in enumerate(bases, start=1):
        check = check_size if place == len(bases) else None
        given = design[:, :-1]
        if not isinstance(basis, FixedBasis):
            _refuse_crowding(basis, X, given, _COPIES_TO_LEARN * given.size)
        _refuse_oversize(basis, len(X), basis.size_on(given), check)
        fitted = basis.fit(given, rng, rows.codes, rows.uneven_weights)
        size = _expand(fitted, given[:2]).shape[1]
        _refuse_oversize(basis, len(X), size, check)
        _refuse_crowding(basis, X, given, len(X) * size)
        design = FeatureMap(None, (fitted,), (features.size, size)).design(given)
        features = FeatureMap(
            scaler, (*features.bases, fitted), (*features.sizes, size)
        )
    if scale_basis:
        basis_scaler = standard(design[:, :-1], rows.counts)
        design[:, :-1] -= basis_scaler.origin
        design[:, :-1] /= basis_scaler.unit
        features = replace(features, basis_scaler=basis_scaler)
    return features, design


def _expand(basis: Expansion, X: Array) -> Array:
    with np.errstate(all="ignore"):  # NaN and infinity are reported by name later
        block = np.asarray(basis(X), dtype=float)
    if block.ndim != 2 or len(block) != len(X):
        raise ValueError(
            f"The basis turned an array of shape {X.shape} into one of shape "
            f"{block.shape}. It must return one row for each row."
        )
    return block


def _check_columns(block: Array, size: int) -> None:
    require_columns(block, size)
    if not np.isfinite(block).all():
        raise ValueError(
            "The basis returned NaN or infinity. It sees the features after scaling, "
            "so they can be 0 or negative: change the basis, its degree or the scaling."
        )
    _refuse_huge(block, "The basis returned a value")


def _refuse_huge(values: Array, subject: str) -> None:
    if values.max() > _LARGEST_FEATURE or values.min() < -_LARGEST_FEATURE:
        raise ValueError(
            f"{subject} beyond ±{_LARGEST_FEATURE:g}, which would overflow. Change the "
            "column's unit, scale the features, or lower the degree."
        )


def _refuse_oversize(
    basis: Basis, n_rows: int, size: int, check_size: Callable[[int], None] | None
) -> None:
    refuse_oversize(
        n_rows * size,
        BASIS_LIMIT,
        f"{basis!r} would make {size:,} columns for {n_rows:,} rows",
        "Lower the degree, use Powers or a RadialBasis with a few hundred centres, or "
        "fit on fewer rows or columns.",
    )
    if check_size is not None:
        check_size(size)


def _refuse_crowding(basis: Basis, X: Array, given: Array, more: int) -> None:
    """Count what stands in memory beside the basis's own numbers: X, and its input."""
    refuse_oversize(
        X.size + given.size + more,
        FIT_LIMIT,
        f"{basis!r} would be given {given.shape[1]:,} columns for {len(X):,} rows",
        "Fit on fewer rows, or give it fewer columns.",
    )


def _from_released(scaler: Any, basis: Any, size: int) -> dict[str, Any]:
    """Translate a released pickle, which holds a scikit-learn scaler and one basis."""
    if hasattr(scaler, "mean_"):
        scaler = Scaler(scaler.mean_, scaler.scale_)
    elif scaler is not None:
        scaler = Scaler(scaler.data_min_, 1 / scaler.scale_)
    if basis is None:
        return {"scaler": scaler, "bases": (), "sizes": (size,)}
    bases = (BorrowedFeatures(basis, size),)
    return {"scaler": scaler, "bases": bases, "sizes": (size, size)}
