"""Read the sheets of an Excel or OpenDocument workbook, through calamine."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import fromstring

from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

from softmaxlab.data.reading.delimited import Rows, split_rows
from softmaxlab.data.reading.files import ZIP, require_within
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.data.reading.numbers import is_number
from softmaxlab.i18n import tr

WORKBOOK = (ZIP, b"\xd0\xcf\x11\xe0")  # how one starts
UNCALCULATED = "#UNCALCULATED"
# A cell's column, line and type, its formula, and the result that is stored.
_FORMULA = r'<c r="([A-Z]+)(\d+)"([^>]*)><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*))?'


def read_sheets(content: bytes, wanted: Any, usual: Any) -> dict[str, Rows]:
    """Return the wanted sheet, or an earlier file's, or else every visible one."""
    try:
        book = load_workbook(io.BytesIO(content))
        names, visible = book.sheet_names, SheetVisibleEnum.Visible
        wanted = usual if wanted is None and usual in names else wanted
        wanted = names[wanted] if wanted in range(len(names)) else wanted
        if wanted not in [*names, None]:
            finding = tr("There is no sheet {name}. The sheets are {names}.")
            raise question(finding, "", name=wanted, names=names)
        shown = [each.name for each in book.sheets_metadata if each.visible == visible]
        chosen = [wanted] if wanted else shown or names
        return {name: _rows(book.get_sheet_by_name(name), content) for name in chosen}
    except CalamineError:
        finding = tr("The file cannot be opened as a workbook.")
        advice = tr("Save the table as CSV, or in a workbook without a password.")
        raise question(finding, advice) from None


def _rows(sheet: Any, content: bytes) -> Rows:
    require_within(cells=(sheet.total_height + 1) * (sheet.total_width + 1))
    rows = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    if sheet.total_width == 0:  # perhaps a CSV file, opened as one cell to a line
        return split_rows("\n".join(map("".join, rows)), None, None, Notes())
    with suppress(zipfile.BadZipFile, KeyError):  # only xlsx has these parts
        _mark_uncalculated(rows, zipfile.ZipFile(io.BytesIO(content)), sheet.name)
    for start, end in sheet.merged_cell_ranges or []:
        _fill_merged(rows, *start, *end)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return Rows(text.getvalue(), ",")


def _mark_uncalculated(rows: Any, archive: zipfile.ZipFile, name: str) -> None:
    """Mark the formulas without a result, which calamine gives as empty or as 0."""
    book = archive.read("xl/workbook.xml")
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.attrib["Target"] for link in links}
    sheet = next(s for s in fromstring(book).iterfind("*/*") if s.get("name") == name)
    part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
    xml = archive.read("xl/" + part.removeprefix("/xl/")).decode()
    formulas = re.findall(_FORMULA, xml) if "<f" in xml else []
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to calculate.
    zeros = b'fullCalcOnLoad="1"' in book and all(each[3] == "0" for each in formulas)
    for letters, line, kind, result in formulas:
        at = sum((ord(c) - 64) * 26**n for n, c in enumerate(letters[::-1])) - 1
        if zeros or not (result or '"str"' in kind):
            with suppress(IndexError):  # outside the table
                rows[int(line) - 1][at] = UNCALCULATED


def _fill_merged(rows: Any, top: int, left: int, bottom: int, right: int) -> None:
    """Copy a merged range's value down, and also across unless it is a heading."""
    block = [row for row in rows[top : bottom + 1] if len(row) > left]
    if block and sum(map(bool, block[0])) > 1:
        is_heading = not any(map(is_number, block[0])) and top < 4
        width = 1 if is_heading else len(block[0][left : right + 1])
        for row in block:
            row[left : left + width] = [block[0][left]] * width


def _text(value: Any) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).strip().splitlines())
    text = repr(value).removesuffix(".0")
    # A true 1.234 must not be taken for a thousand, as the text "1.234" may be.
    return text + "0" if text[-4:-3] == "." else text
