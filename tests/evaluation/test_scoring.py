"""The measure decides the tuning, the intervals, the verdict and the best model."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from softmaxlab import SoftmaxClassifier, TunedSoftmax, compare
from softmaxlab.evaluation.metrics import baseline_grades, grades

MODELS = {
    "plain": SoftmaxClassifier(),
    "balanced": SoftmaxClassifier(class_weight="balanced"),
}
ILL = np.arange(1000) % 10 == 0
X = (np.random.default_rng(0).normal(size=1000) + 1.5 * ILL)[:, None]
Y = np.where(ILL, "ill", "well")


def test_the_grades_equal_scikit_learns():
    rng = np.random.default_rng(0)
    codes, S = rng.choice([0, 1, 3], 50), rng.dirichlet(np.ones(4), 50)
    S[0], guesses = np.eye(4)[2], rng.choice([0, 1, 3], 50)  # sure, and wrong
    assert grades(codes, guesses == codes, S) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(codes, guesses),
            "balanced_accuracy": metrics.balanced_accuracy_score(codes, guesses),
            "log_loss": metrics.log_loss(codes, S, labels=range(4)),
        }
    )


def test_the_baseline_knows_only_the_training_rows():
    codes, held = np.array([0, 0, 0, 1, 0, 1, 1, 1, 1]), np.arange(9) >= 4
    assert baseline_grades(codes, held) == pytest.approx(
        {
            "accuracy": 1 / 5,
            "balanced_accuracy": 1 / 2,
            "log_loss": -(np.log(3 / 4) + 4 * np.log(1 / 4)) / 5,
        }
    )


@pytest.mark.parametrize(
    ("scoring", "best", "other", "words"),
    [
        ("accuracy", "plain", "balanced", "highest accuracy"),
        ("balanced_accuracy", "balanced", "plain", "highest balanced accuracy"),
        ("log_loss", "plain", "balanced", "lowest log-loss"),
    ],
)
def test_the_measure_decides(scoring, best, other, words):
    result = compare(X, Y, MODELS, 5, n_jobs=1, scoring=scoring, repeats=2)
    assert result.verdict.startswith(f"{best!r} has the {words}, ")
    assert f"detectably better than {other!r}" in result.verdict
    assert result.best_name == best
    assert result.best_model[-1].class_weight == MODELS[best].class_weight

    by_fold = result.scores.pivot(index=["repeat", "fold"], columns="model")[scoring]
    gaps = by_fold[other] - by_fold[best]
    ends = stats.t.interval(0.95, 9, gaps.mean(), gaps.std() * (1 / 10 + 1 / 4) ** 0.5)
    assert result.difference(other, best) == pytest.approx((gaps.mean(), *ends))
    assert result.table.at[other, "difference"] == pytest.approx(gaps.mean())

    above, below = result.plot().axes
    assert words.endswith(above.get_xlabel().partition(" of each")[0])
    drawn = below.collections[-1].get_offsets()[:, 0].sum()
    assert drawn == pytest.approx(gaps.mean() * (1 if scoring == "log_loss" else 100))


def test_with_very_unequal_classes_accuracy_comes_with_the_rarest_recall():
    result = compare(X, Y, MODELS, 5, n_jobs=1)
    found = (result.predictions()[ILL] == "ill").sum()
    (note,) = result.notes
    assert f"{found} of the 100 rows of the rarest, 'ill': a recall of {found}%" in note
    assert "scoring='balanced_accuracy'" in note
    assert compare(X, Y, MODELS, 2, n_jobs=1, scoring="log_loss").notes == ()


def test_a_search_serves_the_comparisons_measure_unless_it_has_its_own():
    candidates = list(MODELS.values())
    for own, expected in [(None, "balanced"), ("accuracy", None)]:
        search = TunedSoftmax(candidates, [1e-3], scoring=own)
        result = compare(X, Y, {"m": search}, 2, 1, scoring="balanced_accuracy")
        assert result.best_model[-1].best_estimator_.class_weight == expected
        assert search.scoring == own
