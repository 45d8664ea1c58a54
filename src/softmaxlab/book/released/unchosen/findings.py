"""The book's findings, which the abstract and the conclusions both print."""

import textwrap

import numpy as np
import pandas as pd

from softmaxlab.book.claims import claim
from softmaxlab.book.released.unchosen import analysis
from softmaxlab.book.released.unchosen.halves import suite_halves
from softmaxlab.book.released.unchosen.summaries import LARGE_GAIN, traits_of, with_ends
from softmaxlab.book.released.v2 import stored_table

_WIDTH = 88


def suite_results() -> pd.DataFrame:
    """Return every model's stored result on every table of the suite."""
    names = "suite_fixed_bases", "suite_learnt_bases", "suite_references"
    return pd.concat(map(stored_table, names), ignore_index=True)


def findings() -> str:
    """Return the findings as a Markdown list, having checked what their words claim."""
    gains = analysis.gains_over(suite_results())
    items = _how_often(gains), _when(gains), _rivals(gains), _false_wins(), _penalties()
    return "\n".join(
        textwrap.fill(
            f"{number}. {' '.join(item.split())}",
            _WIDTH,
            subsequent_indent="   ",
            break_on_hyphens=False,
        )
        for number, item in enumerate(items, start=1)
    )


def _how_often(gains: pd.DataFrame) -> str:
    gain = gains["automatic"]
    mean, median = (analysis.over_sources(gain, each) for each in (np.mean, np.median))
    claim(
        [mean.low > 0, median.mean < 1, gain.max() > 3 * LARGE_GAIN > -3 * gain.min()],
        "a basis usually gains little, and sometimes a great deal",
    )
    return f"""
        **A basis usually gains little, and sometimes a great deal.** On {len(gain)}
        tables that we did not choose, a softmax classifier that picks its own basis
        gains {mean.mean:.1f} points of accuracy over the linear one on average (95%
        interval {mean.low:.1f} to {mean.high:.1f}), and {median.mean:.1f} in the
        median. It gains over {LARGE_GAIN} points on {(gain > LARGE_GAIN).sum()} tables,
        and {gain.max():.0f} at most. Its worst loss is {-gain.min():.0f} points.
        """


def _when(gains: pd.DataFrame) -> str:
    gain, traits = gains["automatic"], traits_of(stored_table("suite_shapes"))
    mostly_numbers = traits["share of numeric features"] > 0.5
    sizes = [traits[name] for name in ("rows", "features", "classes")]
    claim(
        [
            *(not analysis.rank_correlation(size, gain).detectable for size in sizes),
            gain[~mostly_numbers].max() <= LARGE_GAIN,
        ],
        "size does not foretell the gain, and the large gains are on numeric tables",
    )
    return f"""
        **A table's size does not tell which it will be.** The gain has no detectable
        link with the number of rows, features or classes. But all the large gains are
        among the {mostly_numbers.sum()} tables whose features are mostly numbers, not
        categories.
        """


def _rivals(gains: pd.DataFrame) -> str:
    untouched = gains[pd.Series(suite_halves()) == "untouched"]
    linear, svm, forest = (
        analysis.over_sources(untouched["automatic"] - untouched[other])
        for other in ("linear", "SVM", "forest")
    )
    claim(
        [svm.mean > 0, forest.mean > 0, not svm.detectable, not linear.detectable],
        "on the untouched half the automatic model is level with the references",
    )
    return f"""
        **That classifier is at least level with a tuned support-vector machine and a
        random forest.** On the half of the tables that was kept back while it was
        designed, its lead over them is {with_ends(svm)} and {with_ends(forest)} points.
        That half holds few of the large gains: there its lead over the linear model is
        only {with_ends(linear)}.
        """


def _false_wins() -> str:
    stages = stored_table("obesity_stages")
    first, last = stages.iloc[0], stages.iloc[-1]
    leak = stored_table("wine_leak").query("table == 'wine-white'")
    leaky, honest = 100 * leak["difference"]
    claim(
        [first["low"] > 0 > last["difference"], leaky > 2 * honest],
        "the wins on obesity and on white wine shrink when the comparison is fair",
    )
    return f"""
        **A win can be false: a badly fitted rival, or a leak.** On the obesity table,
        SGD puts a cubic model ahead of a linear one, {first["cubic"]:.0%} to
        {first["linear"]:.0%}. Standardised, lightly penalised and solved to the
        optimum, they reach {last["cubic"]:.0%} and {last["linear"]:.0%}. On white wine
        a forest leads the linear model by {leaky:.0f} points, but by only
        {honest:.0f} once repeated rows are kept in one fold.
        """


def _penalties() -> str:
    tuned = stored_table("tuned_penalties").set_index(["model", "table"])
    l1, l2 = tuned.loc["L1"], tuned.loc["L2"]
    claim(
        (l1["low"] * l1["high"] < 0) & (l1["weights"] < l2["weights"]),
        "tuned L1 and L2 do equally well, and L1 keeps fewer weights",
    )
    return f"""
        **The penalty's strength matters more than its kind.** Tuned, L1 and L2 show no
        detectable difference on any of {len(l1)} tables, and L1 keeps fewer weights.
        """
