"""Read a second file as the first was read."""

from typing import Any

import pandas as pd

from softmaxlab._support.wording import fold, on_lines, quote, quotes, suggestion
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.reading.columns import Column, ColumnTypes
from softmaxlab.data.reading.delimited import Row
from softmaxlab.data.reading.first import Parts, find_column, read_columns
from softmaxlab.data.reading.grid import UNNAMED, Grid
from softmaxlab.data.reading.screening import NAMED, screen


def read_second(grid: Grid, types: ColumnTypes, target: Any, like: Dataset) -> Parts:
    """Give the columns the first file's names, types and spellings. Keep every row."""
    first_name = _match_names([*grid.kinds], like, types.notes)
    own_name = {first: name for name, first in first_name.items()}
    firsts = {own_name[str(name)]: like.X[name] for name in like.X}
    kinds = {n: "numbers" for n, first in firsts.items() if first.dtype.kind in "fiub"}
    label = None
    if target is not None and like.y is not None:
        label = own_name.get(str(like.y.name))
        if label is None and target != -1:
            label = find_column(target, [*grid.kinds], "target")
        if label is not None:
            firsts[label] = like.y
    for name in firsts.keys() - kinds.keys():
        kinds[name] = "declared" if grid.kinds[name] == "declared" else "categories"
        types.known[name] = [*map(str, firsts[name].dropna().unique())]
    settings, spare = like.settings or {}, first_name.keys() - firsts.keys()
    # A feature that the caller has since taken out of X, such as the groups.
    wanted = {*settings.get("features", ())} - {*like.X}
    wanted.update(() if like.identifiers is None else like.identifiers)
    wanted.update(first_name[n] for n in spare if screen(grid, n, None, types) == NAMED)
    identifiers = [name for name, first in first_name.items() if first in wanted]
    X, ids = read_columns(grid, {n: kinds[n] for n in firsts}, identifiers, types)
    for name in map(str, X.select_dtypes(float)):
        unit = settings.get("units", {}).get(first_name[name], "")
        X[name] = _in_unit(X[name], firsts[name], unit, types)
    y = None if label is None else _labels(X.pop(label), firsts[label], types.notes)
    return X.rename(columns=first_name), y, ids.rename(columns=first_name)


def header_line(rows: list[Row], like: Dataset) -> int | bool | None:
    """Return the line that holds the known names, or else what header= should be."""
    names = {fold(name) for name in like.X}
    for row in rows:
        if 2 * len(names & set(map(fold, row.cells))) > len(names):
            return row.line
    has_words = len(like.X.select_dtypes("number").columns) == 0
    return False if has_words and all(map(UNNAMED.fullmatch, names)) else None


def _match_names(names: list[str], like: Dataset, notes: list[str]) -> dict[str, str]:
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
                    notes.append(f"Took the columns, in order, for {quotes(order)}.")
                return dict(zip(names, order, strict=True))
        raise ValueError(
            f"The file has {len(names)} columns and {like.name} has {len(earlier)}. "
            "Without a header in both, they must be the same but for the label."
        )
    spelt = {fold(name): name for name in earlier if name not in names}
    known = {name: spelt.pop(fold(name), name) for name in names}
    extra = [name for name in known.values() if name not in earlier]
    if lacking := [name for name in needed if name not in known.values()]:
        raise ValueError(
            f"The file lacks {quotes(lacking)}, which {like.name} has."
            f"{suggestion(lacking[0], extra)} Add or rename the column."
        )
    if extra:
        notes.append(f"Left out {quotes(extra, 60)}, which {like.name} does not have.")
    return known


def _in_unit(values: Column, first: Column, unit: str, types: ColumnTypes) -> Column:
    """Bring 0.15 to the first file's 15%, or 15% to its 0.15. Refuse $ beside €."""
    name, own = quote(values.name), types.units.get(str(values.name), "")
    if own and unit and own != unit:
        raise ValueError(f"Column {name} is in {own}, but was in {unit}. Convert it.")
    if {own, unit} != {"%", ""} or not values.abs().max() > 0:
        return values
    # Of the two readings, take the one whose size is nearer to the first file's.
    ratio, factor = first.abs().mean() / values.abs().mean(), 100 if unit else 0.01
    factor = factor if (ratio > 10 if unit else ratio < 0.1) else 1
    change = "left as they are" if factor == 1 else f"multiplied by {factor}"
    types.notes.append(
        f"Column {name} has percent signs in only one of the two files. Its numbers "
        f"were {change}. Write both files alike if that is wrong."
    )
    return (values * factor).round(12)


def _labels(labels: Column, first: Column, notes: list[str]) -> "Column | None":
    """Give the labels the first file's type, and name those that are new or absent."""
    if labels.isna().all():
        return None
    if labels.hasnans:
        notes.append(f"There is no label on {on_lines(labels.index[labels.isna()])}.")
    numbers = pd.to_numeric(labels, errors="coerce")
    if first.dtype.kind == "i" and (numbers[labels.notna()] % 1 == 0).all():
        labels = numbers.astype("Int64")
    if len(new := labels[~labels.isin(first)].dropna().unique()):
        notes.append(f"The first file never has the labels {quotes(new)}.")
    return pd.Series(labels, name=first.name)
