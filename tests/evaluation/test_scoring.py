"""The metric decides the tuning, the intervals, the verdict and the best model."""

import numpy as np
import pytest
from scipy import stats

from softmaxlab import SoftmaxClassifier, TunedSoftmax, compare

MODELS = {
    "plain": SoftmaxClassifier(),
    "balanced": SoftmaxClassifier(class_weight="balanced"),
}
ILL = np.arange(1000) % 10 == 0
X = (np.random.default_rng(0).normal(size=1000) + 1.5 * ILL)[:, None]
Y = np.where(ILL, "ill", "well")


@pytest.mark.parametrize(
    ("scoring", "best", "other", "words"),
    [
        ("accuracy", "plain", "balanced", "highest accuracy"),
        ("balanced_accuracy", "balanced", "plain", "highest balanced accuracy"),
        ("log_loss", "plain", "balanced", "lowest log-loss"),
    ],
)
def test_the_metric_decides(scoring, best, other, words):
    result = compare(X, Y, MODELS, 5, n_jobs=1, scoring=scoring, repeats=2)
    assert result.verdict.startswith(f"{best!r} has the {words}, ")
    assert f"lead over {other!r} is statistically significant" in result.verdict
    assert result.best_name == best
    assert result.best_model[-1].class_weight == MODELS[best].class_weight

    by_fold = result.scores.pivot(index=["repeat", "fold"], columns="model")[scoring]
    differences = by_fold[other] - by_fold[best]
    ends = stats.t.interval(
        0.95, 9, differences.mean(), differences.std() * (1 / 10 + 1 / 4) ** 0.5
    )
    assert result.difference(other, best) == pytest.approx((differences.mean(), *ends))
    assert result.table.at[other, "difference"] == pytest.approx(differences.mean())

    above, below = result.plot().axes
    assert words.endswith(above.get_xlabel().partition(" of each")[0])
    drawn = below.collections[-1].get_offsets()[:, 0].sum()
    assert drawn == pytest.approx(
        differences.mean() * (1 if scoring == "log_loss" else 100)
    )


def test_with_class_imbalance_accuracy_comes_with_the_rarest_recall():
    result = compare(X, Y, MODELS, 5, n_jobs=1)
    found = (result.predictions()[ILL] == "ill").sum()
    (note,) = result.notes
    assert f"{found} of the 100 examples of the rare class 'ill'" in note
    assert "scoring='balanced_accuracy'" in note
    assert compare(X, Y, MODELS, 2, n_jobs=1, scoring="log_loss").notes == ()


def test_a_search_serves_the_comparisons_metric_unless_it_has_its_own():
    candidates = list(MODELS.values())
    for own, expected in [(None, "balanced"), ("accuracy", None)]:
        search = TunedSoftmax(candidates, [1e-3], scoring=own)
        result = compare(X, Y, {"m": search}, 2, 1, scoring="balanced_accuracy")
        assert result.best_model[-1].best_estimator_.class_weight == expected
        assert search.scoring == own
