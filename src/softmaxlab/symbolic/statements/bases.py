"""Basis functions."""

import numpy as np
from sympy import Piecewise, Symbol, exp

from softmaxlab._support.arrays import Array
from softmaxlab.bases import splines
from softmaxlab.bases.radial import gaussian_kernel
from softmaxlab.loss import loss_and_gradient
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    L,
    M,
    N,
    S,
    W,
    Y,
    array,
    d,
    i,
    k,
    m,
    n,
    partial,
    total,
)
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement
from softmaxlab.symbolic.statements.probabilities import mean_loss

phi = array(r"\varphi_{#2}(\tilde{\mathbf{x}}_{#1})", N, M + 1)
kernel = Symbol(r"\kappa(\tilde{\mathbf{x}}, \mathbf{c})", real=True)
distance = Symbol(r"\lVert \tilde{\mathbf{x}} - \mathbf{c} \rVert", positive=True)
width = Symbol(r"\sigma", positive=True)
raw = Symbol(r"\tilde{x}", real=True)
knots, ramps = array(r"\zeta", M + 1), array(r"\rho", M)


def _ramps_between_knots(v: Sample) -> Array:
    v[knots] = np.sort(v[knots])
    return splines.ramp(v[raw], v[knots][:-1], v[knots][1:])


@statement()
def basis() -> Meanings:
    """The feature map of a basis."""
    return {X_[n, m]: phi[n, m]}


@statement(
    using=[mean_loss, basis],
    library=Library(
        loss_and_gradient, lambda v: loss_and_gradient(v[W_], v[phi], v[Y])[1], [m, i]
    ),
    condition="and for any basis",
)
def basis_gradient() -> Steps:
    """A basis leaves the gradient's form unchanged."""
    return [
        partial(L, W_[m, i]),
        (
            1 / N * total(phi[n, m] * (S[n, i] - Y[n, i]), n),
            r"$\varphi$ contains no weight",
        ),
    ]


@statement(
    library=Library(
        gaussian_kernel,
        # Two points at the sample's distance: a 3-4-5 triangle.
        lambda v: gaussian_kernel(
            np.array([[1.6, 1.8]]) * v[distance],
            np.ones((1, 2)) * v[distance],
            v[width],
        )[0, 0],
    )
)
def gaussian_bump() -> Meanings:
    """The Gaussian radial basis function (RBF)."""
    return {kernel: exp(-(distance**2) / (2 * width**2))}


@statement(library=Library(splines.ramp, _ramps_between_knots, [d]))
def ramp() -> Meanings:
    """A ramp between two knots."""
    start, end = knots[d], knots[d + 1]
    return {
        ramps[d]: Piecewise(
            (0, raw <= start), ((raw - start) / (end - start), raw < end), (1, True)
        )
    }


@statement(
    using=[ramp],
    sizes=[{M: 3}],
    given=[knots[1] < knots[2], knots[2] < raw, raw < knots[3], knots[3] < knots[4]],
    condition="where ζ₁ < ζ₂ < x̃ < ζ₃ < ζ₄",
)
def spline_is_a_broken_line() -> Steps:
    """Between two knots, a sum of ramps is a straight line."""
    fraction = (raw - knots[2]) / (knots[3] - knots[2])
    return [
        total(ramps[d] * W[d, k], d),
        (
            ramps[1] * W[1, k] + ramps[2] * W[2, k] + ramps[3] * W[3, k],
            "three pieces",
        ),
        (W[1, k] + fraction * W[2, k], r"$\rho_1 = 1$ and $\rho_3 = 0$"),
    ]
