"""The real datasets that scikit-learn installs."""

from sklearn import datasets

from softmaxlab.data.dataset import Dataset
from softmaxlab.i18n import marktr, tr

# name: (loader, name of the label, creators)
INSTALLED = {
    "iris": (datasets.load_iris, "species", "R. A. Fisher"),
    "wine": (datasets.load_wine, "cultivar", marktr("M. Forina and others")),
    "breast-cancer": (
        datasets.load_breast_cancer,
        "diagnosis",
        marktr("W. H. Wolberg, W. N. Street and O. L. Mangasarian"),
    ),
    "digits": (datasets.load_digits, "digit", marktr("E. Alpaydin and C. Kaynak")),
}


def load_installed(name: str) -> Dataset:
    """Load a dataset with the classes' own names as its labels."""
    loader, label, creators = INSTALLED[name]
    bunch = loader(as_frame=True)
    y = bunch.target.map(dict(enumerate(bunch.target_names.tolist()))).rename(label)
    credit = tr(
        "{creators}; the copy that scikit-learn installs.", creators=tr(creators)
    )
    return Dataset(bunch.data, y, name, credit)
