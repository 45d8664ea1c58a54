"""Small tables that the tests of reading share."""

import numpy as np
import pandas as pd

N = 40
RNG = np.random.default_rng(0)
BASE = pd.DataFrame(
    {"x": RNG.normal(size=N).round(2), "kind": np.repeat(["a", "b"], N // 2)}
)
UNEVEN = np.cumsum(RNG.integers(1, 9, N))


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def beside(name, values):
    return pd.concat([pd.Series(list(values), name=name), BASE], axis="columns")


CLEAN = pd.DataFrame({"mass": [1.5, -12, 3.25, 1.5], "size": ["s", "m", "s", "m"]})
ROWS = "1.5,s,a\n-12,m,b\n3.25,s,a\n1.5,m,b\n"
HEADER = "mass,size,kind\n"
ARFF = "@relation r\n@attribute mass real % in kg\n@attribute size{s,'m'}\n"
ARFF += '@attribute\t"kind"\t{a,b}\n@data % the rows\n'
