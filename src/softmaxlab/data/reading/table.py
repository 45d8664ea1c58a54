"""``read_table``: from a file to a Dataset."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from softmaxlab._support.validation import require_choice
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.reading.arff import is_arff, read_arff
from softmaxlab.data.reading.columns import ColumnTypes
from softmaxlab.data.reading.delimited import Delimited, find_form
from softmaxlab.data.reading.files import ZIP, decode, read_bytes, require_within
from softmaxlab.data.reading.first import read_first
from softmaxlab.data.reading.grid import make_grid, typed_grid
from softmaxlab.data.reading.label import find_one_hot, merge_one_hot
from softmaxlab.data.reading.layout import find_layout
from softmaxlab.data.reading.numbers import file_mark
from softmaxlab.data.reading.second import header_line, read_second
from softmaxlab.data.reading.typed import read_typed
from softmaxlab.data.reading.workbook import note_blanks, read_sheet

Names = str | int | Iterable[str | int]
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_HEAD = 300  # rows, in which the header and the decimal mark are sought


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
    keep: Names = (),
    drop: Names = (),
    merge_spellings: bool | str = True,
    like: Dataset | None = None,
) -> Dataset:
    """Read a dataset from a file, as people really save it.

    The file may be CSV or other delimited text, Excel, OpenDocument, ARFF, LIBSVM,
    Parquet, Stata or SPSS, and may be compressed with zip or gzip. The result's
    ``notes`` say what was guessed or left out, and an argument overrides each guess.
    The limits are 100 MB once decompressed, 10 million cells and 5,000 columns.

    Parameters
    ----------
    path : str or path
        The file. Its content, not its name, tells its kind. It is only ever read.
    target : str, int or None
        The label column, by name or by position from 0. By default it is the last. None
        reads a table without labels. Rows that lack a label are left out.
    sheet : str or int, optional
        A workbook's sheet. By default, the first visible one that holds a table.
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
    keep : list of columns
        Columns to keep though they look like identifiers, dates or free text.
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
    chosen = {"categorical": categorical, "keep": keep, "drop": drop}
    choices = {argument: [*_listed(names)] for argument, names in chosen.items()}
    if like is not None and (not isinstance(like, Dataset) or any(choices.values())):
        raise ValueError(
            "like= takes a Dataset, which settles the columns. Pass categorical=, "
            "keep= and drop= when you read that one."
        )
    earlier = (like and like.settings) or {}
    markers = (
        earlier.get("missing") if missing is None else [*map(str, _listed(missing))]
    )
    merge = merge_spellings and earlier.get("merge_spellings", merge_spellings)
    path, notes = Path(path).expanduser(), list[str]()
    content, text = read_bytes(path), ""
    in_sheet = is_split = content.startswith((ZIP, _OLD_EXCEL))
    typed = read_typed(content, earlier.get("columns", []))
    if in_sheet:
        text, is_split = read_sheet(content, sheet, earlier.get("sheet"), notes)
    elif not typed:
        text = decode(content, encoding, earlier.get("encoding"), notes)
    del content
    causes = [*notes]  # a wrong encoding or sheet explains many a later error
    types = ColumnTypes(decimal, decimal, markers, merge, notes)
    try:
        if typed or is_arff(text):
            grid = typed_grid(typed or read_arff(text, notes), notes)
            types = replace(types, decimal="." if typed else decimal or ".")
        else:
            source = Delimited(text, ",")
            if not is_split:
                source = find_form(text, separator, notes, earlier.get("separator"))
            head = list(islice(source.rows(), _HEAD + (header or 0)))
            require_within(columns=max((len(row.cells) for row in head), default=0))
            if like is not None and header is None:
                header = header_line(head, like)
            label_first = target == 0 or earlier.get("label_first", False)
            layout = find_layout(head, header, label_first, notes)
            rows, separator = [row.cells for row in layout.body], source.separator
            # Another separator means another program, and perhaps another mark.
            usual = "mark" if separator == earlier.get("separator") else "decimal"
            mark = decimal or file_mark(rows, earlier.get(usual), notes)
            types = replace(types, mark=mark)
            grid = make_grid(source, layout, types, like)
        if in_sheet:
            note_blanks(grid.cells, notes)
        one_hot = find_one_hot(grid) if like is None and target == -1 else []
        grid = merge_one_hot(grid, earlier.get("one_hot", one_hot), notes)
        if like is None:
            X, y, identifiers = read_first(grid, types, target, **choices)
        else:
            X, y, identifiers = read_second(grid, types, target, like)
    except ValueError as error:
        raise ValueError(" ".join([str(error), *causes])) from None

    if y is not None and y.dtype == "Int64" and not y.hasnans:
        y = y.astype(int)
    settings = {"columns": [*grid.cells], "missing": markers, "merge_spellings": merge}
    settings |= {"sheet": sheet, "encoding": encoding, "separator": separator}
    settings |= {"decimal": decimal, "mark": types.mark, "label_first": target == 0}
    settings |= {"features": [*X], "units": types.units, "one_hot": one_hot}
    return Dataset(
        X.reset_index(drop=True),
        None if y is None else y.reset_index(drop=True),
        path.name,
        notes=tuple(notes),
        source=path.resolve(),
        lines=tuple(X.index.tolist()),
        identifiers=identifiers.astype("str").reset_index(drop=True),
        settings=earlier or settings,
    )


def _listed(values: Names) -> Iterable[str | int]:
    return [values] if isinstance(values, str | int) else values
