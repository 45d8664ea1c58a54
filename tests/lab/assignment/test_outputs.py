"""A chart's points stand where its own axis says that they do."""

import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from softmaxlab.lab.assignment.outputs import show_lines, show_table

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def shown(monkeypatch):
    monkeypatch.setattr("builtins.display", (outputs := []).append, raising=False)
    return outputs


@pytest.mark.parametrize(
    ("values", "log", "scale"),
    [
        ([91.2, np.nan, 97.5, 33.0], False, np.array),
        ([100.0, 100.0], False, np.array),
        ([0.21, 0.5, 0.33], True, np.array),
        ([3e-7, 0.0, 0.5, 2e4], True, np.log10),
    ],
)
def test_each_value_can_be_read_off_the_axis(values, log, scale, shown):
    show_lines({"<a&b>": values}, {0: "first"}, ("x", "y"), "A caption.", log)
    svg = base64.b64decode(re.search(r"base64,(.*?)\"", shown[0].html)[1])
    tree = ElementTree.fromstring(svg)
    texts = list(tree.iter(f"{SVG}text"))
    labels = [each for each in texts if each.get("text-anchor") == "end"][::-1]
    heights = [float(each.get("y")) - 4 for each in labels]
    levels = scale([float(each.text) for each in labels])
    dots = [float(each.get("cy")) for each in tree.iter(f"{SVG}circle")]
    expected = scale([value for value in values if value > 0])
    within = np.ptp(levels) / 500
    assert np.interp(dots, heights, levels) == pytest.approx(expected, abs=within)
    assert texts[-1].text == "<a&b>"


def test_a_class_name_stays_text(shown):
    show_table(["class"], [["<b>$x$"]], "<i>")
    assert "&lt;b&gt;$x$" in shown[0].html and "<i>" not in shown[0].html
