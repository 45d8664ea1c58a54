"""Basis functions, or feature maps, from N × D features to N × M; one per file."""

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab.bases.hidden_layer import HiddenLayer
    from softmaxlab.bases.interface import Basis, Expansion, FixedBasis
    from softmaxlab.bases.polynomial import Polynomial
    from softmaxlab.bases.powers import Powers
    from softmaxlab.bases.radial import RadialBasis
    from softmaxlab.bases.similarities import Similarities
    from softmaxlab.bases.splines import Splines

__all__ = [
    "Basis",
    "Expansion",
    "FixedBasis",
    "HiddenLayer",
    "Polynomial",
    "Powers",
    "RadialBasis",
    "Similarities",
    "Splines",
]
__getattr__, __dir__ = lazy_names(__name__)
