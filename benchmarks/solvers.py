"""CPU time for `fit` to come within 1e-6 of the optimum, beside its peers."""

import argparse
import multiprocessing
import signal
import time
import warnings
from functools import partial

import numpy as np
from scipy.special import log_softmax
from scipy.stats import gmean
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import print_heading
from softmaxlab import L1, L2, Newton, Powers, SoftmaxClassifier, load_dataset

SUBOPTIMALITY, LIMIT = 1e-6, 60.0  # the relative target, and the seconds allowed
CASES = [(name, p) for name in ("obesity", "wine-white", "dry-bean") for p in (1, 3)]
CASES += [("digits", 1)]
PENALTIES = {"l2": L2(1e-4), "l1": L1(1e-3)}


def fit_ours(X, y, penalty, tolerance):
    model = SoftmaxClassifier(penalty=penalty, solver=Newton(tolerance), scaling=None)
    model.fit(X, y)
    return model.coef_, model.intercept_


def fit_scikit_learn(solver, X, y, penalty, tolerance):
    lasso = isinstance(penalty, L1)
    C = 1 / (len(y) * penalty.strength * (1 if lasso else 2))
    model = LogisticRegression(
        C=C,
        l1_ratio=int(lasso),
        solver=solver,
        tol=tolerance,
        max_iter=10**6,
        random_state=0,
    ).fit(X, y)
    return model.coef_, model.intercept_


def fit_glmnet(X, y, penalty, tolerance):
    from glmnet import LogitNet

    # glmnet is built to follow a path, and is far slower on one λ alone.
    path = np.geomspace(0.2, penalty.strength, 20)
    model = LogitNet(
        lambda_path=path, standardize=False, n_splits=0, tol=tolerance, max_iter=10**8
    ).fit(X, y)
    return model.coef_path_[:, :, -1], model.intercept_path_[:, -1]


def decades(first, last):
    return [10.0**-power for power in range(first, last + 1)]


PEERS = {
    "l2": {
        name: (partial(fit_scikit_learn, name), decades(3, 10))
        for name in ("newton-cholesky", "newton-cg", "lbfgs")
    },
    "l1": {
        "glmnet": (fit_glmnet, decades(8, 14)),
        "saga": (partial(fit_scikit_learn, "saga"), decades(4, 10)),
    },
}


def timed_fit(pipe, limit, fit, X, y, penalty, tolerance):
    """Send a fit's time and objective, and again whenever asked; die past the limit."""
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        fit(X[:300:2, :2], np.arange(150) % 3, penalty, 1e-2)  # loads the code
        while True:
            signal.setitimer(signal.ITIMER_PROF, limit)  # counts CPU time
            started = time.process_time()
            W, b = fit(X, y, penalty, tolerance)
            seconds = time.process_time() - started
            loss = -log_softmax(X @ W.T + b, axis=1)[np.arange(len(y)), y].mean()
            pipe.send((seconds, loss + penalty.value(W)))
            pipe.recv()


def measure(fit, problem, tolerance, optimum, limit):
    """Return (seconds, objective) from a process of its own; None on a time-out."""
    here, there = multiprocessing.Pipe()
    process = multiprocessing.Process(
        target=timed_fit, args=(there, limit, fit, *problem, tolerance)
    )
    process.start()
    there.close()
    try:
        seconds, value = here.recv()
        for _ in range(
            4 if value <= optimum * (1 + SUBOPTIMALITY) and seconds < 3 else 0
        ):
            here.send(None)
            seconds = min(seconds, here.recv()[0])
        return seconds, value
    except EOFError:
        process.join()
        if process.exitcode != -signal.SIGPROF:
            raise
        return None
    finally:
        process.kill()
        process.join()


def time_to_optimum(fit, tolerances, problem, optimum, limit):
    """The time at the loosest tolerance that reaches the target, or else infinity."""
    for tolerance in tolerances:
        if (result := measure(fit, problem, tolerance, optimum, limit)) is None:
            break
        seconds, value = result
        if value < optimum * (1 - SUBOPTIMALITY):
            raise SystemExit(f"A peer reached {value}, below Newton's {optimum}.")
        if value <= optimum * (1 + SUBOPTIMALITY):
            return seconds
    return np.inf


def compare_solvers(kind):
    print(f"\n{PENALTIES[kind]}")
    print_heading("case", "Newton", "fastest peer", "ratio")
    ratios, bound = [], ""
    for name, degree in CASES:
        data = load_dataset(name)
        X = StandardScaler().fit_transform(Powers(degree)(data.X.to_numpy()))
        X = np.ascontiguousarray(X)
        problem = X, np.unique(data.y, return_inverse=True)[1], PENALTIES[kind]
        optimum = measure(fit_ours, problem, 1e-13, 0, LIMIT)[1]
        ours = time_to_optimum(fit_ours, decades(2, 10), problem, optimum, LIMIT)
        best, winner = LIMIT, "none"
        for peer, (fit, tolerances) in PEERS[kind].items():
            # Only the fastest peer counts, so none needs far longer than the best yet.
            limit = min(LIMIT, 2 * best + 0.2)
            if (
                seconds := time_to_optimum(fit, tolerances, problem, optimum, limit)
            ) < best:
                best, winner = seconds, peer
        sign = "≥ " if winner == "none" else ""
        bound = bound or sign
        ratios.append(best / ours)
        print(
            f"| {name}, degree {degree} | {ours:.3f} s | {sign}{best:.3f} s, {winner} "
            f"| {sign}{ratios[-1]:.1f}× |",
            flush=True,
        )
    print(f"| geometric mean | | | {bound}{gmean(ratios):.1f}× |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PENALTIES)
    only = parser.parse_args().only
    for kind in [only] if only else PENALTIES:
        compare_solvers(kind)
