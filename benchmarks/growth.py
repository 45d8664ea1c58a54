"""SGD beside a plain loop, time and memory against size, and `compare` as it comes."""

import time
import timeit
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_limits

from benchmarks import print_heading
from softmaxlab import (
    L1,
    L2,
    SGD,
    Polynomial,
    Powers,
    SoftmaxClassifier,
    compare,
    load_dataset,
    read_table,
)
from softmaxlab.data.download import locate
from softmaxlab.data.studies import STUDIES


def seconds(task, repeats=3, timer=time.process_time):
    return min(timeit.repeat(task, timer=timer, number=1, repeat=repeats))


def peak_bytes(task):
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def plain_loop(X, y):
    """The formulas and the loss history, with no check and no shift of the scores."""
    rng = np.random.default_rng(0)
    X, Y = np.column_stack([X, np.ones(len(X))]), np.eye(y.max() + 1)[y]
    W, history = rng.standard_normal((X.shape[1], Y.shape[1])), []
    for _ in range(2000):
        batch = rng.integers(len(X), size=500)
        rows, labels = X[batch], Y[batch]
        powers = np.exp(rows @ W)
        S = powers / powers.sum(axis=1, keepdims=True)
        history.append(-np.sum(labels * np.log(S)) / 500)
        W -= 1.5 * rows.T @ (S - labels) / 500
    return W


def sgd():
    print_heading("SGD, 2,000 steps of 500", "library", "plain loop", "ratio")
    for name, degree in [
        ("obesity", 1),
        ("wine-white", 3),
        ("dry-bean", 3),
        ("digits", 1),
    ]:
        data = load_dataset(name)
        X, y = Powers(degree)(minmax_scale(data.X)), pd.factorize(data.y)[0]
        X = np.ascontiguousarray(X)
        model = SoftmaxClassifier(
            penalty=None, solver=SGD(1.5, batch_size=500, steps=2000), scaling=None
        )
        tasks = partial(model.fit, X, y), partial(plain_loop, X, y)
        # In turns, so that a busy spell of the machine falls on both.
        turns = [[seconds(task, 1) for task in tasks] for _ in range(15)]
        ours, plain = np.min(turns, axis=0)
        print(
            f"| {name}, degree {degree} | {ours:.2f} s | {plain:.2f} s | "
            f"{plain / ours:.2f}× |"
        )


def noisy_beans(n_rows):
    beans, rng = load_dataset("dry-bean"), np.random.default_rng(0)
    rows = rng.integers(len(beans.y), size=n_rows)
    noise = 0.05 * beans.X.std().to_numpy() * rng.normal(size=(n_rows, 16))
    return beans.X.iloc[rows].reset_index(drop=True) + noise, beans.y.to_numpy()[rows]


def many_examples():
    print_heading("examples × 48", "time", "steps", "peak memory / matrix")
    for n_rows in (10**4, 10**5, 10**6):
        model = SoftmaxClassifier(Powers(3))
        fit = partial(model.fit, *noisy_beans(n_rows))
        started = time.process_time()
        memory = peak_bytes(fit) / (n_rows * 48 * 8)
        taken = time.process_time() - started
        print(
            f"| {n_rows:,} | {taken:.2f} s | {model.n_iter_} | {memory:.1f} |",
            flush=True,
        )


def many_classes():
    print_heading("classes of 2,000 × 5", "L2", "L1")
    for n_classes in (50, 100, 200):
        rng, y = np.random.default_rng(0), np.arange(2000) % n_classes
        X = rng.normal(size=(2000, 5)) + 2 * rng.normal(size=(n_classes, 5))[y]
        l2, l1 = (
            seconds(partial(SoftmaxClassifier(penalty=kind).fit, X, y), 1)
            for kind in ("l2", "l1")
        )
        print(f"| {n_classes} | {l2:.2f} s | {l1:.2f} s |", flush=True)


def many_features():
    print_heading("digits, Polynomial(2)", "time")
    digits = load_dataset("digits")
    for penalty in (L2(1e-4), L1(1e-3)):
        fit = partial(SoftmaxClassifier(Polynomial(2), penalty).fit, digits.X, digits.y)
        print(f"| {penalty} | {seconds(fit):.1f} s |", flush=True)


def comparing():
    print_heading("compare, with its defaults", "time")
    for name in ("obesity", "dry-bean"):
        data = read_table(locate(STUDIES[name].file))
        taken = seconds(partial(compare, data.X, data.y), 1, time.time)
        print(f"| {name} | {taken:.0f} s |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        sgd()
        many_examples()
        many_classes()
        many_features()
    comparing()
