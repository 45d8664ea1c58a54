"""CPU time for `fit` to come within 1e-6 of the optimum, beside its fastest peer."""

import argparse
import multiprocessing
import signal
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from scipy.stats import gmean
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks import print_heading
from softmaxlab import L1, L2, Newton, Powers, SoftmaxClassifier, load_dataset
from softmaxlab.data import SUITE

SUBOPTIMALITY = 1e-6  # relative
# Every second dataset, in alphabetical order, is held out: never profile on those.
GROUPS = {
    "tuning": [(name, 1) for name in sorted(SUITE)[0::2]],
    "held-out": [(name, 1) for name in sorted(SUITE)[1::2]],
    "book": [
        (name, p) for name in ("obesity", "wine-white", "dry-bean") for p in (1, 3)
    ]
    + [("digits", 1)],
}
PENALTIES = {"l2": [L2(1e-2), L2(1e-4)], "l1": [L1(1e-2), L1(1e-3)]}
OUR_LIMIT = 60.0  # CPU seconds for one fit
PEERS_FACTOR = 10  # a peer's fit may take this many times as long as ours,
LEAST_LIMIT = 0.3  # and always this many seconds
REPEATS, REPEATED_SECONDS = 15, 0.2  # a time is the best of these, or of what fits


def fit_ours(X, y, penalty, tolerance):
    model = SoftmaxClassifier(penalty=penalty, solver=Newton(tolerance), scaling=None)
    model.fit(X, y)
    return model.coef_, model.intercept_


def fit_scikit_learn(solver, X, y, penalty, tolerance):
    lasso = isinstance(penalty, L1)
    model = LogisticRegression(
        C=1 / (len(y) * penalty.strength * (1 if lasso or y.max() == 1 else 2)),
        l1_ratio=int(lasso),
        solver=solver,
        tol=tolerance,
        max_iter=10**6,
        intercept_scaling=100,  # liblinear penalises the bias, but this much less
        random_state=0,
    ).fit(X, y)
    return model.coef_, model.intercept_


def fit_glmnet(n_strengths, X, y, penalty, tolerance):
    from glmnet import LogitNet

    # glmnet is built to follow a path, and can be far slower on one λ alone.
    path = np.geomspace(penalty.strength, 0.2, n_strengths)[::-1]
    model = LogitNet(
        lambda_path=path, standardize=False, n_splits=0, tol=tolerance, max_iter=10**8
    ).fit(X, y)
    return model.coef_path_[:, :, -1], model.intercept_path_[:, -1]


def peers(penalty, n_classes):
    """Return each peer by name, those that are often the fastest first."""
    lasso = isinstance(penalty, L1)
    solvers = ["liblinear"] if n_classes == 2 else []
    solvers += ["saga"] if lasso else ["newton-cholesky", "newton-cg", "lbfgs"]
    paths = {"glmnet": partial(fit_glmnet, 1), "glmnet's path": partial(fit_glmnet, 20)}
    return (paths if lasso else {}) | {
        name: partial(fit_scikit_learn, name) for name in solvers
    }


def load(name, degree):
    """Return the features, one-hot, expanded and standardised, and the labels."""
    data = load_dataset(name)
    X = pd.get_dummies(data.X, dtype=float)
    X = scale(Powers(degree)(X.fillna(X.median()).fillna(0)))
    return np.ascontiguousarray(X), np.unique(data.y, return_inverse=True)[1]


def objective(X, y, penalty, W, b):
    if len(W) == 1:  # for two classes the peers give the difference of the weights
        W, b = np.vstack([-W, W]) / 2, np.hstack([-b, b]) / 2
    loss = -log_softmax(X @ W.T + b, axis=1)[np.arange(len(y)), y].mean()
    return loss + penalty.value(W)


def send_time(pipe, fit, problem, optimum, limit):
    """Send the time at the loosest tolerance that arrives; die past the limit."""

    def timed(tolerance):
        signal.setitimer(signal.ITIMER_PROF, limit)  # counts CPU time
        started = time.thread_time()  # under that timer, process_time moves in ticks
        weights = fit(*problem, tolerance)
        return time.thread_time() - started, objective(*problem, *weights)

    for tolerance in 10.0 ** -np.arange(1, 15):
        seconds, value = timed(tolerance)
        if value <= optimum * (1 + SUBOPTIMALITY):
            repeats = int(np.clip(REPEATED_SECONDS / seconds, 2, REPEATS))
            return pipe.send(min(timed(tolerance) for _ in range(repeats)))
    return pipe.send((np.inf, value))


def time_to_optimum(fit, problem, optimum, limit):
    """Return the seconds, or infinity. A process of its own can be stopped in C."""
    context = multiprocessing.get_context("fork")
    here, there = context.Pipe()
    process = context.Process(
        target=send_time, args=(there, fit, problem, optimum, limit)
    )
    process.start()
    process.join()
    if process.exitcode == -signal.SIGPROF:
        return np.inf
    if process.exitcode:
        raise SystemExit(f"{fit} failed.")
    seconds, value = here.recv()
    if value < optimum * (1 - SUBOPTIMALITY):
        raise SystemExit(f"A peer reached {value}, below Newton's {optimum}.")
    return seconds


def fastest_peer(problem, optimum, limit):
    """Return its seconds and its name; if none arrives, the limit and no name."""
    best = limit, ""
    for name, fit in peers(problem[2], problem[1].max() + 1).items():
        # Only the fastest counts, so none needs far longer than the best so far.
        allowed = min(limit, 2 * best[0]) + 0.05
        best = min(best, (time_to_optimum(fit, problem, optimum, allowed), name))
    return best


def compare_solvers(group, penalties):
    print_heading(f"{group}: N × D, K", *(f"{each}" for each in penalties))
    ratios, bound = [], ""
    for name, degree in GROUPS[group]:
        X, y = load(name, degree)
        title = name if degree == 1 else f"{name}, degree {degree}"
        cells = [f"{title}: {len(X):,} × {X.shape[1]}, {y.max() + 1}"]
        for penalty in penalties:
            problem = X, y, penalty
            optimum = objective(*problem, *fit_ours(*problem, 1e-13))
            ours = time_to_optimum(fit_ours, problem, optimum, OUR_LIMIT)
            limit = max(LEAST_LIMIT, PEERS_FACTOR * ours)
            seconds, peer = fastest_peer(problem, optimum, limit)
            ratios.append(seconds / ours)
            sign = "" if peer else "≥ "
            bound = bound or sign
            cells.append(f"{1000 * ours:.1f} ms, {sign}{ratios[-1]:.1f}× {peer}")
        print(f"| {' | '.join(map(str.strip, cells))} |", flush=True)
    print(
        f"\nGeometric mean {bound}{gmean(ratios):.1f}×, from {min(ratios):.1f}× to "
        f"{max(ratios):.1f}×; {sum(r < 1 for r in ratios)} of {len(ratios)} under 1×."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--penalty", choices=PENALTIES, nargs="+", default=PENALTIES)
    parser.add_argument("--group", choices=GROUPS, nargs="+", default=GROUPS)
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")
    print("OpenBLAS kernels:", {pool.get("architecture") for pool in threadpool_info()})
    with threadpool_limits(1):
        for kind in chosen.penalty:
            small = *load("iris", 1), PENALTIES[kind][0]
            for each in peers(small[2], 3).values():
                each(*small, 1e-2)  # loads the code
            for each in chosen.group:
                compare_solvers(each, PENALTIES[kind])
