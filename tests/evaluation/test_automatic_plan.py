"""What AutoSoftmax asks of its search and of its last fit, with both stood in for."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from softmaxlab import L2, AutoSoftmax, Newton, SoftmaxClassifier, TunedSoftmax
from softmaxlab.bases import Similarities
from softmaxlab.tuning import automatic

FOUND = 0.006  # the λ that the search is made to find, with its third candidate


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    asked = SimpleNamespace()

    def search(self, X, y, counts, groups):
        vars(asked).update(search=self, X=X, y=y, counts=counts, groups=groups)
        self.best_estimator_ = SoftmaxClassifier(self.candidates[2].basis, L2(FOUND))
        self.validation_losses_ = pd.DataFrame({FOUND: [4.0, 3, 1, 2]})

    def last_fit(self, X, y, strengths, sample_weight):
        vars(asked).update(last_fit=(X, y, sample_weight), strengths=strengths)
        return [self]

    monkeypatch.setattr(TunedSoftmax, "fit", search)
    monkeypatch.setattr(SoftmaxClassifier, "path", last_fit)
    return asked


def numbered(n_rows, n_classes=3):
    """Return rows that hold their own number, and labels in turn."""
    return np.arange(n_rows, dtype=float)[:, None], np.arange(n_rows) % n_classes


def test_every_candidate_and_the_search_get_the_settings(asked):
    settings = {"folds": 4, "random_state": 7, "scoring": "balanced_accuracy"}
    model = AutoSoftmax(max_centres=12, **settings).fit(*numbered(30))
    assert settings.items() <= asked.search.get_params().items()
    candidates = asked.search.candidates
    bases = [None, *(Similarities(12, sharpness) for sharpness in (0, 0.5, 1))]
    assert [each.basis for each in candidates] == bases
    for each in [*candidates, model.best_estimator_]:
        assert (each.class_weight, each.random_state) == ("balanced", 7)
        assert each.solver == Newton(tolerance=1e-3)


def test_the_winner_is_named_and_fitted_to_what_was_given(asked):
    given = (*numbered(30), np.ones(30))
    model = AutoSoftmax(max_centres=12).fit(*given)
    assert (model.choice_, model.best_estimator_.basis) == ("blend", Similarities(12))
    assert list(map(id, asked.last_fit)) == list(map(id, given))
    losses = model.validation_losses_[FOUND]
    assert losses.to_dict() == {"linear": 4, "smooth": 3, "blend": 1, "sharp": 2}
    assert losses.index.name == "candidate"


def test_the_search_sees_the_rows_that_count_sorted_with_their_groups(asked):
    X, y = np.array([[5.0], [1], [9], [1], [3]]), np.array(list("abaab"))
    AutoSoftmax().fit(X, y, [1, 2, 0, 3, 4], groups=list("pqrsp"))
    assert asked.X[:, 0].tolist() == [1, 1, 3, 5]
    assert (asked.y.tolist(), asked.counts.tolist()) == (list("abba"), [3, 2, 4, 1])
    assert asked.groups.tolist() == [3, 1, 0, 0]


def test_a_long_table_is_sampled_and_its_strength_scaled_to_the_whole(asked):
    AutoSoftmax(folds=5).fit(*numbered(6000), np.full(6000, 2.0))
    assert len(np.unique(asked.X)) == len(asked.X) == 1500
    assert asked.X.mean() == pytest.approx(3000, rel=0.05)
    assert asked.strengths == [pytest.approx(FOUND * 4 / 5 / 4**2)]


def test_the_sample_keeps_ten_rows_of_a_rare_class(asked):
    X, y = numbered(20_000, n_classes=2)
    y[:12], y[12:15] = 2, 3
    AutoSoftmax().fit(X, y)
    assert np.bincount(asked.y)[2:].tolist() == [10, 3]


@pytest.mark.parametrize(
    ("affordable", "searched", "last"), [(0, 10, 10), (20, 20, 160), (500, 300, 1000)]
)
def test_the_centres_follow_the_budget_within_limits(
    affordable, searched, last, asked, monkeypatch
):
    questions = []

    def most_columns(n_rows, n_classes, share):
        questions.append((n_rows, n_classes))
        return affordable * share

    monkeypatch.setattr(automatic, "most_columns", most_columns)
    model = AutoSoftmax().fit(*numbered(2000))
    assert questions == [(1500, 3), (2000, 3)]
    assert asked.search.candidates[1].basis.n_centres == searched
    assert model.best_estimator_.basis.n_centres == last


@pytest.mark.parametrize(("name", "value"), [("max_centres", 0), ("random_state", -1)])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        AutoSoftmax(**{name: value}).fit(*numbered(9))
