"""Which columns are no features, and the near misses that are."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab._support.set_aside import attached_to
from tests.data.reading.samples import RNG, UNEVEN, N, beside, noted

NO_FEATURES = {
    "counter": ("n", range(1, N + 1)),
    "downwards": ("n", range(N, 0, -1)),
    "as floats": ("n", np.arange(N) + 0.0),
    "with a missing value": ("n", [*range(7), None, *range(8, N)]),
    "shuffled": ("n", RNG.permutation(N)),
    "sorted codes": ("patient", 700_000 + 37 * UNEVEN),
    "named codes": ("order number", RNG.integers(100_000, 999_999, N)),
    "named day numbers": ("visit_date", 45_000 + RNG.integers(0, 900, N)),
    "compact dates": ("when", 20240100 + RNG.integers(1, 29, N)),
    "seconds": ("timestamp", 1_700_000_000 + 613 * UNEVEN),
    "months": ("when", [f"{2000 + n // 12}-{n % 12 + 1:02}" for n in range(N)]),
    "lettered codes": ("n", [f"P{n:03}" for n in range(N)]),
    "codes too long for a float": ("id", [10**19 + 7 * n for n in range(N)]),
    "mixed codes": ("n", [f"{'QX ' * (n % 4 == 0)}{7919 * n}" for n in range(N)]),
}


@pytest.mark.parametrize("form", NO_FEATURES)
def test_a_column_that_names_the_rows_is_left_out(read, form):
    name, values = NO_FEATURES[form]
    table = read(beside(name, values))
    assert (list(table.X), list(table.identifiers)) == (["x"], [name])
    assert noted(table, repr(name), "keep=")
    assert list(read(beside(name, values), keep=name).X) == [name, "x"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", RNG.integers(8_000, 99_000, N)),
        ("hour", np.arange(N) % 24),
        ("age", np.sort(RNG.integers(18, 70, N))),
        ("pressure", np.sort(RNG.integers(98_000, 103_000, N))[RNG.permutation(N)]),
        ("steps per day", RNG.integers(2_000, 30_000, N)),
        ("dose", np.linspace(0.1, 4, N)),
        ("dose", range(10, 10 * N + 1, 10)),
        ("year", range(1980, 1980 + N)),
        ("trial", [*range(N // 2)] * 2),
        ("sorted pressure", 98_000.5 + 13 * UNEVEN),
        ("response time", 30_000 + RNG.integers(0, 6_000, N)),
        ("student", np.arange(N) % 2),
    ],
)
def test_a_measurement_is_kept(read, name, values):
    assert read(beside(name, values)).X[name].tolist() == list(values)


def test_a_doubtful_column_is_kept_and_named(read):
    table = read(beside("size", UNEVEN**2))
    assert "size" in table.X
    assert noted(table, "'size'", "identifiers", "drop=")


def test_a_passenger_list(read):
    n = np.arange(120)
    prefixes = np.take(["", "", "", "PC ", "A/5 ", "", "", "STON/O2. "], n // 4 * 3 % 8)
    passengers = pd.DataFrame(
        {
            "PassengerId": n + 1,
            "Survived": n % 3 // 2,
            "Name": [f'Surname{i}, Mr. Given "Nick" Middle' for i in n],
            "Age": np.where(n % 5, 0.5 + n * 7 % 60, np.nan),
            "Ticket": prefixes + (17_000 + n // 2 * 4_099 % 90_001).astype(str),
            "Cabin": np.where(n % 4, "", np.take(["C85", "B5", "C23 C25"], n % 3)),
        }
    )
    table = read(passengers, "Survived")
    assert (list(table.X), len(table.X)) == (["Age", "Ticket", "Cabin"], 120)
    assert list(table.identifiers) == ["PassengerId", "Name"]
    assert table.X["Ticket"].tolist() == passengers["Ticket"].tolist()


def test_a_subject_or_a_date_that_is_left_out_travels_with_the_features(read):
    days = pd.date_range("2024-01-01", periods=N)
    frame = beside("患者编号", np.arange(N) // 4).assign(day=days.strftime("%d/%m/%Y"))
    table = read(frame, "kind")
    aside = attached_to(table.X[::-1])
    assert list(table.X) == ["x"]
    assert aside["患者编号"].tolist() == [str(n // 4) for n in range(N)][::-1]
    assert aside["day"].tolist() == [*days[::-1]]


@pytest.mark.parametrize("cell", ["", "NA"])
def test_an_empty_column_is_left_out(read, cell):
    assert list(read(beside("n", [cell] * N)).X) == ["x"]
