"""The datasets that the book uses, by name."""

from softmaxlab._support.wording import suggestion
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.installed import INSTALLED, load_installed
from softmaxlab.data.studies import STUDIES, load_study
from softmaxlab.data.suite import SUITE, load_suite_table
from softmaxlab.data.toys import TOYS, make_toy


def load_dataset(
    name: str, *, n_rows: int | None = None, random_state: int | None = None
) -> Dataset:
    """Load one of the book's datasets.

    The features are numbers, except in the benchmark's datasets, which keep the
    categories and missing values that their files declare.

    Parameters
    ----------
    name : str
        A toy dataset: ``"blobs"``, ``"moons"``, ``"rings"``, ``"xor"`` or
        ``"spirals"``.
        A dataset that scikit-learn installs: ``"iris"``, ``"wine"``,
        ``"breast-cancer"`` or ``"digits"``. Or a case study: ``"dry-bean"``,
        ``"obesity"``, ``"wine-red"`` or ``"wine-white"``. Or one of the benchmark's 34
        development datasets, such as ``"glass"`` or ``"vowel"``, which
        ``softmaxlab.data.SUITE`` lists. The last two kinds are sought in the folder
        named by ``SOFTMAXLAB_DATA`` (the latter also in its subfolder ``suite``),
        then in your cache, and are then downloaded. The others need no network.
    n_rows : int, optional
        The size of a toy dataset; 300 unless given.
    random_state : int, optional
        The seed of a toy dataset; 0 unless given.

    Returns
    -------
    Dataset

    Raises
    ------
    ValueError
        If the name is unknown, or a real dataset is given a size or a seed.
    OSError
        If a dataset cannot be downloaded. The message says which file to fetch from
        where, and where to put it.

    Examples
    --------
    >>> load_dataset("iris").X.shape
    (150, 4)
    >>> load_dataset("spirals", n_rows=90).y.value_counts().tolist()
    [30, 30, 30]
    """
    names = [*TOYS, *INSTALLED, *STUDIES, *SUITE]
    if name not in names:
        raise ValueError(
            f"There is no dataset named {name!r}.{suggestion(str(name), names)} "
            f"The names are {', '.join(names)}. For a file, use read_table."
        )
    if name in TOYS:
        return make_toy(name, 300 if n_rows is None else n_rows, random_state or 0)
    if n_rows is not None or random_state is not None:
        raise ValueError(
            f"n_rows and random_state apply to the toy datasets only, and {name!r} is "
            "a real dataset. Leave them out, and sample from its X and y."
        )
    if name in SUITE:
        return load_suite_table(name)
    return load_installed(name) if name in INSTALLED else load_study(name)
