"""The learnt basis: its gradient, what it learns, and what it refuses."""

import pickle

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.model_selection import train_test_split

from softmaxlab import HiddenLayer, SoftmaxClassifier, check_gradient, load_dataset
from softmaxlab.bases.hidden_layer import backpropagate


def network_loss(V, W, rows, Y):
    scores = (rows @ V).clip(0) @ W[:-1] + W[-1]
    return -np.sum(Y * log_softmax(scores, axis=1)) / len(rows)


@pytest.mark.parametrize("seed", range(3))
def test_backpropagation_agrees_with_finite_differences(seed):
    rng = np.random.default_rng(seed)
    rows = np.c_[rng.normal(size=(7, 3)), np.ones(7)]
    V, W = rng.normal(size=(4, 5)), rng.normal(size=(6, 3))
    Y = np.eye(3)[rng.integers(3, size=7)]
    grad_V, grad_W = backpropagate(V, W, rows, Y)
    assert check_gradient(lambda V: network_loss(V, W, rows, Y), lambda _: grad_V, V)
    assert check_gradient(lambda W: network_loss(V, W, rows, Y), lambda _: grad_W, W)


def test_the_steps_are_adams_on_the_penalised_loss_at_a_decaying_rate():
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=(9, 2)), np.arange(9) % 3
    layer = HiddenLayer(4, learning_rate=0.1, batch_size=5, steps=4)
    found = layer.fit(X, np.random.default_rng(1), labels).V

    rng, rows, Y = np.random.default_rng(1), np.c_[X, np.ones(9)], np.eye(3)[labels]
    batches = rng.choice(9, (4, 5))
    weights = np.r_[rng.standard_normal(12) / np.sqrt(3), np.zeros(15)]
    penalised = np.r_[np.arange(12) < 8, np.arange(15) < 12]
    mean = square = 0
    for t, rate in enumerate([0.1, 0.075, 0.05, 0.025], start=1):
        V, W, batch = (
            weights[:12].reshape(3, 4),
            weights[12:].reshape(5, 3),
            batches[t - 1],
        )
        gradient = np.concatenate(backpropagate(V, W, rows[batch], Y[batch]), axis=None)
        gradient += 2 / 9 * weights * penalised
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        root = np.sqrt(square / (1 - 0.999**t)) + 1e-8
        weights = weights - rate * mean / (1 - 0.9**t) / root
    np.testing.assert_allclose(found, weights[:12].reshape(3, 4))


def test_learnt_units_beat_the_random_ones_that_they_start_from():
    digits = load_dataset("digits")
    X, X_test, y, y_test = train_test_split(digits.X, digits.y, random_state=0)
    learnt, untrained = (
        SoftmaxClassifier(HiddenLayer(12, steps=steps)).fit(X, y).score(X_test, y_test)
        for steps in (None, 1)
    )
    assert learnt > 0.94
    assert untrained < 0.8


def test_the_seed_decides_the_features_and_a_pickle_keeps_them():
    moons = load_dataset("moons")
    first, again, other = (
        SoftmaxClassifier(HiddenLayer(3, steps=20), random_state=seed).fit(
            moons.X, moons.y
        )
        for seed in (0, 0, 1)
    )
    features = pickle.loads(pickle.dumps(first)).features(moons.X)
    assert np.shape(features) == (len(moons.X), 3)
    np.testing.assert_array_equal(features, again.features(moons.X))
    assert not np.allclose(features, other.features(moons.X))


def test_rows_of_negligible_weight_do_not_shape_the_basis():
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=(40, 2)), np.arange(40) % 2
    weights = np.where(np.arange(40) < 20, 3, 1e-30)
    flipped = np.where(np.arange(40) < 20, labels, 1 - labels)
    first, second = (
        HiddenLayer(3, steps=20).fit(X, np.random.default_rng(1), each, weights).V
        for each in (labels, flipped)
    )
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(("n_rows", "steps"), [(9, 500), (5120, 1000), (30000, 4000)])
def test_the_default_is_25_epochs_within_limits(n_rows, steps, monkeypatch):
    monkeypatch.setattr(
        HiddenLayer, "train", lambda self, rows, Y, penalty, batches, rng: batches
    )
    X, labels = np.zeros((n_rows, 1)), np.arange(n_rows) % 2
    assert HiddenLayer(1).fit(X, np.random.default_rng(0), labels).V.shape == (
        steps,
        128,
    )


@pytest.mark.parametrize(
    "setting",
    [
        {"n_units": 0},
        {"strength": -1},
        {"learning_rate": 0},
        {"batch_size": 1.5},
        {"steps": 0},
    ],
)
def test_a_bad_hyperparameter_is_named(setting):
    with pytest.raises(ValueError, match=f"^{next(iter(setting))} must"):
        HiddenLayer(**{"n_units": 2, **setting})


def test_what_cannot_be_trained_is_refused_with_the_remedy():
    X, y = np.arange(8.0).reshape(4, 2), [0, 1, 0, 1]
    with pytest.raises(ValueError, match=r"GB of memory.*or units"):
        SoftmaxClassifier(HiddenLayer(10**7)).fit(X, y)
    with pytest.raises(ValueError, match="Lower learning_rate"):
        SoftmaxClassifier(HiddenLayer(4, learning_rate=1e300, steps=9)).fit(X, y)
    with pytest.raises(ValueError, match="labels"):
        HiddenLayer(2).fit(X, np.random.default_rng(0))


def test_the_units_are_numbered_from_one():
    layer = HiddenLayer(2, steps=1).fit(
        np.eye(3), np.random.default_rng(0), np.arange(3)
    )
    assert layer.names("abc") == ["unit 1", "unit 2"]


def test_a_given_strength_takes_the_place_of_one_over_the_rows():
    def learnt(strength):
        layer = HiddenLayer(2, strength=strength, steps=3)
        return layer.fit(np.eye(4), np.random.default_rng(0), np.arange(4)).V

    np.testing.assert_array_equal(learnt(0.25), learnt(None))
    assert not np.allclose(learnt(0), learnt(None))


def test_one_weight_that_overflows_is_enough_to_refuse_the_layer(monkeypatch):
    monkeypatch.setattr(HiddenLayer, "train", lambda *_: np.array([[1, np.inf]]))
    with pytest.raises(ValueError, match="diverged"):
        HiddenLayer(2, steps=1).fit(np.eye(2), np.random.default_rng(0), np.arange(2))


def test_the_memory_limit_counts_the_layers_copies_and_the_batches():
    # 8 × 10⁶ × (15 + 10) numbers for the layer, 5 × 10⁶ × 10 row numbers, and X thrice.
    layer = HiddenLayer(10**6, batch_size=10, steps=5 * 10**6)
    assert layer.workspace(np.empty((1, 15))) == 250_000_000 + 45
