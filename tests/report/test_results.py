"""What a report's conclusion opens with."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from softmaxlab import Powers, SoftmaxClassifier, compare
from softmaxlab.report import show_conclusion

X = np.random.default_rng(0).normal(size=(300, 3))
RINGS = (X**2).sum(axis=1) > 2.4
MODELS = {"linear": SoftmaxClassifier(), "powers": SoftmaxClassifier(Powers(2))}


@pytest.mark.parametrize(
    ("y", "models", "opening"),
    [
        (RINGS, MODELS, "The model 'powers' improves on the linear accuracy"),
        (np.arange(300) % 2, MODELS, "No model, linear or not, is significantly"),
        (RINGS, {"linear": DummyClassifier()}, "The chosen model, 'linear', never"),
        (X[:, 1] > 0, MODELS, "Column 'x2' gives the label away"),
    ],
)
def test_what_undermines_the_answer_comes_first(y, models, opening, monkeypatch):
    shown = []
    monkeypatch.setattr("softmaxlab.report.notes.publish", shown.append)
    result = compare(X, y, models, 5, n_jobs=1)
    show_conclusion(result, result.importances(shuffles=1))
    text = shown[0]["text/plain"]
    assert text.startswith(opening) and text.endswith("at random into 5 folds.")
