"""Read one sheet of an Excel or OpenDocument workbook, through calamine."""

import csv
import io
import re
from typing import Any

from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

from softmaxlab._support.wording import on_lines, quote, quotes
from softmaxlab.data.reading.files import require_within
from softmaxlab.data.reading.numbers import is_number


def read_sheet(
    content: bytes, wanted: str | int | None, usual: object, notes: list[str]
) -> tuple[str, bool]:
    """Return a sheet's rows as lines, and whether commas separate several cells."""
    try:
        sheet = _choose_sheet(load_workbook(io.BytesIO(content)), wanted, usual, notes)
    except CalamineError as error:
        raise ValueError(
            f"The file cannot be opened as a workbook ({error}). Copy the table alone "
            "to a new workbook without a password, or save it as CSV."
        ) from None
    require_within(cells=(sheet.total_height + 1) * (sheet.total_width + 1))
    rows = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    if sheet.total_width == 0:  # perhaps a CSV file, opened as one cell to a line
        return "".join("".join(row) + "\n" for row in rows), False
    merged = sorted(sheet.merged_cell_ranges or [])
    if lines := [at[0] + 1 for at, end in merged if _fill_merged(rows, *at, *end)]:
        notes.append(f"Gave the merged cells from {on_lines(lines)} their value.")
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue(), True


def note_blanks(cells: Any, notes: list[str]) -> None:
    """Warn of what calamine cannot tell from an empty cell, or from a true zero."""
    empty = cells.isna() | cells.eq("")
    if names := [*cells.columns[empty.any() | cells.eq(0).all()]]:
        notes.append(
            f"The sheet has empty cells, or only zeros, in {quotes(names)}. Errors "
            "such as #DIV/0!, and formulas that were never calculated, look the "
            "same. Recalculate and save the workbook if it has formulas."
        )


def _choose_sheet(book: Any, wanted: Any, usual: object, notes: list[str]) -> Any:
    """Return the wanted sheet, or the first visible one that holds a table."""
    names = book.sheet_names
    wanted = usual if wanted is None and usual in names else wanted
    if wanted in names or wanted in range(len(names)):
        return book.get_sheet_by_name(wanted if wanted in names else names[wanted])
    if wanted is not None:
        raise ValueError(f"No sheet is {wanted!r}. The sheets are {quotes(names)}.")
    visible = SheetVisibleEnum.Visible
    shown = [each.name for each in book.sheets_metadata if each.visible == visible]
    sheets = [*map(book.get_sheet_by_name, shown or names)]
    tables = (each for each in sheets if min(each.height, each.width) > 1)
    sheet = next(tables, max(sheets, key=lambda each: each.height))
    if len(names) > 1:
        notes.append(f"Read sheet {quote(sheet.name)} of {quotes(names)}. See sheet=.")
    return sheet


def _fill_merged(rows: Any, top: int, left: int, bottom: int, right: int) -> bool:
    """Copy a merged range's value down, and also across unless it is a heading."""
    block = [row for row in rows[top : bottom + 1] if len(row) > left]
    if not block or sum(map(bool, block[0])) < 2:
        return False
    is_heading = top < 4 and not any(map(is_number, block[0]))
    width = 1 if is_heading else len(block[0][left : right + 1])
    for row in block:
        row[left : left + width] = [block[0][left]] * width
    return len(block) * width > 1


def _text(value: Any) -> str:
    if not isinstance(value, float):
        return re.sub(r"[\r\n]+", " ", str(value)).strip()
    text = repr(value).removesuffix(".0")
    # A true 1.234 must not be taken for a thousand, as the text "1.234" may be.
    return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
