"""Choose the table among the blocks of rows in a text, or in a workbook's sheets."""

from typing import Any

import numpy as np

from softmaxlab._support.wording import fold
from softmaxlab.data.reading.delimited import Rows
from softmaxlab.data.reading.grid import UNNAMED
from softmaxlab.data.reading.layout import Block, filled, find_blocks
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.i18n import tr


def choose_block(
    sheets: dict[str, Rows], header: Any, target: Any, like: Any, notes: Notes
) -> Block:
    """Return the largest block of those that have the target, or ask which is meant."""
    words = like.X.select_dtypes(exclude="number").items() if like else []
    known = {fold(value) for _, column in words for value in column.unique()}
    found = []
    for sheet, source in sheets.items():
        line = _known_header(source, like.X) if like and header is None else header
        blocks = find_blocks(source, line, known)[: 1 if type(header) is int else None]
        found += [(sheet, block) for block in blocks]
    if not found:
        finding = tr("The file is empty, or has a header but no rows.")
        raise question(finding, tr("Check what was saved, and any header=."))
    wanted = {*map(fold, [target, *(like.X if like else [])])}
    found = [each for each in found if wanted & {*map(fold, each[1].names())}] or found
    (sheet, block), *others = sorted(found, key=lambda each: -_size(each[1]))
    source = block.source
    if others and 2 * _size(rival := others[0][1]) > _size(block):
        finding = tr("The file holds two tables, of {n:,} and {m:,} rows.")
        advice = tr("Pass {key}={a!r} or {key}={b!r}.")
        choice: Any = {"key": "sheet", "a": sheet, "b": others[0][0]}
        if rival.source is source:
            a, b = (int(source.lines[[*t.header, *t.rows][0]]) for t in (block, rival))
            choice = {"key": "header", "a": a, "b": b}
        raise question(finding, advice, n=len(block.rows), m=len(rival.rows), **choice)
    if len(sheets) > 1:
        finding = tr("Read sheet {name} of {names}.")
        notes.add(finding, "sheet=", name=sheet, names=sheets)
    skipped = source.widths > 0
    skipped[block.rows] = skipped[block.header[:1]] = False
    if skipped.any():
        text = " ".join(source.cells(first := int(np.argmax(skipped)))).strip()
        finding = tr("Skipped {lines}, unlike the rows of data: {text}.")
        override = "header=" if first < block.rows[0] else ""
        notes.add(finding, override, lines=source.lines[skipped], text=text)
    if not block.header and header is None:
        notes.add(tr("Found no header, so numbered the columns."), "header=True")
    return block


def _size(block: Block) -> int:
    return len(block.rows) * filled(block.names() or block.source.cells(block.rows[0]))


def _known_header(source: Rows, X: Any) -> int | bool | None:
    """Return the line with an earlier file's names, or else what header= should be."""
    names = {*map(fold, X)}
    for row, line in enumerate(source.lines[:100]):
        if 2 * len(names & {*map(fold, source.cells(row))}) > len(names):
            return int(line)
    has_words = len(X.select_dtypes("number").columns) == 0
    return False if has_words and all(map(UNNAMED.fullmatch, names)) else None
