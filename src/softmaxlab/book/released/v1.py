"""The findings that the notebooks of e0483ce print, from the tables kept for them."""

import pandas as pd

from softmaxlab.book.results import FOLDER


def stored_table(name: str) -> pd.DataFrame:
    """Return the released result of the experiment with this name."""
    for path in (FOLDER / "released" / "v1").glob(f"{name}-*.csv"):
        return pd.read_csv(path)
    raise OSError(f"No released experiment is called {name!r}.")


def radial_gains() -> pd.DataFrame:
    """Return the radial model's scores and its lead, for each real table."""
    radial = stored_table("tuned_models").query("model == 'radial'").set_index("table")
    return radial.loc[list(stored_table("class_sizes")["table"].unique())]


def findings() -> str:
    """Return the findings as Markdown."""
    gains = radial_gains()
    won = 100 * gains.loc[gains["low"] > 0, "difference"]

    stages = stored_table("obesity_stages")
    first, last = stages.iloc[0], stages.iloc[-1]
    leak = stored_table("wine_leak").query("table == 'wine-white'")
    leaky, honest = 100 * leak["difference"]
    l1 = stored_table("tuned_penalties").query("model == 'L1'")
    return f"""
    1. **A tuned linear classifier is hard to beat.** A nonlinear basis is detectably
       better on {len(won)} of {len(gains)} real tables: radial features gain
       {won["digits"]:.1f} points of accuracy on digits and {won["dry-bean"]:.1f} on
       dry beans.
    2. **A win for nonlinearity can be an unfinished fit or too strong a penalty.** On
       the obesity table, SGD puts a cubic model ahead of a linear one,
       {first["cubic"]:.0%} to {first["linear"]:.0%}. Standardised, lightly penalised
       and solved to its optimum, the linear model scores {last["linear"]:.0%} and the
       cubic one {last["cubic"]:.0%}.
    3. **It can also be a leak.** On white wine a random forest leads the linear model
       by {leaky:.0f} points, but by only {honest:.0f} once repeated rows are kept in
       one fold.
    4. **The penalty's strength matters more than its kind.** Tuned, L1 and L2 show no
       detectable difference on any of {len(l1)} tables, and L1 keeps fewer weights.
    """
