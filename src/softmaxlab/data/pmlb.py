"""Nineteen datasets of the Penn Machine Learning Benchmarks (Olson et al., 2017)."""

import pandas as pd

from softmaxlab.data.dataset import Dataset
from softmaxlab.data.download import PUBLISHED, PublishedFile, locate

_SITE = (
    "https://github.com/EpistasisLab/pmlb/raw/"
    "7c1f4bdc00136dc2e55c87fa6b8ba6e8af6d1a68/datasets/"
)
PMLB = tuple(PUBLISHED["pmlb"])


def load_pmlb(name: str) -> Dataset:
    """Load a dataset of PMLB, with its categories in columns of type "category"."""
    about = PUBLISHED["pmlb"][name]
    file = PublishedFile(None, f"{name}/{name}.tsv.gz", about["sha256"], _SITE, "pmlb")
    table, categories = pd.read_csv(locate(file), sep="\t"), about.get("categories", [])
    table[categories] = table[categories].astype(int).astype("category")
    credit = "Penn Machine Learning Benchmarks (PMLB), which names the collectors."
    return Dataset(table.drop(columns="target"), table["target"], name, credit)
