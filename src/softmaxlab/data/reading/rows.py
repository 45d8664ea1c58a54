"""What every kind of file is turned into first, and the limits on its size."""

from typing import NamedTuple

MOST_BYTES = 100_000_000
MOST_UNPACKED_BYTES = 250_000_000
MOST_CELLS = 10_000_000
MOST_COLUMNS = 5_000


class Row(NamedTuple):
    """The stripped cells of a row that is not blank, and the line where it starts."""

    line: int
    cells: list[str]


def require_within(size: int, limit: int, what: str) -> None:
    """Refuse a size that is past its limit."""
    if size > limit:
        raise ValueError(
            f"The file is too large: it has over {limit:,} {what}, which is the limit. "
            "Save a sample of its rows, or fewer columns."
        )
