"""The CPU time of `compare`, beside scikit-learn's nested cross-validation.

Both tune λ of a linear model on three inner folds, within the same outer folds.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import print_heading
from softmaxlab import TunedSoftmax, compare, load_dataset


def peer(n_examples, n_classes, strengths):
    """The same encoding, scaling and values of λ, with scikit-learn's own solver."""
    encoder = make_column_transformer(
        (
            SimpleImputer(strategy="median"),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    Cs = 1 / (min(n_classes - 1, 2) * n_examples * np.array(strengths))
    search = LogisticRegressionCV(Cs=Cs, cv=3, scoring="neg_log_loss", max_iter=1000)
    return make_pipeline(encoder, StandardScaler(), search)


def print_row(name, folds):
    data, ours = load_dataset(name), TunedSoftmax()
    inner_size = len(data.y) * (folds - 1) / folds * 2 / 3
    theirs = peer(inner_size, data.y.nunique(), ours.strengths)
    start = time.process_time()
    result = compare(data.X, data.y, {"linear": ours}, folds, n_jobs=1)
    middle = time.process_time()
    same_folds = PredefinedSplit(result.folds)
    scores = cross_val_score(theirs, data.X, data.y, cv=same_folds, scoring="accuracy")
    first, second = middle - start, time.process_time() - middle
    print(
        f"| {name} | {result.table['accuracy'].item():.1%} in {first:.1f} s "
        f"| {scores.mean():.1%} in {second:.1f} s | {second / first:.1f}× |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = ["wine", "breast-cancer", "digits", "credit.g", "vehicle"]
    parser.add_argument("datasets", nargs="*", default=default)
    parser.add_argument("--folds", type=int, default=10)
    options = parser.parse_args()
    print_heading("dataset", "compare", "scikit-learn", "ratio")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for name in options.datasets:
            print_row(name, options.folds)


if __name__ == "__main__":
    main()
