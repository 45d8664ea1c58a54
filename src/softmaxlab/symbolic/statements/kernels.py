"""Kernels weighted by mutual information, and their Nyström features."""

import numpy as np
from sympy import Abs, Rational, Sum, Symbol, exp, log, sqrt

from softmaxlab._support import kernels as library
from softmaxlab.bases.radial import gaussian_kernel
from softmaxlab.symbolic.notation import K as classes
from softmaxlab.symbolic.notation import M, array, d, k, l, q, total
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement

D, G, f, g, h, t = (Symbol(name, integer=True, positive=True) for name in "DGfght")
joint = array("p", G, classes)
information, informations = Symbol("I", real=True), array("I", D)
relevance = array("v", D)
value, centre_value, rank, centre_rank = (
    array(rf"{name}_{{#1}}({point})", D)
    for name in "ur"
    for point in (r"\tilde{\mathbf{x}}", r"\mathbf{c}")
)
gaussian, laplacian = (Symbol(rf"\kappa_\mathrm{{{name}}}", real=True) for name in "GL")
width = Symbol(r"\sigma", positive=True)
root, features = array("T", M, M), array(r"\varphi_{#1}(\tilde{\mathbf{x}})", M)
weights, heights = array("w", M), array(r"\alpha", M)
among_centres = array(r"\kappa(\mathbf{c}_{#1}, \mathbf{c}_{#2})", M, M)
to_centres = array(r"\kappa(\tilde{\mathbf{x}}, \mathbf{c}_{#1})", M)


def _information(v: Sample) -> float:
    v[joint] = np.exp(v[joint]) / np.exp(v[joint]).sum()
    bins, labels = np.indices(v[joint].shape).reshape(2, -1)
    return library.mutual_information(bins, labels, v[joint].ravel())


def _relevances(v: Sample) -> object:
    v[informations] = np.exp(v[informations])
    return library.relevances(v[informations])


def _gaussian(v: Sample) -> object:
    v[relevance] = np.exp(v[relevance])
    x, c = (v[each][None] * np.sqrt(v[relevance]) for each in (value, centre_value))
    return gaussian_kernel(x, c, v[width])[0, 0]


def _laplacian(v: Sample) -> object:
    v[relevance] = np.exp(v[relevance])
    x, c = (v[each][None] * v[relevance] / v[width] for each in (rank, centre_rank))
    return library.laplacian_kernel(x, c)[0, 0]


@statement(library=Library(library.mutual_information, _information))
def mutual_information() -> Meanings:
    """The mutual information of a binned input and the label."""
    if_independent = total(joint[g, l], l) * Sum(joint[h, k], (h, 1, G))
    term = joint[g, k] * log(joint[g, k] / if_independent)
    return {information: Sum(total(term, k), (g, 1, G))}


@statement(library=Library(library.relevances, _relevances, [f]))
def input_relevance() -> Meanings:
    """An input's weight in a distance."""
    mean = 1 / D * Sum(informations[h], (h, 1, D))
    return {relevance[f]: sqrt(informations[f] / mean + Rational(1, 50))}


@statement(library=Library(gaussian_kernel, _gaussian))
def weighted_gaussian_kernel() -> Meanings:
    """The Gaussian kernel, with weighted inputs."""
    squares = Sum(relevance[f] * (value[f] - centre_value[f]) ** 2, (f, 1, D))
    return {gaussian: exp(-squares / (2 * width**2))}


@statement(library=Library(library.laplacian_kernel, _laplacian))
def laplacian_kernel() -> Meanings:
    """The Laplacian kernel on ranks."""
    distance = Sum(relevance[f] * Abs(rank[f] - centre_rank[f]), (f, 1, D))
    return {laplacian: exp(-distance / width)}


@statement()
def nystrom_features() -> Meanings:
    """The Cholesky factor, the Nyström features and their weights."""
    return {
        among_centres[d, q]: Sum(root[d, t] * root[q, t], (t, 1, M)),
        to_centres[d]: Sum(root[d, t] * features[t], (t, 1, M)),
        weights[t]: total(heights[d] * root[d, t], d),
    }


@statement(using=[nystrom_features])
def nystrom_score() -> Steps:
    """A score on Nyström features is a weighted sum of kernels."""
    return [
        Sum(weights[t] * features[t], (t, 1, M)),
        (
            total(heights[d] * Sum(root[d, t] * features[t], (t, 1, M)), d),
            "put in $w_t$, and swap the sums",
        ),
        (total(heights[d] * to_centres[d], d), r"the definition of $\varphi$"),
    ]


@statement(using=[nystrom_features])
def nystrom_penalty() -> Steps:
    """The L2 penalty on Nyström features counts overlapping kernels together."""
    pair = heights[d] * heights[q]
    return [
        Sum(weights[t] ** 2, (t, 1, M)),
        (
            total(total(pair * Sum(root[d, t] * root[q, t], (t, 1, M)), q), d),
            "put in $w_t$ twice, and swap the sums",
        ),
        (total(total(pair * among_centres[d, q], q), d), "the definition of $T$"),
    ]
