"""One huge cell: Newton arrives or warns, and scaling says what it flattened."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from softmaxlab import L1, L2, SoftmaxClassifier, load_dataset
from softmaxlab._support.wording import Note
from softmaxlab.fitting.scaling import OutlierWarning

WINE = load_dataset("wine")
CELLS, CODES = WINE.X.to_numpy(), np.unique(WINE.y, return_inverse=True)[1]


def signs_with(huge):
    X = np.random.default_rng(0).normal(size=(1000, 1))
    y = X[:, 0] > 0
    X[0] = huge
    return X, y


def objective(model, X, y):
    losses = -model.predict_log_proba(X)[np.arange(len(y)), y]
    return losses.mean() + model.penalty.value(model.coef_)


@pytest.mark.parametrize("huge", [1e6, 1e9, 1e12, 1e15, 1e30])
@pytest.mark.parametrize("penalty", [L2(1e-4), L1(1e-4), L2(1e-8)])
def test_a_far_row_on_its_own_side_is_as_if_left_out(penalty, huge):
    """Its loss is 0 at the optimum of the other rows, so that is the optimum of all."""
    X, y = signs_with(huge)
    signs, x = 2 * y[1:] - 1, X[1:, 0]

    def without_the_row(line):
        slope, bias = line
        losses = np.logaddexp(0, -signs * (slope * x + bias))
        return losses.sum() / len(y) + penalty.value(np.array([-slope, slope]) / 2)

    peer = minimize(without_the_row, [10, 0], method="Nelder-Mead")
    model = SoftmaxClassifier(penalty=penalty, scaling=None).fit(X, y)
    assert objective(model, X, y.astype(int)) == pytest.approx(peer.fun, rel=1e-6)


def bound_on_the_optimum(penalty, X, row):
    """The least J of the fits to three milder datasets: any weights give a bound."""
    tame = SoftmaxClassifier(penalty=penalty, scaling=None)
    others, far = np.arange(len(X)) != row, X != CELLS
    without_row = objective(tame.fit(X[others], CODES[others]), X, CODES)
    without_column = objective(tame.fit(X * ~far.any(axis=0), CODES), X, CODES)
    with warnings.catch_warnings(action="ignore"):
        nearer = tame.fit(np.where(far, np.sign(X) * 1e6, X), CODES)
    return min(without_row, without_column, objective(nearer, X, CODES))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("penalty", [L2(1e-3), L1(1e-3)])
def test_with_one_huge_cell_newton_arrives_or_warns(penalty, seed):
    rng, X = np.random.default_rng(seed), CELLS.copy()
    row = rng.integers(len(X))
    X[row, rng.integers(X.shape[1])] = rng.choice([-1, 1]) * 10 ** rng.uniform(9, 15)
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = SoftmaxClassifier(penalty=penalty, scaling=None).fit(X, CODES)
    warned = [each.category for each in caught] == [ConvergenceWarning]
    bound = bound_on_the_optimum(penalty, X, row)
    assert warned or objective(model, X, CODES) < bound * (1 + 1e-4)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
@pytest.mark.parametrize(("kind", "power"), [(L2, 2), (L1, 1)])
def test_a_change_of_unit_changes_neither_the_model_nor_the_stop(kind, power, unit):
    plain = SoftmaxClassifier(penalty=kind(0.01), scaling=None).fit(CELLS, CODES)
    other = SoftmaxClassifier(penalty=kind(0.01 * unit**power), scaling=None)
    other.fit(CELLS * unit, CODES)
    assert other.loss_history_[-1] == pytest.approx(plain.loss_history_[-1], rel=1e-8)


@pytest.mark.parametrize("scaling", ["standard", "minmax"])
def test_a_cell_that_flattens_its_column_is_named(scaling):
    X = WINE.X.copy()
    X.loc[17, "hue"] = 99999999
    message = r"column 'hue' holds 99999999 at row 17 .* between 0.48 and 1.71.*missing"
    with pytest.warns(OutlierWarning, match=message) as caught:
        SoftmaxClassifier(scaling=scaling).fit(X, WINE.y)
    assert caught[0].filename == __file__
    note = Note.of(caught[0].message)
    assert "'hue'" in note.finding and note.advice.startswith("If such a value")


def test_a_code_for_missing_values_is_found_in_many_rows_and_columns():
    X = CELLS.copy()
    X[5::10, 0], X[3, 7] = -9999, 1e12
    message = r"0 holds 18 values such as -9999 at row 5 .*7 holds 1e\+12 at row 3"
    with pytest.warns(UserWarning, match=message):
        SoftmaxClassifier().fit(X, CODES)


def test_a_far_row_of_weight_0_neither_warns_nor_counts():
    X, y = signs_with(1e12)
    model = SoftmaxClassifier().fit(X, y, np.arange(1000) > 0)
    assert model.score(X, y) > 0.99


def test_honest_skew_and_rare_flags_do_not_warn():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "income": rng.lognormal(10, 2, 1000),
            "rare flag": np.arange(1000) == 3,
            "mostly 0": rng.exponential(5000, 1000) * (rng.random(1000) < 0.05),
            "heavy tails": rng.standard_t(2, 1000),
        }
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        SoftmaxClassifier().fit(X, np.arange(1000) % 2)
    assert not caught
