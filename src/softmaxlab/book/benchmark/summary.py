"""The book's findings, which the front page, the conclusions and the README print."""

import textwrap

import pandas as pd

from softmaxlab.book.benchmark import analysis
from softmaxlab.book.benchmark.analysis import mean_interval, outcome, with_ends
from softmaxlab.book.claims import claim
from softmaxlab.book.results import stored_table

_WIDTH = 88
_KEY = (
    "A *point* is one percentage point of accuracy on test examples. A range in "
    "brackets is a 95% confidence interval: the values that the evidence allows."
)


def confirmation_results() -> pd.DataFrame:
    """Return every model's stored result on every confirmation dataset."""
    names = "benchmark_models", "benchmark_catboost"
    return pd.concat(map(stored_table, names), ignore_index=True)


def findings() -> str:
    """Return the findings as Markdown, having checked what their words claim."""
    results = confirmation_results()
    items = _gain(results), _rivals(results), _false_wins(), _penalties()
    numbered = (
        textwrap.fill(
            f"{number}. {' '.join(item.split())}",
            _WIDTH,
            subsequent_indent="   ",
            break_on_hyphens=False,
        )
        for number, item in enumerate(items, start=1)
    )
    return "\n".join([textwrap.fill(_KEY, _WIDTH), "", *numbered])


def _gain(results: pd.DataFrame) -> str:
    gain = analysis.leads(results)["linear"]
    mean, (wins, _, _) = mean_interval(gain), analysis.record(gain)
    claim(
        [outcome(mean) == "more accurate", wins > len(gain) / 2, gain.max() > 10],
        "the nonlinear classifier usually wins, and sometimes by a great deal",
    )
    return f"""
        **The nonlinear classifier usually wins, sometimes by a great deal.** Our best
        one beat the linear classifier on {wins} of {len(gain)} public datasets that it
        was not designed on. Its mean gain was {with_ends(mean)} points, and its median
        gain {gain.median():.1f}.
        """


def _rivals(results: pd.DataFrame) -> str:
    leads = analysis.leads(results)
    svm, catboost = mean_interval(leads["SVM"]), mean_interval(leads["CatBoost"])
    trees = "random forest", "boosting", "CatBoost"
    claim(
        [
            outcome(svm) == "more accurate",
            *(outcome(mean_interval(leads[each])) == "undecided" for each in trees),
        ],
        "the comparison with the models made of trees is undecided",
    )
    return f"""
        **Against models made of decision trees, the contest is undecided.** They are
        the usual choice for such data. Our lead over a strong one, CatBoost, was
        {with_ends(catboost, 2)} points. We did beat another standard method, the
        support-vector machine, by {with_ends(svm, 2)}. No model was trained on more
        than about 2,000 examples.
        """


def _false_wins() -> str:
    stages = stored_table("obesity_stages")
    first, last = stages.iloc[0], stages.iloc[-1]
    leak = stored_table("wine_leak").query("dataset == 'wine-white'")
    leaky, honest = 100 * leak["difference"]
    claim(
        [first["low"] > 0 > last["difference"], leaky > 2 * honest],
        "the wins on obesity and on white wine shrink when the comparison is fair",
    )
    return f"""
        **An unfair comparison can invent a win.** On one dataset a nonlinear classifier
        led the linear one, {first["cubic"]:.0%} to {first["linear"]:.0%}. Trained
        properly, they reached {last["cubic"]:.0%} and {last["linear"]:.0%}. On another,
        a lead of {leaky:.0f} points fell to {honest:.0f} once the test set held no
        copies of training examples.
        """


def _penalties() -> str:
    tuned = stored_table("tuned_penalties").set_index(["model", "dataset"])
    l1, l2 = tuned.loc["L1"], tuned.loc["L2"]
    claim(
        (l1["low"] * l1["high"] < 0)
        & (l1["difference"].abs() < 0.01)
        & (l1["weights"] < l2["weights"]),
        "tuned L1 and L2 are within a point, and L1 keeps fewer weights",
    )
    return f"""
        **The kind of penalty on large weights matters little, once its strength is
        tuned.** On each of {len(l1)} datasets the two usual kinds, L1 and L2, came
        within a point of each other. L1 kept fewer weights.
        """
