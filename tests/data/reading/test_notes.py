"""Notes and questions carry their advice apart, in either language."""

import pytest

from softmaxlab._support.wording import Note


@pytest.mark.parametrize(("language", "word"), [("en", "Left out"), ("zh", "已略去")])
def test_the_advice_is_code_in_every_language(read, monkeypatch, language, word):
    monkeypatch.setenv("SOFTMAXLAB_LANGUAGE", language)
    [note] = read("{a} id,x,kind\n1,0.5,a\n2,1.5,b\n").notes
    assert note.finding.startswith(word) and "=" not in note.finding
    assert "keep=['{a} id']" in note.advice
    with pytest.raises(ValueError) as raised:
        read("x;kind\n1.651;a\n656;b\n")
    asked = Note.of(raised.value)
    assert "1651" in asked.finding and "decimal=','" in asked.advice
