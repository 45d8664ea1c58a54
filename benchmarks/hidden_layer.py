"""Accuracy and CPU time of `HiddenLayer`, beside an equally wide `MLPClassifier`."""

import time
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import print_heading
from softmaxlab import HiddenLayer, SoftmaxClassifier, load_dataset

UNITS, SPLITS = 100, 3


def ours(seed):
    return SoftmaxClassifier(HiddenLayer(UNITS), random_state=seed)


def peer(seed):
    return make_pipeline(StandardScaler(), MLPClassifier((UNITS,), random_state=seed))


def accuracy_and_time(make_model, data, seed):
    X, X_test, y, y_test = train_test_split(
        data.X, data.y, stratify=data.y, random_state=seed
    )
    start = time.process_time()
    model = make_model(seed).fit(X, y)
    seconds = time.process_time() - start
    return model.score(X_test, y_test), seconds


def main():
    print_heading("dataset", "`HiddenLayer`", "`MLPClassifier`", "gain", "speed")
    for name in ("digits", "letter"):
        data = load_dataset(name)
        runs = [
            [accuracy_and_time(model, data, seed) for model in (ours, peer)]
            for seed in range(SPLITS)
        ]
        (accuracy, seconds), (peer_accuracy, peer_seconds) = np.mean(runs, axis=0)
        print(
            f"| {name} | {accuracy:.1%} in {seconds:.2f} s "
            f"| {peer_accuracy:.1%} in {peer_seconds:.2f} s "
            f"| {100 * (accuracy - peer_accuracy):+.1f} points "
            f"| {peer_seconds / seconds:.1f}× |"
        )


if __name__ == "__main__":
    # MLPClassifier warns when it has used its 200 epochs.
    warnings.filterwarnings("ignore", "Stochastic Optimizer", ConvergenceWarning)
    with threadpool_limits(1):
        main()
