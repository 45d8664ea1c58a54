"""Nineteen datasets of the Penn Machine Learning Benchmarks (Olson et al., 2017)."""

from importlib.resources import files

import pandas as pd

from softmaxlab.data.dataset import Dataset
from softmaxlab.data.download import PublishedFile, locate

_SITE = (
    "https://github.com/EpistasisLab/pmlb/raw/"
    "7c1f4bdc00136dc2e55c87fa6b8ba6e8af6d1a68/datasets/"
)
_SUMS = files("softmaxlab.data").joinpath("pmlb.sha256").read_text("ascii")
_SHA256 = {
    file.removesuffix(".tsv.gz"): digest
    for digest, file in map(str.split, _SUMS.splitlines())
}
PMLB = tuple(_SHA256)

# The files code categories as whole numbers. These columns have three or more values
# and no order; the lists are model-labelled, from the columns' names and descriptions.
_CATEGORIES = {
    "adult": "workclass|education|marital-status|occupation|relationship|race|native.*",
    "analcatdata_dmft": "Ethnic",
    "churn": "state|area code",
    "coil2000": "MOSTYPE|MOSHOOFD",
    "fars": "(?!AGE|ALCOHOL_TEST_RESULT|DRUG_TEST_RESULTS).*",  # all but these
    "profb": "Favorite_Name|Underdog_name|Weekday",
}


def load_pmlb(name: str) -> Dataset:
    """Load a dataset of PMLB, with its categories in columns of type "category"."""
    file = PublishedFile(
        None, f"{name}/{name}.tsv.gz", _SHA256[name], _SITE, subfolder="pmlb"
    )
    table = pd.read_csv(locate(file), sep="\t")
    categories = table.columns.drop("target")
    categories = categories[categories.str.fullmatch(_CATEGORIES.get(name, ""))]
    table[categories] = table[categories].astype(int).astype("category")
    credit = "Penn Machine Learning Benchmarks (PMLB), which names the collectors."
    return Dataset(table.drop(columns="target"), table["target"], name, credit)
