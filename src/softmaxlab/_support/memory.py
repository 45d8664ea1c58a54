"""The limits on memory, in bytes, and the refusal of what would pass them."""

from softmaxlab._support.wording import Note

BASIS_LIMIT = 2 * 10**9  # for the matrix that a basis makes
FIT_LIMIT = 4 * 10**9  # for all that a fit holds at once
_BYTES_PER_NUMBER = 8
_HUGE = 10**18  # a count of polynomial terms can have too many digits to print


def in_digits(number: int) -> str:
    """Return "1,200", or a bound for a number that is too long to read."""
    return f"{number:,}" if number < _HUGE else "over 10¹⁸"


def refuse_oversize(n_numbers: int, limit: int, subject: str, remedy: str) -> None:
    """Refuse work that would hold more than ``limit`` bytes of floats."""
    needed = _BYTES_PER_NUMBER * int(n_numbers)
    if needed > limit:
        size = f"{needed // 10**8 / 10:,.1f}" if needed < _HUGE else "over a billion"
        need = f"which needs {size} GB of memory; the limit is {limit / 1e9:g} GB"
        raise ValueError(Note(f"{subject}, {need}.", remedy))
