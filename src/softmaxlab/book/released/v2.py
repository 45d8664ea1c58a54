"""The stored results as the notebooks of 0338a95 read them."""

import pandas as pd

from softmaxlab.book import results


def stored_table(name: str) -> pd.DataFrame:
    """Return the released result of this experiment, or else the current one."""
    folder = results.FOLDER / "released" / "v2"
    paths = sorted([*folder.glob(f"{name}-*.csv"), *folder.glob(f"{name}/*.csv")])
    if not paths:
        return results.stored_table(name)
    return pd.concat(map(pd.read_csv, paths), ignore_index=True)
