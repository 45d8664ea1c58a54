"""Read a second file as the first was read."""

from typing import Any

import pandas as pd

from softmaxlab._support.wording import fold, suggestion
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.reading.columns import Reading
from softmaxlab.data.reading.first import Parts, find_column, read_columns
from softmaxlab.data.reading.grid import UNNAMED, Grid
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.data.reading.screening import IDENTIFIER, screen
from softmaxlab.i18n import tr


def read_second(grid: Grid, reading: Reading, target: Any, like: Dataset) -> Parts:
    """Give the columns the first file's names, types and spellings. Keep every row."""
    first_name = _match_names([*grid.kinds], like, reading.notes)
    own_name = {first: name for name, first in first_name.items()}
    firsts = {own_name[str(name)]: like.X[name] for name in like.X}
    kinds = {n: "numbers" for n, first in firsts.items() if first.dtype.kind in "fiub"}
    label = None
    if target is not None and like.y is not None:
        label = own_name.get(str(like.y.name))
        if label is None and target != -1:
            label = find_column(target, [*grid.kinds])
        if label is not None:
            firsts[label] = like.y
    for name in firsts.keys() - kinds.keys():
        kinds[name] = "declared" if grid.kinds[name] == "declared" else "categories"
        reading.known[name] = [*map(str, firsts[name].dropna().unique())]
    settings, spare = like.settings or {}, first_name.keys() - firsts.keys()
    # A feature that the caller has since taken out of X, such as the groups.
    wanted = {*settings.get("features", ())} - {*like.X}
    wanted.update(() if like.identifiers is None else like.identifiers)
    named = (n for n in spare if screen(grid, n, reading, False) == IDENTIFIER)
    wanted.update(first_name[name] for name in named)
    identifiers = [name for name, first in first_name.items() if first in wanted]
    X, ids = read_columns(grid, {n: kinds[n] for n in firsts}, identifiers, reading)
    for name in map(str, X.select_dtypes(float).dropna(axis=1, how="all")):
        first = settings.get("units", {}).get(first_name[name], "")
        own = reading.units.get(name, "")
        if first != own and ((first and own) or "%" in first + own):  # is 7 then 700%?
            finding = tr("The unit of column {name} was {first}, but is now {own}.")
            advice = tr("Write both files in one unit.")
            raise question(finding, advice, name=name, first=first, own=own)
    y = None if label is None else _labels(X.pop(label), firsts[label], reading.notes)
    return X.rename(columns=first_name), y, ids.rename(columns=first_name)


def _match_names(names: list[str], like: Dataset, notes: Notes) -> dict[str, str]:
    """Map the file's column names to the first file's, which are all needed."""
    label = None if like.y is None else like.y.name
    needed = [str(name) for name in like.X]
    earlier = (like.settings or {}).get("columns", [*needed, label])
    if all(map(UNNAMED.fullmatch, names)) or all(map(UNNAMED.fullmatch, needed)):
        unlabelled = [name for name in earlier if name != label]
        bare = [name for name in earlier if name in (*needed, label)]
        for order in (earlier, unlabelled, bare, needed):
            if len(order) == len(names):
                if order != names:
                    finding = tr("Took the columns, in order, for {names}.")
                    notes.add(finding, names=order)
                return dict(zip(names, order, strict=True))
        finding = tr("The file has {n} columns, and the first file {m}.")
        advice = tr("Give both a header, or the same columns but for the label.")
        raise question(finding, advice, n=len(names), m=len(earlier))
    spelt = {fold(name): name for name in earlier if name not in names}
    known = {name: spelt.pop(fold(name), name) for name in names}
    extra = [name for name in known.values() if name not in earlier]
    if lacking := [name for name in needed if name not in known.values()]:
        finding = tr("The file lacks {names}, which the first file has.")
        advice = tr("Add or rename the column.") + "{hint}"
        hint = suggestion(lacking[0], extra)
        raise question(finding, advice, names=lacking, hint=hint)
    if extra:
        notes.add(tr("Left out {names}: not in the first file."), names=extra)
    return known


def _labels(labels: Any, first: Any, notes: Notes) -> Any:
    """Give the labels the first file's type, and name those that are new or absent."""
    if (absent := labels.isna()).all():
        return None
    if absent.any():
        notes.add(tr("There is no label on {lines}."), lines=labels.index[absent])
    numbers = pd.to_numeric(labels, errors="coerce")
    if first.dtype.kind == "i" and (numbers[~absent] % 1 == 0).all():
        labels = numbers.astype("Int64")
    if len(new := labels[~labels.isin(first)].dropna().unique()):
        notes.add(tr("The first file never has the labels {new}."), new=new)
    return pd.Series(labels, name=first.name)
