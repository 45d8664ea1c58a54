"""What a dataset, or a model's trials, should make a reader wary of."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.wording import quote
from softmaxlab.evaluation.encoding import MOST_CATEGORIES, TableEncoder
from softmaxlab.evaluation.trial import Trial, quiet_fit
from softmaxlab.fitting.scaling import warn_of_outliers
from softmaxlab.tuning.folds import Numbers

_SUBJECTS = {
    *("subject", "subj", "patient", "participant", "person", "individual", "speaker"),
    *("user", "customer", "client", "student", "writer", "author", "donor", "animal"),
    *("mouse", "household", "session", "id", "pid", "uid", "name"),
}
_NUMBERING = {"id", "no", "nr", "num", "number", "code", "name"}
_FEWEST_NAMED, _FEWEST_UNNAMED = 5, 10  # subjects, with and without a telling name
_OUTLIERS = "In X, column"  # how the warning begins; it counts a training fold's rows
_MOST_WARNINGS = 3  # for one model


def category_notes(table: pd.DataFrame) -> Iterator[str]:
    """Name each column whose rarer categories are merged."""
    counts = table.select_dtypes(exclude=["number", "bool"]).nunique()
    for name, count in counts[counts > MOST_CATEGORIES].items():
        yield (
            f"Column {quote(name)} has {count:,} categories; all but the "
            f"{MOST_CATEGORIES - 1} most frequent count as one."
        )


def subject_notes(table: pd.DataFrame, codes: Numbers) -> Iterator[str]:
    """Name each column that seems to say who was measured, several times each."""
    for name, column in table.items():
        name, argument = str(name), repr(name)
        if column.dtype.kind == "O" and column.is_unique:
            # As in S01_1, S01_2, S02_1: the subject, and then the number of the take.
            column = column.astype(str).str.replace(r"[_.-]\d+$", "", regex=True)
            argument = "the part before its last number"
        if _is_a_subjects_code(name, column, codes):
            yield (
                f"Column {quote(name)} looks like a code for {column.nunique():,} "
                "subjects with several rows each. A model can then recognise "
                f"the subject. To score it on new subjects, pass groups={argument}."
            )


def model_notes(name: str, trials: Sequence[Trial]) -> list[str]:
    """Report a model's failure, or else its first few warnings."""
    if errors := [trial.error for trial in trials if trial.error]:
        failed = f"Model {quote(name)} failed on {len(errors)} of {len(trials)} folds."
        return [f"{failed} {errors[0]}"]
    messages = [text for text in _warnings(trials) if not text.startswith(_OUTLIERS)]
    return [f"Model {quote(name)} warned: {text}" for text in messages][:_MOST_WARNINGS]


def outlier_notes(
    table: pd.DataFrame, trials: Mapping[str, Sequence[Trial]]
) -> list[str]:
    """Repeat the models' warning of outliers once, with row numbers of the whole X."""
    heard = (text for each in trials.values() for text in _warnings(each))
    if not any(text.startswith(_OUTLIERS) for text in heard):
        return []
    numbers = TableEncoder().fit_transform(table.select_dtypes(["number", "bool"]))
    with quiet_fit() as caught:
        warn_of_outliers(
            numbers.to_numpy(), np.ones(len(table)), numbers.columns.__getitem__
        )
    return [str(each.message) for each in caught]


def _warnings(trials: Sequence[Trial]) -> list[str]:
    return list(dict.fromkeys(text for trial in trials for text in trial.warnings))


def _is_a_subjects_code(name: str, column: "pd.Series[Any]", codes: Numbers) -> bool:
    subjects, values = pd.factorize(column)
    if not _FEWEST_NAMED <= len(values) <= (subjects >= 0).sum() / 1.5:
        return False
    if _names_a_subject(name):
        return column.dtype.kind != "f" or bool((values % 1 == 0).all())
    # Otherwise its values must be codes, which come in runs or keep to one class each.
    if len(values) < _FEWEST_UNNAMED or column.dtype.kind != "O":
        return False
    if not all(re.fullmatch(r"[^\W\d][\w .#-]*\d\w?", str(each)) for each in values):
        return False
    runs = 1 + (subjects[1:] != subjects[:-1]).sum()
    pairings = len(set(zip(subjects, codes, strict=True)))
    return len(values) in (runs, pairings)


def _names_a_subject(name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)  # as in PatientID
    words = re.findall(r"[^\W\d_]+", spaced.casefold())
    if words[-1:] == ["id"]:
        return True
    return bool(_SUBJECTS & set(words)) and set(words) <= _SUBJECTS | _NUMBERING
