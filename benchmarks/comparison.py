"""The CPU time of `TunedSoftmax`, `sweep` and `compare`, beside scikit-learn.

Each pair tries the same values of λ of a linear model, on the same outer folds.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import print_heading
from softmaxlab import SoftmaxClassifier, TunedSoftmax, compare, load_dataset, sweep
from softmaxlab.evaluation.encoding import TableEncoder

FOLDS = 5
STRENGTHS = TunedSoftmax().strengths
SWEPT = [1e-1, 1e-2, 1e-3, 1e-4]


def peer(model):
    """The model behind the same encoding and scaling."""
    numbers = make_column_selector(dtype_include="number")
    encoder = make_column_transformer(
        (SimpleImputer(strategy="median"), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(encoder, StandardScaler(), model)


def Cs(strengths, y, fraction):
    """scikit-learn's C for each λ, in a fit to this fraction of the examples."""
    return 1 / (min(y.nunique() - 1, 2) * len(y) * fraction * np.array(strengths))


def peer_search(y, fraction):
    grid = Cs(STRENGTHS, y, fraction * 2 / 3)
    return LogisticRegressionCV(Cs=grid, cv=3, scoring="neg_log_loss", max_iter=1000)


def timed(function):
    start = time.process_time()
    return function(), time.process_time() - start


def time_tuning(X, y):
    """Tune on every second example, and score on the others."""
    X = TableEncoder().fit_transform(X).to_numpy()
    for model in TunedSoftmax(), make_pipeline(StandardScaler(), peer_search(y, 0.5)):
        predicted, seconds = timed(
            lambda m=model: m.fit(X[::2], y[::2]).predict(X[1::2])
        )
        yield np.mean(predicted == y[1::2]), seconds


def time_sweep(X, y):
    options = {"grid": {"strength": SWEPT}, "folds": FOLDS, "n_jobs": 1}
    ours, seconds = timed(lambda: sweep(X, y, SoftmaxClassifier(), **options))
    yield ours.table["validation"].max(), seconds
    search = GridSearchCV(
        peer(LogisticRegression(max_iter=1000)),
        {"logisticregression__C": Cs(SWEPT, y, 1 - 1 / FOLDS)},
        cv=PredefinedSplit(ours.comparison.folds),
        refit=False,
        return_train_score=True,
    )
    yield timed(lambda: search.fit(X, y).cv_results_["mean_test_score"].max())


def time_compare(X, y):
    ours, seconds = timed(lambda: compare(X, y, {"m": TunedSoftmax()}, FOLDS, n_jobs=1))
    yield ours.table["accuracy"].item(), seconds
    theirs, folds = peer(peer_search(y, 1 - 1 / FOLDS)), PredefinedSplit(ours.folds)
    yield timed(
        lambda: cross_val_score(theirs, X, y, cv=folds, scoring="accuracy").mean()
    )


CALLS = {
    "TunedSoftmax": ("LogisticRegressionCV", time_tuning),
    "sweep": ("GridSearchCV", time_sweep),
    "compare": ("nested LogisticRegressionCV", time_compare),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = ["wine", "credit.g", "vehicle", "digits", "dry-bean"]
    parser.add_argument("datasets", nargs="*", default=default)
    datasets = {name: load_dataset(name) for name in parser.parse_args().datasets}
    iris = load_dataset("iris")
    print_heading("call", "peer", "dataset", "ours", "scikit-learn", "ratio")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for call, (name_of_peer, run) in CALLS.items():
            list(run(iris.X, iris.y))  # so that no row pays for the imports
            for name, data in datasets.items():
                (ours, first), (theirs, second) = run(data.X, data.y)
                print(
                    f"| {call} | {name_of_peer} | {name} | {ours:.1%} in {first:.2f} s "
                    f"| {theirs:.1%} in {second:.2f} s | {second / first:.1f}× |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
