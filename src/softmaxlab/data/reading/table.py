"""``read_table``: from a file to a Dataset."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from softmaxlab._support.names import as_dates
from softmaxlab._support.set_aside import attach
from softmaxlab._support.validation import require_choice
from softmaxlab._support.wording import Note, sentences
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.reading.arff import is_arff, read_arff
from softmaxlab.data.reading.choosing import choose_block
from softmaxlab.data.reading.columns import Reading
from softmaxlab.data.reading.delimited import split_rows
from softmaxlab.data.reading.files import decode, read_bytes
from softmaxlab.data.reading.first import read_first
from softmaxlab.data.reading.grid import text_grid, typed_grid
from softmaxlab.data.reading.label import default_label, find_one_hot, merge_one_hot
from softmaxlab.data.reading.second import read_second
from softmaxlab.data.reading.typed import read_typed
from softmaxlab.data.reading.workbook import WORKBOOK, read_sheets

Names = str | int | Iterable[str | int]


def read_table(
    path: str | PathLike[str],
    target: str | int | None = -1,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    decimal: str | None = None,
    missing: str | Iterable[str] | None = None,
    categorical: Names = (),
    numeric: Names = (),
    keep: Names = (),
    drop: Names = (),
    merge_spellings: bool | str = True,
    like: Dataset | None = None,
) -> Dataset:
    """Read a dataset from a file, as people really save it.

    The file may be CSV or other delimited text, Excel, OpenDocument, ARFF, LIBSVM,
    Parquet, Stata or SPSS, and may be compressed with zip or gzip. The result's
    ``notes`` say what was repaired or left out. Where a file can be read in two ways,
    a ValueError names both, and the argument that chooses.
    The limits are 100 MB once decompressed, 10 million cells and 5,000 columns.

    Parameters
    ----------
    path : str or path
        The file. Its content, not its name, tells its kind. It is only ever read.
    target : str, int or None
        The label column, by name or by position from 0. By default it is the last,
        unless that is in doubt. None means no label. Rows without one are left out.
    sheet : str or int, optional
        A workbook's sheet. By default, the visible one with the largest table.
    encoding : str, optional
        By default UTF-8, UTF-16, GBK or Windows-1252, whichever fits best.
    separator : str, optional
        One character; " " means any white space.
    header : int or bool, optional
        The header's line, counted from 1; or whether there is a header.
    decimal : "." or ",", optional
        The decimal mark. The other one then marks thousands, as a space always may.
    missing : list of str, optional
        What marks a missing value, besides an empty cell. By default ?, NA, N/A, NaN,
        null and errors such as #DIV/0!; among numbers also None, a dash or a point.
    categorical : list of columns
        Columns to read as categories, even if they hold numbers.
    numeric : list of columns
        Columns to read as numbers, though a name or a leading zero marks a code.
    keep : list of columns
        Columns to keep though they are identifiers or dates.
    drop : list of columns
        Columns to leave out.
    merge_spellings : bool or "always"
        Whether values that differ only in case or spacing count as the same. True
        keeps symbols such as AA and Aa apart, unless one is rare.
    like : Dataset, optional
        An earlier dataset, whose columns, types and categories this one gets. The
        columns may be in any order, and every row is kept, with or without a label.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "fruit.csv")
    ...     _ = path.write_text("mass;farm;kind\\n1,5;07;pear\\n0,4;12;plum\\n")
    ...     table = read_table(path, categorical="farm")
    ...     _ = path.write_text("farm,mass\\n07,1.25\\n")
    ...     new = read_table(path, like=table)
    >>> table.X["mass"].tolist(), table.y.tolist(), new.X.to_numpy().tolist()
    ([1.5, 0.4], ['pear', 'plum'], [[1.25, '07']])
    """
    require_choice("decimal", decimal, (".", ",", None))
    require_choice("merge_spellings", merge_spellings, (True, False, "always"))
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator must be one character, not {separator!r}.")
    header = header if header is None or isinstance(header, bool) else int(header)
    choices = [*map(_listed, (categorical, numeric, keep, drop))]
    if like is not None and (not isinstance(like, Dataset) or any(choices)):
        raise ValueError(
            "like= takes a Dataset, which settles the columns. Pass categorical=, "
            "numeric=, keep= and drop= when you read that one."
        )
    earlier = (like and like.settings) or {}
    markers = None if missing is None else [*map(str, _listed(missing))]
    markers = earlier.get("missing") if missing is None else markers
    merge = merge_spellings and earlier.get("merge_spellings", merge_spellings)
    path, reading = Path(path).expanduser(), Reading(decimal, decimal, markers, merge)
    content, notes, sheets, text = read_bytes(path), reading.notes, {}, ""
    typed = read_typed(content, earlier.get("columns", []))
    if content.startswith(WORKBOOK):
        sheets = read_sheets(content, sheet, earlier.get("sheet"))
    elif not typed:
        text = decode(content, encoding, earlier.get("encoding"), notes)
    del content
    n_causes = len(notes) + (len(sheets) > 1)
    try:
        if typed or is_arff(text):
            grid = typed_grid(typed or read_arff(text, notes), notes)
            reading.decimal = decimal or "."
        else:
            usual = earlier.get("separator")
            sheets = sheets or {"": split_rows(text, separator, usual, notes)}
            block = choose_block(sheets, header, target, like, notes)
            separator = reading.separator = block.source.separator
            # Another separator means another program, and perhaps another mark.
            mark = earlier.get("mark" if separator == usual else "decimal")
            reading.mark = decimal or mark
            grid = text_grid(block, reading, earlier.get("label_first") or target == 0)
        one_hot = earlier.get("one_hot", []) if like else find_one_hot(grid, target)
        grid = merge_one_hot(grid, one_hot, notes)
        if like is None:
            if target == -1:
                target = default_label(grid, one_hot, is_arff(text))
            X, y, identifiers = read_first(grid, reading, target, choices)
        else:
            X, y, identifiers = read_second(grid, reading, target, like)
    except ValueError as error:  # a wrong encoding or sheet explains many an error
        told = [*map(Note.of, [error, *notes[:n_causes]])]
        finding = sentences(*(each.finding for each in told))
        raise ValueError(Note(finding, sentences(*(n.advice for n in told)))) from None

    if y is not None and y.dtype == "Int64" and not y.hasnans:
        y = y.astype(int)
    settings = {"columns": [*grid.cells], "missing": markers, "merge_spellings": merge}
    settings |= {"sheet": sheet, "encoding": encoding, "separator": separator}
    settings |= {"decimal": decimal, "mark": reading.mark, "label_first": target == 0}
    settings |= {"features": [*X], "units": reading.units, "one_hot": one_hot}
    lines, aside = X.index, identifiers.drop(columns=X.columns, errors="ignore")
    for name in aside.columns.intersection(grid.cells.columns):
        dates = as_dates(grid.cells.loc[lines, name].replace("", None))
        aside[name] = aside[name] if dates is None else dates
    attach(X := X.reset_index(drop=True), aside.reset_index(drop=True))
    return Dataset(
        X,
        None if y is None else y.reset_index(drop=True),
        path.name,
        notes=tuple(notes),
        source=path.resolve(),
        lines=tuple(lines.tolist()),
        identifiers=identifiers.astype("str").reset_index(drop=True),
        settings=earlier or settings,
    )


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, str | int | float) else [*values]
