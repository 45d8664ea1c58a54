"""A false claim fails the build, and tells a reader so in one line."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab.book import claim, claims
from softmaxlab.book.experiments import captions

FALSE = [False, np.array([True, False])]
UNTESTED = [
    pd.Series([], dtype=bool),  # nothing is left to be true of
    lambda: {"iris": 1}["digits"] > 0,
    lambda: [][0],
]


@pytest.fixture
def said(monkeypatch):
    lines = []
    monkeypatch.setattr(claims, "say", lines.append)
    return lines


@pytest.mark.parametrize("holds", FALSE + UNTESTED)
def test_a_false_claim_fails_the_tests(holds):
    with pytest.raises(AssertionError, match="the forest leads"):
        claim(holds, "the forest leads")


@pytest.mark.parametrize("holds", FALSE)
def test_a_reader_gets_one_line(holds, said, monkeypatch):
    monkeypatch.delenv(claims.STRICT)
    assert not claim(holds, "the forest\n    leads.")
    assert said == ["*With your settings this no longer holds:* the forest leads."]


@pytest.mark.parametrize("holds", [True, np.ones((2, 2)) > 0, lambda: np.True_])
def test_a_true_claim_says_nothing(holds, said):
    assert claim(holds, "the forest leads") and said == []


@pytest.mark.parametrize("holds", UNTESTED)
def test_a_claim_about_what_the_reader_removed_is_not_called_false(
    holds, said, monkeypatch
):
    monkeypatch.delenv(claims.STRICT)
    assert not claim(holds, "the forest leads")
    assert said == ["*With your settings this was not tested:* the forest leads."]


@pytest.mark.parametrize("number", [-0.3, 1, np.array([0.2, 0.5])])
def test_a_number_is_no_claim_in_the_text_or_in_a_caption(number):
    with pytest.raises(TypeError, match="true or false"):
        claim(number, "a comparison was forgotten")
    with pytest.raises(TypeError, match="true or false"):
        captions.show_claimed(None, caption="", claims={"It": lambda: number}, alt="")


def test_a_caption_keeps_only_its_true_conclusions(said, monkeypatch):
    monkeypatch.delenv(claims.STRICT)
    monkeypatch.setattr(captions, "show", lambda _, caption, alt: said.append(caption))
    conclusions = {"It rises.": lambda: True, "It falls.": lambda: False}
    captions.show_claimed(None, caption="A curve.", claims=conclusions, alt="")
    assert said[0] == "A curve. It rises." and "It falls" in said[1]
