"""Twenty datasets of the Penn Machine Learning Benchmarks (Olson et al., 2017)."""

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


def load_pmlb(name: str) -> Dataset:
    """Load a dataset as PMLB publishes it, with categories coded as whole numbers."""
    file = PublishedFile(
        None, f"{name}/{name}.tsv.gz", _SHA256[name], _SITE, subfolder="pmlb"
    )
    table = pd.read_csv(locate(file), sep="\t")
    credit = "Penn Machine Learning Benchmarks (PMLB), which names the collectors."
    return Dataset(table.drop(columns="target"), table["target"], name, credit)
