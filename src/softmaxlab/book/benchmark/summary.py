"""The book's findings, which the front page, the conclusions and the README print."""

import pandas as pd

from softmaxlab.book.benchmark import analysis
from softmaxlab.book.benchmark.analysis import joint_intervals, outcome, with_ends
from softmaxlab.book.claims import claim
from softmaxlab.book.experiments.runs import jointly
from softmaxlab.book.results import stored_table
from softmaxlab.i18n import tr

_LARGE_GAIN = 3  # points
_RIVALS = "SVM", "random forest", "boosting", "CatBoost"


def confirmation_results() -> pd.DataFrame:
    """Return every model's stored result on every confirmation dataset."""
    names = "benchmark_models", "benchmark_catboost"
    return pd.concat(map(stored_table, names), ignore_index=True)


def findings() -> str:
    """Return the findings as Markdown, having checked what their words claim."""
    leads = analysis.leads(confirmation_results())
    key = tr(
        "A *point* is one percentage point of accuracy on test examples. A range in "
        "brackets is a 95% confidence interval, widened for the number of comparisons: "
        "the values that the evidence allows."
    )
    items = _gain(leads), _rivals(leads), _false_wins(), _penalties()
    return "\n".join([key, "", *(f"{n}. {item}" for n, item in enumerate(items, 1))])


def _gain(leads: pd.DataFrame) -> str:
    gain, mean = leads["linear"], joint_intervals(leads)["linear"]
    (wins, _, _), large = analysis.record(gain), gain[gain > _LARGE_GAIN]
    claim(
        [wins > len(gain) / 2 > len(large), large.sum() > gain.sum() / 2, mean.low > 0],
        "the nonlinear classifier's gain is usually small, and sometimes large",
    )
    return tr(
        "**The nonlinear classifier's gain is usually small, and sometimes large.** "
        "Our best one scored above the linear classifier on {wins} of {datasets} "
        "public datasets that it was not designed on, and its median gain was "
        "{median:.1f} points. On {large} of them it gained over {limit} points, and "
        "those make most of the mean gain, {mean}. Some of that may be a leak: in a "
        "few datasets, training and test examples share a writer, speaker or scene.",
        wins=wins,
        datasets=len(gain),
        median=gain.median(),
        large=len(large),
        limit=_LARGE_GAIN,
        mean=with_ends(mean),
    )


def _rivals(leads: pd.DataFrame) -> str:
    means = joint_intervals(leads)
    claim(
        [outcome(means[rival]) == "undecided" for rival in _RIVALS],
        "the comparison with every rival is undecided",
    )
    return tr(
        "**Against four other standard methods, the comparison is undecided.** Our "
        "classifier was neither significantly better nor significantly worse than any "
        "of them. Its mean lead over a strong one, CatBoost, was {lead} points. No "
        "model was trained on more than about 2,000 examples.",
        lead=with_ends(means["CatBoost"]),
    )


def _false_wins() -> str:
    coded, one_hot = 100 * stored_table("coded_categories")["difference"]
    leak = stored_table("wine_leak").query("dataset == 'wine-white'")
    leaky, fair = 100 * leak["difference"]
    claim([coded > 2 * abs(one_hot), leaky > 2 * abs(fair)], "both leads shrink")
    return tr(
        "**An unfair comparison can inflate a win.** On one dataset our nonlinear "
        "classifier led the linear one by {coded:.1f} points while categories were "
        "coded as numbers, and by {one_hot:.1f} once each had a feature of its own. On "
        "another, a random forest's lead of {leaky:.0f} points fell to {fair:.0f} once "
        "the test set held no copies of training examples.",
        coded=coded,
        one_hot=one_hot,
        leaky=leaky,
        fair=fair,
    )


def _penalties() -> str:
    tuned = jointly(stored_table("tuned_penalties").query("model != 'L2'"))
    l1 = tuned.query("model == 'L1'")
    claim(l1["low"] * l1["high"] < 0, "tuned L1 and L2 do not differ significantly")
    return tr(
        "**Once tuned, L1 and L2, two penalties on large weights, did not differ "
        "significantly in accuracy.** That rests on only {datasets} datasets, whose "
        "intervals allow a difference of up to {most:.0f} points.",
        datasets=len(l1),
        most=100 * max(l1["high"].max(), -l1["low"].min()),
    )
