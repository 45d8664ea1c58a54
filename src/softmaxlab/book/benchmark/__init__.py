"""The benchmark on public datasets: its protocol, its analysis and its findings."""

from softmaxlab.book.benchmark.ablation import (
    Average,
    BesideSplines,
    WithoutRanks,
    WithoutRelevance,
)
from softmaxlab.book.benchmark.analysis import (
    by_dataset,
    leads,
    mean_interval,
    outcome,
    record,
    time_ratios,
    with_ends,
)
from softmaxlab.book.benchmark.presentation import (
    ablation_table,
    accuracy_table,
    gains_figure,
    log_loss_table,
    time_figure,
)
from softmaxlab.book.benchmark.running import (
    CONFIRMATION,
    DEVELOPMENT,
    categories,
    describe,
    load,
    log_loss_scorer,
    run,
    sample,
    with_codes,
)
from softmaxlab.book.benchmark.summary import confirmation_results, findings

__all__ = [
    "CONFIRMATION",
    "DEVELOPMENT",
    "Average",
    "BesideSplines",
    "WithoutRanks",
    "WithoutRelevance",
    "ablation_table",
    "accuracy_table",
    "by_dataset",
    "categories",
    "confirmation_results",
    "describe",
    "findings",
    "gains_figure",
    "leads",
    "load",
    "log_loss_scorer",
    "log_loss_table",
    "mean_interval",
    "outcome",
    "record",
    "run",
    "sample",
    "time_figure",
    "time_ratios",
    "with_codes",
    "with_ends",
]
