"""Fonts and labels in the Chinese edition."""

from dataclasses import replace

import pytest
from matplotlib import font_manager

from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.plots import style


@pytest.fixture
def medium_font(monkeypatch):
    """The only Chinese font has the weight 500, as WenQuanYi Zen Hei does."""
    latin = [f for f in font_manager.fontManager.ttflist if f.name == "DejaVu Sans"]
    chinese = replace(latin[0], name="WenQuanYi Zen Hei", weight=500)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*latin, chinese])
    fresh = style._font_families.__wrapped__()  # noqa: SLF001  (past its cache)
    monkeypatch.setattr(style, "_font_families", lambda: fresh)


def test_a_chinese_font_without_a_normal_weight_logs_nothing(medium_font, caplog):
    figure, axes = style.new_figure()
    axes.set_title("accuracy", weight="bold", size=13.25)
    axes.set_xlabel("accuracy", size=11.25)
    figure.canvas.draw()
    assert len(axes.title.get_fontfamily()) == 2 and caplog.records == []


def test_a_users_own_names_are_not_looked_up(monkeypatch):
    monkeypatch.setenv(LANGUAGE, "zh")
    figure, axes = style.new_figure()
    axes.set_xticks([0], ["mine"])
    axes.set_yticks([0], ["ours"])
    axes.xaxis.set_gid("as-typed")
    figure.canvas.draw()
    assert "ours" in figure.labels and "mine" not in figure.labels
