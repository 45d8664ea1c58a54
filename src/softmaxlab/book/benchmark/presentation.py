"""The benchmark's results as tables and figures."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from softmaxlab.book.benchmark import analysis
from softmaxlab.book.benchmark.analysis import OURS, mean_interval, with_ends
from softmaxlab.plots.style import BLUE, GREY, INK, ORANGE, new_figure, plain


def accuracy_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return AutoSoftmax's lead over each other model, and the protocol's verdict."""
    rows = {}
    for model, leads in analysis.leads(results).items():
        rows[model] = {
            "lead, in points": with_ends(mean_interval(leads), digits=2),
            "wins–ties–losses": "–".join(map(str, analysis.record(leads))),
            "AutoSoftmax is": analysis.outcome(mean_interval(leads)),
        }
    return pd.DataFrame(rows).T


def log_loss_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return AutoSoftmax's log-loss minus each other model's, and the verdict."""
    rows = {}
    for model, excess in analysis.leads(results, "log_loss").dropna(axis=1).items():
        interval = mean_interval(excess)
        verdict = "lower" if interval.mean < 0 else "higher"
        rows[model] = {
            "difference": with_ends(interval, digits=3),
            "wins–ties–losses": "–".join(map(str, analysis.record(-100 * excess))),
            "AutoSoftmax's is": verdict if interval.significant else "undecided",
        }
    return pd.DataFrame(rows).T


def ablation_table(results: pd.DataFrame, whole: str) -> pd.DataFrame:
    """Return each variant's scores minus the whole model's, and its relative time."""
    changes = {}
    for heading, metric, digits in (
        ("accuracy, in points", "accuracy", 1),
        ("log-loss", "log_loss", 3),
    ):
        differences = -analysis.leads(results, metric, whole)
        changes[heading] = {
            name: with_ends(mean_interval(each), digits)
            for name, each in differences.items()
        }
    return pd.DataFrame(changes).assign(time=analysis.time_ratios(results, whole))


def time_figure(results: pd.DataFrame, ours: list[str]) -> Figure:
    """Draw each model's mean accuracy against the geometric mean of its time."""
    accuracy = analysis.by_dataset(results).mean()
    seconds = np.exp(np.log(analysis.by_dataset(results, "seconds")).mean())
    figure, axes = new_figure()
    for model in accuracy.index:
        point = seconds[model], accuracy[model]
        colour, marker = (BLUE, "o") if model in ours else (ORANGE, "s")
        axes.plot(*point, marker, color=colour)
        # A label goes below its point if the nearest model in time lies above it.
        nearest = np.log(seconds / seconds[model]).abs().drop(model).idxmin()
        below = 0 < accuracy[nearest] - accuracy[model] < 0.15 * np.ptp(accuracy)
        axes.annotate(
            plain(model),
            point,
            xytext=(0, -15 if below else 7),
            textcoords="offset points",
            ha="center",
            color=INK,
        )
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.margins(0.12)
    axes.set_xlabel("processor seconds for one fold")
    axes.set_ylabel("mean accuracy, in %")
    return figure


def gains_figure(results: pd.DataFrame) -> Figure:
    """Draw AutoSoftmax's gain over the linear model on each dataset, in order."""
    gains = analysis.leads(results, model=OURS)["linear"].sort_values(kind="stable")
    figure, axes = new_figure(size=(6.0, 0.8 + 0.16 * len(gains)))
    axes.barh([plain(name) for name in gains.index], gains, color=BLUE)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.margins(y=0.01)
    axes.set_xlabel("nonlinear minus linear accuracy, in points")
    return figure
