"""The benchmark on public datasets: its protocol, its analysis and its findings."""
# ruff: noqa: F401 (the chapters use these names)

from softmaxlab.book.benchmark.ablation import (
    Average,
    BesideSplines,
    WithoutRanks,
    WithoutRelevance,
)
from softmaxlab.book.benchmark.analysis import (
    by_dataset,
    joint_intervals,
    leads,
    outcome,
    time_ratios,
)
from softmaxlab.book.benchmark.presentation import (
    ablation_table,
    accuracy_table,
    gains_figure,
    log_loss_table,
)
from softmaxlab.book.benchmark.running import (
    CONFIRMATION,
    DEVELOPMENT,
    categories,
    load,
    log_loss_scorer,
    run,
    sample,
    with_codes,
)
from softmaxlab.book.benchmark.summary import confirmation_results, findings
