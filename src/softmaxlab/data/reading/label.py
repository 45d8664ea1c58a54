"""Find the label when no target is named: the last column, unless that is in doubt."""

import re
from typing import Any

from softmaxlab._support.names import names_identifier
from softmaxlab._support.wording import fold
from softmaxlab.data.reading.grid import Grid, given
from softmaxlab.data.reading.layout import LABEL
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.i18n import tr

# No proof of a label among the features, but enough to trust the last column.
_LAST = rf"{LABEL}|type|categor|grade|result|status|surviv|^y$|结果|等级|类型"
_BITS = {0: 0, 1: 1, "0": 0, "1": 1, "False": 0, "True": 1, "FALSE": 0, "TRUE": 1}
_FEWEST_ROWS = 10  # with fewer, binary features may exclude each other by chance


def default_label(grid: Grid, one_hot: list[str], is_arff: bool) -> str:
    """Return the column that the file marks, or else the last; or ask which it is."""
    if marked := [name for name, kind in grid.kinds.items() if kind == "label"]:
        return marked[0]
    *others, last = grid.kinds
    others = [name for name in others if not names_identifier(name)]
    named = "class" if is_arff else LABEL  # ARFF puts the label last by convention
    rivals = [name for name in others if re.fullmatch(named, fold(name))]
    forms = [(re.sub(r"\d+", "", n), grid.cells[n].dtype) for n in [*others, last]]
    if len(forms) > 3 and {*forms[1:]} == {forms[-1]} != {forms[0]}:
        rivals.append(others[0])  # the odd one before pixel1, pixel2, ...
    is_sparse = given(grid.cells[last]).mean() < 0.5
    are_dummies = len({name.partition("_")[:2] for name in one_hot}) == 1
    if is_sparse or are_dummies:  # as remarks are, and sex_F beside sex_M
        rivals += others[-1:]
    if rivals and not re.search(_LAST, fold(last)):
        finding = tr("The label may be the last column, {last}, or else {rival}.")
        advice = tr("Pass target={rival!r} or target={last!r}.")
        raise question(finding, advice, last=last, rival=rivals[0])
    return last


def find_one_hot(grid: Grid, target: object) -> list[str]:
    """Return the last columns if they hold 0 or 1, with exactly one 1 in each row."""
    ones: Any = 0
    for at in range(grid.cells.shape[1] - 1, 0, -1):
        cells, names = grid.cells.iloc[:, at], [*grid.cells.columns[at:]]
        if len(cells) < _FEWEST_ROWS or not cells.iloc[:99].isin(_BITS).all():
            break
        ones = ones + cells.map(_BITS)
        if ones.eq(1).all() and len(names) > 1 and target in (-1, _joint_name(names)):
            return names
    return []


def merge_one_hot(grid: Grid, names: list[str], notes: Notes) -> Grid:
    """Replace one-hot columns by a last column that names the class."""
    if not names or not {*names} <= {*grid.cells}:
        return grid
    bits, name = grid.cells[names].map(_BITS.get).eq(1), _joint_name(names)
    label = bits.idxmax(axis=1).where(bits.sum(axis=1) == 1, "").astype("str")
    notes.add(tr("Made one label of the one-hot {names}."), "target=", names=names)
    kinds = {n: k for n, k in grid.kinds.items() if n not in names} | {name: "declared"}
    return Grid(grid.cells.assign(**{name: label})[[*kinds]], kinds, grid.as_text)


def _joint_name(names: list[str]) -> str:
    """Name the label that one-hot columns make, the same in every language."""
    rest = f" and {len(names) - 3:,} more" if names[3:] else f" or {names[-1]}"
    return ", ".join(names[:-1][:3]) + rest
