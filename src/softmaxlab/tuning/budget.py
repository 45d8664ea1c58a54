"""How much work and memory a comparison may take."""

from bisect import bisect_right

from softmaxlab._support.memory import BASIS_LIMIT, refuse_oversize
from softmaxlab.i18n import tr

# Multiplications in one step of Newton's method. A larger dataset earns a longer wait.
_MULTIPLICATIONS_PER_ROW = 5 * 10**5
_FEWEST_MULTIPLICATIONS = 10**9
_MOST_MULTIPLICATIONS = 2 * 10**10
_PRODUCTS_IN_A_STEP = 100  # with X′: two for each step of conjugate gradients
# Held at once by a search: the encoded data, its training set, and the inner folds'.
_COPIES = 6
_NUMBERS = BASIS_LIMIT // 8  # that all the processes together may hold
_FEWEST_CENTRES = 10


def work(n_rows: int, n_columns: int, n_classes: int) -> int:
    """Estimate the multiplications in a step of Newton's method on so many columns."""
    products = _PRODUCTS_IN_A_STEP * n_rows * n_columns * n_classes
    preconditioner = n_rows * n_columns**2 + n_classes * n_columns**3 // 3
    return products + preconditioner


def most_columns(n_rows: int, n_classes: int, share: float = 1.0) -> int:
    """Return the widest basis that a fraction of the budget, and the memory, allow."""
    earned = max(_FEWEST_MULTIPLICATIONS, _MULTIPLICATIONS_PER_ROW * n_rows)
    budget = min(earned, _MOST_MULTIPLICATIONS)
    widths = range(1, _NUMBERS // (_COPIES * n_rows) + 1)
    return bisect_right(
        widths, share * budget, key=lambda M: work(n_rows, M, n_classes)
    )


def most_centres(wanted: int, n_rows: int, n_classes: int, share: float) -> int:
    """Return the centres wanted, or as many as the budget allows, if that is ten."""
    return min(wanted, max(_FEWEST_CENTRES, most_columns(n_rows, n_classes, share)))


def most_workers(n_rows: int, n_columns: int) -> int:
    """Return how many processes fit in the memory limit together; at least one."""
    return max(1, _NUMBERS // (_COPIES * n_rows * n_columns))


def refuse_oversize_encoding(n_rows: int, n_columns: int, n_encoded: int) -> None:
    """Refuse data whose categories add more columns than the memory limit holds."""
    refuse_oversize(
        _COPIES * n_rows * (n_encoded - n_columns),
        BASIS_LIMIT,
        tr(
            "With a column for each category, this comparison has {columns:,} columns "
            "and {rows:,} rows",
            columns=n_encoded,
            rows=n_rows,
        ),
        tr("Drop text columns, merge their rarer categories, or use fewer rows."),
    )
