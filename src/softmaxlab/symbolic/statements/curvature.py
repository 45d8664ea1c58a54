"""The Hessian, convexity and Newton's step."""

from sympy import Rational, Symbol, symbols

from softmaxlab.loss import hessian
from softmaxlab.softmax import softmax, softmax_jacobian
from softmaxlab.solvers.newton.curvature import solve
from softmaxlab.symbolic.notation import (
    W_,
    X_,
    J,
    K,
    L,
    M,
    N,
    P,
    S,
    array,
    delta,
    i,
    j,
    loss,
    m,
    n,
    p,
    partial,
    s,
    total,
    transpose,
    whole,
    y,
    z,
)
from softmaxlab.symbolic.numeric.compiling import Sample
from softmaxlab.symbolic.statement import Library, Meanings, Steps, statement
from softmaxlab.symbolic.statements.gradient import JACOBIAN
from softmaxlab.symbolic.statements.probabilities import mean_loss, row_loss

xi, mean_xi = array(r"\xi", K), Symbol(r"\bar{\xi}", real=True)
g, step, newton = array("g", P), array(r"\Delta", P), array(r"\Delta^\star", P)
H = array("H", P, P)
model, best_model = symbols(r"Q(\mathbf{\Delta}) Q(\mathbf{\Delta}^\star)", real=True)


def _curvature_along_xi(v: Sample) -> float:
    return float(v[xi] @ softmax_jacobian(softmax(v[z])) @ v[xi])


def _predicted_value(v: Sample) -> float:
    """Return the model's minimum, from the library's linear solver."""
    v[H] = v[H].T @ v[H]  # symmetric and positive definite, as the library needs
    gradient = -v[H] @ v[newton]
    return float(v[J] - gradient @ solve(v[H], gradient) / 2)


@statement(using=[row_loss], library=JACOBIAN)
def score_hessian() -> Steps:
    """The Hessian with respect to the scores."""
    return [
        partial(loss, z[i], z[j]),
        (partial(s[j] - y[j], z[i]), "the first derivative"),
        (s[j] * (delta(i, j) - s[i]), "the Jacobian"),
    ]


@statement(
    using=[mean_loss],
    library=Library(
        hessian,
        lambda v: hessian(v[W_], v[X_]).reshape(2 * (v[K], v[M] + 1)),
        [i, m, j, p],
    ),
)
def weight_hessian() -> Steps:
    """The Hessian with respect to the weights."""
    return [
        partial(L, W_[m, i], W_[p, j]),
        (1 / N * total(X_[n, p] * partial(S[n, j], W_[m, i]), n), "from the gradient"),
        (
            1 / N * total(X_[n, m] * X_[n, p] * S[n, j] * (delta(i, j) - S[n, i]), n),
            "chain rule",
        ),
    ]


@statement()
def mean_change() -> Meanings:
    """The mean change of the scores."""
    return {mean_xi: total(s[i] * xi[i], i)}


@statement(
    using=[row_loss, mean_change],
    library=Library(softmax_jacobian, _curvature_along_xi),
)
def semidefinite() -> Steps:
    """The Hessian is positive semidefinite."""
    return [
        total(total(xi[i] * xi[j] * partial(loss, z[i], z[j]), j), i),
        (
            total(total(xi[i] * xi[j] * s[j] * (delta(i, j) - s[i]), j), i),
            "insert the Hessian",
        ),
        (total(s[i] * xi[i] ** 2, i) - mean_xi**2, "split the sum"),
        (total(s[i] * (xi[i] - mean_xi) ** 2, i), "the $s_i$ sum to 1"),
        (0, "no term is negative", r"\ge"),
    ]


@statement()
def quadratic_model() -> Meanings:
    """The quadratic model of the objective."""
    quadratic = Rational(1, 2) * transpose(whole(step)) * whole(H) * whole(step)
    return {model: J + transpose(whole(g)) * whole(step) + quadratic}


@statement()
def newton_equation() -> Meanings:
    """Newton's step, as the solution of a linear system."""
    return {whole(H) * whole(newton): -whole(g)}


@statement(using=[quadratic_model, newton_equation])
def _at_newtons_step() -> Meanings:
    """The same model, at Δ*."""
    return {
        best_model: quadratic_model.content[model].xreplace(
            {whole(step): whole(newton)}
        ),
    }


@statement(using=[_at_newtons_step], symmetric=[H], condition="where H is symmetric")
def newton_step_is_best() -> Steps:
    """Newton's step minimises the model."""
    offset = whole(step) - whole(newton)
    return [
        model - best_model,
        (Rational(1, 2) * transpose(offset) * whole(H) * offset, "complete the square"),
    ]


@statement(
    using=[_at_newtons_step],
    symmetric=[H],
    condition="where H is symmetric",
    library=Library(solve, _predicted_value),
)
def promised_fall() -> Steps:
    """The decrease that the quadratic model predicts."""
    linear = transpose(whole(g)) * whole(newton)
    return [
        best_model,
        (
            J + linear - Rational(1, 2) * linear,
            r"$\mathbf{H\Delta}^\star = -\mathbf{g}$",
        ),
        (J + Rational(1, 2) * linear, "collect"),
    ]
