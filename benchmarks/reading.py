"""CPU time and memory of `read_table`, beside pandas on the same file."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import print_heading
from benchmarks.growth import noisy_beans, peak_bytes
from softmaxlab import read_table

ROWS, SHEET_ROWS = 150_000, 5_000
TURNS = 3


def beans(n_rows):
    X, y = noisy_beans(n_rows)
    return X.round(6).assign(Class=y)


def survey(n_rows):
    """An identifier, 8 numeric columns with missing values, 7 of words, a label."""
    table, rng = beans(n_rows), np.random.default_rng(0)
    numbers = table.iloc[:, :8].mask(rng.random((n_rows, 8)) < 0.02)
    answers = rng.choice(["never", "sometimes", "often", "always"], (n_rows, 7))
    ids = pd.Series([f"P{row:06}" for row in range(n_rows)], name="id")
    words = pd.DataFrame(answers).add_prefix("question ")
    return pd.concat([ids, numbers, words, table["Class"]], axis="columns")


def cases(folder):
    """Yield each file's description, its path, and pandas told all about its form."""
    path = folder / "table.csv"
    beans(ROWS).to_csv(path, index=False)
    yield f"CSV of numbers, {ROWS:,} rows", path, pd.read_csv
    european = {"sep": ";", "decimal": ","}
    beans(ROWS).to_csv(path, index=False, lineterminator="\r\n", **european)
    yield "the same, with decimal commas", path, partial(pd.read_csv, **european)
    survey(ROWS).to_csv(path, index=False, na_rep="?")
    yield "half words, with missing values", path, partial(pd.read_csv, na_values="?")
    path = folder / "table.xlsx"
    beans(SHEET_ROWS).to_excel(path, index=False)
    yield (
        f"xlsx of numbers, {SHEET_ROWS:,} rows",
        path,
        partial(pd.read_excel, engine="calamine"),
    )


def cpu_seconds(task):
    start = time.process_time()
    task()
    return time.process_time() - start


def main():
    print_heading("file of 17 columns", "`read_table`", "pandas", "ratio", "memory")
    with tempfile.TemporaryDirectory() as folder:
        for name, path, peer in cases(Path(folder)):
            tasks = partial(read_table, path), partial(peer, path)
            turns = [[cpu_seconds(task) for task in tasks] for _ in range(TURNS)]
            ours, theirs = np.min(turns, axis=0)
            memory = f"{peak_bytes(tasks[0]) / 1e6:.0f} MB" * (path.suffix == ".csv")
            print(
                f"| {name} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f}× "
                f"| {memory} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
