"""Sheets, merged cells and formulas."""

import io
import zipfile

import openpyxl
import pytest


def workbook(*sheets, merged=(), hidden=(), edit=lambda xml: xml):
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.remove(book.active)
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet()
        sheet.sheet_state = "hidden" if place in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)))
    return edited.getvalue()


SHEET = [["x", "y", "kind"], [1.5, 2, "a"], [1.5, 3, "a"], [4, 4, "b"], [2, 1, "b"]]

SUMS = [["x", "y", "kind"], [1.5, "=A2*2", "a"], [2.5, "=A3*2", "b"]]


def test_a_hidden_sheet_is_read_only_when_named(read):
    content = workbook(SHEET[:4], SHEET, hidden=[0])
    assert (len(read(content).y), len(read(content, sheet=0).y)) == (4, 3)


def test_merged_cells_all_hold_their_value(read):
    merged = ["A1:C1", "A3:A4", "C3:C4", "C5:C6", "A5:B5"]
    table = read(workbook([["A title"], *SHEET], merged=merged))
    assert table.X.assign(kind=table.y).to_numpy().tolist() == SHEET[1:]


@pytest.mark.parametrize("result", [b"<v />", b"<v>0</v>"])
def test_formulas_never_calculated_affect_their_own_sheet_only(read, result):
    def edit(xml):
        xml = xml.replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
        return xml.replace(b"<f>1+1</f><v />", b"<f>1+1</f><v>2</v>").replace(
            b"<v />", result
        )

    content = workbook([SHEET[0], [1.5, "=1+1", "a"], *SHEET[2:]], SUMS, edit=edit)
    assert read(content).X["y"].tolist() == [2, 3, 4, 1]
    with pytest.raises(ValueError, match=r"'y' holds formulas.*drop=\['y'\]"):
        read(content, sheet=1)
    assert list(read(content, sheet=1, drop="y").X) == ["x"]


def test_the_sheet_with_the_table_is_read_and_two_tables_get_a_question(read):
    about = [["column", "meaning"], ["x", "the mass"], ["kind", "the fruit"]]
    assert len(read(workbook(about, SHEET + SHEET[1:])).y) == 8
    other = [["p", "q", "r"], *SHEET[1:]]
    with pytest.raises(ValueError, match="sheet='Sheet' or sheet='Sheet1'"):
        read(workbook(other, SHEET))
    assert list(read(workbook(other, SHEET), "kind").X) == ["x", "y"]
