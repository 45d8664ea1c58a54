"""CPU time of `predict_proba`, `path` and a first fit, beside scikit-learn's."""

import resource
import subprocess
import sys
import time
import timeit
import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import print_heading
from benchmarks.solvers import SUBOPTIMALITY, load, objective
from softmaxlab import L2, Newton, SoftmaxClassifier, load_dataset

STRENGTHS = np.geomspace(1e-1, 1e-5, 9)
FIRST_FIT = """
import numpy as np
{}
X = np.random.default_rng(0).normal(size=({}, 16))
model.fit(X, (X[:, :3] + X[:, 3:6] ** 2).argmax(axis=1))
"""
OURS = "from softmaxlab import SoftmaxClassifier; model = SoftmaxClassifier()"
THEIRS = """
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
model = make_pipeline(StandardScaler(), LogisticRegression())
"""


def children_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_row(title, ours, *peers, turns=5, timer=time.process_time):
    """Time them in turns, so that a busy spell of the machine falls on all."""
    timers = [timeit.Timer(task, timer=timer) for task in (ours, *peers)]
    times = np.min([[each.timeit(1) for each in timers] for _ in range(turns)], axis=0)
    mine, theirs = 1000 * times[0], 1000 * times[1:].min()
    print(f"| {title} | {mine:,.2f} ms | {theirs:,.2f} ms | {theirs / mine:.1f}× |")


def predictions(name, copies):
    data = load_dataset(name)
    frame = data.X.iloc[np.tile(np.arange(len(data.X)), copies)]
    for form, convert in {"DataFrame": lambda X: X, "array": np.array}.items():
        peer = make_pipeline(StandardScaler(), LogisticRegression())
        models = [
            each.fit(convert(data.X), data.y) for each in (SoftmaxClassifier(), peer)
        ]
        tasks = [partial(model.predict_proba, convert(frame)) for model in models]
        print_row(
            f"`predict_proba`, {form} of {len(frame):,} × {frame.shape[1]}", *tasks
        )


def our_path(X, y, tolerance):
    model = SoftmaxClassifier(solver=Newton(tolerance), scaling=None)
    return [(each.coef_, each.intercept_) for each in model.path(X, y, STRENGTHS)]


def peers_path(solver, X, y, tolerance):
    model = LogisticRegression(
        solver=solver, tol=tolerance, max_iter=10**4, warm_start=True
    )
    fits = (model.set_params(C=1 / (2 * len(y) * s)).fit(X, y) for s in STRENGTHS)
    return [(each.coef_.copy(), each.intercept_.copy()) for each in fits]


def paths(name):
    """Each runs at the loosest tolerance that brings every λ near its optimum."""
    X, y = load(name, 1)

    def values(path):
        pairs = zip(STRENGTHS, path, strict=True)
        return np.array([objective(X, y, L2(s), *weights) for s, weights in pairs])

    targets = values(our_path(X, y, 1e-13)) * (1 + SUBOPTIMALITY)
    solvers = ("newton-cholesky", "newton-cg", "lbfgs")
    tasks = []
    for path in (our_path, *(partial(peers_path, each) for each in solvers)):
        tried = (partial(path, X, y, 10.0**-power) for power in range(2, 11))
        tasks.append(next((t for t in tried if (values(t()) <= targets).all()), None))
    title = f"`path` of {len(STRENGTHS)} strengths, {name}"
    print_row(title, tasks[0], *filter(None, tasks[1:]), turns=3)


def first_fit(n_rows):
    tasks = [
        partial(
            subprocess.check_call,
            [sys.executable, "-c", FIRST_FIT.format(each, n_rows)],
        )
        for each in (OURS, THEIRS)
    ]
    print_row(f"import and a first fit, {n_rows:,} × 16", *tasks, timer=children_time)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_heading("call", "softmaxlab", "scikit-learn", "ratio")
    with threadpool_limits(1):
        predictions("iris", 1)
        predictions("dry-bean", 50)
        paths("iris")
        paths("dry-bean")
    first_fit(150)
    first_fit(100_000)
