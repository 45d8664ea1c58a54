"""Choose a file's label and features, and give each its type."""

from typing import Any

import pandas as pd

from softmaxlab._support.wording import fold, on_lines, quote, quotes, suggestion
from softmaxlab.data.reading.columns import Column, ColumnTypes
from softmaxlab.data.reading.grid import Grid
from softmaxlab.data.reading.label import likelier_label
from softmaxlab.data.reading.screening import DOUBT, IDENTIFYING, screen

Parts = tuple[pd.DataFrame, "Column | None", pd.DataFrame]  # X, y and the identifiers


def read_first(
    grid: Grid, types: ColumnTypes, target: str | int | None, **choices: list[str | int]
) -> Parts:
    """Read a file that no earlier one settles. Rows without a label are left out."""
    names, notes = [*grid.kinds], types.notes
    forced, kept, dropped = (
        [find_column(each, names, argument) for each in chosen]
        for argument, chosen in choices.items()
    )
    if target == -1:
        target = next((name for name in names if grid.kinds[name] == "label"), target)
    label = None if target is None else find_column(target, names, "target")
    if target == -1 and (likelier := likelier_label(grid)):
        notes.append(
            f"The label is the last column, {quote(label)}, but {quote(likelier)} "
            f"looks more like one. Pass target={quote(likelier)} if it is."
        )
    identifiers = []
    for name in grid.cells.columns.difference([label, *forced], sort=False):
        reason = screen(grid, name, label, types)
        if reason in IDENTIFYING:
            identifiers.append(name)
        if reason == DOUBT and name not in dropped + kept:
            notes.append(f"Kept column {quote(name)}, but {reason}. See drop=.")
        elif reason and name not in dropped + kept:
            notes.append(f"Left out column {quote(name)}: {reason}. See keep=.")
            dropped.append(name)
    kinds = {name: grid.kinds[name] for name in names if name not in (label, *dropped)}
    if not kinds:
        raise ValueError(
            f"No feature is left among the columns {quotes(names)}. If the file has "
            f"more columns than that, pass separator=. {' '.join(notes)}"
        )
    if label is not None:
        kinds[label] = "declared" if grid.kinds[label] == "declared" else "labels"
    kinds |= {n: "categories" for n in forced if kinds.get(n, "declared") != "declared"}

    X, ids = read_columns(grid, kinds, identifiers, types)
    if label is None:
        return X, None, ids
    y = X.pop(label)
    if y.isna().all():
        raise ValueError(f"{quote(label)} is empty. Pass another target, or None.")
    if y.hasnans:
        lines = on_lines(y.index[y.isna()])
        notes.append(f"Left out {lines}: no label in {quote(label)}.")
        X, ids, y = X[y.notna()], ids[y.notna()], y.dropna()
    if kinds[label] == "declared" and label not in forced:
        whole = y.str.fullmatch(r"[-+]?(0|[1-9]\d{0,14})(\.0)?")
        numbers = pd.to_numeric(y.where(whole))
        y = numbers.astype(int) if numbers.nunique() == y.nunique() else y
    return X, y, ids


def read_columns(
    grid: Grid, kinds: dict[str, str], identifiers: list[str], types: ColumnTypes
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the typed columns and the identifiers, or name every invalid column."""
    of_text = {k: getattr(types, k) for k in ("categories", "declared", "labels")}
    floats: Any = grid.cells.select_dtypes(float)
    exact = [n for n in floats if kinds.get(n) in of_text or n in identifiers]
    exact += [n for n in floats if n in kinds and floats[n].hasnans]
    text = grid.cells.drop(columns=exact).join(grid.as_text([*{*exact}]))
    columns, errors = {}, {}
    for name, kind in kinds.items():
        try:
            if kind in of_text:
                columns[name] = of_text[kind](text[name])
            elif name in floats:
                columns[name] = floats[name]
                types.note_missing(text[name], text[name][floats[name].isna()].unique())
            else:
                read = types.numbers if kind == "numbers" else types.feature
                columns[name] = read(grid.cells[name])
        except ValueError as error:
            errors[name] = str(error)
    if errors:
        more = [f"So too for {quotes(names, 60)}."] if (names := [*errors][10:]) else []
        raise ValueError("\n".join([*errors.values()][:10] + more))
    return pd.DataFrame(columns), text[identifiers]


def find_column(wanted: str | int, names: list[str], argument: str) -> str:
    """Return the column that an argument names, by its name or its place."""
    if isinstance(wanted, str):
        alike = [name for name in names if fold(name) == fold(wanted)]
        if wanted in names or len(alike) == 1:
            return wanted if wanted in names else alike[0]
    elif wanted in range(-len(names), len(names)):
        return names[int(wanted)]
    raise ValueError(
        f"{argument}={wanted!r} names no column.{suggestion(str(wanted), names)} The "
        f"{len(names)} columns are {quotes(names, 60)}."
    )
