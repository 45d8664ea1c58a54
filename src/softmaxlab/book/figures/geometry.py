"""Pictures of the mathematics: a simplex, a loss surface, balls and paths."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from softmaxlab._support.arrays import Array
from softmaxlab.book.figures.width import NARROW
from softmaxlab.i18n import tr
from softmaxlab.penalties import Penalty
from softmaxlab.plots.style import (
    GREY,
    INK,
    RED,
    class_colour,
    model_colour,
    new_figure,
)

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
_VISIBLE = 0.05  # the least change that shows, as a fraction of the largest weight
Surface = tuple[Array, Array, Array]


def simplex_figure(s: Array) -> Figure:
    """Three probabilities as bars, and as one point in the triangle of all of them."""
    figure, (bars, triangle) = new_figure(1, 2, size=(NARROW, 2.3))
    colours = [class_colour(k) for k in range(3)]
    bars.bar_label(bars.bar(["1", "2", "3"], s, color=colours), fmt="%.3f")
    bars.set(xlabel=tr("class"), ylabel=tr("probability"), ylim=(0, 1.1))
    for k, corner in enumerate(_CORNERS):
        middles = (corner + np.delete(_CORNERS, k, axis=0)) / 2
        kite = np.array([corner, middles[0], _CORNERS.mean(axis=0), middles[1]])
        triangle.fill(*kite.T, color=colours[k], alpha=0.3)
        below = -0.11 if k < 2 else 0.04
        triangle.text(corner[0], corner[1] + below, f"$s_{k + 1} = 1$", ha="center")
    triangle.plot(*(s @ _CORNERS), "o", color=INK)
    triangle.set(xlim=(-0.16, 1.16), ylim=(-0.14, 1), aspect="equal")
    triangle.set_axis_off()
    return figure


def surface_of(
    loss: Callable[[Array], float], across: tuple[float, float], up: tuple[float, float]
) -> Surface:
    """Evaluate a function of two weights on a grid."""
    first, second = np.meshgrid(np.linspace(*across, 50), np.linspace(*up, 50))
    return first, second, np.apply_along_axis(loss, -1, np.dstack([first, second]))


def descent_figure(
    surface: Surface, path: Array, losses: Array, highest: float
) -> Figure:
    """A path over the contours of a loss, and its losses on a scale up to `highest`."""
    figure, (above, curve) = new_figure(1, 2, size=(NARROW, 2.7), width_ratios=(3, 2))
    _draw_contours(above, surface)
    above.plot(*path.T, ".-", color=RED, linewidth=1, markersize=4)
    above.plot(*path[0], "o", color=RED)
    above.set(xlabel=tr("weight $w$"), ylabel=tr("bias $b$"))
    least = surface[2].min()
    curve.axhline(least, color=GREY, linestyle=":")
    curve.plot(losses, color=RED)
    curve.set(
        xlabel=tr("step"), ylabel=tr("loss on all examples"), ylim=(0, 1.05 * highest)
    )
    return figure


def balls_figure(
    surface: Surface, optima: Mapping[Penalty, Array], loss: Callable[[Array], float]
) -> Figure:
    """For each penalty: its optimum, the ball through it, the contour it touches."""
    figure, panels = new_figure(1, len(optima), size=(NARROW, 2.5), sharey=True)
    angles = np.linspace(0, 2 * np.pi, 201)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    for axes, (penalty, w) in zip(panels, optima.items(), strict=True):
        name = type(penalty).__name__
        order = int(name[1])
        ball = (
            circle
            * np.linalg.norm(w, order)
            / np.linalg.norm(circle, order, axis=1)[:, None]
        )
        _draw_contours(axes, surface)
        axes.fill(*ball.T, color=model_colour(name), alpha=0.5)
        axes.contour(*surface, [loss(w)], colors=INK, linewidths=1.2)
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.plot(*w, "o", color=INK, markersize=4)
        axes.set(xlabel="$w_1$", aspect="equal")
        axes.set_title(f"{name}: ({w[0]:.2f}, {w[1]:.2f})", size=10)
    panels[0].set_ylabel("$w_2$")
    return figure


def growing(path: pd.DataFrame) -> "pd.Series[bool]":
    """Which weights visibly grow in size somewhere along a regularisation path."""
    sizes = path.abs()
    growth: pd.Series[float] = (sizes - sizes.cummin()).max()
    return growth > _VISIBLE * float(sizes.to_numpy().max())


def path_figure(paths: Mapping[str, pd.DataFrame]) -> Figure:
    """Each penalty's weights against a rising λ, dark if they grow on the way."""
    figure, panels = new_figure(1, len(paths), size=(NARROW, 2.6), sharey=True)
    for axes, (name, path) in zip(panels, paths.items(), strict=True):
        axes.axhline(0, color=GREY, linewidth=0.6)
        for feature, grows in growing(path).items():
            colour = INK if grows else model_colour(name)
            axes.plot(path[feature], color=colour, linewidth=1.2, zorder=2 + grows)
        axes.set(xscale="log", xlabel=tr(r"strength $\lambda$"), title=name)
    panels[0].set_ylabel(tr("weight"))
    return figure


def _draw_contours(axes: Axes, surface: Surface) -> None:
    first, second, values = surface
    levels = values.min() + np.ptp(values) * np.geomspace(0.003, 0.8, 9)
    axes.contour(first, second, values, levels, colors="#BBBBBB", linewidths=0.8)
    lowest = np.unravel_index(values.argmin(), values.shape)
    axes.plot(first[lowest], second[lowest], "*", color=INK, markersize=10, zorder=4)
    axes.set(xlim=(first.min(), first.max()), ylim=(second.min(), second.max()))
