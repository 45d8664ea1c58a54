"""A message is a template with its values, and a note keeps its advice apart."""

import pickle
import re

import pytest
import sympy as sp

from softmaxlab._support.wording import Note, listing
from softmaxlab.i18n import tr, use_language
from softmaxlab.i18n.messages import LANGUAGE, entries
from softmaxlab.symbolic import check_derivative
from tools.messages import message_catalogues


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")


def test_every_template_has_its_chinese():
    catalogues = {f: found for f, found in message_catalogues().items() if found}
    assert len(catalogues) > 10
    for file, templates in catalogues.items():
        assert file.exists(), f"Run `python run.py translate` for {file.name}."
        assert {each.msgid for each in templates} <= {*entries(file)}, file.name


def test_english_is_the_default_and_an_unknown_language_is_refused(monkeypatch):
    monkeypatch.delenv(LANGUAGE, raising=False)
    assert tr("Show the solution") == "Show the solution"
    with pytest.raises(ValueError, match="'en' or 'zh'"):
        use_language("fr")


def test_a_value_is_never_translated_or_read_as_a_template(chinese):
    assert listing(["a factor or sign", "{last}", "Close ✕"], joint="or") == (
        "a factor or sign、{last}或Close ✕"
    )


def test_a_note_is_a_string_that_keeps_its_parts_through_pickling_and_raising():
    note = pickle.loads(pickle.dumps(Note("Use 'If' was found.", "Try keep=.")))
    assert note == "Use 'If' was found. Try keep=."
    found = Note.of(ValueError(note))
    assert (found.finding, found.advice) == ("Use 'If' was found.", "Try keep=.")


def test_a_verdict_on_a_derivative_is_wholly_chinese(chinese):
    t = sp.Symbol("t")
    right, wrong = (check_derivative(t**2, t, each) for each in (2 * t, t))
    assert (repr(right), right.verdict) == ("正确", "correct")
    assert repr(wrong).startswith("错误") and not re.search("[a-z]{2}", repr(wrong))
    undecided = repr(check_derivative(t**2, t, sp.oo))
    assert undecided == "无法判定：oo不是有限的实数"
