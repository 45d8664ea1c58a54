"""Bytes become the right text, or raise a question."""

import numpy as np
import pytest

from tests.data.reading.samples import noted


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "grün", "mäßig"]),
        ("cp1252", ["Temp °C", "café", "thé"]),
        ("utf-8", ["x", "não", "ação"]),
        ("gbk", ["年龄", "男", "女"]),
        ("utf-8", ["BMI", "low", "high"]),  # begins as a bitmap does
        ("utf-16", ["长度", "甲", "乙"]),
        ("utf-32", ["x", "é", "上"]),
    ],
)
def test_a_few_words_among_many_numbers_tell_the_encoding(read, encoding, words):
    figures = np.random.default_rng(0).random((400, 8)).round(2).astype(str)
    rows = "".join(f"{','.join(figures[n])},{words[1 + n % 2]}\n" for n in range(400))
    table = read(f"{words[0]},b,c,d,e,f,g,h,kind\n{rows}".encode(encoding))
    assert [table.X.columns[0], *table.y[:2]] == words
    assert noted(table, "encoding=") == (encoding != "utf-8")


def test_an_encoding_that_is_not_tried_gets_a_question(read):
    content = "вес,сорт\n1.5,груша\n2.5,яблоко\n".encode("cp1251")
    with pytest.raises(ValueError, match=r"(cp1252|gb18030).*encoding="):
        read(content)
    assert read(content, "сорт", encoding="cp1251").y.tolist() == ["груша", "яблоко"]


def test_a_few_chinese_names_among_english_ones(read):
    rows = "Coastal,Winter_Wheat,6.5,Grade_Two\nInland,Spring_Barley,2.5,Grade_One\n"
    table = read(("region_name,previous_crop,温度,等级\n" + rows * 9).encode("gbk"))
    assert (table.X.columns[-1], table.y.name) == ("温度", "等级")
