"""Names and labels appear as typed, and never act as markup, maths or formulas."""

import csv
import warnings

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from softmaxlab import SoftmaxClassifier, compare, plots, read_table, save_predictions
from softmaxlab.book import table as tables

WORDS = ["<b>", "$x^$", "=1+1", "长度"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "own.csv"
    codes = np.arange(40) % 4
    values = np.random.default_rng(0).normal(size=(40, 4)) + 9 * np.eye(4)[codes]
    pd.DataFrame(values, columns=WORDS).assign(kind=np.take(WORDS, codes)).to_csv(
        path, index=False
    )
    return read_table(path)


@pytest.fixture(scope="module")
def result(data):
    return compare(data.X, data.y, dict.fromkeys(WORDS, SoftmaxClassifier()), 2, 1)


def test_tables_show_the_text_as_typed(data, result, monkeypatch):
    shown = []
    monkeypatch.setattr(tables, "publish", shown.append)
    tables.show_table(result.weights())
    for html in (shown[0]["text/html"], data._repr_html_()):
        page = BeautifulSoup(html, "html.parser")
        assert all(word in page.get_text() for word in WORDS)
        assert not page.select("b, .math")
        assert page.select(".mathjax_ignore, pre")


def test_figures_draw_the_text_with_no_maths_and_no_empty_box(result):
    if not any("CJK" in name for name in font_manager.get_font_names()):
        pytest.skip("no Chinese font is installed")
    for figure in (
        result.plot(),
        plots.confusion_figure(result.confusion()),
        plots.weights_figure(result.weights()),
    ):
        figure.draw_without_rendering()  # as maths, $x^$ would be an error
        labels = [label.get_text() for label in figure.axes[0].get_yticklabels()]
        assert sorted(label.replace("\\$", "$") for label in labels) == sorted(WORDS)
        with warnings.catch_warnings(action="error"):  # a plain Figure reports boxes
            Figure.draw(figure, FigureCanvasAgg(figure).get_renderer())


def test_saved_labels_cannot_become_formulas(data, result, tmp_path):
    path = tmp_path / "predictions.csv"
    for _ in range(2):  # an earlier file of predictions may be replaced
        returned = save_predictions(result.best_model, data, path)
    assert returned["prediction"].tolist() == data.y.tolist()
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert [row[:2] for row in rows[1:5]] == [
        ["2", "<b>"],
        ["3", "$x^$"],
        ["4", "'=1+1"],
        ["5", "长度"],
    ]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_no_file_of_the_users_is_overwritten(data, result, tmp_path):
    other = tmp_path / "training.csv"
    other.write_text("x,kind\n")
    for path in (data.source, other):
        before = path.read_bytes()
        with pytest.raises(FileExistsError, match="another name"):
            save_predictions(result.best_model, data, path)
        assert path.read_bytes() == before
