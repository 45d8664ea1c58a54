"""check_gradient where rounding matters."""

import re

import numpy as np
import pytest

from softmaxlab import check_gradient


def test_a_gradient_of_0_passes_at_a_minimum_and_no_other_does():
    def bowl(w):
        return 1000 + np.sum(np.cosh(w - 0.3))

    assert check_gradient(bowl, lambda w: np.sinh(w - 0.3), [0.3, 0.3])
    assert not check_gradient(bowl, lambda w: w / 1000, [0.3, 0.3])


def test_rounding_that_would_excuse_any_gradient_is_refused_with_a_remedy():
    def lifted(w):
        return 1e12 + np.sum(w**2)

    with pytest.raises(ValueError, match="larger step"):
        check_gradient(lifted, np.zeros_like, [1.0, -3.0])
    assert check_gradient(lifted, lambda w: 2 * w, [1.0, -3.0], step=1)
    assert not check_gradient(lifted, np.zeros_like, [1.0, -3.0], step=1)


def test_the_results_and_the_errors_are_translated(monkeypatch):
    monkeypatch.setenv("SOFTMAXLAB_LANGUAGE", "zh")
    results = [check_gradient(np.sum, g, [1.0, -3.0]) for g in (np.ones_like, np.sign)]
    with pytest.raises(ValueError) as error:
        check_gradient(np.sum, np.sum, [1.0, -3.0])
    texts = [*map(repr, results), str(error.value)]
    assert [bool(each) for each in results] == [True, False] and "[1]" in texts[1]
    assert not any(re.search("[a-z]{2}", text) for text in texts)
