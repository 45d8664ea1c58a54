"""Charts fit any number of panels and classes, and any names."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab import SoftmaxClassifier, load_dataset, plots
from softmaxlab.book.figures import confusions_figure
from softmaxlab.data import Dataset

WORDS = ["$x^$", "_hidden", "<b>", "a very long name " * 6]
FRAME = pd.DataFrame(np.arange(1.0, 13).reshape(3, 4), [1, 2, 3], WORDS)
GAINS = pd.DataFrame({"difference": 0.02, "low": 0.01, "high": 0.03}, ["a", "b"])
MOONS = load_dataset("moons", n_rows=20)


def even(points):
    return np.full((len(points), 2), 0.5)


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


@pytest.mark.parametrize("count", [1, 3, 5])
@pytest.mark.parametrize(
    ("draw", "panel"),
    [
        (lambda panels: plots.lines_figure(panels, "x", "y"), FRAME),
        (lambda panels: plots.bars_figure(panels, "x", "y"), FRAME),
        (lambda panels: plots.intervals_figure(panels, "x"), GAINS),
        (plots.regions_figure, (even, MOONS)),
        (confusions_figure, FRAME),
    ],
)
def test_there_is_one_titled_panel_for_each_frame(draw, panel, count):
    titles = list("abcde"[:count])
    figure = draw(dict.fromkeys(titles, panel))
    assert [axes.get_title() for axes in figure.axes] == titles


def test_the_panel_above_an_empty_place_names_its_axis():
    figure = plots.lines_figure(dict.fromkeys("abcde", FRAME), "x", "y")
    assert [axes.get_xlabel() for axes in figure.axes] == ["", "", "", "x", "x"]


@pytest.mark.parametrize("draw", [plots.lines_figure, plots.bars_figure])
def test_names_stay_text_and_inside_the_figure(draw):
    figure = draw(dict.fromkeys(WORDS, FRAME), "x", "y")
    figure.draw_without_rendering()  # as maths, $x^$ would be an error
    assert len(legend(figure)) == len(WORDS)
    assert figure.legends[0].get_window_extent().width <= figure.bbox.width


def test_a_name_has_one_colour_in_all_panels_and_shares_it_with_no_other():
    both = pd.DataFrame({"SGD": [1, 2], "linear": [2, 3]})  # both are usually blue
    first, second = plots.lines_figure({"a": both, "b": both[["linear"]]}, "", "").axes
    assert first.lines[0].get_color() != first.lines[1].get_color()
    assert second.lines[0].get_color() == first.lines[1].get_color()


def test_a_logarithmic_axis_keeps_a_point_at_zero():
    figure = plots.lines_figure(FRAME.set_axis([0, 0.01, 1]), "x", "y", log="x")
    assert figure.axes[0].get_xlim()[0] <= 0


def test_an_interval_stands_beside_its_own_name_where_panels_differ():
    first, second = plots.intervals_figure({"1": GAINS, "2": GAINS[1:]}, "x").axes
    assert [label.get_text() for label in first.get_yticklabels()] == ["a", "b"]
    assert second.collections[1].get_offsets().compressed().tolist()[-2:] == [2, 1]


def test_regions_name_the_columns_and_every_one_of_many_classes():
    X = pd.DataFrame({"$x^$": np.arange(28.0), "flat": 1.0})
    data = Dataset(X, pd.Series(np.arange(28) // 2), "many")
    figure = plots.regions_figure({"": (SoftmaxClassifier().fit(X, data.y), data)})
    figure.draw_without_rendering()
    assert legend(figure) == [f"label {k}" for k in range(14)]
    assert figure.axes[0].get_ylabel() == "flat"


def test_regions_of_a_wider_dataset_are_refused_with_the_remedy():
    with pytest.raises(ValueError, match="'iris' has 4 columns"):
        plots.regions_figure({"": (even, load_dataset("iris"))})
