"""The benchmark's results as tables and figures. A table's intervals are joint."""

import pandas as pd
from matplotlib.figure import Figure

from softmaxlab.book.benchmark import analysis
from softmaxlab.book.benchmark.analysis import joint_intervals, with_ends
from softmaxlab.i18n import tr
from softmaxlab.plots.style import BLUE, GREY, new_figure, plain


def accuracy_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return AutoSoftmax's lead over each other model, and the protocol's verdict."""
    leads, rows = analysis.leads(results), {}
    for model, lead in joint_intervals(leads).items():
        rows[model] = {
            "wins–ties–losses": "–".join(map(str, analysis.record(leads[model]))),
            "median": leads[model].median(),
            "mean": with_ends(lead, digits=2),
            "AutoSoftmax is": analysis.outcome(lead),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def log_loss_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return AutoSoftmax's log-loss minus each other model's, and the verdict."""
    excesses, rows = analysis.leads(results, "log_loss").dropna(axis=1), {}
    for model, excess in joint_intervals(excesses).items():
        record = analysis.record(-100 * excesses[model])
        verdict = "lower" if excess.mean < 0 else "higher"
        rows[model] = {
            "wins–ties–losses": "–".join(map(str, record)),
            "mean": with_ends(excess, digits=3),
            "AutoSoftmax's is": verdict if excess.significant else "undecided",
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def ablation_table(results: pd.DataFrame, whole: str) -> pd.DataFrame:
    """Return each variant's scores minus the whole model's, and its relative time."""

    def changes(metric: str, digits: int) -> dict[str, str]:
        intervals = joint_intervals(-analysis.leads(results, metric, whole))
        return {name: with_ends(each, digits) for name, each in intervals.items()}

    table = {
        "accuracy, in points": changes("accuracy", digits=2),
        "log-loss": changes("log_loss", digits=3),
    }
    return pd.DataFrame(table).assign(time=analysis.time_ratios(results, whole))


def gains_figure(results: pd.DataFrame) -> Figure:
    """Draw AutoSoftmax's gain over the linear model on each dataset, in order."""
    gains = analysis.leads(results)["linear"].sort_values(kind="stable")
    figure, axes = new_figure(size=(6.0, 0.8 + 0.16 * len(gains)))
    axes.barh([plain(name) for name in gains.index], gains, color=BLUE)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.margins(y=0.01)
    axes.set_xlabel(tr("nonlinear minus linear accuracy, in points"))
    return figure
