"""Right answers pass in any style; wrong ones fail, under the name of their mistake."""

import _sitebuiltins
import itertools
import math
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

from softmaxlab import lab
from softmaxlab.lab.attempt import Candidate
from softmaxlab.lab.calling import call
from softmaxlab.lab.checking import TASKS, judge


def logsumexp(Z, axis=None, keepdims=False):
    return np.logaddexp.reduce(Z, axis=axis, keepdims=keepdims)


def any_log_softmax(Z, axis=None):
    shifted = Z - Z.max(axis, keepdims=True)
    return shifted - logsumexp(shifted, axis, keepdims=True)


def any_softmax(Z, axis=None):
    return np.exp(any_log_softmax(Z, axis))


def soft(Z):
    return any_softmax(Z, axis=1)


def naive_soft(Z):
    return np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)


def shifted_soft(Z, shift, **total):
    return np.exp(Z - shift) / np.exp(Z - shift).sum(**total)


def looped_soft(Z):
    rows = [[math.exp(z - max(row)) for z in row] for row in Z]
    return [[power / sum(row) for power in row] for row in rows]


def overwriting_soft(Z):
    Z -= Z.max(axis=1, keepdims=True)
    return naive_soft(Z)


def pick(S, y):
    return S[np.arange(len(y)), y]


def losses(W, X, y):
    return logsumexp(X @ W, axis=1) - pick(X @ W, y)


def loss(W, X, y):
    return losses(W, X, y).mean()


def grad(W, X, y, softmax=soft, n_classes=None):
    return X.T @ (softmax(X @ W) - np.eye(n_classes or W.shape[1])[y]) / len(X)


def looped_grad(W, X, y):
    G = np.zeros_like(W)
    for x, label in zip(X, y, strict=True):
        s = any_softmax(x @ W)
        s[label] -= 1
        G += np.outer(x, s) / len(X)
    return G


def unbuffered_grad(W, X, y):
    G = X.T @ soft(X @ W)
    G[:, y] -= X.T  # a repeated label counts once
    return G / len(X)


def penalty_grad(W, kind, strength, sign=np.sign, two=2, free=-1):
    G = strength * (sign(W) if kind == "l1" else two * W)
    G[free] = 0
    return G


def overwriting_penalty_grad(W, kind, strength):
    W[-1] = 0
    return penalty_grad(W, kind, strength)


def stack(X, exponents):
    return np.hstack([X**p for p in exponents])


def with_replacement(N, B, rng):
    while True:
        yield rng.integers(N, size=B)


def without_replacement(N, B, rng):
    while True:
        yield rng.choice(N, B, replace=False)


def epochs(N, B, rng):
    while True:
        order = rng.permutation(N)
        yield from (order[i : i + B] for i in range(0, N, B))


def whole_batches(N, B, rng):
    return (batch for batch in epochs(N, B, rng) if len(batch) == B)


def shuffled_once(N, B, rng):
    order = rng.permutation(N)
    while True:
        yield from (order[i : i + B] for i in range(0, N, B))


def forever(draw):
    def batches(N, B, rng):
        while True:
            yield draw(N, B, rng)

    return batches


def one_batch(N, B, rng):
    batch = rng.integers(N, size=B)
    while True:
        yield batch


def in_order(N, B, rng):
    while True:
        yield from (np.arange(N)[i : i + B] for i in range(0, N, B))


def slices_in_random_order(N, B, rng):
    while True:
        yield from (np.arange(N)[i : i + B] for i in rng.permutation(range(0, N, B)))


def one_epoch(N, B, rng):
    order = rng.permutation(N)
    return (order[i : i + B] for i in itertools.count(0, B))


