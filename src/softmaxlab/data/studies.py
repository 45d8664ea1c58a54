"""The four public datasets of the case studies (UCI repository, CC BY 4.0)."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from softmaxlab.data.dataset import Dataset
from softmaxlab.data.download import PublishedFile, locate
from softmaxlab.i18n import marktr, tr

_CODES = {
    **{"Female": 1, "Male": 0},
    **{"no": 0, "yes": 1},
    **{"Sometimes": 1, "Frequently": 2, "Always": 3},
}


@dataclass(frozen=True)
class Study:
    """Where a dataset is published, how to read it and what to tell its reader."""

    file: PublishedFile
    read: Callable[[Path], pd.DataFrame]
    label: str
    paper: str
    caveat: str = ""


def _read_obesity(path: Path) -> pd.DataFrame:
    table = pd.get_dummies(pd.read_csv(path), columns=["MTRANS"], dtype=int)
    for name in table.select_dtypes(exclude="number").columns.drop("NObeyesdad"):
        table[name] = table[name].map(_CODES).astype(int)
    return table


def _wine(colour: str, sha256: str) -> Study:
    return Study(
        PublishedFile("186/wine+quality.zip", f"winequality-{colour}.csv", sha256),
        lambda path: pd.read_csv(path, sep=";"),
        "quality",
        "Cortez, P., Cerdeira, A., Almeida, F., Matos, T. and Reis, J. (2009). "
        "Modeling wine preferences by data mining from physicochemical properties. "
        "Decision Support Systems 47(4), 547–553.",
    )


STUDIES = {
    "dry-bean": Study(
        PublishedFile(
            "602/dry+bean+dataset.zip",
            "DryBeanDataset/Dry_Bean_Dataset.xlsx",
            "a9efa69741c6c5d95167c962a13da23a456f7e940402a5add12639790e01f714",
        ),
        lambda path: pd.read_excel(path, engine="calamine"),
        "Class",
        "Koklu, M. and Ozkan, I. A. (2020). Multiclass classification of dry beans "
        "using computer vision and machine learning techniques. Computers and "
        "Electronics in Agriculture 174, 105507.",
    ),
    "obesity": Study(
        PublishedFile(
            "544/estimation+of+obesity+levels+based+on+eating+habits+and+physical"
            "+condition.zip",
            "ObesityDataSet_raw_and_data_sinthetic.csv",
            "28b6991062855d3d15642e38b1aa9d1b32fb7abbb5abf5b096f1868cd706154b",
        ),
        _read_obesity,
        "NObeyesdad",
        "Palechor, F. M. and de la Hoz Manotas, A. (2019). Dataset for estimation of "
        "obesity levels based on eating habits and physical condition in individuals "
        "from Colombia, Peru and Mexico. Data in Brief 25, 104344.",
        marktr(
            "Coded yes/no and Female/Male as 1/0, and no, Sometimes, Frequently, "
            "Always as 0 to 3. Transport (MTRANS) has no order, so each of its values "
            "has a column. 77% of the rows are synthetic (SMOTE), and the label was "
            "derived from weight / height², so accuracy here says nothing about "
            "predicting obesity from habits."
        ),
    ),
    "wine-red": _wine(
        "red", "4a402cf041b025d4566d954c3b9ba8635a3a8a01e039005d97d6a710278cf05e"
    ),
    "wine-white": _wine(
        "white", "76c3f809815c17c07212622f776311faeb31e87610d52c26d87d6e361b169836"
    ),
}


def load_study(name: str) -> Dataset:
    """Load a case study's dataset with every feature as a number and every row kept."""
    study = STUDIES[name]
    table = study.read(locate(study.file))
    X = table.drop(columns=study.label).astype(float)
    repeats = X.duplicated().sum()
    notes = [tr(study.caveat)] if study.caveat else []
    notes.append(tr("Rows whose features repeat an earlier row: {n:,}.", n=repeats))
    credit = f"{study.paper} UCI Machine Learning Repository, CC BY 4.0."
    return Dataset(X, table[study.label], name, credit, tuple(notes))
