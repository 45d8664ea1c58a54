"""A report's further experiments, on the learning rate and the penalty."""

from softmaxlab import plots
from softmaxlab._support.wording import quote, sentences
from softmaxlab.book.display import show
from softmaxlab.evaluation import Comparison, Sweep
from softmaxlab.i18n import tr
from softmaxlab.report.notes import say_as_typed
from softmaxlab.report.results import TIE, show_comparison
from softmaxlab.tuning.scoring import METRICS


def show_optimisers(by_rate: Sweep, optimum: Comparison, steps: int) -> None:
    """Set the best first-order run beside the optimum of the same objective."""
    _show_sweep(by_rate, training=False)
    metric = METRICS[by_rate.scoring]
    best = metric.sign * (metric.sign * by_rate.table["validation"]).max()
    solved = optimum.table[metric.name].iloc[0]
    text = tr(
        "The best of these runs scores {best}, with {optimiser} at the learning rate "
        "{rate:g}. Solved to its optimum, the same model scores {solved} on the same "
        "folds. Each run stops after {steps:,} steps, so a worse score than that means "
        "unfinished or unstable training, and says nothing against the model.",
        best=metric.level(best),
        optimiser=quote(by_rate.best["optimiser"]),
        rate=by_rate.best["learning_rate"],
        solved=metric.level(solved),
        steps=steps,
    )
    luck = tr("A better one can come from stopping early, or from chance.")
    say_as_typed(sentences(text, luck) if metric.sign * (best - solved) > TIE else text)


def show_penalties(by_strength: Sweep, tuned: Comparison) -> None:
    """Show each penalty at each λ, then with λ tuned, and count the weights kept."""
    _show_sweep(by_strength, training=True)
    show_comparison(tuned)
    if (kept := tuned.table["weights"][["L1", "L2"]]).notna().all():
        text = tr("On average L1 keeps {L1:,.0f} weights and biases, and L2 {L2:,.0f}.")
        say_as_typed(text.format_map(kept))


def _show_sweep(result: Sweep, training: bool) -> None:
    caption = tr(
        "Validation {metric}, as a mean over {folds} folds.",
        metric=METRICS[result.scoring].words,
        folds=result.comparison.folds.max() + 1,
    )
    dashes = tr("The dashed lines are for the training set.")
    show(
        plots.sweep_figure(result, training=training),
        caption=sentences(caption, dashes) if training else caption,
        alt=tr("Validation curves against a hyperparameter."),
    )
