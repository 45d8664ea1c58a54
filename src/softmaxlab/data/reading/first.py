"""Choose a file's label and features, and give each its type."""

from typing import Any

import pandas as pd

from softmaxlab._support.names import names_code, names_subject
from softmaxlab._support.wording import Note, fold, suggestion
from softmaxlab.data.reading.columns import CODES, Column, Reading
from softmaxlab.data.reading.grid import Grid
from softmaxlab.data.reading.notes import question
from softmaxlab.data.reading.numbers import is_whole
from softmaxlab.data.reading.screening import DOUBT, UNUSED, screen
from softmaxlab.data.reading.workbook import UNCALCULATED
from softmaxlab.i18n import tr

Parts = tuple[pd.DataFrame, Any, pd.DataFrame]  # X, y or None, and the identifiers


def read_first(grid: Grid, reading: Reading, target: Any, choices: Any) -> Parts:
    """Read a file that no earlier one settles. Rows without a label are left out."""
    names, notes = [*grid.kinds], reading.notes
    categorical, numeric, kept, dropped = (
        {find_column(each, names) for each in chosen} for chosen in choices
    )
    label = None if target is None else find_column(target, names)
    told = {n: "categories" for n in categorical if grid.kinds[n] != "declared"}
    kinds, identifiers = grid.kinds | told | dict.fromkeys(numeric, "numbers"), []
    for name in (n for n in names if n != label and n not in categorical | numeric):
        reason = screen(grid, name, reading, label is not None)
        if reason not in ("", UNUSED) or (name in dropped and names_subject(name)):
            identifiers.append(name)
        if name in dropped | kept:
            continue
        if reason == DOUBT:
            notes.add(tr(reason), "drop=[{name!r}]", name=name)
        elif reason:
            notes.add(tr(reason), "keep=[{name!r}]", name=name)
            dropped.add(name)
        elif names_code(name) and _holds_whole_numbers(grid, name, reading):
            notes.add(tr(CODES), "numeric=[{name!r}]", name=name)
            kinds[name] = "categories"
    features = {n: kinds[n] for n in names if n != label and n not in dropped}
    if not features:
        finding = tr("No feature is left among the columns {names}.")
        advice = tr("Pass keep=, or separator= if the file has more columns.")
        raise question(finding, advice, names=names)
    y = None
    if label is not None:
        y = _read_label(grid, label, label in categorical, reading)
        grid = grid._replace(cells=grid.cells.reindex(y.index))
    X, ids = read_columns(grid, features, identifiers, reading)
    return X, y, ids


def _holds_whole_numbers(grid: Grid, name: str, reading: Reading) -> bool:
    if (cells := grid.cells[name]).dtype == float or grid.kinds[name]:
        return is_whole(cells)
    return all(map(str.isdecimal, Column(cells, reading).values()))


def _read_label(grid: Grid, name: str, as_text: bool, reading: Reading) -> Any:
    is_declared = grid.kinds[name] == "declared"
    kind = "declared" if is_declared else "categories" if as_text else "labels"
    y = read_columns(grid, {name: kind}, [], reading)[0][name]
    if y.isna().all():
        advice = tr("Pass another target, or target=None.")
        raise question(tr("The label {name} is empty."), advice, name=name)
    if y.hasnans:
        finding = tr("Left out {lines}: no label in {name}.")
        reading.notes.add(finding, lines=y.index[y.isna()], name=name)
        y = y.dropna()
    if is_declared and not as_text:
        whole = y.str.fullmatch(r"[-+]?(0|[1-9]\d{0,14})(\.0)?")
        numbers = pd.to_numeric(y.where(whole))
        y = numbers.astype(int) if numbers.nunique() == y.nunique() else y
    return y


def read_columns(
    grid: Grid, kinds: dict[str, str], identifiers: list[str], reading: Reading
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the typed columns and the identifiers, or name the invalid columns."""
    floats, of_text = grid.cells.select_dtypes(float), ("categories", "labels")
    exact = [n for n in floats if kinds.get(n) in of_text or n in identifiers]
    text = dict(grid.cells) | dict(grid.as_text(exact, floats.index))
    floats = floats[[n for n in floats if n in kinds and kinds[n] not in of_text]]
    if markers := reading.missing:
        floats = floats.mask(floats.isin(pd.to_numeric(markers, errors="coerce")))
    blank, columns, errors = floats.isna(), dict(floats), []
    blank = blank.loc[blank.any(axis=1), blank.any()]
    for name, cells in grid.as_text([*blank], blank.index).items():
        Column(cells[blank[name]], reading).keeping([])  # for its note
    for name in (name for name in kinds if name not in floats):
        if UNCALCULATED in (column := Column(text[name], reading)).counts:
            finding = tr("Column {name} holds formulas that were never calculated.")
            advice = tr("Open and save the workbook, or pass drop=[{name!r}].")
            raise column.question(finding, advice)
        try:
            columns[name] = getattr(column, kinds[name], column.feature)()
        except ValueError as error:
            errors.append(Note.of(error))
    if errors:
        findings = "\n".join(error.finding for error in errors[:10])
        raise ValueError(Note(findings, errors[0].advice))
    ids = pd.DataFrame({name: text[name] for name in identifiers}, floats.index)
    return pd.DataFrame({name: columns[name] for name in kinds}, copy=False), ids


def find_column(wanted: str | int, names: list[str]) -> str:
    """Return the column that an argument names, by its name or its place."""
    alike = [name for name in names if fold(name) == fold(wanted)]
    if isinstance(wanted, str) and (wanted in names or len(alike) == 1):
        return wanted if wanted in names else alike[0]
    if wanted in range(-len(names), len(names)):
        return names[int(wanted)]
    finding = tr("There is no column {name}. The {n} columns are {names}.")
    error = question(finding, "", name=wanted, n=len(names), names=names)
    raise ValueError(Note(str(error), suggestion(str(wanted), names).strip()))