def sliding(stride):
    def batches(N, B, rng):
        while True:
            order = rng.permutation(N)
            yield from (np.roll(order, -stride * i)[:B] for i in range(N // B))

    return batches


def centred_differences(W, X, y):
    nudges = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    rises = [loss(W + nudge, X, y) - loss(W - nudge, X, y) for nudge in nudges]
    return np.reshape(rises, W.shape) / 2e-6


def whole_columns_grad(W, X, y):
    errors = soft(X @ W)
    errors[:, y] -= 1
    return X.T @ errors / len(X)


def half_shifted_loss(W, X, y):
    Z = X @ W
    return np.mean(np.log(np.exp(Z - Z.max(**ROWS)).sum(axis=1)) - pick(Z, y))


def loop(batches=with_replacement, spread=0, gradient=grad, count=None, rates=None):
    def train(X, y, rate, B, steps, rng):
        W = spread * rng.standard_normal((X.shape[1], y.max() + 1))
        source = batches(len(X), B, rng)
        for t in range(count(steps, len(X), B) if count else steps):
            rows = next(source)
            step = rates(rate, t, len(rows), B, len(X)) if rates else rate
            W = W - step * gradient(W, X[rows], y[rows])
        return W

    return train


def batches_before_start(X, y, rate, B, steps, rng):
    batches = rng.integers(len(X), size=(steps, B))
    W = rng.uniform(-0.1, 0.1, (X.shape[1], len(set(y))))
    for rows in batches:
        print("batch", len(rows))
        W -= rate * grad(W, X[rows], y[rows])
    return W


def separate_draws(X, y, rate, B, steps, rng):
    W = np.zeros((X.shape[1], y.max() + 1))
    for _ in range(steps):
        W -= rate * grad(W, rng.choice(X, B), rng.choice(y, B))
    return W


def shuffling_in_place(X, y, rate, B, steps, rng):
    order = rng.permutation(len(X))
    X[:], y[:] = X[order], y[order]
    return loop()(X, y, rate, B, steps, rng)


def row_by_row(Z):
    S = np.empty_like(Z)
    for n, row in enumerate(Z):
        S[n] = any_softmax(row)
    return S


def log_soft(Z):
    return Z - logsumexp(Z, axis=1, keepdims=True)


def all_pairs(W, X, y):
    return logsumexp(X @ W, axis=1, keepdims=True) - pick(X @ W, y)


def smoothed(W, X, y, epsilon):
    """The loss is linear in the targets, so it mixes the losses of every label."""
    uniform = np.mean([loss(W, X, 0 * y + k) for k in range(W.shape[1])])
    return (1 - epsilon) * loss(W, X, y) + epsilon * uniform


def monomials(X, degrees, keep):
    """A column for each tuple of exponents whose sum lies between the degrees."""
    exponents = itertools.product(range(degrees[1] + 1), repeat=X.shape[1])
    kept = [e for e in exponents if degrees[0] <= sum(e) <= degrees[1] and keep(e)]
    kept = sorted(reversed(kept), key=sum)
    return np.prod(X[:, None, :] ** np.array(kept), axis=2)


def polynomial(X, degrees, interaction_only=False):
    return monomials(X, degrees, lambda e: max(e) == 1 or not interaction_only)


def crossed(X, degree, most=9):
    return monomials(X, (2, degree), lambda e: 1 < np.count_nonzero(e) <= most)


RIGHT = {
    "softmax": [
        soft,
        looped_soft,
        lambda Z: np.exp(Z - logsumexp(Z, axis=1)[:, None]),
        lambda Z: pd.DataFrame(soft(Z)),
        lambda Z: soft(Z).astype(object),
        lambda scores, temperature=1: soft(scores / temperature),
        lambda Z: soft(Z.astype(np.float32)),
        lambda Z: overwriting_soft(Z.copy()),
        lambda Z: 1 / np.exp(Z[:, None, :] - Z[:, :, None]).sum(axis=2),
    ],
    "loss": [
        loss,
        lambda W, X, y: -np.diag(log_soft(X @ W)[:, y]).mean(),
        lambda W, X, y: -np.trace(np.eye(W.shape[1])[y] @ log_soft(X @ W).T) / len(X),
        lambda W, X, y: float(sum(losses(W, X, y)) / len(y)),
        lambda W, X, y: losses(W, X, y).mean(keepdims=True),
        lambda W, X, y: -pick(any_log_softmax(X @ W, axis=1), y).mean(),
    ],
    "gradient": [
        grad,
        looped_grad,
        centred_differences,
        lambda *given: grad(*given).tolist(),
    ],
    "penalty_gradient": [
        penalty_grad,
        lambda *given: penalty_grad(*given, sign=lambda W: 1.0 * (W > 0) - (W < 0)),
        lambda *given: penalty_grad(*given, sign=lambda W: np.nan_to_num(W / abs(W))),
        lambda W, *rest: overwriting_penalty_grad(W.copy(), *rest),
    ],
    "powers": [
        lambda X, n: stack(X, range(1, n + 1)),
        lambda X, n: [[x**p for p in range(1, n + 1) for x in row] for row in X],
        lambda X, n: np.hstack(np.cumprod([X] * n, axis=0)),
    ],
    "weighted_loss": [
        lambda W, X, y, c: np.average(losses(W, X, y), weights=c[y]),
        lambda W, X, y, c: np.sum(np.diag(c[y]) @ losses(W, X, y)) / c[y].sum(),
    ],
    "weighted_gradient": [
        lambda W, X, y, c: np.average(
            [grad(W, X[[n]], y[[n]]) for n in range(len(X))], axis=0, weights=c[y]
        ),
    ],
    "smoothed_loss": [smoothed],
    "cross_terms": [crossed, lambda X, n: crossed(X, n)[:, ::-1]],
    "train": [
        loop(),
        loop(without_replacement, spread=0.01),
        loop(epochs),
        loop(whole_batches, spread=1),
        loop(shuffled_once, spread=0.1),
        batches_before_start,
    ],
}

BROADCAST = "broadcast to N × N"
OWN_RNG = np.random.default_rng(0)
ROWS = {"axis": 1, "keepdims": True}
WRONG = {
    "softmax": [
        ("wrong axis", lambda Z: any_softmax(Z, axis=0)),
        ("wrong axis", any_softmax),
        ("keepdims missing", lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1)),
        ("keepdims missing", lambda Z: shifted_soft(Z, Z.max(**ROWS), axis=1)),
        ("keepdims missing", lambda Z: shifted_soft(Z, Z.max(axis=1), **ROWS)),
        ("wrong axis", lambda Z: shifted_soft(Z, Z.max(axis=0), **ROWS)),
        ("wrong axis", lambda Z: shifted_soft(Z, Z.max(**ROWS), axis=0)),
        ("overflow", naive_soft),
        ("overflow", lambda Z: shifted_soft(Z, Z.max(), **ROWS)),
        ("overflow", lambda Z: shifted_soft(Z, Z.mean(**ROWS), **ROWS)),
        ("overflow", lambda Z: shifted_soft(Z, Z.max(**ROWS).clip(0), **ROWS)),
        ("overflow", lambda Z: naive_soft(Z.clip(-500, 500))),
        ("overflow", lambda Z: naive_soft(Z.astype(np.longdouble))),
        ("argument changed in place", overwriting_soft),
        ("integer scores", row_by_row),
        ("stub", np.zeros_like),
        ("stub", lambda Z: np.ones(Z.shape) / Z.shape[1]),
        ("stub", lambda Z: Z),
        ("wrong axis; negated scores", lambda Z: any_softmax(-Z, axis=0)),
        ("single row", lambda Z: soft(Z).squeeze()),
        ("not normalised", np.exp),
        ("transposed", lambda Z: soft(Z).T),
        ("wrong values", lambda Z: soft(Z).round(4)),
        ("wrong factor", lambda Z: 100 * soft(Z)),
        ("returned None", lambda Z: None),
        ("wrong arguments", lambda: 0),
        ("wrong arguments", lambda Z, axis: any_softmax(Z, axis)),
        ("not an array of numbers", lambda Z: np.full(Z.shape, None)),
        ("raised an exception", lambda Z: Z.softmax()),
        ("not an array of numbers", lambda Z: "soon"),
        ("not an array of numbers", lambda Z: soft(Z) + 0j),
    ],
    "loss": [
        ("sum for a mean", lambda *given: losses(*given).sum()),
        ("mean left out", losses),
        ("stub", lambda W, X, y: 0.0),
        ("sum for a mean; negated loss", lambda *given: -losses(*given).sum()),
        (BROADCAST, lambda W, X, y: all_pairs(W, X, y).sum() / len(X)),
        (BROADCAST, lambda W, X, y: all_pairs(W, X, y).sum() / len(X) / len(X)),
        (BROADCAST, lambda W, X, y: all_pairs(W, X, y).mean()),
        (BROADCAST, all_pairs),
        (
            "every row with every label",
            lambda W, X, y: -np.log(soft(X @ W)[:, y]).sum() / len(X),
        ),
        ("negated loss", lambda *given: -loss(*given)),
        ("wrong base", lambda W, X, y: -np.log2(pick(soft(X @ W), y)).mean()),
        (
            "wrong divisor",
            lambda W, X, y: -np.mean(np.eye(W.shape[1])[y] * np.log(soft(X @ W))),
        ),
        (
            "wrong axis",
            lambda W, X, y: -pick(any_log_softmax(X @ W, axis=0), y).mean(),
        ),
        ("overflow", lambda W, X, y: -np.log(pick(naive_soft(X @ W), y)).mean()),
        ("logarithm of zero", lambda W, X, y: -np.log(pick(soft(X @ W), y)).mean()),
        (
            "logarithm of zero",
            lambda W, X, y: -np.log(pick(soft(X @ W), y) + 1e-12).mean(),
        ),
        (
            "class missing from the batch",
            lambda W, X, y: -np.sum(np.eye(len(set(y)))[y] * log_soft(X @ W)) / len(X),
        ),
        (
            "every row with every label",
            lambda W, X, y: -np.log(soft(X @ W)[:, y]).mean(),
        ),
        ("labels off by one", lambda W, X, y: loss(W, X, y - 1)),
        ("wrong values", lambda W, X, y: loss(W, X, y) + 1e-4 * np.sum(W**2)),
        ("wrong values", lambda W, X, y: loss(W, X[:100], y[:100])),
        ("biases left out", lambda W, X, y: loss(W[:-1], X[:, :-1], y)),
        ("logarithm left out", lambda W, X, y: -pick(soft(X @ W), y).mean()),
        ("shift in one term only", half_shifted_loss),
        ("wrong arguments", lambda X, W, labels: loss(W, X, labels)),
        ("more than one result", lambda *given: (loss(*given), grad(*given))),
    ],
    "gradient": [
        ("transposed gradient", lambda *given: grad(*given).T),
        ("negated gradient", lambda *given: -grad(*given)),
        ("sum for a mean", lambda W, X, y: grad(W, X, y) * len(X)),
        ("wrong factor", lambda W, X, y: 3 * grad(W, X, y)),
        ("sum for a mean; negated gradient", lambda W, X, y: -grad(W, X, y) * len(X)),
        ("negated gradient; transposed gradient", lambda *given: -grad(*given).T),
        ("stub", lambda W, X, y: np.zeros_like(W)),
        ("stub", lambda W, X, y: W),
        ("wrong divisor", lambda W, X, y: grad(W, X, y) * len(X) / X.shape[1]),
        ("overflow", lambda *given: grad(*given, softmax=naive_soft)),
        ("wrong axis", lambda *given: grad(*given, lambda Z: soft(Z.T).T)),
        ("softmax left out", lambda *given: grad(*given, softmax=lambda Z: Z)),
        (
            "class missing from the batch",
            lambda W, X, y: grad(W, X, y, n_classes=y.max() + 1),
        ),
        (
            "class missing from the batch",
            lambda W, X, y: grad(W, X, np.unique(y, return_inverse=True)[1]),
        ),
        ("wrong values", unbuffered_grad),
        ("every row with every label", whole_columns_grad),
        ("step for a gradient", lambda W, X, y: W - grad(W, X, y)),
        (
            "features left out",
            lambda W, X, y: (soft(X @ W) - np.eye(W.shape[1])[y]) / len(X),
        ),
        ("wrong shape", lambda *given: grad(*given).ravel()),
    ],
    "penalty_gradient": [
        ("penalised biases", lambda *given: penalty_grad(*given, free=[])),
        (
            "penalised biases",
            lambda W, kind, s: penalty_grad(
                W, kind, s, free=-1 if kind == "l2" else []
            ),
        ),
        ("wrong weights left free", lambda *given: penalty_grad(*given, free=0)),
        (
            "wrong weights left free",
            lambda *given: penalty_grad(*given, free=np.s_[:, -1]),
        ),
        (
            "NaN or a nonzero gradient at zero",
            lambda *given: penalty_grad(*given, lambda W: W / abs(W)),
        ),
        (
            "NaN or a nonzero gradient at zero",
            lambda *given: penalty_grad(*given, lambda W: np.where(W < 0, -1, 1)),
        ),
        ("factor 2 missing", lambda *given: penalty_grad(*given, two=1)),
        (
            "factor 2 missing; penalised biases",
            lambda *given: penalty_grad(*given, two=1, free=[]),
        ),
        (
            "factor 2 missing; wrong weights left free; strength left out",
            lambda W, kind, s: penalty_grad(W, kind, 1.0, two=1, free=0),
        ),
        ("sign left out", lambda *given: penalty_grad(*given, sign=abs)),
        ("stub", lambda W, kind, s: 0 * W),
        ("kinds confused", lambda W, kind, s: penalty_grad(W, kind.upper(), s)),
        ("strength left out", lambda W, kind, s: penalty_grad(W, kind, 1.0)),
        ("zero strength", lambda W, kind, s: penalty_grad(W, kind, s or 1e-3)),
        ("argument changed in place", overwriting_penalty_grad),
        (
            "value for a gradient",
            lambda W, kind, s: s * np.sum(abs(W[:-1]) ** int(kind[1])),
        ),
        ("biases' row missing", lambda *given: penalty_grad(*given)[:-1]),
    ],
    "powers": [
        ("wrong range of powers", lambda X, n: stack(X, range(n))),
        ("wrong range of powers", lambda X, n: stack(X, range(1, n))),
        ("wrong range of powers", lambda X, n: X**n),
        ("wrong axis", lambda X, n: np.vstack([X ** (p + 1) for p in range(n)])),
        (
            "order of the columns",
            lambda X, n: (X[..., None] ** np.arange(1, n + 1)).reshape(len(X), -1),
        ),
        (
            "wrong range of powers; wrong axis",
            lambda X, n: np.vstack([X**p for p in range(n)]),
        ),
        ("stub", lambda X, n: X),
        ("powers not joined", lambda X, n: [X ** (p + 1) for p in range(n)]),
        ("repeated squaring", lambda X, n: stack(X, 2 ** np.arange(n))),
        ("wrong values", lambda X, n: abs(stack(X, range(1, n + 1)))),
        ("degree 1", lambda X, n: stack(X, [1, 2, *range(3, n + 1)])),
    ],
    "weighted_loss": [
        ("class weights ignored", lambda W, X, y, c: loss(W, X, y)),
        ("wrong divisor", lambda W, X, y, c: np.mean(c[y] * losses(W, X, y))),
        ("wrong divisor", lambda W, X, y, c: c[y] @ losses(W, X, y) / c.sum()),
        (
            BROADCAST,
            lambda W, X, y, c: np.sum(c[y, None] * losses(W, X, y)) / sum(c[y]),
        ),
        (
            "logarithm of zero",
            lambda W, X, y, c: np.average(-np.log(pick(soft(X @ W), y)), weights=c[y]),
        ),
    ],
    "weighted_gradient": [
        ("class weights ignored", lambda W, X, y, c: grad(W, X, y)),
        ("weights on the columns", lambda W, X, y, c: grad(W, X, y) * c / c[y].mean()),
        ("weights on the columns; wrong divisor", lambda W, X, y, c: grad(W, X, y) * c),
        (
            "weights on the labels only",
            lambda W, X, y, c: X.T @ (soft(X @ W) - np.diag(c)[y]) / c[y].sum(),
        ),
    ],
    "smoothed_loss": [
        ("labels not smoothed", lambda W, X, y, e: loss(W, X, y)),
        ("wrong smoothed targets", lambda W, X, y, e: (1 - e) * loss(W, X, y)),
        ("wrong smoothed targets", lambda W, X, y, e: smoothed(W, X, y, 1 - e)),
        ("sum for a mean", lambda W, X, y, e: smoothed(W, X, y, e) * len(X)),
        ("zero epsilon", lambda W, X, y, e: smoothed(W, X, y, e or 0.1)),
    ],
    "cross_terms": [
        ("powers among the cross terms", lambda X, n: polynomial(X, (1, n))),
        ("powers among the cross terms", lambda X, n: polynomial(X, (2, n))),
        (
            "no repeated factors",
            lambda X, n: polynomial(X, (2, n), interaction_only=True),
        ),
        ("wrong range of degrees", lambda X, n: crossed(X, 2)),
        ("no products of three features", lambda X, n: crossed(X, n, most=2)),
        ("equal columns dropped", lambda X, n: np.unique(crossed(X, n), axis=1)),
        ("transposed", lambda X, n: crossed(X, n).T),
        ("wrong values", lambda X, n: np.sort(crossed(X, n), axis=1)),
    ],
    "train": [
        ("steps ignored", loop(count=lambda *_: 30)),
        ("steps ignored", loop(count=lambda steps, N, B: N)),
        ("steps ignored", loop(epochs, count=lambda steps, N, B: N // B + 1)),
        (
            "steps ignored; negated gradient",
            loop(count=lambda *_: 30, rates=lambda rate, *_: -rate),
        ),
        (
            "rate has no effect; steps ignored",
            loop(count=lambda *_: 30, rates=lambda *_: 0.1),
        ),
        (
            "negated gradient; sum for a mean",
            loop(rates=lambda rate, t, n, B, N: -rate * n),
        ),
        ("stub", lambda X, y, *rest: np.zeros((X.shape[1], y.max() + 1))),
        ("stub", lambda *given: 0),
        ("negated gradient", loop(rates=lambda rate, *_: -rate)),
        ("sum for a mean", loop(spread=0.01, rates=lambda rate, t, n, B, N: rate * n)),
        ("wrong divisor", loop(rates=lambda rate, t, n, B, N: rate * n / N)),
        ("rate has no effect", loop(rates=lambda *_: 0.1)),
        ("rate has no effect", loop(spread=0.01, rates=lambda *_: 0)),
        ("wrong step", loop(rates=lambda rate, t, *_: rate * 0.99**t)),
        ("wrong step", loop(gradient=lambda W, X, y: grad(0 * W, X, y))),
        ("wrong step", loop(gradient=lambda W, X, y: grad(W, X, y) + 0.01 * W)),
        ("wrong step", loop(gradient=lambda *given: grad(*given).clip(-10, 10))),
        ("steps off by one", loop(count=lambda steps, N, B: steps - 1)),
        ("steps off by one", loop(count=lambda steps, N, B: steps + 1)),
        ("only one step", loop(count=lambda *_: 1)),
        ("epochs for steps", loop(epochs, count=lambda steps, N, B: steps * N // B)),
        ("steps of unequal weight", loop(count=lambda steps, *_: min(steps, 100))),
        (
            "steps of unequal weight",
            loop(epochs, rates=lambda rate, t, n, B, N: rate * n / B),
        ),
        ("wrong batch size", loop(forever(lambda N, B, rng: np.arange(N)))),
        ("wrong batch size", loop(forever(lambda N, B, rng: rng.choice(N, 1)))),
        ("wrong batch size", loop(forever(lambda N, B, rng: rng.choice(N, 32)))),
        ("batches not random", loop(in_order, spread=0.01)),
        ("rows not drawn evenly", loop(one_batch)),
        ("rows not drawn evenly", loop(forever(lambda N, B, r: r.choice(N - 1, B)))),
        ("rows not drawn evenly", loop(forever(lambda N, B, r: r.integers(1, N, B)))),
        (
            "rows not drawn evenly",
            loop(forever(lambda N, B, r: r.integers(N - B + 1) + np.arange(B))),
        ),
        ("batches of neighbours", loop(slices_in_random_order)),
        (
            "batches of neighbours",
            loop(forever(lambda N, B, r: (r.integers(N) + np.arange(B)) % N)),
        ),
        ("batch reused", loop(sliding(0))),
        ("batch reused", loop(sliding(1))),
        ("batch reused", loop(sliding(5))),
        ("steps of unequal weight", loop(count=lambda steps, *_: min(steps, 5000))),
        ("rows ran out", loop(one_epoch)),
        ("rng ignored", lambda *given: loop()(*given[:-1], OWN_RNG)),
        ("wrong labels or gradient", separate_draws),
        ("argument changed in place", shuffling_in_place),
        ("overflow", loop(gradient=lambda *given: grad(*given, softmax=naive_soft))),
        (
            "class missing from the batch",
            loop(gradient=lambda W, X, y: grad(W, X, y, n_classes=len(set(y)))),
        ),
        ("large start", loop(spread=100)),
        ("transposed", lambda *given: loop()(*given).T),
        (
            "column of ones twice",
            lambda X, *rest: loop()(np.c_[X, np.ones(len(X))], *rest),
        ),
        ("more than one result", lambda *given: (loop()(*given), [1.0, 0.5])),
    ],
}


def marked(task, function):
    """The report on the inputs that marking uses."""
    return judge(task, TASKS, Candidate(partial(call, function), seconds=60, variant=1))


@pytest.mark.parametrize(
    ("task", "function"), [(task, each) for task in RIGHT for each in RIGHT[task]]
)
def test_a_right_answer_passes_in_silence(task, function, capsys):
    report = lab.check(task, function, seconds=60)
    assert str(report).splitlines()[0] == f"{task}: passed"
    assert report
    assert marked(task, function)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("task", "mistake", "function"),
    [(task, *each) for task in WRONG for each in WRONG[task]],
)
def test_a_wrong_answer_fails_under_the_name_of_its_mistake(task, mistake, function):
    report = lab.check(task, function, seconds=60)
    assert not report
    assert str(report).startswith(f"{task}: {mistake}\n")
    assert "expected" in report.details
    assert "found" in report.details
    assert len(str(report).splitlines()) < 40
    assert not marked(task, function)


@pytest.mark.parametrize("task", RIGHT)
def test_a_skeleton_is_not_written_yet(task):
    def skeleton(*arguments):
        raise NotImplementedError

    report = lab.check(task, lambda *arguments: skeleton(*arguments))
    assert (bool(report), report.slip) == (False, "not written yet")
    assert "`skeleton`" in report.details


def test_a_report_shows_an_example_that_can_be_worked_on_paper():
    report = lab.check("penalty_gradient", lambda *given: penalty_grad(*given, free=[]))
    words = " ".join(str(report).split())
    assert "W: [[3, -2], [-0.5, 4], [1, -1]] kind: l2 strength: 0.1" in words
    assert "expected: [[0.6, -0.4], [-0.1, 0.8], [0, 0]]" in words
    assert "found: [[0.6, -0.4], [-0.1, 0.8], [0.2, -0.2]]" in words


def test_an_exception_is_shown_with_the_students_line_and_output():
    def softmax(Z):
        print("shape", Z.shape)
        return np.linalg.inv(Z)

    text = str(lab.check("softmax", softmax))
    assert "LinAlgError" in text
    assert "at: return np.linalg.inv(Z)" in text
    assert "it printed: shape (2, 3)" in text


def test_a_function_that_overwrites_its_input_does_not_spoil_the_next_check():
    assert not lab.check("softmax", lambda Z: Z.fill(np.nan))
    assert lab.check("softmax", soft)


def test_a_wrong_call_of_check_names_the_remedy():
    with pytest.raises(ValueError, match="penalty_gradient"):
        lab.check("penalty", penalty_grad)
    with pytest.raises(TypeError, match="without calling it"):
        lab.check("softmax", soft(np.eye(2)))


@pytest.mark.parametrize(
    ("task", "function", "further"),
    [
        ("softmax", lambda Z: naive_soft(Z.T).T, ["overflow"]),
        ("softmax", lambda Z: any_softmax(Z, axis=0), []),
        ("softmax", lambda Z: overwriting_soft(Z).T, ["argument changed in place"]),
        ("loss", lambda W, X, y: -np.log(pick(naive_soft(X @ W), y)).mean(), []),
        (
            "loss",
            lambda W, X, y: -np.log(pick(soft(X @ W), y)).sum(),
            ["logarithm of zero"],
        ),
        ("gradient", lambda W, X, y: grad(W, X, y, n_classes=y.max() + 1), []),
        (
            "gradient",
            lambda W, X, y: -grad(W, X, y, naive_soft, y.max() + 1),
            ["class missing from the batch", "overflow"],
        ),
    ],
)
def test_a_mistake_that_only_an_edge_case_shows_is_named_too(task, function, further):
    lines = lab.check(task, function).details.splitlines()
    assert [each.split(": ")[1] for each in lines if "Another" in each] == further


def swapped_without_return(W, X, labels):
    print(W @ X)


def shadowing(W, X, labels):
    soft = soft(X @ W)  # noqa: F823
    return soft


def too_few_classes(W, X, labels):
    Y = np.zeros((len(X), labels.max()))
    Y[np.arange(len(X)), labels] = 1


@pytest.mark.parametrize(
    ("function", "error", "shape", "remedy"),
    [
        (lambda W, X, y: W @ X, "ValueError: matmul", "W (2, 3)", "swap the factors"),
        (lambda W, X, y: np.dot(W, X), "ValueError: shapes", "X (4, 2)", "swap the"),
        (lambda W, X, y: soft(X @ W) - y, "ValueError: operands", "y (4,)", "one-hot"),
        (lambda W, X, y: y - soft(X @ W), "ValueError: operands", "y (4,)", "one-hot"),
        (swapped_without_return, "ValueError: matmul", "X (4, 2)", "swap the factors"),
        (too_few_classes, "IndexError", "Y (4, 2)", "labels.max() + 1"),
        (lambda W, X, y: sofmax(X), "NameError", "W (2, 3)", "its spelling"),  # noqa: F821
        (shadowing, "UnboundLocalError", "W (2, 3)", "under another name"),
        (lambda W, X, y: X ^ 2, "TypeError", "X (4, 2)", "`X**d`"),
        (lambda W, X, y: math.exp(X), "TypeError", "X (4, 2)", "`np.exp`"),
        (lambda W, X, y: input(), "InputRefused", "W (2, 3)", "Remove `input()`"),
        (lambda W, X, y: sys.exit(), "SystemExit", "W (2, 3)", "Remove `exit()`"),
    ],
)
def test_an_error_leads_with_the_shapes_and_its_own_remedy(
    function, error, shape, remedy
):
    details = " ".join(lab.check("gradient", function).details.split())
    assert details.startswith(error)
    assert details.index(shape) < details.index(remedy) < details.index("expected")


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: print('x' * 1000)",
        "while True: print(np.sum(Z), end='', file=sys.stderr)",
        "return [0 for _ in itertools.count() if False]",
        "while True:\n  try: Z = np.abs(Z)\n  except Exception: pass",
        "while True:\n  try:\n   while True: Z = Z + 1\n  except: pass",
    ],
)
def test_an_endless_loop_is_stopped_and_little_of_its_printing_kept(body, capsys):
    names, tracer = {"np": np, "sys": sys, "itertools": itertools}, sys.gettrace()
    exec(f"def softmax(Z):\n {body}", names)
    report = lab.check("softmax", names["softmax"], seconds=0.02)
    assert report.slip == "endless loop"
    assert len(report.details) < 1200
    assert capsys.readouterr() == ("", "")
    assert sys.gettrace() is tracer


def hinge(Z, labels):
    return np.maximum(0, 1 + Z - pick(Z, labels)[:, None]).sum(axis=1).mean() - 1


def test_a_lecturers_task_checks_against_its_reference():
    task = lab.Task(hinge, [(np.array([[2.0, 1.5], [0, 3]]), np.array([0, 0]))])
    assert str(lab.check(task, lambda Z, y: (0.5 + 4) / 2)) == "hinge: passed"
    assert "expected: 2.25" in lab.check(task, lambda Z, y: 4.5).details
    assert lab.check(task, lambda labels, Z: 2.25).slip == "wrong arguments"


@pytest.mark.parametrize(
    ("reference", "inputs", "message"),
    [
        (lambda Z: Z, [(1,)], "written with def"),
        (soft, [], "a tuple of arguments"),
        (soft, [np.eye(2)], "a tuple of arguments"),
        (repr, [(1,)], "finite number"),
    ],
)
def test_a_task_that_could_check_nothing_is_refused(reference, inputs, message):
    with pytest.raises(ValueError, match=message):
        lab.Task(reference, inputs)


def test_a_task_is_practised_from_plain_data_without_its_answer(tmp_path, monkeypatch):
    inputs = [(np.array([[2.0, 1.5], [0, 3]]), np.array([0, 0]))]
    text = lab.Task(hinge, inputs, [(np.eye(7), np.arange(7))]).to_json()
    assert "maximum" not in text and "[7, 7]" not in text
    (tmp_path / "practice").mkdir()
    (tmp_path / "practice" / "hinge.json").write_text(text)
    monkeypatch.chdir(tmp_path)
    assert str(lab.check("hinge", hinge)) == "hinge: passed"
    assert "expected: 2.25" in lab.check("hinge", lambda Z, y: 4.5).details
    assert lab.check("hinge", lambda labels, Z: 2.25).slip == "wrong arguments"


def test_a_right_function_passes_while_numpy_raises_on_underflow():
    with np.errstate(all="raise"):
        assert lab.check("softmax", soft)


def test_an_exit_is_traced_to_the_students_line():
    def softmax(Z):
        return _sitebuiltins.Quitter("exit", "")()

    assert "Quitter" in str(lab.check("softmax", softmax))


def test_rows_drawn_along_the_wrong_axis_have_not_run_out():
    def train(X, labels, rate, batch_size, steps, rng):
        W = np.zeros((X.shape[1], labels.max() + 1))
        for _ in range(steps):
            rows = rng.integers(X.shape[1], size=batch_size)
            W = W - rate * grad(W, X[rows], labels[rows])
        return W

    report = lab.check("train", train)
    assert report.slip == "raised an exception" and "IndexError" in str(report)
